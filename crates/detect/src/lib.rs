//! From a session's events to findings. No I/O and no model call.

mod corrections;
mod decisions;
mod files;
mod finding;
mod harm;
mod mistakes;

pub use decisions::Implementation;
pub use files::is_test_file;
pub use finding::{Cause, Finding, Fix, Kind, Worth, Written};
pub use mistakes::{Failure, Mistakes, quotable_words};

use corrections::Corrections;
use harm::Harm;
use lessonbook_host::{Event, What};
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// A user's own regular expression, compiled when it is first needed.
#[derive(Debug, Clone)]
pub struct Pattern {
    source: String,
    regex: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        Self {
            source: format!("(?m){source}"),
            regex: OnceLock::new(),
        }
    }

    fn find(&self, text: &str) -> Option<usize> {
        Some(
            self.regex
                .get_or_init(|| Regex::new(&self.source).ok())
                .as_ref()?
                .find(text)?
                .start(),
        )
    }
}

/// What the user added to the built-in rules.
#[derive(Debug, Clone, Default)]
pub struct UserPatterns {
    pub traps: Vec<Pattern>,
    pub corrections: Vec<Pattern>,
    pub ignore: Vec<Pattern>,
}

impl UserPatterns {
    fn ignores(&self, text: &str) -> bool {
        self.ignore
            .iter()
            .any(|pattern| pattern.find(text).is_some())
    }
}

/// Follows one session. It is saved between Stops, so it stays small and holds only redacted text.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Detector {
    mistakes: Mistakes,
    corrections: Corrections,
    harm: Harm,
    implementation: Implementation,
}

impl Detector {
    pub fn observe(&mut self, event: &Event, patterns: &UserPatterns) {
        // A retrospective talks about old findings, which must not be found again in its words.
        let in_retro = event
            .skill
            .as_ref()
            .is_some_and(|skill| skill.name == "retro");
        if in_retro && !matches!(event.what, What::Turn) {
            return;
        }
        self.mistakes.observe(event, patterns);
        self.corrections.observe(event, patterns);
        self.harm.observe(event);
        self.implementation.observe(event);
    }

    /// The findings that are new or have changed since the last Stop, in the order of their lines.
    pub fn stop(&mut self) -> Vec<Finding> {
        let mut findings = self.mistakes.stop();
        findings.extend(self.corrections.stop());
        findings.extend(self.harm.stop());
        findings.extend(self.implementation.stop());
        findings.sort_by_key(|finding| finding.at.line);
        findings
    }

    pub fn implementation(&self) -> &Implementation {
        &self.implementation
    }
}

/// The name and reason of every rule, for the manual.
pub fn rules() -> Vec<(&'static str, &'static str)> {
    let failures = mistakes::RULES.iter().map(|rule| (rule.name, rule.reason));
    failures
        .chain(corrections::CUES.iter().map(|cue| (cue.name, cue.reason)))
        .collect()
}

#[cfg(test)]
mod tests;
