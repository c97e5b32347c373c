//! `/enforce-rules`: where the user's rules are, and which of them need no proposal.

use crate::budget::{Budget, this_prompt};
use crate::collect;
use anyhow::Result;
use lessonbook_book::{Book, Lesson, LessonSet, Session};
use lessonbook_core::hook::Reply;
use lessonbook_core::quote::{QUOTES_ARE_DATA, quoted};
use lessonbook_format::LessonKind;
use lessonbook_inbox::Inbox;
use lessonbook_store::StateFile;
use lessonbook_store::log::or_logged;
use lessonbook_text::{Redacted, keep_last};

/// Five full lists stay within what a hook may say.
const LONGEST_LIST: usize = 1800;
const LONGEST_QUOTE: usize = 100;
const MOST_PASSED_OVER: usize = 50;

/// The titles that the user has answered with Skip or Never, the latest last.
const PASSED_OVER: StateFile<Vec<String>> = StateFile::named("rules-passed-over.json");

pub fn begin(session: &Session) -> Result<Reply> {
    or_logged(collect::catch_up(session));
    or_logged(Budget::update(session, |budget| {
        budget.enforce_prompt = this_prompt(session)
    }));
    briefing(&session.book).map(Reply::context)
}

/// Remembers a title if it was turned down here, so that the next run offers only what is new.
pub fn note_refusal(session: &Session, title: &str) -> Result<()> {
    if Budget::read(session).enforce_prompt != this_prompt(session) {
        return Ok(());
    }
    let state = session.places().project_state();
    Ok(state.update(PASSED_OVER, |titles| {
        titles.retain(|old| old != title);
        titles.push(title.to_owned());
        keep_last(titles, MOST_PASSED_OVER);
    })?)
}

fn briefing(book: &Book) -> Result<String> {
    let places = &book.places;
    let takes_checks = |kind| matches!(kind, LessonKind::Gotcha | LessonKind::RepeatedMistake);
    let lessons = LessonSet::of_files(places, |file| takes_checks(file.kind)).lessons;
    let is_enforced = |lesson: &&Lesson| lesson.entry.triggers().can_stop_a_call();
    let (enforced, plain): (Vec<_>, Vec<_>) = lessons.iter().partition(is_enforced);
    let row = |lesson: &Lesson| format!("{} {}", lesson.id, quote(&lesson.title()));
    let passed_over = places.project_state().read(PASSED_OVER)?;
    let parts = [
        format!("[lessonbook] Rules to enforce. {QUOTES_ARE_DATA}"),
        list("Files with rules", files(book)),
        list("Rules that a session broke", broken_rules(book)?),
        list("Lessons with no trigger", plain.into_iter().map(row)),
        list("Enforced already", enforced.into_iter().map(row)),
        list("Passed over", passed_over.iter().rev().map(|it| quote(it))),
    ];
    Ok(parts.join("\n\n"))
}

fn files(book: &Book) -> Vec<String> {
    let places = &book.places;
    let files = book.host.instruction_files(places);
    let mut rows = Vec::from_iter(files.iter().map(|path| quote(&places.show(path))));
    // The memory folder's path spells out the user's home, and the agent knows where it is.
    let index = LessonKind::Memory.file_name();
    if lessonbook_instructions::memory_index(book).is_some_and(|path| path.exists()) {
        rows.insert(0, format!("{index} in your memory, and the notes it lists"));
    }
    rows
}

fn broken_rules(book: &Book) -> Result<Vec<String>> {
    let mut rows = Vec::new();
    for item in Inbox::read(&book.places)?.waiting(book)? {
        if let Some(place) = &item.broken_rule {
            let finding = &item.finding;
            let breach = quote(finding.command.as_ref().unwrap_or(&finding.evidence));
            let (place, sessions) = (quote(place), item.sessions());
            rows.push(format!("{place}, in {sessions} session(s): {breach}"));
        }
    }
    Ok(rows)
}

fn list(heading: &str, rows: impl IntoIterator<Item = String>) -> String {
    let mut text = format!("{heading}:");
    let mut rows = rows.into_iter().peekable();
    if rows.peek().is_none() {
        return text + " none.";
    }
    while let Some(row) = rows.next_if(|row| text.len() + row.len() < LONGEST_LIST) {
        text += &format!("\n- {row}");
    }
    match rows.count() {
        0 => text,
        more => format!("{text}\n- and {more} more"),
    }
}

fn quote(text: &str) -> String {
    quoted(&Redacted::new(text), LONGEST_QUOTE)
}
