//! Which commands are the check, and how the user typed it.

use crate::request;
use lessonbook_book::Session;
use lessonbook_core::event::{Event, EventKind, Outcome, Tool, ToolRun};
use lessonbook_core::text;
use lessonbook_host::Cursor;
use lessonbook_setup::executables::is_same_file;
use lessonbook_shell::{Dialect, parse};
use lessonbook_text::stable_hash;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// What a run must be to count, and what it must reach.
#[derive(Serialize, Deserialize)]
pub struct Conditions {
    /// A hash, since the command may hold a secret.
    pub check: u64,
    pub check_changes_dir: bool,
    pub dir: String,
    pub target: Option<f64>,
    /// `None` unless the user gave one.
    pub band: Option<f64>,
}

impl Conditions {
    /// Whether `run` is the exact check, finished in the foreground, from the loop's directory.
    pub fn are_met_by(&self, run: &ToolRun) -> bool {
        let has_finished = matches!(run.outcome, Outcome::Ok | Outcome::Failed)
            && matches!(run.tool, Tool::Shell { background, .. } if !background);
        let Some((command, _)) = run.tool.script().filter(|_| has_finished) else {
            return false;
        };
        if self.is_check(command) {
            let stayed = self.check_changes_dir || self.is_dir(&run.cwd_after);
            return self.is_dir(&run.cwd) && stayed;
        }
        command.match_indices("&&").any(|(at, and)| {
            self.is_check(&command[at + and.len()..]) && self.is_cd_to_dir(&command[..at])
        })
    }

    /// The check as the user typed it. Our state has only a `kept` copy without secrets, so one
    /// that differs from that is looked up in the transcript.
    pub fn typed_check(&self, kept: &str, session: &Session) -> String {
        if self.is_check(kept) {
            return kept.to_owned();
        }
        let mut typed = text!("masked-check.md", check = kept);
        let mut visit = |event: Event| {
            let candidate = match &event.kind {
                EventKind::Typed(prompt) => Some(request::check_in(&prompt.text)),
                EventKind::Ran(run) => run.tool.script().map(|(command, _)| command.trim()),
                _ => None,
            };
            if let Some(check) = candidate.filter(|check| self.is_check(check)) {
                typed = check.to_owned();
            }
        };
        if let Some(path) = session.transcript() {
            let host = session.book.host;
            host.read(&path, &mut Cursor::default(), &mut visit).ok();
        }
        typed
    }

    fn is_check(&self, command: &str) -> bool {
        stable_hash(command.trim()) == self.check
    }

    /// Whether `script` is one `cd` to the absolute path of the directory, and nothing else.
    fn is_cd_to_dir(&self, script: &str) -> bool {
        let [command] = &parse(script, Dialect::Posix)[..] else {
            return false;
        };
        let is_there = |path: &str| Path::new(path).is_absolute() && self.is_dir(path);
        matches!(&command.words[..], [_, path] if is_there(path))
            && command.changes_dir_to().is_some()
            && !script.contains(['#', ';', '|'])
    }

    fn is_dir(&self, path: &str) -> bool {
        path == self.dir || is_same_file(path.as_ref(), self.dir.as_ref())
    }
}
