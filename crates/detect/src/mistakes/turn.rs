//! What has happened in this turn that changes the meaning of a failure.

use crate::files::{is_source_file, is_test_file};
use lessonbook_core::event::FileRole;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Turn {
    edited_tests: bool,
    edited_code: bool,
}

impl Turn {
    pub fn edited(&mut self, path: &str, role: FileRole, cwd: &str) {
        if !is_source_file(path, role) {
            return;
        }
        let is_test = is_test_file(path.strip_prefix(cwd).unwrap_or(path));
        self.edited_tests |= is_test;
        self.edited_code |= !is_test;
    }

    /// Whether a check that fails now was written to fail.
    pub fn expects_failure(&self) -> bool {
        self.edited_tests && !self.edited_code
    }
}
