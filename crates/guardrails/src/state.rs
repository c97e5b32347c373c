//! One loop: where it stands, and what each result of the check makes of it.

use crate::check::Conditions;
use crate::files::{BASELINE, Evidence};
use crate::progress::{History, Step};
use crate::runs::{CheckResult, Runs};
use crate::{counts, signs};
use anyhow::{Result, anyhow};
use chrono::{DateTime, TimeDelta, Utc};
use lessonbook_book::{Book, Session};
use lessonbook_core::event::{Event, EventKind};
use lessonbook_core::text;
use lessonbook_host::Cursor;
use lessonbook_store::StoreError;
use lessonbook_store::log::or_logged;
use lessonbook_text::{Redacted, count, one_line, shell_word};
use serde::{Deserialize, Serialize};
use std::path::Path;
use strum::Display;

/// A session that is resumed after this long is about something else.
const LIFETIME: TimeDelta = TimeDelta::days(7);
/// Of the copy that `lessonbook loop` and signs show.
const LONGEST_CHECK: usize = 1000;
/// Enough to name ten changed files.
const LONGEST_DETAIL: usize = 900;
/// Half a screen. `lessonbook loop` lists the rest.
const MOST_CHANGES_TOLD: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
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
    /// The tests, check scripts and runner settings that changed, once the loop has ended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<Redacted>,
}

#[derive(Serialize, Deserialize)]
pub struct Loop {
    pub status: Status,
    #[serde(rename = "terms")]
    pub conditions: Conditions,
    pub cursor: Cursor,
    runs: Runs,
    pub history: History,
    /// The telling line of the latest iteration, if its check failed.
    pub failure: Option<Redacted>,
    /// The last line of the transcript that was judged.
    pub last_line: u64,
    /// The latest pass fell short of an earlier run, and was given a second try.
    #[serde(default)]
    is_on_second_try: bool,
}

impl Status {
    pub(crate) fn has_expired(&self) -> bool {
        self.state == State::Running && Utc::now() - self.started > LIFETIME
    }

    pub(crate) fn set(&mut self, state: State, detail: &str) {
        self.state = state;
        self.detail = Redacted::line(detail, LONGEST_DETAIL);
    }

    /// What changed during the loop, as a paragraph to append. Empty if nothing did.
    pub(crate) fn report(&self) -> String {
        if self.changed.is_empty() {
            return String::new();
        }
        let told = self.changed.iter().take(MOST_CHANGES_TOLD);
        let mut list: String = told.map(|change| format!("\n- {change}")).collect();
        if self.changed.len() > MOST_CHANGES_TOLD {
            let rest = self.changed.len() - MOST_CHANGES_TOLD;
            list += &format!("\n- and {rest} more, which `lessonbook loop` lists");
        }
        format!("\n{}", text!("changed.md", list = list))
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
                changed: Vec::new(),
            },
            conditions,
            cursor: Cursor::default(),
            runs: Runs::default(),
            history: History::default(),
            failure: None,
            last_line: 0,
            is_on_second_try: false,
        }
    }

    pub fn is_running(&self) -> bool {
        self.status.state == State::Running
    }

    /// The loop's own project, wherever the shell has gone since.
    pub fn book(&self, session: &Session) -> Result<Book, StoreError> {
        Book::open(session.book.host, Some(Path::new(&self.conditions.dir)))
    }

    /// Returns the agent's last words.
    pub fn read_transcript(&mut self, session: &Session) -> Result<String> {
        let host = session.book.host;
        let path = session.transcript().ok_or("there is none");
        let path = path.map_err(cannot_judge)?;
        if !host.continues(&path, &self.cursor).map_err(cannot_judge)? {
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
        host.read(&path, &mut self.cursor, &mut visit)
            .map_err(cannot_judge)?;
        Ok(last_words)
    }

    /// Moves the loop on by one Stop.
    pub fn advance(&mut self, session: &Session) -> Result<()> {
        let mut result = self.runs.take_result();
        if result.step == Step::Passed {
            let evidence = self.evidence(session)?;
            let (state, why) = self.judge_pass(&result, &evidence);
            if state != State::Running {
                self.count_iteration(state, &why);
                self.status.changed = evidence.report();
                return Ok(());
            }
            result = CheckResult::new(Step::NeedsMoreRuns, &why);
        }
        self.history.steps.push(result.step);
        self.failure = result.failure;
        match self.reason_to_give_up() {
            Some((state, why)) => {
                self.count_iteration(state, &format!("{why}; {}", result.line));
                self.note_changes(session);
            }
            None => self.count_iteration(State::Running, &result.line),
        }
        Ok(())
    }

    /// For a loop that ended without a pass, and whose outcome stands even if the baseline is lost.
    pub fn note_changes(&mut self, session: &Session) {
        self.status.changed = or_logged(self.evidence(session)).report();
    }

    fn evidence(&self, session: &Session) -> Result<Evidence> {
        let baseline = session.state()?.read(BASELINE)?;
        baseline.compare(&self.book(session)?.places)
    }

    /// The loop runs on only if the pass needs a second try.
    fn judge_pass(&mut self, pass: &CheckResult, evidence: &Evidence) -> (State, String) {
        let mut faults = match &pass.summary {
            Some(summary) => counts::shortfalls(&self.runs.counts, summary, evidence),
            None => Vec::new(),
        };
        faults.extend_from_slice(&evidence.breaches);
        if faults.is_empty() {
            return (State::Done, evidence.qualify(&pass.line));
        }
        let why = format!("the check passed, but {}", faults.join("; "));
        // A count that no file explains may be flaky.
        if evidence.may_have_lost_tests || !evidence.breaches.is_empty() || self.is_on_second_try {
            return (State::Tampered, why);
        }
        self.is_on_second_try = true;
        (State::Running, why)
    }

    pub fn briefing(&self, check: &str, book: &Book) -> String {
        let goal = match self.conditions.target {
            Some(target) => format!("the median of three scores reaches {target}"),
            None => "it passes".to_owned(),
        };
        let rules = text!(
            "briefing.md",
            iterations = count(self.status.max, "iteration"),
            goal = goal,
            how_to_run = self.how_to_run(check)
        );
        rules + &signs::as_constraints(&book.places)
    }

    /// What sends the agent into the next iteration.
    pub fn next_iteration(&self, session: &Session, book: &Book) -> String {
        let check = self.conditions.typed_check(&self.status.check, session);
        let next = match self.history.steps.last() {
            Some(Step::Failed(_) | Step::Scored(_)) => "Fix the cause, then run",
            _ => "Run",
        };
        let mut message = text!(
            "iteration.md",
            iteration = self.status.iteration,
            max = self.status.max,
            detail = self.status.detail,
            next = next,
            how_to_run = self.how_to_run(&check),
        );
        if self.history.needs_a_sign() {
            message += &format!("\n{}", text!("add-a-sign.md"));
        }
        message + &signs::as_constraints(&book.places)
    }

    /// What has the agent tell the user how the loop ended.
    pub fn last_message(&self) -> String {
        let detail = &self.status.detail;
        let message = match self.status.state {
            State::Done => text!("done.md", detail = detail),
            State::Tampered => text!("tampered.md", detail = detail),
            State::Plateau => text!("given-up.md", outcome = "a plateau", detail = detail),
            other => text!("given-up.md", outcome = other, detail = detail),
        };
        message + &self.status.report()
    }

    fn reason_to_give_up(&self) -> Option<(State, String)> {
        if let Some(how) = self.history.plateau(self.conditions.band) {
            return Some((State::Plateau, how.to_owned()));
        }
        if self.status.has_expired() {
            let why = format!("it was armed over {} days ago", LIFETIME.num_days());
            return Some((State::Capped, why));
        }
        if self.status.iteration >= self.status.max {
            let limit = count(self.status.max, "iteration");
            return Some((State::Capped, format!("it reached its limit of {limit}")));
        }
        None
    }

    fn count_iteration(&mut self, state: State, why: &str) {
        self.status.iteration = self.status.max.min(self.status.iteration + 1);
        self.status.set(state, why);
    }

    fn how_to_run(&self, check: &str) -> String {
        let times = match self.conditions.target {
            Some(_) => "three times in a row, one call each, ",
            None => "",
        };
        let dir = one_line(&shell_word(&self.conditions.dir));
        text!("how-to-run.md", times = times, check = check, dir = dir)
    }
}

fn cannot_judge(why: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("it cannot judge without the session's transcript ({why})")
}
