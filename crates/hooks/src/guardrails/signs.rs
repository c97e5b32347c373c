//! The signs of .ralph/guardrails.md: given as constraints, and written without a dialog while a loop runs.

use super::Loop;
use crate::run::or_logged;
use crate::wording::length;
use lessonbook_book::{Book, BookError, Save};
use lessonbook_detect::Finding;
use lessonbook_lessons::{Draft, Entry, LessonKind, Proposal};
use lessonbook_store::Changes;
use lessonbook_text::{Redacted, code_span, one_line, printable};

/// Leaves room under the host's limit for the loop's own rules.
const BUDGET: usize = 7000;

pub const DEMAND: &str = "\nThe same failure has now come twice, so you must also add a sign. Put this in your closing message, one line a field:\n[lessonbook sign]\ntitle: …\ntrigger: what failed, and when\ninstruction: how to avoid it";

/// Every sign, as a paragraph to append. Whole if there is room, and otherwise as its instruction alone.
pub fn as_constraints(book: &Book) -> String {
    let shelf = book.shelf_of(|file| file.kind == LessonKind::Sign);
    let problems: String = shelf
        .problems
        .iter()
        .map(|(_, problem)| format!("\nTell the user: {problem}"))
        .collect();
    let Some(first) = shelf.lessons.first() else {
        return Redacted::new(&problems).to_string();
    };
    let whole = |entry: &Entry| format!("\n- {}", one_line(&entry.prose().replace('\n', " | ")));
    let brief = |entry: &Entry| {
        entry
            .advice()
            .map_or_else(|| whole(entry), |advice| format!("\n- {advice}"))
    };
    let list = |form: &dyn Fn(&Entry) -> String| {
        shelf
            .lessons
            .iter()
            .map(|sign| {
                printable(&form(&Entry {
                    text: sign.text(),
                    ..sign.entry.clone()
                }))
            })
            .collect::<Vec<_>>()
    };
    let lines = Some(list(&whole))
        .filter(|lines| length(&lines.concat()) <= BUDGET)
        .unwrap_or_else(|| list(&brief));
    let mut used = 0;
    let fitting = lines.iter().take_while(|line| {
        used += length(line);
        used <= BUDGET
    });
    let (fitting, place): (Vec<&str>, _) = (
        fitting.map(String::as_str).collect(),
        book.places.show(&first.file.path),
    );
    let rest = match lines.len() - fitting.len() {
        0 => String::new(),
        count => format!("\n{count} more do not fit here. Read them in {place} before you go on."),
    };
    format!(
        "\n\nEvery sign in {place} is a hard constraint:{}{rest}{}",
        fitting.concat(),
        Redacted::new(&problems)
    )
}

/// Writes the sign in Claude's closing message, if there is one. Returns a line on what went wrong, or nothing.
pub fn write_from(book: &Book, session_id: &str, message: &str, the_loop: &mut Loop) -> String {
    let Some(draft) = Proposal::find_sign(message) else {
        return String::new();
    };
    match draft
        .map_err(BookError::from)
        .and_then(|draft| write(book, session_id, &draft, the_loop))
    {
        Ok(()) => {
            the_loop.history.note_sign();
            String::new()
        }
        Err(error) => format!(
            "\nYour sign was not written: {}.",
            Redacted::line(&error.to_string(), 400)
        ),
    }
}

fn write(book: &Book, session_id: &str, draft: &Draft, the_loop: &Loop) -> Result<(), BookError> {
    let (status, changes) = (&the_loop.status, Changes::begin(&book.places)?);
    let failure = status
        .detail
        .split(['«', '»'])
        .nth(1)
        .unwrap_or(&status.detail);
    let after = format!(
        "iteration {}, {}: {failure}",
        status.iteration,
        code_span(&status.check)
    );
    let mut draft = draft.clone();
    draft.set_added_after(Redacted::line(&after, 400));
    let review = book.review(&draft, None, &changes)?;
    if let Save::Same(same) = &review.save {
        return Ok(book.count_duplicate(&review, same)?);
    }
    book.perform(&review.action(), changes)?;
    let draft = review.draft;
    let mut finding = Finding::of_sign(
        draft.title(),
        draft.advice(),
        status.check.clone(),
        chrono::Utc::now().to_rfc3339(),
    );
    or_logged(book.update_inbox(|inbox| Some(inbox.record(session_id, &mut finding))));
    Ok(())
}
