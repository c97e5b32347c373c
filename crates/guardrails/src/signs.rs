//! The signs of .ralph/guardrails.md: given as constraints, and written without a dialog while a
//! loop runs.

use crate::state::Loop;
use anyhow::Result;
use lessonbook_actions::{Review, Save};
use lessonbook_book::{Book, Lesson, LessonSet};
use lessonbook_core::quote::length;
use lessonbook_detect::Finding;
use lessonbook_format::{ADDED_AFTER, Entry, LessonKind, Proposal};
use lessonbook_inbox::Inbox;
use lessonbook_store::log::or_logged;
use lessonbook_store::{Changes, Places};
use lessonbook_text::{Redacted, code_span, one_line};

/// Leaves room under the host's limit for the loop's own rules.
const BUDGET: usize = 7000;
/// Enough for a command and an error.
const LONGEST_LINE: usize = 400;

/// Every sign, as a paragraph to append. Whole if there is room, and otherwise as its instruction.
pub fn as_constraints(places: &Places) -> String {
    let signs = LessonSet::of_files(places, |file| file.kind == LessonKind::Sign);
    let mut text = String::new();
    if let Some(first) = signs.lessons.first() {
        let place = places.show(&first.file.path);
        text = format!("\n\nEvery sign in {place} is a hard constraint:");
        let entries: Vec<Entry> = signs.lessons.iter().map(Lesson::as_given).collect();
        let mut lines: Vec<String> = entries.iter().map(whole).collect();
        if length(&lines.concat()) > BUDGET {
            let instruction = |sign: &Entry| sign.advice().unwrap_or_else(|| whole(sign));
            lines = entries.iter().map(instruction).collect();
        }
        let mut used = 0;
        for (index, line) in lines.iter().enumerate() {
            let line = format!("\n- {line}");
            used += length(&line);
            if used > BUDGET {
                let rest = lines.len() - index;
                text += &format!(
                    "\n{rest} more do not fit here. Read them in {place} before you go on."
                );
                break;
            }
            text += &line;
        }
    }
    for problem in &signs.problems {
        text += &format!("\nTell the user: {}", Redacted::new(&problem.text));
    }
    text
}

/// Writes the sign in the closing message, if it has one.
pub fn write_from(book: &Book, session_id: &str, message: &str, the_loop: &mut Loop) -> Result<()> {
    let Some(mut draft) = Proposal::find_sign(message).transpose()? else {
        return Ok(());
    };
    let places = &book.places;
    let status = &the_loop.status;
    let failure = the_loop.failure.as_ref().unwrap_or(&status.detail);
    let after = format!(
        "iteration {}, {}: {failure}",
        status.iteration,
        code_span(&status.check)
    );
    draft.set(ADDED_AFTER, &Redacted::line(&after, LONGEST_LINE));

    let changes = Changes::begin(places)?;
    let review = Review::of(book, &draft, None, &changes)?;
    if let Save::Same(same) = &review.save {
        review.count_as_duplicate(places, same)?;
    } else {
        review.action().perform(book, changes)?;
        let (sign, now) = (review.draft, chrono::Utc::now().to_rfc3339());
        let finding = Finding::of_sign(sign.title(), sign.advice(), status.check.clone(), now);
        or_logged(Inbox::update(places, |inbox| {
            inbox.record(session_id, finding);
        }));
    }
    the_loop.history.note_sign();
    Ok(())
}

fn whole(sign: &Entry) -> String {
    one_line(&sign.prose().replace('\n', " | "))
}
