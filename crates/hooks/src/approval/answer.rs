//! Does what the user's answer says.

use super::question::{Effect, Question};
use crate::collect;
use lessonbook_book::store::Changes;
use lessonbook_book::{Action, Book, BookError};
use lessonbook_core::text;
use lessonbook_text::Redacted;

/// More than anyone types into a dialog.
const LONGEST_ANSWER: usize = 1000;

pub struct Outcome {
    pub for_agent: String,
    pub for_user: Option<String>,
}

pub fn settle(book: &Book, question: &Question, answer: &str) -> Outcome {
    carry_out(book, question, answer).unwrap_or_else(|error| Outcome {
        for_agent: text!("answer/failed.md", error = error),
        for_user: Some(format!("Lessonbook changed nothing: {error}")),
    })
}

fn carry_out(book: &Book, question: &Question, answer: &str) -> Result<Outcome, BookError> {
    let for_agent = match question.effect_of(answer) {
        Some(Effect::Perform(action)) => return perform(book, action),
        Some(Effect::Never(id)) => {
            collect::decline(&book.places, id)?;
            text!("answer/never.md")
        }
        Some(Effect::Skip) => text!("answer/skip.md"),
        Some(Effect::Rename) => text!("answer/rename.md"),
        Some(Effect::EndRetro) => text!("answer/end.md"),
        None if answer.trim().is_empty() => text!("answer/none.md"),
        None => text!(
            "answer/typed.md",
            words = Redacted::line(answer, LONGEST_ANSWER)
        ),
    };
    Ok(Outcome {
        for_agent,
        for_user: None,
    })
}

fn perform(book: &Book, action: &Action) -> Result<Outcome, BookError> {
    let summary = action.perform(&book.places, Changes::begin(&book.places)?)?;
    Ok(Outcome {
        for_agent: text!("answer/done.md", summary = summary),
        for_user: Some(format!("{summary}. `lessonbook undo` reverses it.")),
    })
}
