//! The guardrails loop. Only the user's typed command arms it, and only tool results move it.

mod progress;
mod request;
mod runs;
mod signs;
mod tamper;

use crate::run::{Session, or_logged};
use chrono::{DateTime, TimeDelta, Utc};
use lessonbook_book::{Book, BookError};
use lessonbook_host::transcript::{Cursor, Transcript};
use lessonbook_host::{Event, Reply, Stop, What, layout};
use lessonbook_store::{StoreError, Stored};
use lessonbook_text::{Redacted, shell_word};
use progress::{History, Step};
use request::{Request, Terms};
use runs::{Runs, Standing};
use serde::{Deserialize, Serialize};
use std::path::Path;
use tamper::Baseline;

pub const SKILL: &str = "guardrails-loop";
const LIFETIME: TimeDelta = TimeDelta::days(7);
const CLOSE: &str = "Do no more work: tell the user this outcome, and stop.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Running,
    Done,
    Capped,
    Plateau,
    Tampered,
    Stopped,
}

/// What `lessonbook loop` shows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Status {
    pub state: State,
    pub iteration: usize,
    pub max: usize,
    pub check: Redacted,
    pub target: Option<f64>,
    pub started: DateTime<Utc>,
    /// The latest verdict, in a line.
    pub detail: Redacted,
}

#[derive(Serialize, Deserialize)]
struct Loop {
    status: Status,
    terms: Terms,
    cursor: Cursor,
    runs: Runs,
    history: History,
    /// The last line of the transcript that was judged.
    last_line: u64,
}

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

impl Status {
    fn has_expired(&self) -> bool {
        self.state == State::Running && Utc::now() - self.started > LIFETIME
    }
}

/// This worktree's latest loop.
pub fn latest(book: &Book) -> Result<Option<Status>, StoreError> {
    let Some((session_id, at_start)) = book.places.checkout_state().read::<LatestLoop>()?.0 else { return Ok(None) };
    let state = book.places.session_state(&session_id);
    let now = state
        .read::<SessionLoop>()?
        .0
        .map(|the_loop| the_loop.status)
        .filter(|status| status.started == at_start.started);
    Ok(match now {
        Some(status) if status.has_expired() => Some(Status { state: State::Capped, ..status }),
        Some(status) => Some(status),
        None if state.has::<SessionLoop>() => {
            Some(Status { state: State::Stopped, detail: Redacted::new("its state was lost"), ..at_start })
        }
        None => None,
    })
}

fn current(session: &Session) -> Option<Loop> {
    session.state().ok()?.read::<SessionLoop>().ok()?.0
}

/// Whether the turn that began at this line is a loop's, even if the loop has just ended.
pub(crate) fn covers_turn(session: &Session, turn_line: u64) -> bool {
    current(session).is_some_and(|the_loop| the_loop.status.state == State::Running || turn_line <= the_loop.last_line)
}

/// The loop's rules and signs again, after a compaction. Empty if no loop is running.
pub(crate) fn reminder(session: &Session) -> String {
    let running = current(session).filter(|the_loop| the_loop.status.state == State::Running);
    running.and_then(|the_loop| Some(the_loop.briefing(&the_loop.book().ok()?))).unwrap_or_default()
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
        Redacted::new(&format!("[lessonbook] No guardrails loop was started: {error}. {CLOSE}")).to_string()
    }))
}

fn start(session: &Session, check: String, terms: Terms, max: usize) -> Result<String, BookError> {
    let state = session.state()?;
    let baseline = Baseline::take(&session.book.places, &check, Path::new(&terms.dir));
    state.update(|kept: &mut Baseline| *kept = baseline)?;
    let (check, detail) = (Redacted::line(&check, 1000), Redacted::new("started"));
    let status =
        Status { state: State::Running, iteration: 0, max, check, target: terms.target, started: Utc::now(), detail };
    let mut the_loop = Loop {
        status,
        terms,
        cursor: Cursor::default(),
        runs: Runs::default(),
        history: History::default(),
        last_line: 0,
    };
    // What ran before the loop does not count. A new session has no transcript yet.
    if let Some(transcript) =
        session.call.transcript_path.as_deref().and_then(|path| Transcript::open(&layout::find_transcript(path)?).ok())
    {
        transcript.read(&mut the_loop.cursor, &mut |_| {}).ok();
    }
    let briefing = the_loop.briefing(&session.book);
    let latest = LatestLoop(Some((session.id()?.to_owned(), the_loop.status.clone())));
    session.book.places.checkout_state().update(|kept: &mut LatestLoop| *kept = latest)?;
    state.update(|kept: &mut SessionLoop| kept.0 = Some(the_loop))?;
    Ok(briefing)
}

/// Whether there was a running loop to end.
fn end_from_outside(session: &Session, why: &str) -> Result<bool, BookError> {
    let mut kept = session.state()?.lock::<SessionLoop>()?;
    let Some(the_loop) = kept.0.as_mut().filter(|the_loop| the_loop.status.state == State::Running) else {
        return Ok(false);
    };
    (the_loop.status.state, the_loop.status.detail) = (State::Stopped, Redacted::line(why, 300));
    kept.save()?;
    Ok(true)
}

pub(crate) fn at_stop(session: &Session, stop: &Stop) -> Reply {
    if !session.state().is_ok_and(|state| state.has::<SessionLoop>()) {
        return Reply::Silent;
    }
    judge(session, stop).unwrap_or_else(|fault| {
        lessonbook_store::log::record("guardrails loop", &fault.to_string());
        or_logged(end_from_outside(session, &fault.to_string()));
        Reply::Tell {
            claude: String::new(),
            user: Redacted::line(&format!("Lessonbook ended the guardrails loop: {fault}"), 400).to_string(),
        }
    })
}

fn judge(session: &Session, stop: &Stop) -> Result<Reply, BookError> {
    let mut kept = session.state()?.lock::<SessionLoop>()?;
    let Some(the_loop) = kept.0.as_mut().filter(|the_loop| the_loop.status.state == State::Running) else {
        // Saving heals a damaged file.
        return Ok(kept.save().map(|()| Reply::Silent)?);
    };
    let book = the_loop.book()?;
    let last_words = the_loop.read_transcript(session)?;
    let sign_note =
        signs::write_from(&book, session.id()?, stop.closing_message.as_deref().unwrap_or(&last_words), the_loop);
    let standing = the_loop.runs.take_standing(the_loop.terms.target);
    let tampering = if matches!(standing, Standing::Passed(_)) {
        session.state()?.read::<Baseline>()?.breaches(&book.places)?
    } else {
        Vec::new()
    };
    let message = the_loop.advance(standing, &tampering, &book).map(|message| format!("{message}{sign_note}"));
    let outcome = format!("Guardrails loop done: {}", the_loop.status.detail);
    // An iteration that cannot be counted could repeat for ever.
    kept.save()?;
    Ok(message.map_or(Reply::Tell { claude: String::new(), user: outcome }, |message| session.send_back(message)))
}

impl Loop {
    /// The loop's own project, wherever the shell has gone since.
    fn book(&self) -> Result<Book, StoreError> {
        Book::open(Some(Path::new(&self.terms.dir)))
    }

    /// Returns Claude's last words.
    fn read_transcript(&mut self, session: &Session) -> Result<String, BookError> {
        let fault = |why: &dyn std::fmt::Display| {
            BookError::Refused(format!("it cannot judge without the session's transcript ({why})"))
        };
        let path = session
            .call
            .transcript_path
            .as_deref()
            .and_then(layout::find_transcript)
            .ok_or_else(|| fault(&"there is none"))?;
        let mut transcript = Transcript::open(&path).map_err(|error| fault(&error))?;
        if !transcript.continues(&self.cursor) {
            return Err(fault(&"it was rewritten"));
        }
        let mut last_words = String::new();
        let mut visit = |event: Event| {
            self.last_line = event.at.line;
            match event.what {
                What::Ran(run) => self.runs.observe(&run, &self.terms),
                What::Said(words) => last_words = words,
                _ => {}
            }
        };
        transcript.read(&mut self.cursor, &mut visit).map_err(|error| fault(&error))?;
        Ok(last_words)
    }

    /// Moves the loop on by one Stop. Returns what to send Claude back with, unless it is done.
    fn advance(&mut self, standing: Standing, tampering: &[String], book: &Book) -> Option<String> {
        const REPORT: &str =
            "Do no more work: tell the user this outcome, the blocker and your best hypothesis, and stop.";
        let has_expired = self.status.has_expired();
        let (step, line) = match standing {
            Standing::Passed(line) if tampering.is_empty() => {
                (self.status.state, self.status.detail) = (State::Done, Redacted::line(&line, 300));
                return None;
            }
            Standing::Passed(_) => {
                let ending =
                    "Do no more work: tell the user that the pass was not accepted and what changed, and stop.";
                return Some(self.end(
                    State::Tampered,
                    "tampered",
                    &format!("the check passed, but {}", tampering.join("; ")),
                    ending,
                ));
            }
            Standing::Short(step, line) => (step, line),
        };
        self.history.push(step);
        if let Some(how) = self.history.plateau(self.terms.band) {
            return Some(self.end(State::Plateau, "a plateau", &format!("{how}; {line}"), REPORT));
        }
        if has_expired || self.status.iteration >= self.status.max {
            let limit = if has_expired {
                "it was armed over 7 days ago".to_owned()
            } else {
                format!("all {} iterations are used", self.status.max)
            };
            return Some(self.end(State::Capped, "capped", &format!("{limit}; {line}"), REPORT));
        }
        self.status.iteration += 1;
        self.status.detail = Redacted::line(&line, 300);
        let next = if matches!(step, Step::Failed(_) | Step::Scored(_)) { "Fix the cause, then run" } else { "Run" };
        let mut message = format!(
            "[lessonbook] Guardrails loop, iteration {} of {}: {}.\n{next} {}",
            self.status.iteration,
            self.status.max,
            self.status.detail,
            self.how_to_run()
        );
        if self.history.needs_a_sign() {
            message += signs::DEMAND;
        }
        Some(message + &signs::as_constraints(book))
    }

    fn end(&mut self, state: State, name: &str, why: &str, ending: &str) -> String {
        self.status.iteration = self.status.max.min(self.status.iteration + 1);
        (self.status.state, self.status.detail) = (state, Redacted::line(why, 900));
        format!("[lessonbook] The guardrails loop has ended as {name}: {}.\n{ending}", self.status.detail)
    }

    fn how_to_run(&self) -> String {
        let times = if self.terms.target.is_some() { "three times in a row, one call each, " } else { "" };
        let dir = Redacted::line(&shell_word(&self.terms.dir), 400);
        format!(
            "the check {times}as your last action, in the foreground and exactly as the user typed it, with no pipe or addition: {}\nIf the shell is not in {dir}, put `cd {dir} && ` before it.",
            self.status.check
        )
    }

    fn briefing(&self, book: &Book) -> String {
        let goal = self
            .terms
            .target
            .map_or("it passes".to_owned(), |target| format!("the median of three scores reaches {target}"));
        format!(
            "[lessonbook] A guardrails loop is running, for at most {} iterations. Work on the code until {goal}. Run {}\nOnly tool results count. Do not change the check's script, delete tests or skip them. Close with the outcome, for the user.{}",
            self.status.max,
            self.how_to_run(),
            signs::as_constraints(book)
        )
    }
}
