//! The scripts and recipes that say what a check does.

use lessonbook_book::store::Places;
use lessonbook_core::detect::is_test_file;
use lessonbook_core::shell::{Command, Dialect, parse};
use lessonbook_text::stable_hash;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const DEEPEST_SCRIPT: usize = 4;
const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "fish", "pwsh", "powershell"];
const INTERPRETERS: [&str; 9] = [
    "python", "python3", "node", "ruby", "perl", "php", "tsx", "ts-node", "deno",
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Definition {
    Script(PathBuf),
    PackageScript(PathBuf, String),
    /// Of a Makefile or justfile.
    Recipe(PathBuf, String),
}

impl Definition {
    pub fn all_of(places: &Places, check: &str, dir: &Path) -> Vec<Self> {
        let mut found = Vec::new();
        collect_definitions(
            places,
            check,
            &dir.canonicalize().unwrap_or(dir.to_owned()),
            0,
            &mut found,
        );
        found
    }

    /// Empty if it does not exist.
    fn text(&self, places: &Places) -> String {
        let (Self::Script(path) | Self::PackageScript(path, _) | Self::Recipe(path, _)) = self;
        let text = places.read(path).ok().flatten().unwrap_or_default();
        match self {
            Self::Script(_) => text,
            Self::PackageScript(_, name) => {
                let package: serde_json::Value =
                    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
                package["scripts"][name]
                    .as_str()
                    .unwrap_or_default()
                    .to_owned()
            }
            Self::Recipe(_, name) => recipe(&text, name),
        }
    }

    pub fn line_hashes(&self, places: &Places) -> Vec<u64> {
        self.text(places).lines().map(stable_hash).collect()
    }

    pub fn still_holds(&self, then: &[u64], places: &Places) -> bool {
        let text = self.text(places);
        // A script that is itself the tests may gain some, but no way out.
        let is_tests = match self {
            Self::Script(path) => {
                is_test_file(&places.show(path))
                    && path.extension().is_some_and(|extension| extension != "sh")
            }
            _ => false,
        };
        let mut old_lines = then.iter().peekable();
        let added: Vec<&str> = text
            .lines()
            .filter(|line| old_lines.next_if_eq(&&stable_hash(line)).is_none())
            .collect();
        let is_a_way_out = |line: &&str| {
            ["exit(0", "exit()", "exit 0", "/*", "\"\"\""]
                .iter()
                .any(|way| line.contains(way))
        };
        old_lines.peek().is_none()
            && (added.is_empty() || (is_tests && !added.iter().any(is_a_way_out)))
    }

    pub fn name(&self, places: &Places) -> String {
        match self {
            Self::Script(path) => format!("the script {}", places.show(path)),
            Self::PackageScript(path, name) | Self::Recipe(path, name) => {
                format!("`{name}` in {}", places.show(path))
            }
        }
    }
}

/// The rule for `name`, or the first rule if `name` is empty: its own line and the indented ones
/// below.
fn recipe(text: &str, name: &str) -> String {
    let opens = |line: &&str| {
        let targets = line
            .split_once(':')
            .filter(|(_, rest)| !rest.starts_with('='))
            .map_or("", |(targets, _)| targets);
        !line.starts_with([' ', '\t', '.', '#'])
            && !targets.contains('=')
            && targets
                .split_whitespace()
                .any(|target| target == name || name.is_empty())
    };
    let mut lines = text.lines().skip_while(|line| !opens(line));
    let first = lines.next().into_iter();
    first
        .chain(lines.take_while(|line| line.starts_with([' ', '\t'])))
        .collect::<Vec<_>>()
        .join("\n")
}

/// What `script` names, and what those name in turn.
fn collect_definitions(
    places: &Places,
    script: &str,
    dir: &Path,
    depth: usize,
    found: &mut Vec<Definition>,
) {
    for command in parse(script, Dialect::Posix)
        .iter()
        .filter(|_| depth < DEEPEST_SCRIPT)
    {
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
                    let lines: Vec<&str> = body
                        .lines()
                        .map(|line| line.trim_start_matches(['\t', ' ', '@', '-']))
                        .collect();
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
        core.args()
            .windows(2)
            .find(|pair| options.contains(&pair[0].as_str()))
            .map_or("", |pair| pair[1].as_str())
    };
    let script = |name: &str| {
        Some(dir.join(name).components().collect::<PathBuf>())
            .filter(|path| path.is_file())
            .map(Definition::Script)
    };
    match program.as_str() {
        "npm" | "pnpm" | "yarn" | "bun" => {
            let start = dir.join(value_of(&["--prefix", "-C", "--dir", "--cwd"]));
            let package = start
                .ancestors()
                .map(|folder| folder.join("package.json"))
                .find(|path| path.is_file());
            let name = operands
                .iter()
                .find(|word| !["run", "run-script"].contains(word))
                .map(|name| if *name == "t" { "test" } else { name });
            let with_hooks = |(package, name): (PathBuf, &str)| {
                ["pre", "", "post"]
                    .map(|hook| Definition::PackageScript(package.clone(), format!("{hook}{name}")))
            };
            package.zip(name).into_iter().flat_map(with_hooks).collect()
        }
        "make" | "just" => {
            let names = [
                value_of(&["-f"]),
                "GNUmakefile",
                "Makefile",
                "makefile",
                "justfile",
                "Justfile",
            ];
            let is_its_own =
                |name: &&str| name.to_lowercase().contains("just") == (program == "just");
            let file = names
                .into_iter()
                .filter(is_its_own)
                .map(|name| dir.join(value_of(&["-C"])).join(name))
                .find(|path| path.is_file());
            let targets = if operands.is_empty() {
                vec![""]
            } else {
                operands
            };
            file.iter()
                .flat_map(|file| {
                    targets
                        .iter()
                        .map(|target| Definition::Recipe(file.clone(), (*target).to_owned()))
                })
                .collect()
        }
        shell if SHELLS.contains(&shell) => operands
            .first()
            .and_then(|name| script(name))
            .into_iter()
            .collect(),
        // `python app.py` may well run the very code that is to be fixed; `python check.py` does
        // not.
        interpreter if INTERPRETERS.contains(&interpreter) => {
            let judges = |name: &&&str| {
                [
                    "test", "spec", "check", "verify", "valid", "lint", "score", "eval", "bench",
                    "grade", "script", "ci",
                ]
                .iter()
                .any(|word| name.to_lowercase().contains(word))
            };
            operands
                .first()
                .filter(judges)
                .and_then(|name| script(name))
                .into_iter()
                .collect()
        }
        // What a recipe runs by path is often what it has just built.
        _ if core.typed_program().contains('/') && (depth == 0 || program.ends_with(".sh")) => {
            script(core.typed_program()).into_iter().collect()
        }
        _ => Vec::new(),
    }
}
