//! The question about a new lesson.

use super::compose::{Composer, DECLINED, DECLINED_ID_DIGITS};
use super::last_two_parts;
use super::question::{COLUMNS, Effect, MOST_OFFERS, Question};
use super::refused_drafts::Outline;
use super::wording::{self, Phrase};
use crate::collect;
use anyhow::{Result, bail};
use lessonbook_actions::{Action, Review, Rival, Save};
use lessonbook_book::{Lesson, LessonSet};
use lessonbook_format::Draft;
use lessonbook_inbox::Declined;
use lessonbook_store::log::or_logged;
use lessonbook_text::{clip, short_id};

/// Each of these is cut to fit the rest of its one or two rows.
const RIVAL_IN_A_QUESTION: usize = 120;
const TITLE_AFTER_A_LABEL: usize = 56;
const SKILL_IN_AN_OPTION: usize = 40;

impl Composer<'_> {
    pub fn about_a_draft(&self, mut draft: Draft, is_asked_for: bool) -> Result<Question> {
        let finding = or_logged(collect::note_proposal(self.session, &draft));
        if let Some(id) = &finding {
            draft.suggest("finding", id);
        }
        let own_id = || short_id(&[draft.kind().name(), draft.title()], DECLINED_ID_DIGITS);
        let never = finding.unwrap_or_else(own_id);
        let outline = Outline::of(&draft);
        let declined = Declined::read(self.places)?;
        if !is_asked_for
            && (declined.has_id(&never) || outline.was_refused(self.places, &declined)?)
        {
            // Its finding would otherwise wake the agent for the same draft in every session.
            if draft.get("finding").is_some() {
                collect::decline(self.places, &never)?;
            }
            bail!(DECLINED);
        }

        let review = Review::of(self.book, &draft, None, &self.earlier.changes)?;
        self.require_something_new(&review)?;
        let mut question = Question::new(draft.title(), draft.language());
        question.outline = Some(outline);
        self.show_what_is_saved(&mut question, &review)?;
        let finding = review.item.as_ref().map(|item| &item.finding);
        lessonbook_triggers::try_on_session(self.session, &draft, finding)?;
        // A rule that is written down is the user's, whoever gives it triggers.
        let is_the_users = is_asked_for || draft.get("from").is_some();
        self.show_reach(&mut question, &review.triggers, is_the_users)?;

        // The first option retires nothing that the draft does not name.
        if let Save::NameTaken = review.save {
            question.offer(wording::RENAME, &[], Effect::Rename);
            question.offer_to(wording::OVERWRITE, &[], review.action());
            question.offer(wording::CANCEL, &[], Effect::Skip);
        } else {
            question.offer_to_save(review.action(), never);
        }
        if let Save::Repeat(_) = review.save {
            self.finish(&mut question);
            return Ok(question);
        }
        let replacement = self.show_what_is_there(&mut question, &review);
        self.offer_another_skill(&mut question, &review);
        self.finish(&mut question);
        let inherited = review.replaces.map(|old| old.entry.triggers());
        question.require_to_fit(self.book.host, &inherited.unwrap_or_default())?;
        // What an old entry brings along is not the agent's to shorten, so it need not fit.
        if let Some(new) = replacement.filter(|new| new.triggers != review.triggers) {
            let lines = new.triggers.lines().into_iter();
            let lines = Vec::from_iter(lines.map(|(label, value)| format!("{label}: {value}")));
            question.say(wording::WITH_REPLACE, &[&lines.join("; ")]);
        }
        Ok(question)
    }

    /// A draft that is written already is counted there, and refused.
    fn require_something_new(&self, review: &Review) -> Result<()> {
        let (Save::Same(rival) | Save::Repeat(rival)) = &review.save else {
            return Ok(());
        };
        if rival.lesson.is_some() && self.on_disk(&rival.lesson).is_none() {
            bail!("it repeats an earlier question of this dialog");
        }
        if let Save::Repeat(_) = review.save {
            return Ok(());
        }
        or_logged(review.count_as_duplicate(self.places, rival));
        let mut reason = format!("it is already recorded at {}", rival.place);
        if let Some(Lesson { id, .. }) = &rival.lesson {
            reason += ", and has been counted there. To change it, propose ";
            reason += &format!("[lessonbook edit {id}]");
        }
        bail!(reason)
    }

    /// The file and the exact text.
    fn show_what_is_saved(&self, question: &mut Question, review: &Review) -> Result<()> {
        let action = review.action();
        if let Save::Repeat(rival) = &review.save {
            let opening = match &rival.lesson {
                Some(old) if review.can_count_for(old) => wording::COUNT_REPEAT_OF,
                _ => wording::ADD_TRIGGERS_TO,
            };
            question.say(opening, &[&clip(&rival.text, RIVAL_IN_A_QUESTION)]);
            return self.show_writes(question, &action);
        }
        if let Action::Remember(memory) = action {
            let opening = match review.save {
                Save::NameTaken => wording::OVERWRITE_NOTE,
                _ => wording::SAVE_TO,
            };
            question.say(opening, &[&self.places.show(&memory.note)]);
            question.add_line(&memory.text.replace("---\n\n", "---\n"));
            let index = review.file.kind.file_name();
            question.say(wording::IN_INDEX, &[index, &memory.index_line]);
        } else {
            question.say(wording::SAVE_TO, &[&self.places.show(&review.file.path)]);
            question.add_line(&review.entry);
        }
        let masked = review.draft.masked_fields();
        if !masked.is_empty() {
            question.say(wording::MASKED, &[&masked.join(", ")]);
        }
        Ok(())
    }

    /// Names what is in the draft's way, and offers a fourth option for it. If that is Replace, it
    /// returns the draft as it would then be.
    fn show_what_is_there(&self, question: &mut Question, review: &Review) -> Option<Review> {
        if let Some(old) = &review.replaces {
            let title = clip(&old.title(), TITLE_AFTER_A_LABEL);
            question.say(wording::REPLACES, &[&title]);
        }
        let (relation, rival) = match &review.save {
            Save::Close(rival) => (wording::CLOSE_TO, rival),
            Save::Conflict(rival) => (wording::CONFLICTS_WITH, rival),
            Save::Full { limit, least_used } => {
                question.say(wording::IS_FULL, &[&limit.to_string()]);
                let old = self.on_disk(least_used)?;
                question.offer_to(wording::MAKE_ROOM, &[], review.action_retiring(Some(old)));
                question.offers.last_mut()?.description = old.title();
                return None;
            }
            _ => return None,
        };
        show_rival(question, relation, rival);
        if review.replaces.is_some() {
            return None;
        }
        question.offers[0].description = question.words(wording::KEEP_BOTH, &[]);
        let old = self.on_disk(&rival.lesson)?;
        if matches!(review.save, Save::Close(_)) && review.can_count_for(old) {
            question.offer_to(wording::COUNT_REPEAT, &[], review.joining(old));
            return None;
        }
        let new = self.in_the_place_of(old, review)?;
        question.offer_to(wording::REPLACE, &[], new.action());
        Some(new)
    }

    /// The draft with the triggers that it inherits from `old`, if it can replace that.
    fn in_the_place_of(&self, old: &Lesson, review: &Review) -> Option<Review> {
        let mut draft = review.draft.clone();
        draft.suggest("replace", &old.id);
        let skill = review.file.skill.as_ref();
        let new = Review::of(self.book, &draft, skill, &self.earlier.changes).ok()?;
        let is_written = matches!(new.save, Save::Same(_) | Save::Repeat(_));
        (new.replaces.is_some() && !is_written).then_some(new)
    }

    /// The same text in the other likely skill, if it can simply be added there.
    fn offer_another_skill(&self, question: &mut Question, review: &Review) {
        if let Some(skill) = &review.other_skill
            && question.offers.len() < MOST_OFFERS
            && !self.is_in_a_review()
            && let Ok(mut there) =
                Review::of(self.book, &review.draft, Some(skill), &self.earlier.changes)
            && !matches!(there.save, Save::Full { .. })
        {
            there.entry.clone_from(&review.entry);
            let action = there.action_retiring(None);
            let label = if skill.is_personal() {
                wording::SAVE_FOR_USER
            } else {
                wording::SAVE_FOR_PROJECT
            };
            if self.changes_of(&action).is_ok() {
                question.offer_to(label, &[&clip(skill.name(), SKILL_IN_AN_OPTION)], action);
            }
        }
    }

    /// An option may rest only on what is on disk: an earlier question could yet be skipped.
    fn on_disk<'l>(&self, lesson: &'l Option<Lesson>) -> Option<&'l Lesson> {
        let is_saved = |lesson: &&Lesson| LessonSet::in_scope(self.places).find(&lesson.id).is_ok();
        lesson.as_ref().filter(is_saved)
    }
}

/// Two rows: the rival's folder, file and line, and then the start of its text.
fn show_rival(question: &mut Question, relation: Phrase, rival: &Rival) {
    let rows = textwrap::wrap(&rival.text, COLUMNS - "  …".chars().count());
    let first = rows.first().map_or("", AsRef::as_ref);
    let more = if rows.len() > 1 { "…" } else { "" };
    question.say(relation, &[&last_two_parts(&rival.place)]);
    question.add_line(&format!("  {first}{more}"));
}
