//! The question about a change to something that exists.

use super::compose::{Composer, DECLINED, DECLINED_ID_DIGITS};
use super::question::{COLUMNS, Question};
use super::{last_two_parts, wording};
use anyhow::{Result, bail};
use lessonbook_actions::Action;
use lessonbook_format::{Language, Proposal, Triggers};
use lessonbook_inbox::Declined;
use lessonbook_store::Changes;
use lessonbook_text::{clip, printable, short_id};

/// With the place, it fits two rows.
const LONGEST_TITLE: usize = 100;
/// A line that goes is shown only so that the user knows which it is.
const LONGEST_OLD_LINE: usize = COLUMNS - 2;

impl Composer<'_> {
    pub fn about_a_change(&self, proposal: &Proposal, is_asked_for: bool) -> Result<Question> {
        let (action, lesson) = Action::proposed(self.book, proposal)?;
        let (verb, opening) = match action {
            Action::Edit(_) => ("Edit", wording::EDIT),
            Action::Retire { .. } => ("Retire", wording::RETIRE),
            Action::Restore { .. } => ("Restore", wording::RESTORE),
            _ => ("Promote", wording::PROMOTE),
        };
        let never = short_id(&[verb, &lesson.id], DECLINED_ID_DIGITS);
        if !is_asked_for && Declined::read(self.places)?.has_id(&never) {
            bail!(DECLINED);
        }

        let mut question = Question::new(&lesson.title(), Language::of(&lesson.entry.title));
        let place = last_two_parts(&self.places.show(&lesson.file.path));
        question.say(opening, &[&clip(&lesson.title(), LONGEST_TITLE), &place]);
        let is_in_place = matches!(&action, Action::Edit(edit) if edit.to.is_none());
        match action {
            Action::Retire { .. } => question.say(wording::MOVES_TO_ARCHIVE, &[]),
            _ if is_in_place => show_old_and_new(&mut question, &self.changes_of(&action)?),
            _ => self.show_writes(&mut question, &action)?,
        }
        if let Action::Edit(edit) = &action {
            let old = lesson.entry.triggers();
            let new = edit.fields.triggers(&old);
            if new != old {
                self.show_reach(&mut question, &new, is_asked_for)?;
            }
        }
        question.offer_to_save(action, never);
        self.finish(&mut question);
        // The others show the whole entry, whose length is not up to the agent.
        if is_in_place {
            question.require_to_fit(self.book.host, &Triggers::default())?;
        }
        Ok(question)
    }
}

/// An edit may only take a line away, such as a guard, and the user must see that too.
fn show_old_and_new(question: &mut Question, changes: &Changes) {
    for change in changes.planned() {
        let (removed, added) = (change.removed_lines(), change.added_lines());
        if !removed.is_empty() {
            question.say(wording::OLD_LINES, &[]);
        }
        for line in removed {
            question.add_line(&clip(&printable(line), LONGEST_OLD_LINE));
        }
        if !added.is_empty() {
            question.say(wording::NEW_LINES, &[]);
        }
        for line in added {
            question.add_line(&printable(line));
        }
    }
}
