//! From a proposal to the question that the user sees.

use super::question::{COLUMNS, Effect, Offer, Question, require_to_fit};
use lessonbook_book::store::log::or_logged;
use lessonbook_book::store::{Changes, Places};
use lessonbook_book::{Action, Book, BookError, Declined, Inbox, Lesson, LessonRef, LessonSet};
use lessonbook_book::{Review, Rival, Save, Session, refused};
use lessonbook_core::lesson::{Draft, Proposal};
use lessonbook_text::{Redacted, clip, printable, short_id};

/// Longer than a finding's id, so that the two can share a list.
const DECLINED_ID_DIGITS: usize = 10;
/// Each of these is cut to fit the rest of its one or two rows.
const TITLE_IN_A_QUESTION: usize = 100;
const RIVAL_IN_A_QUESTION: usize = 120;
const TITLE_AFTER_A_LABEL: usize = 56;
const SKILL_IN_AN_OPTION: usize = 40;

pub struct Composer<'a> {
    book: &'a Book,
    places: &'a Places,
    session_id: &'a str,
    in_retro: bool,
    /// The files as they would be if every earlier question of the dialog were saved.
    rehearsal: Changes<'a>,
}

/// What a question about a draft has besides the entry.
struct Options {
    /// Lines that must fit the screen with the entry.
    notes: Vec<String>,
    /// A line on what an old entry brings along, which is not the agent's to shorten.
    inherited: Option<String>,
    offers: Vec<Offer>,
}

impl<'a> Composer<'a> {
    pub fn new(session: &'a Session) -> Result<Self, BookError> {
        Ok(Self {
            book: &session.book,
            places: session.places(),
            session_id: session.id()?,
            in_retro: crate::retro::is_running(session),
            rehearsal: Changes::rehearsal(session.places()),
        })
    }

    pub fn question(&mut self, proposal: Proposal) -> Result<Question, BookError> {
        let question = match proposal {
            Proposal::Add(draft) => self.about_draft(draft)?,
            Proposal::Retire { id } => {
                let lesson = LessonSet::in_scope(self.places).find(&id)?.clone();
                let action = Action::Retire {
                    lesson: LessonRef::to(&lesson),
                };
                let detail = "It moves, whole, to the archive file beside it.";
                self.about_lesson("Retire", &lesson, detail, action)?
            }
            Proposal::Edit { ref id, .. } => {
                let lesson = LessonSet::in_scope(self.places).find(id)?.clone();
                let action = Action::proposed(self.places, &proposal, &self.rehearsal)?;
                let detail = self.lines_written_by(&action, &lesson)?;
                self.about_lesson("Edit", &lesson, &detail, action)?
            }
            Proposal::Restore { ref id } => {
                let lesson = LessonSet::retired(self.places).find(id)?.clone();
                let action = Action::proposed(self.places, &proposal, &self.rehearsal)?;
                let detail = self.lines_written_by(&action, &lesson)?;
                self.about_lesson("Restore", &lesson, &detail, action)?
            }
            Proposal::Promote { id, to } => {
                let lesson = LessonSet::in_scope(self.places).find(&id)?.clone();
                let action = Action::Promote {
                    lesson: LessonRef::to(&lesson),
                    to: to.unwrap_or(lesson.natural_promotion()),
                };
                let detail = self.lines_written_by(&action, &lesson)?;
                self.about_lesson("Promote", &lesson, &detail, action)?
            }
        };
        if let Effect::Perform(action) = &question.offers[0].effect {
            action.plan(self.places, &mut self.rehearsal)?;
        }
        Ok(question)
    }

    fn about_lesson(
        &self,
        verb: &str,
        lesson: &Lesson,
        detail: &str,
        action: Action,
    ) -> Result<Question, BookError> {
        let never = short_id(&[verb, &lesson.id], DECLINED_ID_DIGITS);
        self.require_not_declined(&never)?;
        let title = clip(&lesson.title(), TITLE_IN_A_QUESTION);
        let place = self.places.show(&lesson.file.path);
        Ok(Question {
            subject: lesson.title(),
            text: format!("[lessonbook] {verb} \"{title}\" in {place}?\n{detail}"),
            offers: self.offers(Offer::to_perform("Save", action), never, None),
        })
    }

    /// The lines that an action on `lesson` would write, other than to its archive.
    fn lines_written_by(&self, action: &Action, lesson: &Lesson) -> Result<String, BookError> {
        let mut changes = Changes::rehearsal(self.places);
        action.plan(self.places, &mut changes)?;
        let mut parts = Vec::new();
        for change in changes.planned() {
            let added = printable(&change.added_lines().join("\n"));
            if !added.is_empty() && change.path != lesson.file.archive() {
                parts.push(format!(
                    "Writes in {}:\n{added}",
                    self.places.show(&change.path)
                ));
            }
        }
        Ok(parts.join("\n"))
    }

    fn about_draft(&self, mut draft: Draft) -> Result<Question, BookError> {
        let fields = draft.kind().required_fields();
        let words: Vec<&str> = fields.filter_map(|name| draft.get(name)).collect();
        let inbox = Inbox::read(self.places)?;
        let unnamed = inbox.asked_about(self.session_id, &words.join("\n"));
        let unnamed = unnamed.map(|finding| Redacted::new(&finding.id));
        draft.suggest("finding", unnamed.as_ref());

        let review = Review::of(self.book, &draft, None, &self.rehearsal)?;
        let own_id = || short_id(&[draft.kind().name(), draft.title()], DECLINED_ID_DIGITS);
        let never = review.finding().unwrap_or_else(own_id);
        self.require_not_declined(&never)?;
        if let Save::Repeat { rival, count } = &review.save
            && let Some(lesson) = self.saved_lesson(rival)
        {
            let old = clip(&rival.text, RIVAL_IN_A_QUESTION);
            let detail = self.lines_written_by(count, lesson)?;
            return Ok(Question {
                subject: draft.title().to_owned(),
                text: format!("[lessonbook] Count a repeat of \"{old}\"?\n{detail}"),
                offers: self.offers(Offer::to_perform("Save", count.clone()), never, None),
            });
        }

        let options = self.options(&draft, &review, never)?;
        let mut lines = self.entry_lines(&review);
        lines.extend(draft.masking_notice());
        lines.extend(options.notes);
        let text = lines.join("\n");
        let inherited = match &review.save {
            Save::Replacement { old, .. } => old.entry.triggers().lines(),
            _ => Vec::new(),
        };
        let is_own = |line: &&str| !inherited.iter().any(|(_, value)| line.ends_with(value));
        require_to_fit(text.lines().filter(is_own), &options.offers)?;
        lines.extend(options.inherited);
        Ok(Question {
            subject: draft.title().to_owned(),
            text: lines.join("\n"),
            offers: options.offers,
        })
    }

    fn entry_lines(&self, review: &Review) -> Vec<String> {
        let Action::Remember {
            note,
            index_line,
            overwrite,
            ..
        } = &review.action()
        else {
            let place = self.places.show(&review.file.path);
            return vec![
                format!("[lessonbook] Save to {place}?"),
                review.entry.clone(),
            ];
        };
        let verb = if *overwrite {
            "Overwrite the existing"
        } else {
            "Save to"
        };
        vec![
            format!("[lessonbook] {verb} {}?", self.places.show(note)),
            review.entry.replace("---\n\n", "---\n"),
            format!("In {}: {index_line}", review.file.kind.file_name()),
        ]
    }

    /// The first option retires nothing that the draft does not name.
    fn options(&self, draft: &Draft, review: &Review, never: String) -> Result<Options, BookError> {
        let mut save = Offer::to_perform("Save", review.action());
        let mut notes = Vec::new();
        let mut inherited = None;
        let mut fourth = None;
        match &review.save {
            Save::Same(rival) | Save::Repeat { rival, .. } => {
                return Err(self.duplicate(review, rival));
            }
            Save::NameTaken => {
                let offers = vec![
                    Offer::new("Rename", Effect::Rename),
                    Offer::to_perform("Overwrite", review.action()),
                    Offer::new("Cancel", Effect::Skip),
                ];
                return Ok(Options {
                    notes,
                    inherited,
                    offers,
                });
            }
            Save::New => {}
            Save::Replacement { old, rival } => {
                notes.push(format!(
                    "Replaces: {}",
                    clip(&old.title(), TITLE_AFTER_A_LABEL)
                ));
                notes.extend(rival.iter().map(|rival| side_by_side("Close to", rival)));
            }
            Save::Close(rival) | Save::Conflict(rival) => {
                save = save.described("Keep both");
                if matches!(review.save, Save::Close(_)) {
                    notes.push(side_by_side("Close to", rival));
                    let count = self.saved_lesson(rival).and(review.as_repeat_of(rival));
                    fourth = count.map(|count| Offer::to_perform("Count a repeat", count));
                } else {
                    notes.push(side_by_side("May conflict with", rival));
                }
                if fourth.is_none()
                    && let Some(replacement) = self.replacement(draft, review, rival)
                {
                    inherited = changed_triggers(review, &replacement);
                    fourth = Some(Offer::to_perform("Replace", replacement.action()));
                }
            }
            Save::Full { limit, least_used } => {
                notes.push(format!(
                    "The file is at its limit of {limit}. Save keeps every entry."
                ));
                if let Some(old) = least_used.as_ref().filter(|old| self.is_saved(old)) {
                    let action = review.action_retiring(Some(old));
                    let offer = Offer::to_perform("Save and retire the least used", action);
                    fourth = Some(offer.described(&old.title()));
                }
            }
        }
        let offers = self.offers(save, never, fourth.or_else(|| self.elsewhere(review)));
        Ok(Options {
            notes,
            inherited,
            offers,
        })
    }

    fn offers(&self, save: Offer, never: String, fourth: Option<Offer>) -> Vec<Offer> {
        let mut offers = vec![
            save,
            Offer::new("Skip", Effect::Skip),
            Offer::new("Never", Effect::Never(never)),
        ];
        let end = self.in_retro.then(|| Offer::new("End", Effect::EndRetro));
        offers.extend(fourth.or(end));
        offers
    }

    fn duplicate(&self, review: &Review, same: &Rival) -> BookError {
        if same.lesson.is_some() && self.saved_lesson(same).is_none() {
            return BookError::Refused(
                "it repeats an earlier question of this dialog. Drop it".to_owned(),
            );
        }
        or_logged(review.count_as_duplicate(self.places, same));
        BookError::Refused(format!(
            "it is already recorded at {}, and has been counted there, not copied. Drop it",
            same.place
        ))
    }

    fn require_not_declined(&self, id: &str) -> Result<(), BookError> {
        if Declined::read(self.places)?.has_id(id) {
            return refused("the user has declined this for good. Drop it");
        }
        Ok(())
    }

    /// An option may rest only on what is on disk: an earlier question could yet be skipped.
    fn is_saved(&self, lesson: &Lesson) -> bool {
        LessonSet::in_scope(self.places).find(&lesson.id).is_ok()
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
        let skill = review.file.skill.as_ref();
        let replacement = Review::of(self.book, &draft, skill, &self.rehearsal).ok()?;
        matches!(replacement.save, Save::Replacement { .. }).then_some(replacement)
    }

    /// The same text in the other likely skill, if it can simply be added there.
    fn elsewhere(&self, review: &Review) -> Option<Offer> {
        let skill = review.other_skill.as_ref().filter(|_| !self.in_retro)?;
        let mut there = Review::of(self.book, &review.draft, Some(skill), &self.rehearsal).ok()?;
        if matches!(there.save, Save::Full { .. }) {
            return None;
        }
        there.entry.clone_from(&review.entry);
        let action = there.action();
        action
            .plan(self.places, &mut Changes::rehearsal(self.places))
            .ok()?;
        let reach = if skill.is_personal() {
            "all your projects"
        } else {
            "this project"
        };
        let label = format!(
            "Save to {} ({reach})",
            clip(skill.name(), SKILL_IN_AN_OPTION)
        );
        Some(Offer::to_perform(&label, action))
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

/// Two rows: the rival's folder, file and line, and then the start of its text.
fn side_by_side(relation: &str, rival: &Rival) -> String {
    let parts: Vec<&str> = rival.place.split('/').collect();
    let place = parts[parts.len().saturating_sub(2)..].join("/");
    let rows = textwrap::wrap(&rival.text, COLUMNS - "  …".chars().count());
    let first = rows.first().map_or("", AsRef::as_ref);
    let more = if rows.len() > 1 { "…" } else { "" };
    format!("{relation} {place}:\n  {first}{more}")
}
