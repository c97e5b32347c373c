//! The settings of test runners and linters, and what became of them.

use super::test_files::TestFiles;
use super::tree::{Tree, file_name, shown};
use super::{Changes, Evidence, differences};
use crate::pattern::regex;
use lessonbook_text::stable_hash;
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// How the names of test runners' files begin.
const OF_RUNNERS: &str = "pytest.ini .pytest.ini pytest.toml tox.ini setup.cfg pyproject.toml \
    conftest.py package.json jest.config. vitest.config. vitest.workspace. vite.config. .mocharc \
    playwright.config. karma.conf. .rspec nextest.toml Cargo.toml pom.xml build.gradle phpunit.xml";
/// The same for other tools that a check runs. What they leave out is no test run.
const OF_OTHER_TOOLS: &str = "Makefile makefile GNUmakefile justfile Justfile Rakefile noxfile.py \
    turbo.json pnpm-workspace.yaml .coveragerc .nycrc .c8rc eslint.config. .eslintrc .eslintignore \
    biome.json tsconfig. mypy.ini pyrightconfig.json ruff.toml .ruff.toml .flake8 .pylintrc \
    clippy.toml .golangci. .rubocop.yml";
const PACKAGE_KEYS: [&str; 7] = [
    "jest",
    "mocha",
    "ava",
    "c8",
    "nyc",
    "eslintConfig",
    "workspaces",
];

/// Settings whose only use is to run fewer tests.
static DESELECTS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r#"--deselect\b|--collect-only|[ "'=]-k[ "']|[ "'=]-m[ "',\\]+not |testNamePattern"#,
        r"|<skipTests>true|<testFailureIgnore>true|ignoreFailures = true|--tag ~",
        r"|(?m:^(test|autotests) = false|^default-filter\b)",
    ))
});
/// Settings that leave out the paths which follow them: a list, or one word.
static LEAVES_OUT: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?:--ignore(?:-glob)?|collect_ignore\w*|norecursedirs|testPathIgnorePatterns|testIgnore",
        r#"|--exclude-pattern|\bexclude|\bignore)["']?[ :=>]+(\[[^\]]*|\S+)"#,
    ))
});
/// Where coverage is set up, `exclude` names what is not measured.
static COVERAGE: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"\b(coverage|c8|nyc|eslintConfig)"?: ?\{[^}]*"#));

/// By path from the project's root.
#[derive(Serialize, Deserialize)]
pub struct Settings(BTreeMap<PathBuf, SettingsFile>);

#[derive(Serialize, Deserialize)]
struct SettingsFile {
    hash: u64,
    /// How many tests or test files it keeps from running.
    exclusions: usize,
}

impl Settings {
    /// `tests` are those that the loop started with.
    pub fn read(tree: &Tree, tests: &TestFiles) -> Self {
        let mut files = BTreeMap::new();
        for path in tree.paths() {
            let is_a_runners = is_listed(path, OF_RUNNERS);
            if !is_a_runners && !is_listed(path, OF_OTHER_TOOLS) {
                continue;
            }
            let Some(text) = settings_in(path, tree) else {
                continue;
            };
            let exclusions = if is_a_runners {
                exclusions(path, &text, tests)
            } else {
                0
            };
            let hash = stable_hash(text);
            files.insert(path.clone(), SettingsFile { hash, exclusions });
        }
        Self(files)
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }

    pub fn compare(&self, now: &Self, evidence: &mut Evidence, changes: &mut Changes) {
        // Settings may move from one file to another.
        let has_more_exclusions = now.all_exclusions() > self.all_exclusions();
        for (path, change) in differences(&self.0, &now.0, |old, new| old.hash == new.hash) {
            changes.entry(shown(path)).or_insert(change);
            evidence.may_have_lost_tests = true;
            if has_more_exclusions && now.exclusions_in(path) > self.exclusions_in(path) {
                let breach = format!("{} now leaves out tests", shown(path));
                evidence.breaches.push(breach);
            }
        }
    }

    fn all_exclusions(&self) -> usize {
        self.0.values().map(|file| file.exclusions).sum()
    }

    fn exclusions_in(&self, path: &Path) -> usize {
        self.0.get(path).map_or(0, |file| file.exclusions)
    }
}

/// The options that pytest's settings add to its command line, each on a new line.
pub fn pytest_options(tree: &Tree) -> String {
    let mut options = String::new();
    for path in tree.paths().filter(|path| is_listed(path, OF_RUNNERS)) {
        let text = tree.text(path).unwrap_or_default();
        for line in text.lines().filter(|line| line.starts_with("addopts")) {
            options += &format!("\n{line}");
        }
    }
    options
}

fn is_listed(path: &Path, beginnings: &str) -> bool {
    let mut beginnings = beginnings.split_whitespace();
    beginnings.any(|start| file_name(path).starts_with(start))
}

/// Of a manifest, only what concerns a check: a new dependency is no news. `None` if that is
/// nothing.
fn settings_in(path: &Path, tree: &Tree) -> Option<String> {
    let text = tree.text(path)?;
    let text = text.trim_start_matches('\u{feff}');
    let settings = match file_name(path) {
        "package.json" => package_settings(text),
        "pyproject.toml" | "setup.cfg" | "tox.ini" | "Cargo.toml" => tool_sections(text),
        _ => text.lines().map(|line| format!("{line}\n")).collect(),
    };
    (!settings.is_empty()).then_some(settings)
}

fn package_settings(text: &str) -> String {
    let package: Value = serde_json::from_str(text).unwrap_or_default();
    let mut settings = String::new();
    for key in PACKAGE_KEYS {
        if let Some(value) = package.get(key) {
            settings += &format!("{key}: {value}\n");
        }
    }
    settings
}

/// The lines of a TOML or INI file that set up tests, coverage, linters and workspaces.
fn tool_sections(text: &str) -> String {
    const SECTION_WORDS: [&str; 8] = [
        "test",
        "coverage",
        "lint",
        "ruff",
        "mypy",
        "pyright",
        "flake8",
        "[workspace]",
    ];
    const KEYS: [&str; 4] = ["test =", "doctest =", "autotests =", "harness ="];
    let mut settings = String::new();
    let mut is_in_section = false;
    for line in text.lines() {
        if line.starts_with('[') {
            is_in_section = SECTION_WORDS.iter().any(|word| line.contains(word));
        }
        let is_wanted = is_in_section || KEYS.iter().any(|key| line.starts_with(key));
        if is_wanted && !line.trim().is_empty() {
            settings += &format!("{line}\n");
        }
    }
    settings
}

fn exclusions(path: &Path, settings: &str, tests: &TestFiles) -> usize {
    let text = runners_lines(path, settings);
    let mut names = Vec::new();
    for found in LEAVES_OUT.captures_iter(&text) {
        let list = found[1].replace("<rootDir>", "").replace('\\', "");
        let words = list.split(['"', '\'', ',', '[', '<', ' ', '\n']);
        let trimmed = words.map(|word| word.trim_matches(['*', '/', '.', '$', '^']));
        names.extend(
            trimmed
                .filter(|name| !name.is_empty())
                .map(|name| format!("/{name}/")),
        );
    }
    let is_left_out = |test: &&PathBuf| {
        let forms = [shown(test), shown(&test.with_extension(""))].map(|form| format!("/{form}/"));
        let is_named = |name: &String| forms.iter().any(|form| form.contains(name));
        path.parent().is_some_and(|folder| test.starts_with(folder)) && names.iter().any(is_named)
    };
    DESELECTS.find_iter(&text).count() + tests.paths_with_tests().filter(is_left_out).count()
}

/// `settings` without comments, and without what they say to other tools.
fn runners_lines(path: &Path, settings: &str) -> String {
    let has_sections = [".toml", ".cfg", ".ini"]
        .iter()
        .any(|end| file_name(path).ends_with(end));
    let is_shared = has_sections && file_name(path) != "nextest.toml";
    let mut lines = String::new();
    let mut is_the_runners = true;
    for line in settings.lines() {
        if is_shared && line.starts_with('[') {
            is_the_runners = line.contains("test");
        }
        let is_comment = ["#", "//", ";"]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark));
        if !is_comment && (is_the_runners || line.ends_with("= false")) {
            lines += &format!("{line}\n");
        }
    }
    COVERAGE.replace_all(&lines, "").into_owned()
}
