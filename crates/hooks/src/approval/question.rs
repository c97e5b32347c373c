//! From a proposal to the question that the user sees.

use super::{Effect, Offer, Question};
use crate::run::{Session, or_logged};
use lessonbook_book::{Action, Book, BookError, Lesson, LessonRef, Review, Rival, Save, refused};
use lessonbook_lessons::{Draft, Proposal};
use lessonbook_store::Changes;
use lessonbook_text::{Redacted, clip, printable, short_id};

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
            subject: lesson.title(),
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
                    printable(&added.join("\n"))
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
            .finding()
            .unwrap_or_else(|| short_id(&[draft.kind().name(), draft.title()], 10));
        self.require_not_declined(&never)?;

        let save = perform("Save", "", review.action());
        let mut lines = self.entry_lines(&review);
        let masked = draft.masked_fields();
        if !masked.is_empty() {
            lines.push(format!(
                "What looked like a secret was masked in: {}",
                masked.join(", ")
            ));
        }
        let mut kept_by_replace = None;
        let offers = match &review.save {
            Save::Same(rival) => return self.refuse_duplicate(&review, rival),
            Save::Repeat { rival, .. } if self.saved_lesson(rival).is_none() => {
                return self.refuse_duplicate(&review, rival);
            }
            Save::Repeat { rival, count } => {
                let text = format!(
                    "[lessonbook] Count a repeat of \"{}\"?\n{}",
                    clip(&rival.text, 120),
                    self.new_lines(count)?
                );
                let offers = self.offers(perform("Save", "", count.clone()), never, None);
                return Ok(Question {
                    subject: draft.title().to_owned(),
                    text,
                    offers,
                });
            }
            Save::New => self.offers(save, never, self.elsewhere(&review)),
            Save::Replacement { old, rival } => {
                lines.push(format!("Replaces: {}", clip(&old.title(), 56)));
                lines.extend(rival.iter().map(|rival| side_by_side("Close to", rival)));
                self.offers(save, never, None)
            }
            Save::Close(rival) | Save::Conflict(rival) => {
                let is_close = matches!(review.save, Save::Close(_));
                lines.push(side_by_side(
                    if is_close {
                        "Close to"
                    } else {
                        "May conflict with"
                    },
                    rival,
                ));
                let count = review
                    .as_repeat_of(rival)
                    .filter(|_| is_close && self.saved_lesson(rival).is_some());
                let mut fourth = count.map(|count| perform("Count a repeat", "", count));
                if fourth.is_none()
                    && let Some(replacement) = self.replacement(&draft, &review, rival)
                {
                    kept_by_replace = changed_triggers(&review, &replacement);
                    fourth = Some(perform("Replace", "", replacement.action()));
                }
                let save = perform("Save", "Keep both", review.action());
                self.offers(save, never, fourth.or_else(|| self.elsewhere(&review)))
            }
            Save::Full { limit, least_used } => {
                lines.push(format!(
                    "The file is at its limit of {limit}. Save keeps every entry."
                ));
                let old = least_used.as_ref().filter(|old| self.is_saved(old));
                let make_room = old.map(|old| {
                    perform(
                        "Save and retire the least used",
                        &old.title(),
                        review.action_retiring(Some(old)),
                    )
                });
                self.offers(save, never, make_room.or_else(|| self.elsewhere(&review)))
            }
            Save::NameTaken => vec![
                offer("Rename", "", Effect::Rename),
                perform("Overwrite", "", review.action()),
                offer("Cancel", "", Effect::Skip),
            ],
        };
        // What an old entry brings along is not Claude's to shorten.
        let inherited = match &review.save {
            Save::Replacement { old, .. } => old.entry.triggers().lines(),
            _ => Vec::new(),
        };
        let is_inherited = |line: &str| {
            inherited
                .iter()
                .any(|(_, value)| line.ends_with(value.as_str()))
        };
        let text = lines.join("\n");
        require_to_fit(text.lines().filter(|line| !is_inherited(line)), &offers)?;
        lines.extend(kept_by_replace);
        Ok(Question {
            subject: draft.title().to_owned(),
            text: lines.join("\n"),
            offers,
        })
    }

    fn entry_lines(&self, review: &Review) -> Vec<String> {
        let show = |path| self.book.places.show(path);
        let Action::Remember {
            note,
            index_line,
            overwrite,
            ..
        } = &review.action()
        else {
            return vec![
                format!("[lessonbook] Save to {}?", show(&review.file.path)),
                review.entry.clone(),
            ];
        };
        let verb = if *overwrite {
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

    fn refuse_duplicate(&self, review: &Review, same: &Rival) -> Result<Question, BookError> {
        if same.lesson.is_some() && self.saved_lesson(same).is_none() {
            return refused("it repeats an earlier question of this dialog. Drop it");
        }
        or_logged(self.book.count_duplicate(review, same));
        refused(format!(
            "it is already recorded at {}, and has been counted there, not copied. Drop it",
            same.place
        ))
    }

    /// An option may rest only on what is on disk: an earlier question could yet be skipped.
    fn is_saved(&self, lesson: &Lesson) -> bool {
        self.book.shelf().find(&lesson.id).is_ok()
    }

    fn saved_lesson<'r>(&self, rival: &'r Rival) -> Option<&'r Lesson> {
        rival.lesson.as_ref().filter(|lesson| self.is_saved(lesson))
    }

    /// The draft as it would stand in the place of its rival, with the rival's triggers.
    fn replacement(&self, draft: &Draft, review: &Review, rival: &Rival) -> Option<Review> {
        let mut draft = draft.clone();
        draft.suggest(
            "replace",
            Some(&Redacted::new(&self.saved_lesson(rival)?.id)),
        );
        let replacement = self
            .book
            .review(&draft, review.file.home.as_ref(), &self.rehearsal)
            .ok()?;
        matches!(replacement.save, Save::Replacement { .. }).then_some(replacement)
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

    /// The same text in the other likely home, if it can simply be added there.
    fn elsewhere(&self, review: &Review) -> Option<Offer> {
        let home = review.other_home.as_ref().filter(|_| !self.in_retro)?;
        let there = self
            .book
            .review(&review.draft, Some(home), &self.rehearsal)
            .ok()
            .filter(|there| !matches!(there.save, Save::Full { .. }))?;
        let action = Review {
            entry: review.entry.clone(),
            ..there
        }
        .action();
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

/// A line on the triggers that Replace would write, if they are not those shown for Save.
fn changed_triggers(shown: &Review, replacement: &Review) -> Option<String> {
    let lines = replacement.triggers.lines().into_iter();
    let lines: Vec<String> = lines
        .map(|(label, value)| format!("{label}: {value}"))
        .collect();
    (replacement.triggers != shown.triggers)
        .then(|| format!("With Replace it has {}", lines.join("; ")))
}

fn require_to_fit<'a>(
    lines: impl Iterator<Item = &'a str>,
    offers: &[Offer],
) -> Result<(), BookError> {
    let rows: usize = lines.map(|line| textwrap::wrap(line, COLUMNS).len()).sum();
    let descriptions = offers.iter().filter(|offer| !offer.description.is_empty());
    let room = ROWS - offers.len() - descriptions.count();
    if rows <= room {
        return Ok(());
    }
    refused(format!(
        "it needs {rows} rows of {COLUMNS} columns, and an 80×24 screen has room for {room}. \
         Shorten each field to about 55 characters (27 in CJK)"
    ))
}

fn side_by_side(relation: &str, rival: &Rival) -> String {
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
