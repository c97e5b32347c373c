//! What the project's files say about a pass. They see what a runner's summary cannot, such as
//! gaming before the first run, but they refuse a pass only where that is certain.

mod definition;
mod discovery;
mod recipe;
mod settings;
mod test_files;
mod tree;

use crate::counts::Shows;
use anyhow::{Result, ensure};
use definition::Definition;
use lessonbook_store::{Places, StateFile};
use lessonbook_text::{Redacted, listed, stable_hash};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use tree::{Change, Records, Tree};

/// Room for a deep path and what became of it.
const LONGEST_CHANGE: usize = 200;
/// With more, the verdict is no longer a line. The report has them all.
const MOST_NAMED: usize = 3;

/// The check's definition, the tests and the runners' settings as they were when the loop started.
#[derive(Default, Serialize, Deserialize)]
pub struct Baseline {
    /// False for a file that was lost or damaged, against which nothing can be judged.
    is_taken: bool,
    /// Each with the hashes of its lines.
    definitions: Vec<(Definition, Vec<u64>)>,
    tests: Records,
    /// `None` in a baseline of 0.1.0.
    settings: Option<Records>,
    #[serde(default)]
    shows: Shows,
}

pub const BASELINE: StateFile<Baseline> = StateFile::named("baseline.json");

/// How the files differ from the baseline.
#[derive(Default)]
pub struct Evidence {
    /// Each change that makes a pass worthless, as a clause.
    pub breaches: Vec<String>,
    /// By the path as it is shown.
    tests: BTreeMap<String, Change>,
    /// The check's scripts, and the settings of runners and linters.
    set_up: BTreeMap<String, Change>,
    /// Something changed that could make fewer of the old tests run.
    pub may_have_lost_tests: bool,
    /// How many more tests the files declare.
    pub tests_added: usize,
    pub shows: Shows,
}

impl Baseline {
    pub fn take(places: &Places, check: &str, dir: &Path) -> Self {
        let tree = Tree::walk(places);
        let mut scripts = check.to_owned() + &settings::pytest_options(&tree);
        let mut definitions = Vec::new();
        for definition in discovery::definitions_of(check, dir, &tree) {
            let text = definition.text(places);
            for line in text.lines().filter(|line| !line.trim().starts_with('#')) {
                scripts += &format!("\n{line}");
            }
            definitions.push((definition, text.lines().map(stable_hash).collect()));
        }
        Self {
            is_taken: true,
            definitions,
            settings: Some(tree.records(settings::record)),
            tests: tree.records(test_files::record),
            shows: Shows::of(&scripts),
        }
    }

    pub fn compare(&self, places: &Places) -> Result<Evidence> {
        ensure!(
            self.is_taken,
            "its record of the check and the tests was lost"
        );
        let mut evidence = Evidence {
            shows: self.shows,
            ..Evidence::default()
        };
        for (definition, then) in &self.definitions {
            let now = Vec::from_iter(definition.text(places).lines().map(stable_hash));
            // 0.1.0 recorded a rule only up to its first comment or empty line.
            let is_partial =
                self.settings.is_none() && matches!(definition, Definition::Recipe(..));
            if now == *then || (is_partial && now.starts_with(then)) {
                continue;
            }
            let path = definition.path();
            let change = Change::between(true, path.exists());
            evidence.set_up.insert(places.show(path), change);
            evidence.breaches.extend(definition.breach(places));
        }

        let tree = Tree::walk(places);
        if let Some(then) = &self.settings {
            for file in tree.differences(then, settings::record) {
                evidence.set_up.insert(file.path, file.change);
            }
        }
        let test_files = tree.differences(&self.tests, test_files::record);
        test_files::judge(&test_files, &mut evidence);
        // A check may name a file of tests as its script.
        for file in test_files.iter().filter(|it| it.change != Change::Added) {
            evidence.set_up.remove(&file.path);
        }
        evidence.may_have_lost_tests |= !evidence.set_up.is_empty();
        Ok(evidence)
    }
}

impl Evidence {
    /// Every change, for the user.
    pub fn report(&self) -> Vec<Redacted> {
        let mut changes: Vec<_> = self.tests.iter().chain(&self.set_up).collect();
        changes.sort_by_key(|(path, change)| (*change, *path));
        changes.dedup();
        let line = |(path, change)| Redacted::line(&format!("{path} ({change})"), LONGEST_CHANGE);
        changes.into_iter().map(line).collect()
    }

    /// The verdict on a pass, with the changes that it may owe to. New tests are none of those.
    pub fn qualify(&self, pass: &str) -> String {
        let mut old_tests = self.tests.clone();
        old_tests.retain(|_, change| *change != Change::Added);
        let mut parts = Vec::new();
        parts.extend(named("existing test files", &old_tests));
        parts.extend(named("the check's scripts or settings", &self.set_up));
        if parts.is_empty() {
            return pass.to_owned();
        }
        format!("{pass}, after changes to {}", parts.join(" and to "))
    }
}

fn named(what: &str, changes: &BTreeMap<String, Change>) -> Option<String> {
    let paths = listed(&Vec::from_iter(changes.keys().cloned()), MOST_NAMED);
    (!changes.is_empty()).then(|| format!("{what} ({paths})"))
}
