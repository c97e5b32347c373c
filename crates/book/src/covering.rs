//! Whether a finding is already recorded.

use crate::triggers::{comparable, error_matches};
use crate::{Book, Declined, Inbox, Lesson, Shelf};
use lessonbook_detect::{Finding, Kind, Written, quotable_words};
use lessonbook_lessons::{Gist, LessonKind, Likeness};
use lessonbook_shell::{Dialect, Trigger, parse};
use lessonbook_store::StoreError;
use lessonbook_text::{Terms, has_phrase};

pub enum Recorded<'a> {
    Lesson(&'a Lesson),
    /// In CLAUDE.md, a rules file or memory, at this place if it is known.
    Instruction(Option<&'a str>),
    Declined,
}

impl Recorded<'_> {
    pub fn reason(&self) -> String {
        match self {
            Self::Lesson(lesson) => format!("lesson {} covers it: {}", lesson.id, lesson.title()),
            Self::Instruction(Some(place)) => format!("{place} says it"),
            Self::Instruction(None) => {
                "it was written into CLAUDE.md, a rules file or memory".to_owned()
            }
            Self::Declined => "the user declined it".to_owned(),
        }
    }
}

/// Everything that could hold a finding already.
pub struct Records {
    shelf: Shelf,
    lessons: Vec<Searchable>,
    instructions: Vec<(String, Searchable)>,
    declined: Declined,
}

/// A lesson or passage, made ready to be compared with many findings.
struct Searchable {
    text: String,
    terms: Terms,
    on_error: Vec<String>,
    on_command: Vec<String>,
}

impl Searchable {
    fn new(text: &str) -> Self {
        Self {
            text: comparable(text),
            terms: Terms::of(text),
            on_error: Vec::new(),
            on_command: Vec::new(),
        }
    }
}

impl Book {
    pub fn records(&self) -> Result<Records, StoreError> {
        // A sign binds only inside a loop, so it leaves its trap unrecorded for ordinary sessions.
        let shelf = self.shelf_of(|file| file.kind != LessonKind::Sign);
        let searchable = |lesson: &Lesson| Searchable {
            on_error: lesson
                .entry
                .on_error()
                .iter()
                .map(|text| comparable(text))
                .collect(),
            on_command: lesson.entry.on_command(),
            ..Searchable::new(&lesson.entry.prose())
        };
        let lessons = shelf.lessons.iter().map(searchable).collect();
        let instructions = self
            .instructions()
            .into_iter()
            .map(|(place, text)| (place, Searchable::new(&text)))
            .collect();
        Ok(Records {
            shelf,
            lessons,
            instructions,
            declined: self.declined()?,
        })
    }
}

impl Records {
    pub fn of(&self, finding: &Finding, inbox: &Inbox) -> Option<Recorded<'_>> {
        if self.declined.0.contains(&finding.id) {
            return Some(Recorded::Declined);
        }
        let (item, sought) = (inbox.get(&finding.id), Sought::new(finding));
        let was_saved =
            |lesson: &Lesson| item.is_some_and(|item| item.saved_as.contains(&lesson.id));
        let covers = |(lesson, text): &(&Lesson, &Searchable)| {
            let could = finding.kind != Kind::Decision || lesson.file.kind == LessonKind::Knowledge;
            was_saved(lesson) || (could && sought.is_in(text))
        };
        let lesson = self
            .shelf
            .lessons
            .iter()
            .zip(&self.lessons)
            .find(covers)
            .map(|(lesson, _)| Recorded::Lesson(lesson));
        let was_written = finding.written == Written::Yes
            || item.is_some_and(|item| item.finding.written == Written::Yes);
        let said = || {
            self.instructions
                .iter()
                .find(|(_, text)| sought.is_in(text))
                .map(|(place, _)| Recorded::Instruction(Some(place)))
        };
        lesson
            .or_else(said)
            .or(was_written.then_some(Recorded::Instruction(None)))
    }
}

struct Sought<'a> {
    finding: &'a Finding,
    evidence: String,
    terms: Terms,
    /// The leading words of the command that failed and of the one that worked, where they differ.
    heads: Option<[String; 2]>,
}

impl<'a> Sought<'a> {
    fn new(finding: &'a Finding) -> Self {
        let words = if finding.kind == Kind::Mistake {
            quotable_words(&finding.evidence)
        } else {
            finding.evidence.to_string()
        };
        let heads = finding
            .command
            .as_ref()
            .zip(finding.what_worked())
            .and_then(|(failed, fix)| {
                let (failed, fix) = (comparable(failed), comparable(fix));
                let fix = fix.split("; ").next()?;
                let differs_at = failed
                    .split(' ')
                    .zip(fix.split(' '))
                    .position(|(a, b)| a != b)?;
                Some([&failed, fix].map(|command| {
                    command
                        .split(' ')
                        .take(differs_at + 1)
                        .collect::<Vec<_>>()
                        .join(" ")
                }))
            });
        Self {
            finding,
            evidence: comparable(&finding.evidence),
            terms: Terms::of(&words),
            heads,
        }
    }

    fn is_in(&self, lesson: &Searchable) -> bool {
        let share = self.terms.share_in(&lesson.terms);
        match self.finding.kind {
            Kind::Mistake => {
                lesson
                    .on_error
                    .iter()
                    .any(|trigger| error_matches(trigger, &self.evidence))
                    || self
                        .finding
                        .on_error
                        .as_ref()
                        .is_some_and(|text| lesson.text.contains(&comparable(text)) && share >= 0.6)
                    || (self.terms.len() >= 5 && share >= 0.9)
                    || self.names_both_ways(lesson)
                    || self.is_stopped_by(lesson)
            }
            Kind::Correction => {
                let needed = if self
                    .finding
                    .evidence
                    .contains(lessonbook_text::prose::is_cjk)
                {
                    0.5
                } else {
                    0.7
                };
                let conflicts = || {
                    Gist::new(&self.evidence, "").likeness(&Gist::new(&lesson.text, ""))
                        == Some(Likeness::Conflict)
                };
                self.terms.len() >= 2
                    && (share >= needed || self.names_the_same_tools(lesson))
                    && !conflicts()
            }
            Kind::Decision => share >= 0.5,
        }
    }

    /// "Use pnpm, never npm" covers `npm install` failing and `pnpm install` working, without quoting the error.
    fn names_both_ways(&self, lesson: &Searchable) -> bool {
        let is_telling = |head: &String| head.len() > 1 && head != "cd" && !head.contains('…');
        self.heads.as_ref().is_some_and(|heads| {
            heads
                .iter()
                .all(|head| is_telling(head) && has_phrase(&lesson.text, head))
        })
    }

    /// The names in a CJK correction are the same in a lesson of any language.
    fn names_the_same_tools(&self, lesson: &Searchable) -> bool {
        let names = Terms::of(&self.evidence.replace(|c: char| !c.is_ascii(), " "));
        names.len() >= 2
            && names.len() < self.terms.len()
            && names.shared(&lesson.terms) == names.len()
    }

    /// Only where the command itself is the mistake: a lesson on `git commit` does not cover all its failures.
    fn is_stopped_by(&self, lesson: &Searchable) -> bool {
        let Some(command) = self
            .finding
            .command
            .as_ref()
            .filter(|_| self.finding.on_command.is_some())
        else {
            return false;
        };
        let could = lesson
            .on_command
            .iter()
            .filter(|trigger| Trigger::could_match(trigger, &command.to_lowercase()));
        could
            .filter_map(|trigger| Trigger::new(trigger))
            .any(|trigger| trigger.matches(&parse(command, Dialect::Posix)))
    }
}
