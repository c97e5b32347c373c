//! The guardrails loop. Only the user's typed command arms it, and only tool results move it.

mod definition;
mod progress;
mod request;
mod runs;
mod signs;
mod state;
mod tamper;

pub use state::{State, Status};

use lessonbook_book::store::log::{self, or_logged};
use lessonbook_book::store::{Places, StoreError, Stored};
use lessonbook_book::{BookError, Session};
use lessonbook_core::hook::{Reply, Stop};
use lessonbook_core::text;
use lessonbook_text::Redacted;
use request::{Conditions, Request};
use runs::CheckResult;
use serde::{Deserialize, Serialize};
use state::Loop;
use std::path::Path;
use tamper::Baseline;

/// Five rows of the user's screen.
const LONGEST_NOTICE: usize = 400;

#[derive(Default, Serialize, Deserialize)]
struct SessionLoop(Option<Loop>);

impl Stored for SessionLoop {
    const NAME: &'static str = "loop.json";
}

/// The session that last started a loop in a worktree, and that loop as it started.
#[derive(Default, Serialize, Deserialize)]
struct LatestLoop(Option<(String, Status)>);

impl Stored for LatestLoop {
    const NAME: &'static str = "latest-loop.json";
}

/// The user typed `/guardrails-loop ARGS`.
pub fn command(session: &Session, args: &str) -> Reply {
    Reply::context(carry_out(session, args).unwrap_or_else(|error| {
        let news = format!("No guardrails loop was started: {error}");
        Redacted::new(&text!("no-loop.md", news = news)).to_string()
    }))
}

pub fn at_stop(session: &Session, stop: &Stop) -> Reply {
    if !session
        .state()
        .is_ok_and(|state| state.has::<SessionLoop>())
    {
        return Reply::Silent;
    }
    judge(session, stop).unwrap_or_else(|fault| {
        log::record("guardrails loop", &fault.to_string());
        or_logged(end_from_outside(session, &fault.to_string()));
        let notice = format!("Lessonbook ended the guardrails loop: {fault}");
        Reply::notice(Redacted::line(&notice, LONGEST_NOTICE).to_string())
    })
}

/// The loop's rules and signs again, after a compaction. Empty if no loop is running.
pub fn reminder(session: &Session) -> String {
    let running = current(session).filter(Loop::is_running);
    let briefing =
        running.and_then(|the_loop| Some(the_loop.briefing(&the_loop.book(session).ok()?)));
    briefing.unwrap_or_default()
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
    let Some((session_id, at_start)) = places.checkout_state().read::<LatestLoop>()?.0 else {
        return Ok(None);
    };
    let state = places.session_state(&session_id);
    let now = state
        .read::<SessionLoop>()?
        .0
        .map(|the_loop| the_loop.status);
    Ok(
        match now.filter(|status| status.started == at_start.started) {
            Some(status) if status.has_expired() => Some(Status {
                state: State::Capped,
                ..status
            }),
            Some(status) => Some(status),
            None if state.has::<SessionLoop>() => Some(Status {
                state: State::Stopped,
                detail: Redacted::new("its state was lost"),
                ..at_start
            }),
            None => None,
        },
    )
}

fn current(session: &Session) -> Option<Loop> {
    session.state().ok()?.read::<SessionLoop>().ok()?.0
}

fn carry_out(session: &Session, args: &str) -> Result<String, BookError> {
    let news = match Request::parse(args, session)? {
        Request::Start {
            check,
            conditions,
            max,
        } => return start(session, &check, conditions, max),
        Request::Stop if end_from_outside(session, "the user stopped it")? => {
            "The guardrails loop has been stopped"
        }
        Request::Stop => "No guardrails loop is running in this session",
    };
    Ok(text!("no-loop.md", news = news))
}

fn start(
    session: &Session,
    check: &str,
    conditions: Conditions,
    max: usize,
) -> Result<String, BookError> {
    let state = session.state()?;
    let baseline = Baseline::take(session.places(), check, Path::new(&conditions.dir));
    state.update(|kept: &mut Baseline| *kept = baseline)?;
    let mut the_loop = Loop::new(check, conditions, max);
    // What ran before the loop does not count. A new session has no transcript yet.
    if let Some(path) = session.transcript() {
        let agent = session.book.agent();
        agent.read(&path, &mut the_loop.cursor, &mut |_| {}).ok();
    }
    let briefing = the_loop.briefing(&session.book);
    let latest = LatestLoop(Some((session.id()?.to_owned(), the_loop.status.clone())));
    let checkout = session.places().checkout_state();
    checkout.update(|kept: &mut LatestLoop| *kept = latest)?;
    state.update(|kept: &mut SessionLoop| kept.0 = Some(the_loop))?;
    Ok(briefing)
}

/// Whether there was a running loop to end.
fn end_from_outside(session: &Session, why: &str) -> Result<bool, BookError> {
    let mut kept = session.state()?.lock::<SessionLoop>()?;
    let Some(the_loop) = kept.0.as_mut().filter(|the_loop| the_loop.is_running()) else {
        return Ok(false);
    };
    the_loop.status.set(State::Stopped, why);
    kept.save()?;
    Ok(true)
}

fn judge(session: &Session, stop: &Stop) -> Result<Reply, BookError> {
    let mut kept = session.state()?.lock::<SessionLoop>()?;
    let Some(the_loop) = kept.0.as_mut().filter(|the_loop| the_loop.is_running()) else {
        // Saving heals a damaged file.
        kept.save()?;
        return Ok(Reply::Silent);
    };
    let book = the_loop.book(session)?;
    let last_words = the_loop.read_transcript(session)?;
    let closing = stop.closing_message.as_deref().unwrap_or(&last_words);
    let sign_note = signs::write_from(&book, session.id()?, closing, the_loop);
    let result = the_loop.runs.take_result(the_loop.conditions.target);
    let tampering = match result {
        CheckResult::Passed(_) => session
            .state()?
            .read::<Baseline>()?
            .breaches(&book.places)?,
        _ => Vec::new(),
    };
    let reply = match the_loop.advance(result, &tampering, &book) {
        Some(message) => session.send_back(message + &sign_note),
        None => Reply::notice(format!("Guardrails loop done: {}", the_loop.status.detail)),
    };
    // An iteration that cannot be counted could repeat for ever.
    kept.save()?;
    Ok(reply)
}
