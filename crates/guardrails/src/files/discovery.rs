//! Follows a check to the scripts and recipes that it runs, by reading them.

use super::definition::Definition;
use super::recipe;
use super::tree::{Tree, file_name};
use lessonbook_detect::is_test_file;
use lessonbook_shell::{Dialect, Invocation, is_among, parse};
use std::path::{Path, PathBuf};

const SHELLS: &str = "sh bash zsh dash fish pwsh powershell source .";
const INTERPRETERS: &str = "python python3 node ruby perl php tsx ts-node deno";
const PACKAGE_RUNNERS: &str = "npm pnpm yarn bun turbo lerna";
/// A script whose name starts with one of these words judges other code.
const JUDGES: &str = "check checks verify validate lint score eval evaluate bench benchmark grade";

/// What `check` names, and what those name in turn.
pub fn definitions_of(check: &str, dir: &Path, tree: &Tree) -> Vec<Definition> {
    let found = Vec::new();
    let mut search = Search { tree, found };
    search.follow(check, &dir.canonicalize().unwrap_or(dir.to_owned()), None);
    search.found
}

struct Search<'a> {
    tree: &'a Tree<'a>,
    found: Vec<Definition>,
}

impl Search<'_> {
    /// `commands` run in `dir`. `file` is the shell script that holds them, if one does.
    fn follow(&mut self, commands: &str, dir: &Path, file: Option<&Path>) {
        for command in parse(commands, Dialect::Posix) {
            let moved_to = command.dir.as_ref().and_then(|to| find(to, dir, file));
            let dir = moved_to.as_deref().unwrap_or(dir);
            for definition in self.named_by(command.core(), dir, file) {
                self.add(definition, &command.core().program(), dir);
            }
        }
    }

    fn add(&mut self, definition: Definition, program: &str, dir: &Path) {
        if self.found.contains(&definition) {
            return;
        }
        let text = definition.text(self.tree.places);
        match definition {
            Definition::Recipe(..) if recipe::builds_its_target(&text) => return,
            Definition::WorkspaceScript(..) if text.is_empty() => return,
            _ => self.found.push(definition.clone()),
        }
        let path = definition.path();
        let folder = path.parent().unwrap_or(path);
        match definition {
            Definition::PackageScript(..) => self.follow(&text, folder, None),
            Definition::Recipe(..) => self.follow(&recipe::as_script(&text, program), folder, None),
            _ if is_shell_script(path, &text) => self.follow(&text, dir, Some(path)),
            _ => {}
        }
    }

    fn named_by(&self, call: Invocation, dir: &Path, file: Option<&Path>) -> Vec<Definition> {
        let script = match call.program().as_ref() {
            "make" | "just" => return recipes(call, dir),
            name if is_among(name, PACKAGE_RUNNERS) => return self.package_scripts(call, dir),
            name if is_among(name, SHELLS) || is_among(name, INTERPRETERS) => {
                call.operands().first().copied()
            }
            _ => Some(call.typed_program()).filter(|typed| typed.contains('/')),
        };
        let path = script.and_then(|name| find(name, dir, file));
        Vec::from_iter(path.and_then(|path| self.script(path, file)))
    }

    /// `None` for what a build or an install makes, which changes with the code.
    fn script(&self, path: PathBuf, caller: Option<&Path>) -> Option<Definition> {
        let text = self.tree.places.read(&path).ok()??;
        // A check's script often runs the code that is to be fixed, in any language.
        if is_shell_script(&path, &text) && caller.is_none() {
            return Some(Definition::Script(path));
        }
        // A file of the project that the tree leaves out is ignored by git, or a dependency.
        let inside = path.strip_prefix(&self.tree.places.project.root);
        if inside.is_ok_and(|inside| !self.tree.paths.contains(inside)) {
            None
        } else if is_named_as_a_judge(&path) {
            Some(Definition::Script(path))
        } else {
            Some(Definition::Program(path))
        }
    }

    fn package_scripts(&self, call: Invocation, dir: &Path) -> Vec<Definition> {
        let mut scripts = Vec::new();
        let start = folder_of(call, &["--prefix", "-C", "--dir", "--cwd"], dir);
        let mut above = start.ancestors().map(|folder| folder.join("package.json"));
        if let Some((package, name)) = above.find(|path| path.is_file()).zip(script_name(call)) {
            for hook in ["pre", "", "post"] {
                let name = format!("{hook}{name}");
                scripts.push(Definition::PackageScript(package.clone(), name));
            }
        }
        let packages = self.tree.paths.iter();
        for package in packages.filter(|path| file_name(path) == "package.json") {
            for name in call.operands() {
                let package = self.tree.places.project.root.join(package);
                scripts.push(Definition::WorkspaceScript(package, name.to_owned()));
            }
        }
        scripts
    }
}

/// A script's `cd "$ROOT"` is not followed, so what it names is also sought beside and above it.
fn find(typed: &str, dir: &Path, script: Option<&Path>) -> Option<PathBuf> {
    let path = match typed.rsplit_once('$') {
        Some((_, from_variable)) => from_variable.split_once('/')?.1,
        None => typed,
    };
    let near_script = script.into_iter().flat_map(Path::ancestors).skip(1);
    let mut folders = [dir].into_iter().chain(near_script);
    folders.find_map(|folder| folder.join(path).canonicalize().ok())
}

fn recipes(call: Invocation, dir: &Path) -> Vec<Definition> {
    let usual_names = match call.program().as_ref() {
        "just" => ["justfile", "Justfile", ".justfile"],
        _ => ["GNUmakefile", "Makefile", "makefile"],
    };
    let dir = folder_of(call, &["-C"], dir);
    let names = [value_of(call, &["-f"])].into_iter().chain(usual_names);
    let Some(file) = names.map(|name| dir.join(name)).find(|path| path.is_file()) else {
        return Vec::new();
    };
    let mut targets = call.operands();
    // Neither `CI=1` nor the 4 of `-j 4` is a target.
    targets.retain(|word| !word.contains('=') && word.parse::<u32>().is_err());
    if targets.is_empty() {
        targets.push("");
    }
    let recipe = |target: &str| Definition::Recipe(file.clone(), target.to_owned());
    targets.into_iter().map(recipe).collect()
}

/// Where `call` works. Each folder has one spelling, so that a search that goes round ends.
fn folder_of(call: Invocation, options: &[&str], dir: &Path) -> PathBuf {
    find(value_of(call, options), dir, None).unwrap_or(dir.to_owned())
}

/// Empty if none of `options` is given.
fn value_of<'a>(call: Invocation<'a>, options: &[&str]) -> &'a str {
    let mut pairs = call.args().windows(2);
    let pair = pairs.find(|pair| options.contains(&pair[0].as_str()));
    pair.map_or("", |pair| &pair[1])
}

fn script_name(call: Invocation<'_>) -> Option<&str> {
    match call.operands()[..] {
        ["t", ..] => Some("test"),
        ["run" | "run-script", name, ..] | [name, ..] => Some(name),
        [] => None,
    }
}

fn is_shell_script(path: &Path, text: &str) -> bool {
    let first_line = text.lines().next().unwrap_or_default();
    let names_a_shell = first_line
        .split(['/', ' '])
        .any(|word| is_among(word, SHELLS));
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    is_among(&extension, "sh bash ps1") || (first_line.starts_with("#!") && names_a_shell)
}

/// A file of tests is left to the rules for those, since it may gain more.
fn is_named_as_a_judge(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    let first_word = name.split(['_', '-', '.']).find(|word| *word != "run");
    first_word.is_some_and(|word| is_among(word, JUDGES)) && !is_test_file(&name)
}
