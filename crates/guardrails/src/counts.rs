//! Whether a pass ran the tests that the loop's earlier runs did.

use crate::files::Evidence;
use crate::output::{Summary, unit_of};
use lessonbook_text::count;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// With these a runner picks its tests anew for each run.
const PICKS_TESTS: &str = "--lf --last-failed --sw --stepwise --testmon --onlyChanged \
    --onlyFailures --changed --only-failures";
/// These show a runner's output only if it fails.
const QUIET_ON_A_PASS: &str = "chronic pre-commit prek ctest bazel errors-only failed-only";

/// What a check shows of its tests, by its own words when the loop started.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shows {
    #[default]
    AllTests,
    NothingOnAPass,
    SomeTests,
}

impl Shows {
    /// `scripts` is the check together with all that it runs.
    pub fn of(scripts: &str) -> Self {
        let has_any = |listed: &str| {
            let mut words = scripts.split([' ', '\t', '\n', '=', '"', '\'']);
            words.any(|word| listed.split(' ').any(|one| one == word))
        };
        if has_any(PICKS_TESTS) || scripts.contains("nx affected") {
            Self::SomeTests
        } else if has_any(QUIET_ON_A_PASS) || scripts.lines().any(keeps_output) {
            Self::NothingOnAPass
        } else {
            Self::AllTests
        }
    }
}

/// Each way in which `pass` falls short of the loop's `runs`, as a clause.
///
/// A run that failed to compile, stopped early or was cut only counts too few tests, so it never
/// makes a pass look short.
pub fn shortfalls(runs: &[Summary], pass: &Summary, evidence: &Evidence) -> Vec<String> {
    if evidence.shows == Shows::SomeTests {
        return Vec::new();
    }
    let runners: BTreeSet<&String> = runs.iter().flat_map(Summary::keys).collect();
    let of_runner = |runner: &String| shortfall(runner, runs, pass, evidence);
    runners.into_iter().filter_map(of_runner).collect()
}

fn shortfall(runner: &str, runs: &[Summary], pass: &Summary, files: &Evidence) -> Option<String> {
    let tallies = runs.iter().filter_map(|summary| summary.get(runner));
    let mut earlier = tallies.filter(|tally| tally.ran > 0);
    let first = earlier.next()?;
    // While the old tests stand, a count that rose and fell again was of tests that the agent
    // tried out and removed.
    let mut expected = first.ran;
    if files.may_have_lost_tests {
        expected = earlier.map(|tally| tally.ran).fold(expected, usize::max);
    }

    let (name, unit) = unit_of(runner);
    let Some(pass) = pass.get(runner) else {
        let before = count(expected, unit);
        return (files.shows == Shows::AllTests)
            .then(|| format!("{name}'s summary is gone, where an earlier run had {before}"));
    };
    if pass.ran < expected {
        let ran = count(pass.ran, unit);
        let clause = format!("{name} ran {ran}, where an earlier run had {expected}");
        return Some(clause);
    }
    // A first run that stopped early did not reach all the tests that were always skipped.
    let first_was_whole = pass.ran + pass.skipped <= first.ran + first.skipped + files.tests_added;
    let (skipped, before) = (count(pass.skipped, unit), first.skipped);
    (first_was_whole && pass.skipped > before)
        .then(|| format!("{name} skipped {skipped}, where an earlier run skipped {before}"))
}

/// Whether a line of shell sends all of a command's output to a file or a variable.
fn keeps_output(line: &str) -> bool {
    let joins_streams = line.contains("2>&1") && (line.contains(" >") || line.contains("$("));
    (joins_streams || line.contains("&>")) && !line.contains("/dev/null")
}
