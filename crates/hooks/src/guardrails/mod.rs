//! The guardrails loop. Only the user's typed command arms it, and only tool results move it.

mod course;
mod definition;
mod progress;
mod request;
mod runs;
mod signs;
mod tamper;

pub use course::{State, Status};

use crate::run::{Session, or_logged};
use course::Loop;
use lessonbook_book::{Book, BookError};
use lessonbook_host::transcript::Transcript;
use lessonbook_host::{Reply, Stop};
use lessonbook_store::{StoreError, Stored};
use lessonbook_text::Redacted;
use request::{Request, Terms};
use runs::Standing;
use serde::{Deserialize, Serialize};
use std::path::Path;
use tamper::Baseline;

pub const SKILL: &str = "guardrails-loop";
const CLOSE: &str = "Do no more work: tell the user this outcome, and stop.";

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

/// This worktree's latest loop.
pub fn latest(book: &Book) -> Result<Option<Status>, StoreError> {
    let Some((session_id, at_start)) = book.places.checkout_state().read::<LatestLoop>()?.0 else {
        return Ok(None);
    };
    let state = book.places.session_state(&session_id);
    let now = state
        .read::<SessionLoop>()?
        .0
        .map(|the_loop| the_loop.status)
        .filter(|status| status.started == at_start.started);
    Ok(match now {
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
    })
}

fn current(session: &Session) -> Option<Loop> {
    session.state().ok()?.read::<SessionLoop>().ok()?.0
}

/// Whether the turn that began at this line is a loop's, even if the loop has just ended.
pub(crate) fn covers_turn(session: &Session, turn_line: u64) -> bool {
    current(session).is_some_and(|the_loop| {
        the_loop.status.state == State::Running || turn_line <= the_loop.last_line
    })
}

/// The loop's rules and signs again, after a compaction. Empty if no loop is running.
pub(crate) fn reminder(session: &Session) -> String {
    let running = current(session).filter(|the_loop| the_loop.status.state == State::Running);
    running
        .and_then(|the_loop| Some(the_loop.briefing(&the_loop.book().ok()?)))
        .unwrap_or_default()
}

/// The user typed `/guardrails-loop ARGS`.
pub(crate) fn command(session: &Session, args: &str) -> Reply {
    let done = Request::parse(args, session).and_then(|request| match request {
        Request::Start { check, terms, max } => start(session, check, terms, max),
        Request::Stop => Ok(match end_from_outside(session, "the user stopped it")? {
            true => format!("[lessonbook] The guardrails loop has been stopped. {CLOSE}"),
            false => format!("[lessonbook] No guardrails loop is running in this session. {CLOSE}"),
        }),
    });
    Reply::context(done.unwrap_or_else(|error| {
        Redacted::new(&format!(
            "[lessonbook] No guardrails loop was started: {error}. {CLOSE}"
        ))
        .to_string()
    }))
}

fn start(session: &Session, check: String, terms: Terms, max: usize) -> Result<String, BookError> {
    let state = session.state()?;
    let baseline = Baseline::take(&session.book.places, &check, Path::new(&terms.dir));
    state.update(|kept: &mut Baseline| *kept = baseline)?;
    let mut the_loop = Loop::new(&check, terms, max);
    // What ran before the loop does not count. A new session has no transcript yet.
    if let Some(transcript) = session
        .transcript()
        .and_then(|path| Transcript::open(&path).ok())
    {
        transcript.read(&mut the_loop.cursor, &mut |_| {}).ok();
    }
    let briefing = the_loop.briefing(&session.book);
    let latest = LatestLoop(Some((session.id()?.to_owned(), the_loop.status.clone())));
    session
        .book
        .places
        .checkout_state()
        .update(|kept: &mut LatestLoop| *kept = latest)?;
    state.update(|kept: &mut SessionLoop| kept.0 = Some(the_loop))?;
    Ok(briefing)
}

/// Whether there was a running loop to end.
fn end_from_outside(session: &Session, why: &str) -> Result<bool, BookError> {
    let mut kept = session.state()?.lock::<SessionLoop>()?;
    let Some(the_loop) = kept
        .0
        .as_mut()
        .filter(|the_loop| the_loop.status.state == State::Running)
    else {
        return Ok(false);
    };
    (the_loop.status.state, the_loop.status.detail) = (State::Stopped, Redacted::line(why, 300));
    kept.save()?;
    Ok(true)
}

pub(crate) fn at_stop(session: &Session, stop: &Stop) -> Reply {
    if !session
        .state()
        .is_ok_and(|state| state.has::<SessionLoop>())
    {
        return Reply::Silent;
    }
    judge(session, stop).unwrap_or_else(|fault| {
        lessonbook_store::log::record("guardrails loop", &fault.to_string());
        or_logged(end_from_outside(session, &fault.to_string()));
        Reply::Tell {
            claude: String::new(),
            user: Redacted::line(
                &format!("Lessonbook ended the guardrails loop: {fault}"),
                400,
            )
            .to_string(),
        }
    })
}

fn judge(session: &Session, stop: &Stop) -> Result<Reply, BookError> {
    let mut kept = session.state()?.lock::<SessionLoop>()?;
    let Some(the_loop) = kept
        .0
        .as_mut()
        .filter(|the_loop| the_loop.status.state == State::Running)
    else {
        // Saving heals a damaged file.
        return Ok(kept.save().map(|()| Reply::Silent)?);
    };
    let book = the_loop.book()?;
    let last_words = the_loop.read_transcript(session)?;
    let sign_note = signs::write_from(
        &book,
        session.id()?,
        stop.closing_message.as_deref().unwrap_or(&last_words),
        the_loop,
    );
    let standing = the_loop.runs.take_standing(the_loop.terms.target);
    let tampering = if matches!(standing, Standing::Passed(_)) {
        session
            .state()?
            .read::<Baseline>()?
            .breaches(&book.places)?
    } else {
        Vec::new()
    };
    let message = the_loop
        .advance(standing, &tampering, &book)
        .map(|message| format!("{message}{sign_note}"));
    let outcome = format!("Guardrails loop done: {}", the_loop.status.detail);
    // An iteration that cannot be counted could repeat for ever.
    kept.save()?;
    Ok(message.map_or(
        Reply::Tell {
            claude: String::new(),
            user: outcome,
        },
        |message| session.send_back(message),
    ))
}
