//! Whether a session did implementation work.

use crate::files::is_source_file;
use lessonbook_core::event::{Event, EventKind, Outcome, Skill, Tool};
use lessonbook_text::{keep_last, stable_hash};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// A feature or a refactoring, as against a session of small tasks.
const SUBSTANTIAL_FILES: usize = 8;
const SUBSTANTIAL_EDITS: usize = 24;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Implementation {
    /// For each of the latest edits of source, a hash of its path.
    files: Vec<u32>,
    /// The skill under which source was last edited.
    pub skill: Option<Skill>,
}

impl Implementation {
    pub(crate) fn observe(&mut self, event: &Event) {
        if let EventKind::Ran(run) = &event.kind
            && let Tool::Edit { path, role, .. } = &run.tool
            && run.outcome == Outcome::Ok
            && is_source_file(path, *role)
        {
            self.files.push(stable_hash(path) as u32);
            keep_last(&mut self.files, SUBSTANTIAL_EDITS);
            self.skill.clone_from(&event.skill);
        }
    }

    pub fn is_enough(&self) -> bool {
        self.has_reached(2, 3)
    }

    pub fn is_substantial(&self) -> bool {
        self.has_reached(SUBSTANTIAL_FILES, SUBSTANTIAL_EDITS)
    }

    fn has_reached(&self, files: usize, edits: usize) -> bool {
        BTreeSet::from_iter(&self.files).len() >= files || self.files.len() >= edits
    }
}
