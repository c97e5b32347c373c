//! What the runs of the check since the last Stop come to.

use crate::check::Conditions;
use crate::output::{Failure, Summary, first_try, score_in, summary_of};
use crate::progress::Step;
use lessonbook_core::event::{Outcome, Tool, ToolRun};
use lessonbook_core::quote::{QUOTES_ARE_DATA, quoted};
use lessonbook_store::Places;
use lessonbook_text::{Redacted, keep_last, printable, stable_hash};
use serde::{Deserialize, Serialize};

/// The fewest with which one lucky score decides nothing.
const RUNS_FOR_A_MEDIAN: usize = 3;
const NO_SCORE: &str = "the check's last line is not a score";
const NO_RUN: &str = "there was no run of the exact check from the loop's directory";
const VOIDED: &str = "an edit or command came after the check, so its result no longer counts";

#[derive(Default, Serialize, Deserialize)]
pub struct Runs {
    /// The latest scores with nothing else done between or after them.
    scores: Vec<f64>,
    /// The summaries of all runs that had one, oldest first.
    #[serde(default)]
    pub counts: Vec<Summary>,
    /// Of the latest run since the last Stop.
    #[serde(skip)]
    latest: Option<CheckResult>,
}

pub struct CheckResult {
    pub step: Step,
    /// Says what happened.
    pub line: String,
    /// The telling line of the output, if the check failed.
    pub failure: Option<Redacted>,
    /// `None` if the host cut the output.
    pub summary: Option<Summary>,
}

impl Runs {
    pub fn observe(&mut self, run: &ToolRun, conditions: &Conditions) {
        if conditions.are_met_by(run) {
            self.latest = Some(self.read(run, conditions.target));
        } else if could_have_changed_files(run) {
            self.scores.clear();
            let step = self.latest.as_ref().map(|result| result.step);
            if !matches!(step, None | Some(Step::Failed(_))) {
                self.latest = Some(CheckResult::new(Step::NoRun, VOIDED));
            }
        }
    }

    pub fn take_result(&mut self) -> CheckResult {
        let latest = self.latest.take();
        latest.unwrap_or_else(|| CheckResult::new(Step::NoRun, NO_RUN))
    }

    fn read(&mut self, run: &ToolRun, target: Option<f64>) -> CheckResult {
        let saved = run.full_output.as_deref();
        let saved = saved.and_then(|path| Places::read_named(path).ok());
        let output = printable(saved.as_deref().unwrap_or(&run.output));
        let check = run.tool.script().map_or("", |(command, _)| command);
        let count = summary_of(first_try(check, &output));
        if !count.is_empty() && self.counts.last() != Some(&count) {
            self.counts.push(count);
        }

        let has_failed = run.outcome != Outcome::Ok || run.answered_no;
        let score = target.and(score_in(&output, has_failed));
        if score.is_none() {
            self.scores.clear();
        }
        let mut result = match (target, score) {
            (Some(target), Some(score)) => self.add_score(score, target),
            _ if has_failed => return CheckResult::failed(Failure::of(&output)),
            (Some(_), None) => CheckResult::new(Step::Failed(stable_hash(NO_SCORE)), NO_SCORE),
            (None, _) => CheckResult::new(Step::Passed, "the check passed"),
        };
        result.summary = (saved.is_some() || !run.is_cut).then(|| summary_of(&output));
        result
    }

    fn add_score(&mut self, score: f64, target: f64) -> CheckResult {
        self.scores.push(score);
        keep_last(&mut self.scores, RUNS_FOR_A_MEDIAN);
        let mut scores = self.scores.clone();
        scores.sort_by(f64::total_cmp);
        let count = scores.len();
        let median = scores[count / 2];
        if median < target {
            let line = format!("the score is {median}, and the target {target}");
            CheckResult::new(Step::Scored(median), &line)
        } else if count < RUNS_FOR_A_MEDIAN {
            let line = format!("a median needs three runs in a row, and it has {count}");
            CheckResult::new(Step::NeedsMoreRuns, &line)
        } else {
            let line = format!("the median score is {median}, and the target {target}");
            CheckResult::new(Step::Passed, &line)
        }
    }
}

impl CheckResult {
    pub fn new(step: Step, line: &str) -> Self {
        Self {
            step,
            line: line.to_owned(),
            failure: None,
            summary: None,
        }
    }

    fn failed(Failure { signature, line }: Failure) -> Self {
        let quote = quoted(&line, line.len());
        let warning = QUOTES_ARE_DATA.trim_end_matches('.');
        let told = format!("the check failed with {quote} ({warning})");
        Self {
            failure: Some(line),
            ..Self::new(Step::Failed(signature), &told)
        }
    }
}

fn could_have_changed_files(run: &ToolRun) -> bool {
    let never_ran = matches!(run.outcome, Outcome::Refused | Outcome::Protocol);
    let can_write = matches!(
        run.tool,
        Tool::Shell { .. } | Tool::Edit { .. } | Tool::Agent
    );
    (can_write || run.tool.is_mcp()) && !never_ran
}
