//! What the last changes were.

use super::splice::Splice;
use crate::{Places, Project, StateFile};
use chrono::{DateTime, Utc};
use lessonbook_text::{Redacted, keep_last};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// The journal is rewritten at every save, so it has to stay small.
const MOST_OPERATIONS: usize = 50;
/// Enough for a title and two paths.
const LONGEST_SUMMARY: usize = 300;

#[derive(Default, Serialize, Deserialize)]
pub struct Journal {
    /// Oldest first.
    pub operations: Vec<Operation>,
    pub warning: Option<Warning>,
}

pub const JOURNAL: StateFile<Journal> = StateFile::named("journal.json");

/// The user has been told that the next `undo` passes over changes that it cannot reverse.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Warning {
    /// The hash of those changes, of their files, and of the change that is undone instead.
    pub situation: u64,
    pub at: DateTime<Utc>,
}

#[derive(Serialize, Deserialize)]
pub struct Operation {
    pub summary: String,
    /// The checkout in which it was made. `None` if it changed only personal files.
    pub checkout: Option<PathBuf>,
    /// The key of that checkout's project. 0.1.0 did not record it.
    project: Option<String>,
    /// Set while the files are being written, so it stays set if the writer is killed.
    #[serde(default)]
    pub is_unfinished: bool,
    pub splices: Vec<Splice>,
}

impl Journal {
    /// Adds an operation whose files are yet to be written.
    pub fn begin(&mut self, places: &Places, summary: &str, splices: Vec<Splice>) {
        let is_personal = |splice: &Splice| splice.path.starts_with(&places.config);
        let project = (!splices.iter().all(is_personal)).then_some(&places.project);
        self.operations.push(Operation {
            summary: Redacted::line(summary, LONGEST_SUMMARY).to_string(),
            checkout: project.map(|project| project.root.clone()),
            project: project.map(Project::key),
            is_unfinished: true,
            splices,
        });
        self.warning = None;
        keep_last(&mut self.operations, MOST_OPERATIONS);
    }
}

impl Operation {
    /// Whether it changed personal files alone, or was made in any checkout of this project.
    pub fn concerns(&self, project: &Project) -> bool {
        match (&self.project, &self.checkout) {
            (Some(key), _) => *key == project.key(),
            (None, Some(checkout)) => Project::of_past_session(checkout).key() == project.key(),
            (None, None) => true,
        }
    }
}
