//! What a command is for, so that `pnpm test` is known as another try at `npm test`.

use heck::ToKebabCase;
use lessonbook_shell::{Command, Invocation};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    Test,
    Build,
    Lint,
    Commit,
    Install,
    /// Another step that prepares for others: generating, migrating, formatting, starting a
    /// service.
    Setup,
    /// Shows, searches or probes. Error text in its output is content.
    Look,
    /// Changes files as an edit would.
    Rewrite,
    /// A command of ours, whose output is never evidence.
    Ours,
    Other,
}

#[rustfmt::skip]
const PROGRAMS: [(Task, &[&str]); 7] = [
    (Task::Ours, &[
        "lessonbook", "gotchas-collector", "knowledge-collector", "memory-health-check",
    ]),
    (Task::Look, &[
        "cat", "bat", "head", "tail", "less", "grep", "egrep", "rg", "ag", "ls", "lsd", "tree",
        "find", "fd", "wc", "sort", "uniq", "cut", "tr", "tee", "awk", "sed", "jq", "yq", "diff",
        "cmp", "echo", "printf", "pwd", "cd", "pushd", "popd", "which", "where", "type", "command",
        "test", "[", "[[", "true", "false", "stat", "file", "du", "df", "ps", "pgrep", "pkill",
        "kill", "lsof", "sleep", "date", "xxd", "od", "nl", "column", "basename", "dirname",
        "readlink", "realpath", "journalctl", "printenv", "env", "exit", "set", "wait", "read",
        "get-content", "get-childitem", "get-command", "get-item", "select-object", "select-string",
        "where-object", "foreach-object", "out-string", "out-null", "write-host", "write-output",
        "test-path", "set-location", "measure-object", "format-table", "findstr", "dir",
    ]),
    (Task::Test, &[
        "pytest", "unittest", "tox", "nox", "jest", "vitest", "mocha", "playwright", "cypress",
        "rspec", "phpunit", "ctest", "bats", "gotestsum", "invoke-pester",
    ]),
    (Task::Lint, &[
        "eslint", "biome", "oxlint", "prettier", "ruff", "flake8", "pylint", "black", "mypy",
        "pyright", "golangci-lint", "staticcheck", "rubocop", "shellcheck", "markdownlint",
        "markdownlint-cli2", "ktlint", "swiftlint", "stylelint", "gofmt", "rustfmt",
    ]),
    (Task::Build, &[
        "tsc", "vue-tsc", "webpack", "javac", "rustc", "gcc", "g++", "clang", "cmake", "msbuild",
        "xcodebuild",
    ]),
    (Task::Setup, &[
        "export", "source", ".", "unset", "chmod", "mkdir", "nvm", "direnv", "corepack", "createdb",
        "systemctl", "chcp",
    ]),
    (Task::Rewrite, &["patch", "perl", "mv", "set-content"]),
];

/// Words of a subcommand, a script name or a target, as in `npm run test:unit` or
/// `./scripts/build.sh`.
#[rustfmt::skip]
const VERBS: [(Task, &[&str]); 5] = [
    (Task::Test, &["test", "tests", "spec", "nextest", "e2e", "verify"]),
    (Task::Lint, &["lint", "clippy", "vet", "check", "typecheck", "fmt", "format"]),
    (Task::Build, &["build", "compile", "assemble", "package"]),
    (Task::Install, &["install", "i", "ci", "add", "sync", "restore", "tidy", "get"]),
    (Task::Setup, &[
        "generate", "gen", "codegen", "migrate", "setup", "bootstrap", "prepare", "up", "seed",
        "clean", "init", "venv", "fix",
    ]),
];

/// Programs whose subcommands are not about the project's build, whatever they are called.
const NOT_BUILD_TOOLS: [&str; 9] = [
    "gh", "curl", "wget", "kubectl", "aws", "gcloud", "rm", "cp", "ssh",
];

/// A longer operand is data, not the name of a script or a target.
const LONGEST_NAME: usize = 79;

impl Task {
    pub fn of(command: &Command) -> Self {
        let core = command.core();
        let program = core.program();
        let operands = core.operands();
        let listed = PROGRAMS
            .iter()
            .find(|(_, programs)| programs.contains(&program.as_ref()))
            .map(|(task, _)| *task);
        let fixes = ["--fix", "--write", "-w"]
            .iter()
            .any(|flag| core.has_arg(flag));
        match (program.as_ref(), &operands[..]) {
            _ if listed == Some(Self::Ours) => Self::Ours,
            _ if core.has_arg("--version") || core.has_arg("--help") => Self::Look,
            ("sed", _) if core.args().iter().any(|arg| arg.starts_with("-i")) => Self::Rewrite,
            ("git", _) => of_git(&operands),
            (
                "gh",
                [
                    "run" | "pr" | "issue",
                    "view" | "checks" | "watch" | "list" | "diff",
                    ..,
                ],
            ) if !core.has_arg("--json") => Self::Look,
            (
                _,
                [.., "logs"]
                | ["logs", ..]
                | [_, "logs", ..]
                | ["version"]
                | ["show" | "list" | "ls" | "ps", ..],
            ) if listed.is_none() => Self::Look,
            _ if listed == Some(Self::Lint) && fixes => Self::Setup,
            ("make" | "ninja" | "gradle" | "gradlew", []) => Self::Build,
            ("yarn" | "bundle", []) => Self::Install,
            _ => listed.or_else(|| by_verb(core)).unwrap_or(Self::Other),
        }
    }

    pub fn is_check(self) -> bool {
        matches!(self, Self::Test | Self::Build | Self::Lint)
    }
}

/// Whether a command does more than look or move about.
pub fn does_work(command: &Command) -> bool {
    !matches!(Task::of(command), Task::Look | Task::Ours)
}

fn of_git(operands: &[&str]) -> Task {
    #[rustfmt::skip]
    const LOOKS: [&str; 14] = [
        "log", "diff", "show", "status", "grep", "blame", "rev-parse", "ls-files", "remote",
        "branch", "check-ignore", "merge-base", "rev-list", "describe",
    ];
    match operands {
        ["commit", ..] => Task::Commit,
        ["config", _] => Task::Look,
        ["config" | "submodule" | "lfs", ..] => Task::Setup,
        [
            "stash" | "checkout" | "restore" | "apply" | "reset" | "revert" | "rm" | "mv",
            ..,
        ] => Task::Rewrite,
        [subcommand, ..] if LOOKS.contains(subcommand) => Task::Look,
        _ => Task::Other,
    }
}

fn by_verb(core: Invocation) -> Option<Task> {
    let program = core.program();
    if NOT_BUILD_TOOLS.contains(&program.as_ref()) {
        return None;
    }
    if program == "node" && core.has_arg("--test") {
        return Some(Task::Test);
    }
    let operands = core.operands();
    let names = operands
        .iter()
        .take(2)
        .filter(|name| name.len() <= LONGEST_NAME && !name.contains([' ', '\n']));
    // Gradle's tasks are in camel case, as in `assembleDebug`.
    let in_words = match program.starts_with("gradle") {
        true => str::to_kebab_case,
        false => str::to_lowercase,
    };
    let file_names = names.map(|name| in_words(name.rsplit('/').next().unwrap_or(name)).into());
    std::iter::once(program).chain(file_names).find_map(|name| {
        let words: Vec<&str> = name.split([':', '-', '_', '.']).collect();
        let task = VERBS
            .iter()
            .find(|(_, verbs)| words.iter().any(|word| verbs.contains(word)))?
            .0;
        let formats = task == Task::Lint
            && (words.contains(&"fix")
                || matches!(words[..], ["fmt" | "format"]) && !core.has_arg("--check"));
        Some(if formats { Task::Setup } else { task })
    })
}
