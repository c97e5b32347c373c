//! The project's files, as git sees them, and how they differ from a record of them.

use ignore::{DirEntry, WalkBuilder};
use lessonbook_store::Places;
use lessonbook_text::with_slashes;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use strum::Display;

/// Bounds the time of a loop that was started in a home folder or the like.
const MOST_ENTRIES: usize = 200_000;
/// A folder with one of these is another repository, a virtual environment or a build cache.
const MARKS_OF_OTHERS: [&str; 3] = [".git", "pyvenv.cfg", "CACHEDIR.TAG"];

pub struct Tree<'a> {
    pub places: &'a Places,
    /// From the project's root.
    pub paths: BTreeSet<PathBuf>,
}

pub type Records = BTreeMap<PathBuf, Record>;
/// Gives `None` for a file that is absent or of another kind.
type Recorder = fn(&Tree, &Path) -> Option<Record>;

/// What is kept of a file of tests or of settings.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub hash: u64,
    /// For Rust source, the hash of the part that holds its tests.
    pub hash_of_tests: Option<u64>,
    /// `None` where an older baseline did not count them.
    pub tests: Option<usize>,
    pub skips: usize,
    pub tables: usize,
}

/// One file, at the start and now. An absent one has no tests.
pub struct Difference {
    pub path: String,
    pub change: Change,
    pub old: Record,
    pub new: Record,
}

/// In the order of the report, where what deserves a look comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Change {
    Deleted,
    Changed,
    Added,
}

impl<'a> Tree<'a> {
    pub fn walk(places: &'a Places) -> Self {
        let root = &places.project.root;
        let walk = WalkBuilder::new(root)
            .hidden(false)
            .ignore(false)
            .parents(false)
            .require_git(false)
            .filter_entry(|entry| !is_folder(entry) || !belongs_to_others(entry.path()))
            .build();
        let paths = walk
            .flatten()
            .take(MOST_ENTRIES)
            .filter(|entry| !is_folder(entry))
            .filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_owned()))
            .collect();
        Self { places, paths }
    }

    pub fn records(&self, record: Recorder) -> Records {
        let of_file = |path: &PathBuf| Some((path.clone(), record(self, path)?));
        self.paths.iter().filter_map(of_file).collect()
    }

    pub fn differences(&self, then: &Records, record: Recorder) -> Vec<Difference> {
        let mut found = Vec::new();
        // A file that git has since been told to ignore is still there.
        for path in BTreeSet::from_iter(self.paths.iter().chain(then.keys())) {
            let (old, new) = (then.get(path).copied(), record(self, path));
            let is_same = match (old, new) {
                (Some(old), Some(new)) => old.is_same(&new),
                _ => old.is_none() && new.is_none(),
            };
            if !is_same {
                found.push(Difference {
                    path: with_slashes(path),
                    change: Change::between(old.is_some(), new.is_some()),
                    old: old.unwrap_or_default(),
                    new: new.unwrap_or_default(),
                });
            }
        }
        found
    }

    pub fn text(&self, path: &Path) -> Option<String> {
        let path = self.places.project.root.join(path);
        self.places.read(&path).ok()?
    }
}

impl Record {
    fn is_same(&self, now: &Self) -> bool {
        self.hash == now.hash
            || (self.hash_of_tests.is_some() && self.hash_of_tests == now.hash_of_tests)
    }
}

impl Change {
    pub fn between(existed: bool, exists: bool) -> Self {
        match (existed, exists) {
            (false, _) => Self::Added,
            (true, true) => Self::Changed,
            (true, false) => Self::Deleted,
        }
    }
}

pub fn file_name(path: &Path) -> &str {
    let name = path.file_name().and_then(|name| name.to_str());
    name.unwrap_or_default()
}

fn belongs_to_others(folder: &Path) -> bool {
    let has = |mark: &&str| folder.join(mark).exists();
    [".git", "node_modules"].contains(&file_name(folder)) || MARKS_OF_OTHERS.iter().any(has)
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}
