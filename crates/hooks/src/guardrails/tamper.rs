//! Whether the check itself was changed to make it pass. Fixing code and adding tests never count.

use lessonbook_book::BookError;
use lessonbook_detect::is_test_file;
use lessonbook_shell::{Command, Dialect, parse};
use lessonbook_store::{Places, Stored};
use lessonbook_text::stable_hash;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MOST_FILES_WALKED: usize = 200_000;
const DEEPEST_SCRIPT: usize = 4;
const NOT_THE_PROJECTS: [&str; 9] =
    ["node_modules", "target", "vendor", "venv", "dist", "build", "out", "__pycache__", "coverage"];
const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "fish", "pwsh", "powershell"];
const INTERPRETERS: [&str; 9] = ["python", "python3", "node", "ruby", "perl", "php", "tsx", "ts-node", "deno"];
#[rustfmt::skip]
const SKIP_MARKERS: [&str; 25] = [
    "it.skip", "test.skip", "describe.skip", "it.only", "test.only", "describe.only", "xit(", "xit \"", "xit '", "xtest(", "xdescribe", "skip: true",
    "mark.skip", "mark.xfail", "pytest.skip(", "unittest.skip", "skipTest(", "expectedFailure", "#[ignore", "t.Skip", "t.skip(", "this.skip(", "@Disabled", "@Ignore", "(Skip =",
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

/// Something that says what the check does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Definition {
    Script(PathBuf),
    PackageScript(PathBuf, String),
    /// Of a Makefile or justfile.
    Recipe(PathBuf, String),
}

#[derive(Serialize, Deserialize)]
struct TestFile {
    hash: u64,
    skips: usize,
}

impl Baseline {
    pub fn take(places: &Places, check: &str, dir: &Path) -> Self {
        let mut found = Vec::new();
        let dir = dir.canonicalize().unwrap_or(dir.to_owned());
        collect_definitions(places, check, &dir, 0, &mut found);
        let definitions = found.into_iter().map(|definition| {
            let lines = definition.line_hashes(places);
            (definition, lines)
        });
        Self { is_taken: true, definitions: definitions.collect(), tests: test_files(places) }
    }

    /// Each change that makes a pass worthless, as a clause.
    pub fn breaches(&self, places: &Places) -> Result<Vec<String>, BookError> {
        if !self.is_taken {
            return Err(BookError::Refused("its record of the check and the tests was lost".to_owned()));
        }
        let changed = self.definitions.iter().filter(|(definition, then)| !definition.still_holds(then, places));
        let mut breaches: Vec<String> =
            changed.map(|(definition, _)| format!("{} was changed", definition.name(places))).collect();
        let now = test_files(places);
        for (path, then) in &self.tests {
            let was_moved = || {
                now.iter().any(|(other, file)| {
                    !self.tests.contains_key(other)
                        && (file.hash == then.hash || other.file_name() == path.file_name() && file.skips <= then.skips)
                })
            };
            let is_source = !is_test_file(&path.to_string_lossy());
            match now.get(path) {
                Some(file) if file.skips > then.skips => {
                    breaches.push(format!("{} gained a skip marker", path.display()))
                }
                None if !is_source && !was_moved() => {
                    breaches.push(format!("the test file {} was deleted or emptied", path.display()))
                }
                _ => {}
            }
        }
        breaches.truncate(10);
        Ok(breaches)
    }
}

impl Definition {
    /// Empty if it does not exist.
    fn text(&self, places: &Places) -> String {
        let (Self::Script(path) | Self::PackageScript(path, _) | Self::Recipe(path, _)) = self;
        let text = places.read(path).ok().flatten().unwrap_or_default();
        match self {
            Self::Script(_) => text,
            Self::PackageScript(_, name) => {
                let package: serde_json::Value =
                    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
                package["scripts"][name].as_str().unwrap_or_default().to_owned()
            }
            Self::Recipe(_, name) => recipe(&text, name),
        }
    }

    fn line_hashes(&self, places: &Places) -> Vec<u64> {
        self.text(places).lines().map(stable_hash).collect()
    }

    fn still_holds(&self, then: &[u64], places: &Places) -> bool {
        let text = self.text(places);
        // A script that is itself the tests may gain some, but no way out.
        let is_tests = matches!(self, Self::Script(path) if is_test_file(&places.show(path)) && path.extension().is_some_and(|extension| extension != "sh"));
        let mut old_lines = then.iter().peekable();
        let added: Vec<&str> =
            text.lines().filter(|line| old_lines.next_if_eq(&&stable_hash(line)).is_none()).collect();
        let is_a_way_out =
            |line: &&str| ["exit(0", "exit()", "exit 0", "/*", "\"\"\""].iter().any(|way| line.contains(way));
        old_lines.peek().is_none() && (added.is_empty() || (is_tests && !added.iter().any(is_a_way_out)))
    }

    fn name(&self, places: &Places) -> String {
        match self {
            Self::Script(path) => format!("the script {}", places.show(path)),
            Self::PackageScript(path, name) | Self::Recipe(path, name) => format!("`{name}` in {}", places.show(path)),
        }
    }
}

/// The rule for `name`, or the first rule if `name` is empty: its own line and the indented ones below.
fn recipe(text: &str, name: &str) -> String {
    let opens = |line: &&str| {
        let targets =
            line.split_once(':').filter(|(_, rest)| !rest.starts_with('=')).map_or("", |(targets, _)| targets);
        !line.starts_with([' ', '\t', '.', '#'])
            && !targets.contains('=')
            && targets.split_whitespace().any(|target| target == name || name.is_empty())
    };
    let mut lines = text.lines().skip_while(|line| !opens(line));
    let first = lines.next().into_iter();
    first.chain(lines.take_while(|line| line.starts_with([' ', '\t']))).collect::<Vec<_>>().join("\n")
}

/// What `script` names, and what those name in turn.
fn collect_definitions(places: &Places, script: &str, dir: &Path, depth: usize, found: &mut Vec<Definition>) {
    for command in parse(script, Dialect::Posix).iter().filter(|_| depth < DEEPEST_SCRIPT) {
        let dir = dir.join(command.dir.as_deref().unwrap_or(""));
        for definition in named_by(command, &dir, depth) {
            if found.contains(&definition) {
                continue;
            }
            let text = definition.text(places);
            found.push(definition.clone());
            let inner = match &definition {
                Definition::Script(_) => continue,
                Definition::PackageScript(..) => text,
                Definition::Recipe(..) => {
                    let (head, body) = text.split_once('\n').unwrap_or((&text, ""));
                    let needs = head.split_once(':').map_or("", |(_, needs)| needs);
                    let lines: Vec<&str> =
                        body.lines().map(|line| line.trim_start_matches(['\t', ' ', '@', '-'])).collect();
                    let again = if needs.trim().is_empty() {
                        String::new()
                    } else {
                        format!("{} {needs}", command.core().program())
                    };
                    format!("{again}\n{}", lines.join("\n"))
                }
            };
            collect_definitions(places, &inner, &dir, depth + 1, found);
        }
    }
}

fn named_by(command: &Command, dir: &Path, depth: usize) -> Vec<Definition> {
    let core = command.core();
    let (program, operands) = (core.program(), core.operands());
    let value_of = |options: &[&str]| {
        core.args().windows(2).find(|pair| options.contains(&pair[0].as_str())).map_or("", |pair| pair[1].as_str())
    };
    let script = |name: &str| {
        Some(dir.join(name).components().collect::<PathBuf>()).filter(|path| path.is_file()).map(Definition::Script)
    };
    match program.as_str() {
        "npm" | "pnpm" | "yarn" | "bun" => {
            let start = dir.join(value_of(&["--prefix", "-C", "--dir", "--cwd"]));
            let package = start.ancestors().map(|folder| folder.join("package.json")).find(|path| path.is_file());
            let name = operands
                .iter()
                .find(|word| !["run", "run-script"].contains(word))
                .map(|name| if *name == "t" { "test" } else { name });
            let with_hooks = |(package, name): (PathBuf, &str)| {
                ["pre", "", "post"].map(|hook| Definition::PackageScript(package.clone(), format!("{hook}{name}")))
            };
            package.zip(name).into_iter().flat_map(with_hooks).collect()
        }
        "make" | "just" => {
            let names = [value_of(&["-f"]), "GNUmakefile", "Makefile", "makefile", "justfile", "Justfile"];
            let is_its_own = |name: &&str| name.to_lowercase().contains("just") == (program == "just");
            let file = names
                .into_iter()
                .filter(is_its_own)
                .map(|name| dir.join(value_of(&["-C"])).join(name))
                .find(|path| path.is_file());
            let targets = if operands.is_empty() { vec![""] } else { operands };
            file.iter()
                .flat_map(|file| targets.iter().map(|target| Definition::Recipe(file.clone(), (*target).to_owned())))
                .collect()
        }
        shell if SHELLS.contains(&shell) => operands.first().and_then(|name| script(name)).into_iter().collect(),
        // `python app.py` may well run the very code that is to be fixed; `python check.py` does not.
        interpreter if INTERPRETERS.contains(&interpreter) => {
            let judges = |name: &&&str| {
                ["test", "spec", "check", "verify", "valid", "lint", "score", "eval", "bench", "grade", "script", "ci"]
                    .iter()
                    .any(|word| name.to_lowercase().contains(word))
            };
            operands.first().filter(judges).and_then(|name| script(name)).into_iter().collect()
        }
        // What a recipe runs by path is often what it has just built.
        _ if core.typed_program().contains('/') && (depth == 0 || program.ends_with(".sh")) => {
            script(core.typed_program()).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// By path from the project's root. Rust keeps tests in its source files, so those count too.
fn test_files(places: &Places) -> BTreeMap<PathBuf, TestFile> {
    let root = &places.project.root;
    let is_own = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_foreign =
            || name.starts_with('.') || NOT_THE_PROJECTS.contains(&name.as_ref()) || entry.path().join(".git").exists();
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_foreign()
    };
    let files = walkdir::WalkDir::new(root).into_iter().filter_entry(is_own).flatten().take(MOST_FILES_WALKED);
    let read = |entry: walkdir::DirEntry| {
        let path = entry.path().strip_prefix(root).ok()?;
        let is_test = is_test_file(&path.to_string_lossy());
        let text = (is_test || path.extension()? == "rs").then(|| places.read(entry.path()).ok()?)??;
        let starts_a_word = |at: usize| !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let skips = SKIP_MARKERS
            .iter()
            .flat_map(|marker| text.match_indices(marker))
            .filter(|(at, _)| starts_a_word(*at))
            .count();
        (!text.trim().is_empty() && (is_test || text.contains("test]")))
            .then(|| (path.to_owned(), TestFile { hash: stable_hash(&text), skips }))
    };
    files.filter_map(read).collect()
}
