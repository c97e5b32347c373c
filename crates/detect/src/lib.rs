//! From a session's events to findings. No I/O and no model call.

mod corrections;
mod files;
mod finding;
mod implementation;
mod mistakes;
mod patterns;
mod upgrade;

pub use files::is_test_file;
pub use finding::{Cause, Finding, FindingKind, NextCall, Worth, Written};
pub use implementation::Implementation;
pub use mistakes::{Failure, Mistakes, does_work};
pub use patterns::{Pattern, UserPatterns};
pub use upgrade::upgrade;

use corrections::Corrections;
use lessonbook_core::event::{Event, EventKind};
use serde::{Deserialize, Serialize};

/// Follows one session. It is saved between Stops, so it stays small and holds only redacted text.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Detector {
    mistakes: Mistakes,
    corrections: Corrections,
    pub implementation: Implementation,
    /// A retrospective talks about old findings, which must not be found again in its words.
    #[serde(default)]
    in_retrospective: bool,
}

impl Detector {
    pub fn observe(&mut self, event: &Event, patterns: &UserPatterns) {
        match event.kind {
            EventKind::Turn => self.in_retrospective = false,
            EventKind::Retrospective if event.agent.is_none() => self.in_retrospective = true,
            _ => {}
        }
        if self.in_retrospective && event.agent.is_none() {
            return;
        }
        let failure = match &event.kind {
            EventKind::Ran(run) => Failure::of(run, patterns),
            _ => None,
        };
        self.mistakes.observe(event, failure.as_ref());
        self.corrections.observe(event, patterns);
        self.implementation.observe(event);
    }

    /// The findings that are new or have changed since the last Stop, in the order of their lines.
    pub fn stop(&mut self) -> Vec<Finding> {
        let mut findings = self.mistakes.stop();
        findings.extend(self.corrections.stop());
        findings.sort_by_key(|finding| finding.at.line);
        findings
    }

    /// Drops all that it holds of a finding, which the user has declined.
    pub fn forget(&mut self, id: &str) {
        self.mistakes.forget(id);
        self.corrections.forget(id);
    }

    /// Whether this failure came in a batch of calls of which we had stopped one.
    pub fn is_our_doing(&self, id: &str) -> bool {
        self.mistakes.caused_by_us.iter().any(|known| known == id)
    }
}

#[cfg(test)]
mod tests;
