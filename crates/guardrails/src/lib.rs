//! The guardrails loop. Only the user's typed command arms it, and only tool results move it.

mod check;
mod counts;
mod files;
mod output;
mod progress;
mod request;
mod runs;
mod signs;
mod state;

pub use state::{State, Status};

use anyhow::{Result, anyhow};
use files::{BASELINE, Baseline};
use lessonbook_book::Session;
use lessonbook_core::hook::{Reply, Stop};
use lessonbook_core::text;
use lessonbook_store::log::or_logged;
use lessonbook_store::{Places, StateFile, StopChannel, StoreError, log};
use lessonbook_text::Redacted;
use regex::Regex;
use state::Loop;

/// Five rows of the user's screen.
const LONGEST_NOTICE: usize = 400;

const SESSION_LOOP: StateFile<Option<Loop>> = StateFile::named("loop.json");

/// The session that last started a loop in a worktree, and that loop as it started.
const LATEST_LOOP: StateFile<Option<(String, Status)>> = StateFile::named("latest-loop.json");

/// The user typed `/guardrails-loop ARGS`.
pub fn command(session: &Session, args: &str) -> Reply {
    let outcome = if request::asks_to_stop(args) {
        stop(session)
    } else {
        start(session, args)
    };
    Reply::context(outcome.unwrap_or_else(|error| {
        let news = format!("No guardrails loop was started: {error}");
        Redacted::new(&text!("no-loop.md", news = news)).to_string()
    }))
}

pub fn at_stop(session: &Session, stop: &Stop) -> Reply {
    let state = session.state();
    if !state.is_ok_and(|state| state.has(SESSION_LOOP)) {
        return Reply::Silent;
    }
    judge(session, stop).unwrap_or_else(|fault| {
        log::record("guardrails loop", &fault.to_string());
        let ended = or_logged(end_from_outside(session, &fault.to_string()));
        let notice = format!("Lessonbook ended the guardrails loop: {fault}");
        let notice = Redacted::line(&notice, LONGEST_NOTICE);
        match ended.filter(|report| !report.is_empty()) {
            Some(report) => send_back(session, text!("no-loop.md", news = notice) + &report),
            None => Reply::notice(notice.to_string()),
        }
    })
}

/// The loop's rules and signs again, after a compaction. Empty if no loop is running.
pub fn reminder(session: &Session) -> String {
    let Some(the_loop) = current(session).filter(Loop::is_running) else {
        return String::new();
    };
    let Ok(book) = the_loop.book(session) else {
        return String::new();
    };
    let kept = &the_loop.status.check;
    the_loop.briefing(&the_loop.conditions.typed_check(kept, session), &book)
}

pub fn is_running(session: &Session) -> bool {
    current(session).is_some_and(|the_loop| the_loop.is_running())
}

/// Whether the turn that began at this line is a loop's, even if the loop has just ended.
pub fn covers_turn(session: &Session, turn_line: u64) -> bool {
    current(session)
        .is_some_and(|the_loop| the_loop.is_running() || turn_line <= the_loop.last_line)
}

/// This worktree's latest loop.
pub fn latest(places: &Places) -> Result<Option<Status>, StoreError> {
    let Some((session_id, at_start)) = places.checkout_state().read(LATEST_LOOP)? else {
        return Ok(None);
    };
    let state = places.session_state(&session_id);
    let now = state.read(SESSION_LOOP)?;
    let Some(Loop { mut status, .. }) = now.filter(|now| now.status.started == at_start.started)
    else {
        let mut lost = at_start;
        lost.set(State::Stopped, "its state was lost");
        return Ok(state.has(SESSION_LOOP).then_some(lost));
    };
    if status.has_expired() {
        status.state = State::Capped;
    }
    Ok(Some(status))
}

fn current(session: &Session) -> Option<Loop> {
    session.state().ok()?.read(SESSION_LOOP).ok()?
}

fn stop(session: &Session) -> Result<String> {
    let report = end_from_outside(session, "the user stopped it")?;
    let news = match report {
        Some(_) => "The guardrails loop has been stopped",
        None => "No guardrails loop is running in this session",
    };
    Ok(text!("no-loop.md", news = news) + &report.unwrap_or_default())
}

fn start(session: &Session, args: &str) -> Result<String> {
    let with_usage = |problem| anyhow!("{problem}; {}", request::USAGE);
    let mut the_loop = request::new_loop(args, session).map_err(with_usage)?;
    let check = request::check_in(args);
    let state = session.state()?;
    let baseline = Baseline::take(session.places(), check, session.cwd());
    state.update(BASELINE, |kept| *kept = baseline)?;
    // What ran before the loop does not count. A new session has no transcript yet.
    if let Some(path) = session.transcript() {
        let host = session.book.host;
        host.read(&path, &mut the_loop.cursor, &mut |_| {}).ok();
    }
    let briefing = the_loop.briefing(check, &session.book);
    let latest = Some((session.id()?.to_owned(), the_loop.status.clone()));
    let checkout = session.places().checkout_state();
    checkout.update(LATEST_LOOP, |kept| *kept = latest)?;
    state.update(SESSION_LOOP, |kept| *kept = Some(the_loop))?;
    Ok(briefing)
}

/// The report of what changed, if a loop was running.
fn end_from_outside(session: &Session, why: &str) -> Result<Option<String>> {
    let mut kept = session.state()?.lock(SESSION_LOOP)?;
    let Some(the_loop) = kept.as_mut().filter(|the_loop| the_loop.is_running()) else {
        return Ok(None);
    };
    the_loop.status.set(State::Stopped, why);
    the_loop.note_changes(session);
    let report = the_loop.status.report();
    kept.save()?;
    Ok(Some(report))
}

fn judge(session: &Session, stop: &Stop) -> Result<Reply> {
    let mut kept = session.state()?.lock(SESSION_LOOP)?;
    let Some(the_loop) = kept.as_mut().filter(|the_loop| the_loop.is_running()) else {
        // Saving heals a damaged file.
        kept.save()?;
        return Ok(Reply::Silent);
    };
    let book = the_loop.book(session)?;
    let last_words = the_loop.read_transcript(session)?;
    let closing = stop.closing_message.as_deref().unwrap_or(&last_words);
    let sign_note = match signs::write_from(&book, session.id()?, closing, the_loop) {
        Ok(()) => String::new(),
        Err(error) => {
            let error = Redacted::line(&error.to_string(), LONGEST_NOTICE);
            format!("\nYour sign was not written: {error}.")
        }
    };
    the_loop.advance(session)?;
    let status = &the_loop.status;
    let reply = match status.state {
        State::Running => {
            let message = the_loop.next_iteration(session, &book);
            send_back(session, message + &sign_note)
        }
        // The agent's closing message already says all there is to say.
        State::Done if status.changed.is_empty() => {
            Reply::notice(text!("done-notice.md", detail = status.detail))
        }
        // Only the agent's words reach a caller that has no screen.
        _ => send_back(session, the_loop.last_message() + &sign_note),
    };
    // An iteration that cannot be counted could repeat for ever.
    kept.save()?;
    Ok(reply)
}

/// Sends the agent back to work, by the channel that the user chose.
fn send_back(session: &Session, prompt: String) -> Reply {
    match session.book.config().stop_channel {
        StopChannel::Stderr => Reply::SendBack(prompt),
        StopChannel::Context => Reply::context(prompt),
    }
}

/// For the crate's own patterns. None comes from a user.
fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are valid")
}
