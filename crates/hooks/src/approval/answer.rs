//! Does what the user's answer says.

use super::question::{Effect, Question};
use super::{last_two_parts, wording};
use crate::budget::Budget;
use crate::{collect, enforce};
use anyhow::Result;
use lessonbook_actions::Action;
use lessonbook_book::Session;
use lessonbook_book::lessons::has_a_local_name;
use lessonbook_core::text;
use lessonbook_instructions::export;
use lessonbook_store::log::or_logged;
use lessonbook_store::{Changes, Places};
use lessonbook_text::Redacted;

/// More than anyone types into a dialog.
const LONGEST_ANSWER: usize = 1000;

/// Returns what to tell the agent. A change also adds its confirmation to `for_user`.
pub fn carry_out(
    session: &Session,
    question: &Question,
    answer: &str,
    for_user: &mut Vec<String>,
) -> Result<String> {
    let places = session.places();
    let effect = question.effect_of(answer);
    if let Some(Effect::Skip | Effect::Never(_)) = effect {
        or_logged(enforce::note_refusal(session, &question.subject));
    }
    Ok(match effect {
        Some(Effect::Perform(action)) => {
            let summary = action.perform(&session.book, Changes::begin(places)?)?;
            for_user.push(confirmation(places, action, question));
            text!("answer/done.md", summary = summary)
        }
        Some(Effect::Never(id)) => {
            collect::decline(places, id)?;
            if let Some(outline) = &question.outline {
                outline.remember(places, id)?;
            }
            text!("answer/never.md")
        }
        Some(Effect::Skip) => text!("answer/skip.md"),
        Some(Effect::Rename) => text!("answer/rename.md"),
        Some(Effect::EndRetro) => text!("answer/end.md"),
        None if answer.trim().is_empty() => text!("answer/none.md"),
        None => {
            let words = Redacted::line(answer, LONGEST_ANSWER);
            text!("answer/typed.md", words = words)
        }
    })
}

/// Notes what the answers of one dialog say about being asked again.
pub fn count(budget: &mut Budget, answered: &[(&Question, &str)]) {
    let mut has_a_save = false;
    for (question, answer) in answered {
        match question.effect_of(answer) {
            Some(Effect::Perform(_)) if question.is_unasked => {
                budget.skips_in_a_row = 0;
                has_a_save = true;
            }
            Some(Effect::Skip) if question.is_unasked => budget.skips_in_a_row += 1,
            Some(Effect::Rename) => budget.expects_a_new_draft = true,
            None if !answer.trim().is_empty() => budget.expects_a_new_draft = true,
            _ => {}
        }
    }
    budget.saves += usize::from(has_a_save);
}

/// The dialog has just shown the entry and its whole path, so a short line is enough.
fn confirmation(places: &Places, action: &Action, question: &Question) -> String {
    let is_kept_from_the_team = |path| !has_a_local_name(path) && places.is_ignored_by_git(path);
    let (phrase, path) = match action {
        Action::Add(new) if is_kept_from_the_team(&new.file.path) => {
            (wording::NOT_SHARED, &new.file.path)
        }
        Action::Add(new) if export::needs_introducing(places, &new.file.path) => {
            (wording::SAVED_FIRST, &new.file.path)
        }
        Action::Add(new) => (wording::SAVED, &new.file.path),
        Action::Remember(memory) => (wording::SAVED, &memory.note),
        _ => return question.words(wording::DONE, &[]),
    };
    question.words(phrase, &[&last_two_parts(&places.show(path))])
}
