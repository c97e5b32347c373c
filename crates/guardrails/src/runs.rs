//! Which tool results are runs of the check, and what they show.

use crate::progress::Step;
use crate::request::Conditions;
use lessonbook_book::store::Places;
use lessonbook_core::event::{Outcome, Tool, ToolRun};
use lessonbook_core::quote::{QUOTES_ARE_DATA, quoted};
use lessonbook_core::shell::{Dialect, parse};
use lessonbook_text::{Redacted, printable, stable_hash};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::Path;

const RUNS_FOR_A_MEDIAN: usize = 3;

#[derive(Default, Serialize, Deserialize)]
pub struct Runs {
    /// The latest scores with nothing else done between or after them.
    scores: Vec<f64>,
    /// The latest run since the last Stop.
    #[serde(skip)]
    latest: Option<Run>,
}

enum Run {
    Passed,
    Scored,
    Failed {
        signature: u64,
        line: Redacted,
    },
    /// A pass or a score, and then an edit or another command.
    Voided,
}

/// Where the loop stands at a Stop, with a line that says so.
pub enum CheckResult {
    Passed(String),
    Short {
        step: Step,
        line: String,
        /// The telling line of the output, if the check failed.
        failure: Option<Redacted>,
    },
}

impl Runs {
    pub fn observe(&mut self, run: &ToolRun, conditions: &Conditions) {
        let never_ran = matches!(run.outcome, Outcome::Refused | Outcome::Protocol);
        let could_change_files = matches!(
            run.tool,
            Tool::Shell { .. } | Tool::Edit { .. } | Tool::Agent | Tool::Mcp { .. }
        );
        if never_ran || !could_change_files {
            return;
        }
        if !is_check(run, conditions) {
            self.scores.clear();
            self.latest = self.latest.take().map(|latest| {
                if matches!(latest, Run::Failed { .. }) {
                    latest
                } else {
                    Run::Voided
                }
            });
            return;
        }
        let output = run
            .full_output
            .as_deref()
            .and_then(|path| Places::read_named(path).ok());
        let output = printable(output.as_deref().unwrap_or(&run.output));
        let has_passed = run.outcome == Outcome::Ok && !run.answered_no;
        self.latest = Some(match conditions.target.and(score_in(&output, has_passed)) {
            Some(score) => {
                self.scores.push(score);
                self.scores
                    .drain(..self.scores.len().saturating_sub(RUNS_FOR_A_MEDIAN));
                Run::Scored
            }
            None if has_passed && conditions.target.is_none() => Run::Passed,
            None => {
                self.scores.clear();
                failure(if has_passed {
                    "its last line is not a score"
                } else {
                    &output
                })
            }
        });
    }

    pub fn take_result(&mut self, target: Option<f64>) -> CheckResult {
        let short = |step, line: &str| CheckResult::Short {
            step,
            line: line.to_owned(),
            failure: None,
        };
        match (self.latest.take(), target) {
            (Some(Run::Passed), _) => CheckResult::Passed("the check passed".to_owned()),
            (Some(Run::Failed { signature, line }), _) => CheckResult::Short {
                step: Step::Failed(signature),
                line: format!(
                    "the check failed with {} ({})",
                    quoted(&line, 160),
                    QUOTES_ARE_DATA.trim_end_matches('.')
                ),
                failure: Some(line),
            },
            (Some(Run::Scored), Some(target)) => {
                let mut scores = self.scores.clone();
                scores.sort_by(f64::total_cmp);
                match (scores.len(), scores[scores.len() / 2]) {
                    (_, median) if median < target => short(
                        Step::Scored(median),
                        &format!("the score is {median}, and the target {target}"),
                    ),
                    (RUNS_FOR_A_MEDIAN, median) => CheckResult::Passed(format!(
                        "the median score is {median}, and the target {target}"
                    )),
                    (count, _) => short(
                        Step::NeedsMoreRuns,
                        &format!("only {count} of the three runs for a median have been made"),
                    ),
                }
            }
            (Some(Run::Voided), _) => short(
                Step::NoRun,
                "an edit or command came after the check, so its result no longer counts",
            ),
            _ => short(
                Step::NoRun,
                "there was no run of the exact check from the loop's directory",
            ),
        }
    }
}

fn is_check(run: &ToolRun, conditions: &Conditions) -> bool {
    let Tool::Shell {
        command,
        background: false,
        ..
    } = &run.tool
    else {
        return false;
    };
    let is_home = |dir: &str| {
        dir == conditions.dir
            || Path::new(dir).canonicalize().is_ok_and(|real| {
                Path::new(&conditions.dir)
                    .canonicalize()
                    .is_ok_and(|home| home == real)
            })
    };
    let goes_home = |prefix: &str| match &parse(prefix, Dialect::Posix)[..] {
        [only] => {
            only.words.len() == 2
                && only
                    .changes_dir_to()
                    .is_some_and(|dir| Path::new(dir).is_absolute() && is_home(dir))
                && !prefix.contains(['#', ';', '|'])
        }
        _ => false,
    };
    let from_home = conditions.is_check(command)
        && is_home(&run.cwd)
        && (conditions.check_changes_dir || is_home(&run.cwd_after));
    let after_cd = || {
        command
            .match_indices("&&")
            .any(|(at, _)| conditions.is_check(&command[at + 2..]) && goes_home(&command[..at]))
    };
    matches!(run.outcome, Outcome::Ok | Outcome::Failed) && (from_home || after_cd())
}

/// The one number on the last line, as in `87`, `score: 87.5%` or `87/100`. A crash's last line is
/// no score.
fn score_in(output: &str, has_passed: bool) -> Option<f64> {
    let line = output.lines().rfind(|line| !line.trim().is_empty())?;
    let words: Vec<&str> = line
        .split([' ', '\t', ':', '='])
        .filter(|word| !word.is_empty())
        .collect();
    let number = |word: &&str| {
        word.split('/')
            .next()?
            .trim_end_matches(['%', '.'])
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
    };
    let numbers: Vec<f64> = words.iter().filter_map(number).collect();
    let is_bare = words.len() == 1 || line.to_lowercase().starts_with("score");
    (numbers.len() == 1 && (has_passed || is_bare)).then(|| numbers[0])
}

/// The same failures give the same signature, whatever their order, timing and line numbers.
fn failure(output: &str) -> Run {
    const TELLING: [&str; 9] = [
        "fail", "error", "panic", "not ok", "expected", "assert", "✗", "✕", "×",
    ];
    let lines: Vec<&str> = output
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let telling: Vec<&str> = lines
        .iter()
        .copied()
        .filter(|line| {
            TELLING
                .iter()
                .any(|word| line.to_lowercase().contains(word))
        })
        .collect();
    let steady: BTreeSet<String> = lines.iter().map(|line| steady_words(line)).collect();
    let line = telling
        .first()
        .or(lines.last())
        .copied()
        .unwrap_or("no output");
    let is_in_key_block = output.contains("PRIVATE KEY") && telling.is_empty();
    let signature = stable_hash(steady.into_iter().collect::<Vec<_>>().join("\n"));
    Run::Failed {
        signature,
        line: Redacted::line(if is_in_key_block { "[REDACTED]" } else { line }, 160),
    }
}

/// Counts and names stay, so that fewer failures are progress. Durations, addresses, hashes and
/// positions go.
fn steady_words(line: &str) -> String {
    let words: Vec<&str> = line.split_whitespace().collect();
    let varies = |at: usize| {
        let word = words[at].trim_matches(|c: char| !c.is_alphanumeric());
        let neighbour = |at: Option<usize>| {
            at.and_then(|at| words.get(at))
                .map_or("", |word| word.trim_matches(|c: char| !c.is_alphanumeric()))
        };
        let digits = word.chars().filter(char::is_ascii_digit).count();
        let is_measure =
            word.starts_with(|c: char| c.is_ascii_digit()) && word.parse::<u32>().is_err();
        let is_labelled = ["ms", "s", "seconds", "sec"].contains(&neighbour(Some(at + 1)))
            || ["line", "pid", "seed", "port"].contains(&neighbour(at.checked_sub(1)));
        words[at].contains("/tmp") || (digits > 0 && (is_measure || is_labelled || digits >= 4))
    };
    let without_position = |word: &str| {
        word.trim_end_matches(|c: char| {
            word.contains(':') && (c.is_ascii_digit() || ":,)".contains(c))
        })
        .to_owned()
    };
    (0..words.len())
        .filter(|at| {
            !varies(*at)
                || words[*at].contains('.')
                    && words[*at].contains(':')
                    && !words[*at].starts_with(|c: char| !c.is_alphabetic())
        })
        .map(|at| without_position(words[at]))
        .collect::<Vec<_>>()
        .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_the_one_number_on_the_last_line() {
        let scores = ["x\n87\n", "Score: 87%", "87/100", "3 of 4", "done"]
            .map(|output| score_in(output, true));
        assert_eq!(scores, [Some(87.0), Some(87.0), Some(87.0), None, None]);
        assert_eq!(
            ["Exit code 99", "Exit code 1\n42"].map(|output| score_in(output, false)),
            [None, Some(42.0)]
        );
    }

    #[test]
    fn a_signature_changes_with_the_failures_and_not_with_the_clock() {
        let signature = |output| {
            if let Run::Failed { signature, .. } = failure(output) {
                signature
            } else {
                0
            }
        };
        let first =
            signature("FAIL a.js:12:3 adds (5 ms)\nFAIL test_2\n2 failed in 0.31s at 12:00:01");
        assert_eq!(
            first,
            signature("FAIL test_2\nFAIL a.js:14:3 adds (11 ms)\n2 failed in 1.02s at 12:07:44")
        );
        assert_ne!(
            first,
            signature("FAIL a.js:12:3 adds (5 ms)\nFAIL test_3\n2 failed in 0.31s at 12:00:01")
        );
        assert_ne!(signature("3 failed"), signature("2 failed"));
    }
}
