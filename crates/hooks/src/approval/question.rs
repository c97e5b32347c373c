//! From a proposal to the question that the user sees.

use super::{Effect, Offer, Question};
use crate::run::{Session, or_logged};
use lessonbook_book::{Action, Book, BookError, Lesson, LessonRef, Review, Rival, refused};
use lessonbook_lessons::{Draft, Likeness, Proposal};
use lessonbook_store::Changes;
use lessonbook_text::{Redacted, clip, short_id};

/// What an 80×24 screen has left for a question and its options, inside the dialog's frame.
const COLUMNS: usize = 75;
const ROWS: usize = 18;

pub struct Composer<'a> {
    book: &'a Book,
    session_id: &'a str,
    in_retro: bool,
    /// The files as they would be if every earlier question of the dialog were saved.
    rehearsal: Changes<'a>,
}

fn offer(label: &str, description: &str, effect: Effect) -> Offer {
    Offer {
        label: label.to_owned(),
        description: clip(description, COLUMNS - 6),
        effect,
    }
}

fn perform(label: &str, description: &str, action: Action) -> Offer {
    offer(label, description, Effect::Perform(Box::new(action)))
}

impl<'a> Composer<'a> {
    pub fn new(session: &'a Session) -> Result<Self, BookError> {
        let book = &session.book;
        Ok(Self {
            book,
            session_id: session.id()?,
            in_retro: crate::retro::is_running(session),
            rehearsal: Changes::rehearsal(&book.places),
        })
    }

    pub fn question(&mut self, proposal: Proposal) -> Result<Question, BookError> {
        let question = match proposal {
            Proposal::Add(draft) => self.about_draft(draft),
            Proposal::Retire { id } => self.about_lesson(&id, "Retire", |lesson| Action::Retire {
                lesson: LessonRef::to(lesson),
            }),
            Proposal::Promote { id, to } => {
                self.about_lesson(&id, "Promote", |lesson| Action::Promote {
                    lesson: LessonRef::to(lesson),
                    to: to.unwrap_or(lesson.natural_promotion()),
                })
            }
        }?;
        let rows: usize = question
            .text
            .lines()
            .map(|line| textwrap::wrap(line, COLUMNS).len())
            .sum();
        let room = ROWS
            - question
                .offers
                .iter()
                .map(|offer| 1 + usize::from(!offer.description.is_empty()))
                .sum::<usize>();
        if rows > room {
            return refused(format!(
                "it needs {rows} rows of {COLUMNS} columns, and an 80×24 screen has room for {room}. Shorten each field to about 55 characters (27 in CJK)"
            ));
        }
        if let Effect::Perform(action) = &question.offers[0].effect {
            self.book.plan(action, &mut self.rehearsal)?;
        }
        Ok(question)
    }

    fn about_lesson(
        &self,
        id: &str,
        verb: &str,
        action: impl Fn(&Lesson) -> Action,
    ) -> Result<Question, BookError> {
        let lesson = self.book.shelf().find(id)?.clone();
        let action = action(&lesson);
        let place = self.book.places.show(&lesson.file.path);
        let detail = match action {
            Action::Retire { .. } => "It moves, whole, to the archive file beside it.".to_owned(),
            _ => self.new_lines(&action)?,
        };
        let never = short_id(&[verb, &lesson.id], 10);
        self.require_not_declined(&never)?;
        let text = format!(
            "[lessonbook] {verb} \"{}\" in {place}?\n{detail}",
            clip(&lesson.title(), 100)
        );
        Ok(Question {
            subject: lesson.title().to_string(),
            text,
            offers: self.offers(perform("Save", "", action), never, None),
        })
    }

    /// The lines that an action would write, other than to an archive.
    fn new_lines(&self, action: &Action) -> Result<String, BookError> {
        let mut changes = Changes::rehearsal(&self.book.places);
        self.book.plan(action, &mut changes)?;
        let mut lines = Vec::new();
        for change in changes
            .planned()
            .filter(|change| !change.path.to_string_lossy().ends_with(".archive.md"))
        {
            let added = change.added_lines();
            if !added.is_empty() {
                lines.push(format!(
                    "Writes in {}:\n{}",
                    self.book.places.show(&change.path),
                    Redacted::new(&added.join("\n"))
                ));
            }
        }
        Ok(lines.join("\n"))
    }

    fn about_draft(&self, mut draft: Draft) -> Result<Question, BookError> {
        let fields: Vec<&str> = draft
            .kind()
            .required_fields()
            .filter_map(|name| draft.get(name))
            .collect();
        let unnamed = self
            .book
            .inbox()?
            .asked_about(self.session_id, &fields.join("\n"))
            .map(|finding| Redacted::new(&finding.id));
        draft.suggest("finding", unnamed.as_ref());
        let review = self.book.review(&draft, None, &self.rehearsal)?;
        let never = review
            .finding
            .clone()
            .unwrap_or_else(|| short_id(&[draft.kind().name(), draft.title()], 10));
        self.require_not_declined(&never)?;
        let subject = draft.title().to_owned();

        if let Some(rival) = review
            .rival
            .as_ref()
            .filter(|rival| rival.likeness == Likeness::Same && !review.name_is_taken)
        {
            let Some(repeat) = review.as_repeat() else {
                or_logged(self.book.count_duplicate(&review));
                return refused(format!(
                    "it is already recorded at {}, and has been counted there, not copied. Drop it",
                    rival.place
                ));
            };
            let text = format!(
                "[lessonbook] Count a repeat of \"{}\"?\n{}",
                clip(&rival.text, 120),
                self.new_lines(&repeat)?
            );
            return Ok(Question {
                subject,
                text,
                offers: self.offers(perform("Save", "", repeat), never, None),
            });
        }

        let retired = review.replaces.as_ref().or(review.to_let_go.as_ref());
        let action = review.action(retired);
        let mut lines = match &action {
            Action::Remember {
                note, index_line, ..
            } => {
                let verb = if review.name_is_taken {
                    "Overwrite the existing"
                } else {
                    "Save to"
                };
                vec![
                    format!("[lessonbook] {verb} {}?", self.book.places.show(note)),
                    review.entry.replace("---\n\n", "---\n"),
                    format!("In MEMORY.md: {index_line}"),
                ]
            }
            _ => vec![
                format!(
                    "[lessonbook] Save to {}?",
                    self.book.places.show(&review.file.path)
                ),
                review.entry.clone(),
            ],
        };
        let why = if review.replaces.is_some() {
            "Replaces"
        } else {
            "File full; retires"
        };
        lines.extend(retired.map(|old| format!("{why}: {}", clip(&old.title(), 56))));
        lines.extend(
            review
                .rival
                .as_ref()
                .filter(|_| !review.name_is_taken)
                .map(side_by_side),
        );
        let offers = match review.name_is_taken {
            true => vec![
                perform("Overwrite", "", action),
                offer("Rename", "", Effect::Rename),
                offer("Cancel", "", Effect::Skip),
            ],
            false => {
                let description = if review.rival.is_some() {
                    "Keep both"
                } else {
                    ""
                };
                self.offers(
                    perform("Save", description, action),
                    never,
                    self.instead_of_rival(&review)
                        .or_else(|| self.elsewhere(&review)),
                )
            }
        };
        Ok(Question {
            subject,
            text: lines.join("\n"),
            offers,
        })
    }

    fn require_not_declined(&self, id: &str) -> Result<(), BookError> {
        if self.book.declined()?.0.contains(id) {
            refused("the user has declined this for good. Drop it".to_owned())
        } else {
            Ok(())
        }
    }

    fn offers(&self, save: Offer, never: String, fourth: Option<Offer>) -> Vec<Offer> {
        let end = self.in_retro.then(|| offer("End", "", Effect::EndRetro));
        [
            save,
            offer("Skip", "", Effect::Skip),
            offer("Never", "", Effect::Never(never)),
        ]
        .into_iter()
        .chain(fourth.or(end))
        .collect()
    }

    fn instead_of_rival(&self, review: &Review) -> Option<Offer> {
        let count = review
            .as_repeat()
            .map(|repeat| perform("Count a repeat", "", repeat));
        let old = review
            .rival
            .as_ref()?
            .lesson
            .as_ref()
            .filter(|old| old.file.kind == review.file.kind && review.replaces.is_none());
        let makes_room =
            old.filter(|old| review.to_let_go.is_none() || old.file.path == review.file.path);
        count.or(makes_room.map(|old| perform("Replace", "", review.action(Some(old)))))
    }

    /// The same text in the other likely home, if it can simply be added there.
    fn elsewhere(&self, review: &Review) -> Option<Offer> {
        let home = review.other_home.as_ref().filter(|_| !self.in_retro)?;
        let there = self
            .book
            .review(&review.draft, Some(home), &self.rehearsal)
            .ok()
            .filter(|there| there.to_let_go.is_none())?;
        let action = Review {
            entry: review.entry.clone(),
            ..there
        }
        .action(None);
        self.book
            .plan(&action, &mut Changes::rehearsal(&self.book.places))
            .ok()?;
        let scope = if home.is_personal() {
            "all your projects"
        } else {
            "this project"
        };
        Some(perform(
            &format!("Save to {} ({scope})", clip(home.name(), 40)),
            "",
            action,
        ))
    }
}

fn side_by_side(rival: &Rival) -> String {
    let relation = if rival.likeness == Likeness::Conflict {
        "May conflict with"
    } else {
        "Close to"
    };
    let place = rival
        .place
        .rsplitn(3, '/')
        .take(2)
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
        .collect::<Vec<_>>()
        .join("/");
    let text = textwrap::wrap(&rival.text, COLUMNS - 3);
    format!(
        "{relation} {place}:\n  {}{}",
        text.first().map_or("", AsRef::as_ref),
        if text.len() > 1 { "…" } else { "" }
    )
}
