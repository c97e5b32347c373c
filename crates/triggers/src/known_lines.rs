//! The uncommitted lines that were not the agent's when its turn began.

use crate::checkout;
use lessonbook_decide::{Time, added_lines};
use lessonbook_store::{Places, StateFile};
use lessonbook_text::stable_hash;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Each file costs a run of git. More than these are a generator's.
pub const MOST_FILES: usize = 200;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct KnownLines {
    /// The `Candidates::key` of the lessons whose files were looked at.
    pub lessons: Option<u64>,
    pub noted_at: Time,
    pub commit: Option<String>,
    hashes: BTreeSet<u64>,
}

pub const KNOWN_LINES: StateFile<KnownLines> = StateFile::named("known-lines.json");

impl KnownLines {
    pub fn add_those_of(&mut self, places: &Places, file: &str) {
        for (_, line) in self.others_in(places, file, &[]) {
            self.hashes.insert(hash_of(file, &line));
        }
    }

    /// The other lines that `file` has gained since the commit. A new file may be one of `gone`.
    pub fn others_in(&self, places: &Places, file: &str, gone: &[String]) -> Vec<(usize, String)> {
        let root = &places.project.root;
        let then = |file: &str| Some(checkout::text_at(root, self.commit.as_ref()?, file)? + "\n");
        let moved = || gone.iter().take(MOST_FILES).flat_map(|it| then(it));
        let old = then(file).unwrap_or_else(|| moved().collect());
        let mut added = added_lines(&old, &places.read_or_empty(&root.join(file)));
        added.retain(|(_, line)| !self.hashes.contains(&hash_of(file, line)));
        added
    }
}

fn hash_of(file: &str, line: &str) -> u64 {
    stable_hash(format!("{file}\n{}", line.trim()))
}
