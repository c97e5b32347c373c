//! One loop: where it stands, and what each result of the check makes of it.

use crate::progress::{History, Step};
use crate::request::Conditions;
use crate::runs::{CheckResult, Runs};
use crate::signs;
use chrono::{DateTime, TimeDelta, Utc};
use lessonbook_book::agent::Cursor;
use lessonbook_book::store::StoreError;
use lessonbook_book::{Book, BookError, Session};
use lessonbook_core::event::{Event, EventKind};
use lessonbook_core::text;
use lessonbook_text::{Redacted, one_line, shell_word};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// A session that is resumed after this long is about something else.
const LIFETIME: TimeDelta = TimeDelta::days(7);
const LONGEST_CHECK: usize = 1000;
/// Enough to name ten changed files.
const LONGEST_DETAIL: usize = 900;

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
    #[serde(rename = "terms")]
    pub conditions: Conditions,
    pub cursor: Cursor,
    pub runs: Runs,
    pub history: History,
    /// The telling line of the latest iteration, if its check failed.
    #[serde(default)]
    pub failure: Option<Redacted>,
    /// The last line of the transcript that was judged.
    pub last_line: u64,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Done => "done",
            Self::Capped => "capped",
            Self::Plateau => "plateau",
            Self::Tampered => "tampered",
            Self::Stopped => "stopped",
        }
    }
}

impl Status {
    pub(crate) fn has_expired(&self) -> bool {
        self.state == State::Running && Utc::now() - self.started > LIFETIME
    }

    pub(crate) fn set(&mut self, state: State, detail: &str) {
        self.state = state;
        self.detail = Redacted::line(detail, LONGEST_DETAIL);
    }
}

impl Loop {
    pub fn new(check: &str, conditions: Conditions, max: usize) -> Self {
        Self {
            status: Status {
                state: State::Running,
                iteration: 0,
                max,
                check: Redacted::line(check, LONGEST_CHECK),
                target: conditions.target,
                started: Utc::now(),
                detail: Redacted::new("started"),
            },
            conditions,
            cursor: Cursor::default(),
            runs: Runs::default(),
            history: History::default(),
            failure: None,
            last_line: 0,
        }
    }

    pub fn is_running(&self) -> bool {
        self.status.state == State::Running
    }

    /// The loop's own project, wherever the shell has gone since.
    pub fn book(&self, session: &Session) -> Result<Book, StoreError> {
        Book::open(session.book.agent(), Some(Path::new(&self.conditions.dir)))
    }

    /// Returns the agent's last words.
    pub fn read_transcript(&mut self, session: &Session) -> Result<String, BookError> {
        let agent = session.book.agent();
        let path = session
            .transcript()
            .ok_or_else(|| cannot_judge("there is none"))?;
        if !agent.continues(&path, &self.cursor).map_err(cannot_judge)? {
            return Err(cannot_judge("it was rewritten"));
        }
        let mut last_words = String::new();
        let mut visit = |event: Event| {
            self.last_line = event.at.line;
            match event.kind {
                EventKind::Ran(run) => self.runs.observe(&run, &self.conditions),
                EventKind::Said(words) => last_words = words,
                _ => {}
            }
        };
        agent
            .read(&path, &mut self.cursor, &mut visit)
            .map_err(cannot_judge)?;
        Ok(last_words)
    }

    /// Moves the loop on by one Stop. Returns what to send the agent back with, unless it is done.
    pub fn advance(
        &mut self,
        result: CheckResult,
        tampering: &[String],
        book: &Book,
    ) -> Option<String> {
        match result {
            CheckResult::Passed(line) if tampering.is_empty() => {
                self.status.set(State::Done, &line);
                None
            }
            CheckResult::Passed(_) => {
                let why = format!("the check passed, but {}", tampering.join("; "));
                self.end(State::Tampered, &why);
                Some(text!("tampered.md", detail = self.status.detail))
            }
            CheckResult::Short {
                step,
                line,
                failure,
            } => {
                self.history.push(step);
                self.failure = failure;
                Some(
                    self.give_up(&line)
                        .unwrap_or_else(|| self.go_on(step, &line, book)),
                )
            }
        }
    }

    pub fn briefing(&self, book: &Book) -> String {
        let goal = match self.conditions.target {
            Some(target) => format!("the median of three scores reaches {target}"),
            None => "it passes".to_owned(),
        };
        let rules = text!(
            "briefing.md",
            max = self.status.max,
            goal = goal,
            how_to_run = self.how_to_run()
        );
        rules + &signs::as_constraints(&book.places)
    }

    /// The last message, if the loop has stalled or run out.
    fn give_up(&mut self, line: &str) -> Option<String> {
        let (state, why) = if let Some(how) = self.history.plateau(self.conditions.band) {
            (State::Plateau, how.to_owned())
        } else if self.status.has_expired() {
            (State::Capped, "it was armed over 7 days ago".to_owned())
        } else if self.status.iteration >= self.status.max {
            (
                State::Capped,
                format!("all {} iterations are used", self.status.max),
            )
        } else {
            return None;
        };
        self.end(state, &format!("{why}; {line}"));
        let outcome = if state == State::Plateau {
            "a plateau"
        } else {
            state.name()
        };
        Some(text!(
            "given-up.md",
            outcome = outcome,
            detail = self.status.detail
        ))
    }

    fn go_on(&mut self, step: Step, line: &str, book: &Book) -> String {
        self.status.iteration += 1;
        self.status.set(State::Running, line);
        let next = match step {
            Step::Failed(_) | Step::Scored(_) => "Fix the cause, then run",
            Step::NoRun | Step::NeedsMoreRuns => "Run",
        };
        let mut message = text!(
            "iteration.md",
            iteration = self.status.iteration,
            max = self.status.max,
            detail = self.status.detail,
            next = next,
            how_to_run = self.how_to_run(),
        );
        if self.history.needs_a_sign() {
            message += &format!("\n{}", text!("add-a-sign.md"));
        }
        message + &signs::as_constraints(&book.places)
    }

    fn end(&mut self, state: State, why: &str) {
        self.status.iteration = self.status.max.min(self.status.iteration + 1);
        self.status.set(state, why);
    }

    fn how_to_run(&self) -> String {
        let times = match self.conditions.target {
            Some(_) => "three times in a row, one call each, ",
            None => "",
        };
        let dir = one_line(&shell_word(&self.conditions.dir));
        text!(
            "how-to-run.md",
            times = times,
            check = self.status.check,
            dir = dir
        )
    }
}

fn cannot_judge(why: impl std::fmt::Display) -> BookError {
    BookError::Refused(format!(
        "it cannot judge without the session's transcript ({why})"
    ))
}
