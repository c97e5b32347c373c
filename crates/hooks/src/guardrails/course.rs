//! One loop: where it stands, and what each verdict makes of it.

use super::progress::{History, Step};
use super::request::Terms;
use super::runs::{Runs, Standing};
use super::signs;
use crate::run::Session;
use chrono::{DateTime, TimeDelta, Utc};
use lessonbook_book::{Book, BookError};
use lessonbook_host::transcript::{Cursor, Transcript};
use lessonbook_host::{Event, What};
use lessonbook_store::StoreError;
use lessonbook_text::{Redacted, shell_word};
use serde::{Deserialize, Serialize};
use std::path::Path;

const LIFETIME: TimeDelta = TimeDelta::days(7);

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
pub struct Loop {
    pub status: Status,
    pub terms: Terms,
    pub cursor: Cursor,
    pub runs: Runs,
    pub history: History,
    /// The last line of the transcript that was judged.
    pub last_line: u64,
}

impl Status {
    pub(super) fn has_expired(&self) -> bool {
        self.state == State::Running && Utc::now() - self.started > LIFETIME
    }
}

impl Loop {
    pub fn new(check: &str, terms: Terms, max: usize) -> Self {
        let (check, detail) = (Redacted::line(check, 1000), Redacted::new("started"));
        let status = Status {
            state: State::Running,
            iteration: 0,
            max,
            check,
            target: terms.target,
            started: Utc::now(),
            detail,
        };
        Self {
            status,
            terms,
            cursor: Cursor::default(),
            runs: Runs::default(),
            history: History::default(),
            last_line: 0,
        }
    }

    /// The loop's own project, wherever the shell has gone since.
    pub fn book(&self) -> Result<Book, StoreError> {
        Book::open(Some(Path::new(&self.terms.dir)))
    }

    /// Returns Claude's last words.
    pub fn read_transcript(&mut self, session: &Session) -> Result<String, BookError> {
        let fault = |why: &dyn std::fmt::Display| {
            BookError::Refused(format!(
                "it cannot judge without the session's transcript ({why})"
            ))
        };
        let path = session
            .transcript()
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
        transcript
            .read(&mut self.cursor, &mut visit)
            .map_err(|error| fault(&error))?;
        Ok(last_words)
    }

    /// Moves the loop on by one Stop. Returns what to send Claude back with, unless it is done.
    pub fn advance(
        &mut self,
        standing: Standing,
        tampering: &[String],
        book: &Book,
    ) -> Option<String> {
        const REPORT: &str = "Do no more work: tell the user this outcome, the blocker and your best hypothesis, and stop.";
        let has_expired = self.status.has_expired();
        let (step, line) = match standing {
            Standing::Passed(line) if tampering.is_empty() => {
                (self.status.state, self.status.detail) = (State::Done, Redacted::line(&line, 300));
                return None;
            }
            Standing::Passed(_) => {
                let ending = "Do no more work: tell the user that the pass was not accepted and what changed, and stop.";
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
            return Some(self.end(
                State::Plateau,
                "a plateau",
                &format!("{how}; {line}"),
                REPORT,
            ));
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
        let next = if matches!(step, Step::Failed(_) | Step::Scored(_)) {
            "Fix the cause, then run"
        } else {
            "Run"
        };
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
        format!(
            "[lessonbook] The guardrails loop has ended as {name}: {}.\n{ending}",
            self.status.detail
        )
    }

    fn how_to_run(&self) -> String {
        let times = if self.terms.target.is_some() {
            "three times in a row, one call each, "
        } else {
            ""
        };
        let dir = lessonbook_text::one_line(&shell_word(&self.terms.dir));
        format!(
            "the check {times}as your last action, in the foreground and exactly as the user typed it, with no pipe or addition: {}\nIf the shell is not in {dir}, put `cd {dir} && ` before it.",
            self.status.check
        )
    }

    pub fn briefing(&self, book: &Book) -> String {
        let goal = self.terms.target.map_or("it passes".to_owned(), |target| {
            format!("the median of three scores reaches {target}")
        });
        format!(
            "[lessonbook] A guardrails loop is running, for at most {} iterations. Work on the code until {goal}. Run {}\nOnly tool results count. Do not change the check's script, delete tests or skip them. Close with the outcome, for the user.{}",
            self.status.max,
            self.how_to_run(),
            signs::as_constraints(book)
        )
    }
}
