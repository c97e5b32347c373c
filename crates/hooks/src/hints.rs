//! Speaks at a result. It says what followed the same failure the last time, and points at what
//! may be a lesson.

use crate::brief::has_a_listener;
use crate::budget::Budget;
use crate::collect;
use crate::watched::{WATCHED, Watched};
use anyhow::Result;
use lessonbook_book::Session;
use lessonbook_core::event::{FileRole, Outcome, Tool, ToolRun};
use lessonbook_core::quote::QUOTES_ARE_DATA;
use lessonbook_core::text;
use lessonbook_detect::{Failure, Finding};
use lessonbook_format::LessonKind;
use lessonbook_inbox::{Inbox, Recorded, Records, file_of};
use lessonbook_store::log::or_logged;
use lessonbook_text::{Redacted, stable_hash};
use std::path::Path;

const LONGEST_CALL: usize = 200;
const LONGEST_PATH: usize = 300;

/// Follows the session's failures, and gives the hint that this result calls for.
pub fn after_result(session: &Session, run: &ToolRun, failure: Option<&Failure>) -> Option<String> {
    let news = or_logged(Watched::note(session, run, failure));
    let of_news = news.iter().find_map(|it| or_logged(hint(session, it)));
    of_news.or_else(|| or_logged(after_writing_a_rule(session, run)))
}

pub fn last_time(session: &Session, failure: &Failure) -> Result<Option<String>> {
    // Any two failing tests or builds may share an id.
    if failure.is_noise() || failure.is_about_code() {
        return Ok(None);
    }
    let id = failure.id();
    let watched = session.state()?.read(WATCHED)?;
    let mut earlier = watched.got_past.into_iter().rfind(|old| old.id == id);
    if earlier.is_none() {
        let inbox = Inbox::read(session.places())?;
        earlier = inbox.get(&id).map(|item| item.finding.clone());
    }
    Ok(earlier.filter(|old| old.got_past).map(|finding| {
        text!(
            "failed-before.md",
            calls = collect::next_calls(&finding, LONGEST_CALL),
            quotes_are_data = QUOTES_ARE_DATA,
            cwd = Redacted::line(&session.cwd().to_string_lossy(), LONGEST_PATH),
        )
    }))
}

/// Once when a failure is got past, and once when it strikes again.
fn hint(session: &Session, finding: &Finding) -> Result<Option<String>> {
    let Finding { id, got_past, .. } = finding;
    let is_due = (*got_past || finding.strikes > 1)
        && session.state()?.claim(&format!("hint-{id}-{got_past}"))?;
    if !is_due || !may_propose(session) || collect::needs_no_hint(session, id)? {
        return Ok(None);
    }
    let records = Records::read(&session.book)?;
    Ok(match records.of(finding, &Inbox::read(session.places())?) {
        None if *got_past => Some(text!("hint/got-past.md", id = id)),
        None => Some(text!("hint/struck-again.md", id = id)),
        // Only the agent knows whether it followed the lesson or found a better way.
        Some(Recorded::Lesson(lesson)) if *got_past => {
            Some(text!("hint/lesson-missed.md", id = id, lesson = lesson.id))
        }
        Some(Recorded::Instruction(Some(place))) => Some(text!(
            "hint/rule-missed.md",
            id = id,
            place = place,
            file = file_of(place)
        )),
        Some(_) => None,
    })
}

/// A rule in the agent's memory or instructions counts as recorded, but nothing enforces it.
fn after_writing_a_rule(session: &Session, run: &ToolRun) -> Result<Option<String>> {
    let Tool::Edit { path, role, .. } = &run.tool else {
        return Ok(None);
    };
    // The index of the memory only points at the notes.
    let is_a_rule = (*role, run.outcome) == (FileRole::Instructions, Outcome::Ok)
        && !path.ends_with(LessonKind::Memory.file_name());
    if !is_a_rule || !may_propose(session) {
        return Ok(None);
    }
    let mark = format!("rule-{:x}", stable_hash(path));
    if !session.state()?.claim(&mark)? {
        return Ok(None);
    }
    // The memory folder's path spells out the user's home, and `from` takes a note's name alone.
    let (places, path) = (session.places(), Path::new(path));
    let memory = session.book.host.memory_folder(places);
    let file = places.show(path.strip_prefix(memory).unwrap_or(path));
    let file = Redacted::line(&file, LONGEST_PATH);
    Ok(Some(text!("hint/wrote-a-rule.md", file = file)))
}

fn may_propose(session: &Session) -> bool {
    let budget = Budget::read(session);
    has_a_listener(session)
        && budget.reason_to_stop(session).is_none()
        && !budget.is_in_a_review(session)
}
