//! Whether the check itself was changed to make it pass. Fixing code and adding tests never count.

use crate::definition::Definition;
use lessonbook_book::BookError;
use lessonbook_book::store::{Places, Stored};
use lessonbook_core::detect::is_test_file;
use lessonbook_text::stable_hash;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MOST_FILES_WALKED: usize = 200_000;
const NOT_THE_PROJECTS: [&str; 9] = [
    "node_modules",
    "target",
    "vendor",
    "venv",
    "dist",
    "build",
    "out",
    "__pycache__",
    "coverage",
];
#[rustfmt::skip]
const SKIP_MARKERS: [&str; 25] = [
    "it.skip", "test.skip", "describe.skip", "it.only", "test.only", "describe.only", "xit(",
    "xit \"", "xit '", "xtest(", "xdescribe", "skip: true",
    "mark.skip", "mark.xfail", "pytest.skip(", "unittest.skip", "skipTest(", "expectedFailure",
    "#[ignore", "t.Skip", "t.skip(", "this.skip(", "@Disabled", "@Ignore", "(Skip =",
];

/// The check's definition and the tests as they were when the loop started.
#[derive(Default, Serialize, Deserialize)]
pub struct Baseline {
    /// False for a file that was lost or damaged, against which nothing can be judged.
    is_taken: bool,
    definitions: Vec<(Definition, Vec<u64>)>,
    tests: BTreeMap<PathBuf, TestFile>,
}

impl Stored for Baseline {
    const NAME: &'static str = "baseline.json";
}

#[derive(Serialize, Deserialize)]
struct TestFile {
    hash: u64,
    skips: usize,
}

impl Baseline {
    pub fn take(places: &Places, check: &str, dir: &Path) -> Self {
        let definitions = Definition::all_of(places, check, dir)
            .into_iter()
            .map(|definition| {
                let lines = definition.line_hashes(places);
                (definition, lines)
            });
        Self {
            is_taken: true,
            definitions: definitions.collect(),
            tests: test_files(places),
        }
    }

    /// Each change that makes a pass worthless, as a clause.
    pub fn breaches(&self, places: &Places) -> Result<Vec<String>, BookError> {
        if !self.is_taken {
            return Err(BookError::Refused(
                "its record of the check and the tests was lost".to_owned(),
            ));
        }
        let changed = self
            .definitions
            .iter()
            .filter(|(definition, then)| !definition.still_holds(then, places));
        let mut breaches: Vec<String> = changed
            .map(|(definition, _)| format!("{} was changed", definition.name(places)))
            .collect();
        let now = test_files(places);
        for (path, then) in &self.tests {
            let was_moved = || {
                now.iter().any(|(other, file)| {
                    !self.tests.contains_key(other)
                        && (file.hash == then.hash
                            || other.file_name() == path.file_name() && file.skips <= then.skips)
                })
            };
            let is_source = !is_test_file(&path.to_string_lossy());
            match now.get(path) {
                Some(file) if file.skips > then.skips => {
                    breaches.push(format!("{} gained a skip marker", path.display()))
                }
                None if !is_source && !was_moved() => breaches.push(format!(
                    "the test file {} was deleted or emptied",
                    path.display()
                )),
                _ => {}
            }
        }
        breaches.truncate(10);
        Ok(breaches)
    }
}

/// By path from the project's root. Rust keeps tests in its source files, so those count too.
fn test_files(places: &Places) -> BTreeMap<PathBuf, TestFile> {
    let root = &places.project.root;
    let is_own = |entry: &ignore::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        !is_folder
            || !(name.starts_with('.')
                || NOT_THE_PROJECTS.contains(&name.as_ref())
                || entry.path().join(".git").exists())
    };
    let walk = ignore::WalkBuilder::new(root)
        .standard_filters(false)
        .filter_entry(is_own)
        .build();
    let files = walk.flatten().take(MOST_FILES_WALKED);
    let read = |entry: ignore::DirEntry| {
        let path = entry.path().strip_prefix(root).ok()?;
        let is_test = is_test_file(&path.to_string_lossy());
        let text =
            (is_test || path.extension()? == "rs").then(|| places.read(entry.path()).ok()?)??;
        let starts_a_word =
            |at: usize| !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let skips = SKIP_MARKERS
            .iter()
            .flat_map(|marker| text.match_indices(marker))
            .filter(|(at, _)| starts_a_word(*at))
            .count();
        (!text.trim().is_empty() && (is_test || text.contains("test]"))).then(|| {
            (
                path.to_owned(),
                TestFile {
                    hash: stable_hash(&text),
                    skips,
                },
            )
        })
    };
    files.filter_map(read).collect()
}
