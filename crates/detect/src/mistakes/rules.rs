//! What failures look like. The first rule that fits a result names it.

use crate::finding::Cause;
use lessonbook_text::PhraseTable;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Class {
    /// Never a lesson.
    Noise,
    /// Asked about the first time.
    Harm,
    /// A fact about the project or the machine that Claude had to guess.
    Trap,
    /// A tool refused its arguments.
    Usage,
    /// A linter enforces something that the compiler does not.
    Convention,
    /// The code is wrong, which is ordinary while it is being written.
    Code,
    /// A failure that says little by itself.
    Unclear,
}

/// What makes two failures under one rule the same finding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Identity {
    /// They all are.
    Rule,
    /// The word of the command that the shell complains of.
    Subject,
    /// The error's wording.
    Message,
    /// The error's wording and the program.
    ProgramAndMessage,
}

#[cfg_attr(
    not(test),
    expect(dead_code, reason = "the examples are checked by tests")
)]
pub struct Rule {
    pub name: &'static str,
    pub reason: &'static str,
    pub class: Class,
    pub cause: Cause,
    pub identity: Identity,
    /// The shell says this itself, so it counts after any command, but only if it repeats a word of that command.
    pub from_shell: bool,
    /// The command as such is the mistake, whatever the directory and the state of the code.
    pub blames_command: bool,
    /// The way round, where it is always the same. A trap that has one is worth asking about at once.
    pub remedy: Option<&'static str>,
    /// The most telling first, since the line that it matches is the one quoted.
    pub phrases: &'static [&'static str],
    /// A command and what it printed, with its exit status hidden by a pipe unless the output starts `Exit code`.
    pub matches: &'static [(&'static str, &'static str)],
    pub rejects: &'static [(&'static str, &'static str)],
}

const TRAP: Rule = Rule {
    name: "",
    reason: "",
    class: Class::Trap,
    cause: Cause::Work,
    identity: Identity::Message,
    from_shell: false,
    blames_command: false,
    remedy: None,
    phrases: &[],
    matches: &[],
    rejects: &[],
};
const NOISE: Rule = Rule {
    class: Class::Noise,
    ..TRAP
};
const SHELL: Rule = Rule {
    cause: Cause::Machine,
    identity: Identity::Rule,
    from_shell: true,
    ..TRAP
};

pub const COMMIT_HOOK: &str = "commit-hook";
pub const LOST_DIRECTORY: &str = "lost-directory";
pub const MISSING_STEP: &str = "missing-step";
pub const USERS_PATTERN: &str = "your-pattern";
pub const TIMED_OUT: &str = "timed-out";
pub const UNEXPLAINED: &str = "unexplained";

pub static TABLE: PhraseTable<Rule> = PhraseTable::new(&RULES, |rule| rule.phrases);

pub fn named(name: &str) -> Option<&'static Rule> {
    RULES.iter().find(|rule| rule.name == name)
}

#[rustfmt::skip]
pub static RULES: [Rule; 34] = [
    Rule {
        name: "secret-in-commit", reason: "A scanner found a secret in what was committed or pushed",
        class: Class::Harm, cause: Cause::Repository, identity: Identity::Rule,
        phrases: &["push cannot contain secrets", "leaks found: №", "secret detected", "potential secrets about to be committed"],
        matches: &[("git push", "Exit code 1\nremote: - Push cannot contain secrets")],
        rejects: &[("gitleaks detect | tail", "INF no leaks found")],
        ..TRAP
    },
    Rule {
        name: "zsh-equals", reason: "zsh takes a word that starts with = for a command to look up",
        remedy: Some("Quote words that start with =, as in echo '==='"),
        phrases: &["^(eval):№: =…not found", "^zsh:…=…not found"],
        matches: &[("ls; echo ====; pwd", "Exit code 1\nsrc\n(eval):1: === not found")],
        rejects: &[("cat old.log", "(eval):1: === not found")],
        ..SHELL
    },
    Rule {
        name: "unmatched-glob", reason: "zsh and fish abort a command whose glob matches nothing",
        remedy: Some("Quote globs and brackets that are meant for the program, as in --include='*.rs'"),
        phrases: &["no matches found:", "no matches for wildcard"],
        matches: &[("grep -r x --include=*.rs . | head", "zsh: no matches found: --include=*.rs")],
        rejects: &[("grep -r x src", "No matches found")],
        ..SHELL
    },
    Rule {
        name: "here-document-blocked", reason: "The sandbox denies the temporary file of a here-document",
        from_shell: false, remedy: Some("Pass the text as a quoted argument, not through a here-document"),
        phrases: &["can't create temp file for here document", "cannot create temp file for here-document"],
        matches: &[("git commit -F - <<E\nx\nE", "Exit code 1\nbash: cannot create temp file for here-document: Read-only file system")],
        rejects: &[("cat notes.txt", "cannot create temp file for here-document")],
        ..SHELL
    },
    Rule {
        name: "msys-path", reason: "Git Bash rewrites arguments that look like Unix paths",
        from_shell: false, remedy: Some("Put MSYS_NO_PATHCONV=1 before the command"),
        phrases: &["program files/git/…no such file", "program files/git/…invalid", "invalid…program files/git/"],
        matches: &[("docker run img /bin/run", "Exit code 127\nexec: C:/Program Files/Git/bin/run: no such file or directory")],
        rejects: &[("which git", "C:/Program Files/Git/bin/git")],
        ..SHELL
    },
    Rule {
        name: "powershell-syntax", reason: "PowerShell was given the syntax of another shell",
        from_shell: false, identity: Identity::Message,
        phrases: &["is not a valid statement separator", "missing file specification after redirection", "operator is reserved for future use", "running scripts is disabled", "the string is missing the terminator", "^parsererror"],
        matches: &[("npm ci && npm test", "Exit code 1\nThe token '&&' is not a valid statement separator in this version.")],
        rejects: &[("cat help.txt", "ParserError: an example")],
        ..SHELL
    },
    Rule {
        name: "shell-syntax", reason: "The shell in use reads quotes, words or substitutions differently",
        identity: Identity::Message,
        phrases: &["parse error near", "syntax error near unexpected token", "unexpected eof while looking for", "bad substitution", "event not found", "read-only variable:", "^fish: unsupported", "^fish: expected", "declare: -a: invalid option", "^(eval):№: unmatched", "^(eval):№: bad pattern", "^(eval):№: bad math"],
        matches: &[("status=$(make)", "Exit code 1\nzsh: read-only variable: status"), ("echo ${x,,}", "Exit code 1\nbash: ${x,,}: bad substitution")],
        rejects: &[("cat ci.log", "bash: ${x,,}: bad substitution")],
        ..SHELL
    },
    Rule {
        name: "bsd-tools", reason: "The BSD tools of macOS lack GNU options",
        cause: Cause::Machine, identity: Identity::ProgramAndMessage, from_shell: true,
        phrases: &["illegal option --", "^grep: invalid option", "^sed: №:…invalid command code", "^sed: №:…extra characters", "^sed: №:…undefined label", "^sed: №:…command…expects", "^find: -printf: unknown", "^head: illegal line count"],
        matches: &[("grep -P '\\d' a", "Exit code 2\ngrep: invalid option -- P"), ("date -d yesterday", "Exit code 1\ndate: illegal option -- d")],
        rejects: &[("cat ci.log", "date: illegal option -- d")],
        ..TRAP
    },
    Rule {
        name: "missing-command", reason: "The program is not installed or not on the PATH",
        identity: Identity::Subject, blames_command: true,
        phrases: &["command not found", "^sh: №:…: not found", "^/bin/sh: №:…: not found", "is not recognized as", "^fish: unknown command", "^env:…no such file", "명령을 찾을 수 없", "명령어를 찾을 수 없", "내부 또는 외부 명령", "이름으로 인식되지 않", "未找到命令", "不是内部或外部命令", "项识别为", "コマンドが見つかりません", "として認識されていません", "として認識されません"],
        matches: &[("python a.py", "Exit code 127\nbash: line 1: python: command not found"), ("timeout 9 make | tail", "zsh: command not found: timeout"), ("go test", "Exit code 1\ngo: The term 'go' is not recognized as a name of a cmdlet")],
        rejects: &[("grep 'command not found' ci.log", "bash: jq: command not found"), ("ruby --version", "Exit code 127\nbash: ruby: command not found")],
        ..SHELL
    },
    Rule {
        name: "wrong-directory", reason: "The tool found no project where it was run",
        cause: Cause::Repository,
        phrases: &["does not contain main module", "go.mod file not found", "cannot find main module", "could not find `cargo.toml`", "enoent…package.json", "could not read package.json", "npm error enoent", "npm err! enoent", "err_pnpm_no_importer_manifest_found", "err_pnpm_no_pkg_manifest", "couldn't find a package.json", "no makefile found", "no configuration file provided", "error msb1003", "error msb1011", "there is no pom in this directory", "does not contain a gradle build", "could not locate gemfile", "no rakefile found", "no `pyproject.toml` found", "could not find a pyproject.toml", "no justfile found", "can't open file…manage.py", "gradlew: no such file", "no such file or directory: ./gradlew"],
        matches: &[("cargo test", "Exit code 101\nerror: could not find `Cargo.toml` in `/w` or any parent directory"), ("dotnet build | tail", "MSBUILD : error MSB1003: Specify a project or solution file.")],
        rejects: &[("cat ci.log", "go: go.mod file not found in current directory")],
        ..TRAP
    },
    Rule {
        name: LOST_DIRECTORY, reason: "The shell's directory persists between calls, and was not where Claude thought",
        class: Class::Unclear, cause: Cause::Repository,
        remedy: Some("Use an absolute path: the shell stays where the last command left it"),
        phrases: &["cd:…no such file or directory", "^set-location:…cannot find path", "^fatal: pathspec…did not match any files"],
        matches: &[("cd web && npm test", "Exit code 1\nbash: line 1: cd: web: No such file or directory")],
        rejects: &[("ls web", "Exit code 2\nls: cannot access 'web': No such file or directory")],
        ..SHELL
    },
    Rule {
        name: "wrong-package-manager", reason: "The project or the system wants another package manager",
        blames_command: true,
        phrases: &["unsupported url type", "eunsupportedprotocol", "this project is configured to use", "use \"pnpm install\"", "use \"yarn\"", "only-allow", "externally-managed-environment", "no module named pip", "defines \"packagemanager\""],
        matches: &[("npm install", "Exit code 1\nnpm error Unsupported URL Type \"workspace:\": workspace:*"), ("pip install x | tail", "error: externally-managed-environment")],
        rejects: &[("npm install | tail", "added 12 packages")],
        ..TRAP
    },
    Rule {
        name: "missing-script", reason: "The project has no script, target or task of that name",
        blames_command: true, identity: Identity::ProgramAndMessage,
        phrases: &["missing script:", "err_pnpm_no_script", "err_pnpm_recursive_exec_first_fail", "error command \"…\" not found", "couldn't find a script named", "error: script not found", "no rule to make target", "justfile does not contain recipe", "task '…' not found in", "don't know how to build task", "unknown lifecycle phase", "error no task", "error: no such command", "error: no bin target", "did not match any packages", "could not determine executable to run", "task '…' is ambiguous in"],
        matches: &[("npm run check", "Exit code 1\nnpm error Missing script: \"check\""), ("./gradlew lint", "Exit code 1\nTask 'lint' not found in root project 'app'.")],
        rejects: &[("grep -r 'Missing script' docs", "docs/a.md: Missing script: \"check\"")],
        ..TRAP
    },
    Rule {
        name: "wrong-version", reason: "The toolchain in use is not the one that the project needs",
        phrases: &["unsupported class file major version", "unsupportedclassversionerror", "invalid source release", "invalid target release", "error…release version…not supported", "the engine \"node\" is incompatible", "err_pnpm_unsupported_engine", "error code ebadengine", "requires go >=", "requires newer go version", "requires a different python", "requires rustc №", "may not be used on the stable", "your ruby version is", "error netsdk1045", "compiled against a different node.js version", "java_home is not set", "unable to locate a java runtime", "err_ossl_evp_unsupported", "no match for platform", "exec format error"],
        matches: &[("mvn test | tail", "[ERROR] Fatal error compiling: invalid target release: 21")],
        rejects: &[("npm install | tail", "npm warn EBADENGINE Unsupported engine")],
        ..TRAP
    },
    Rule {
        name: "encoding", reason: "The console's code page or a file's line endings got in the way",
        cause: Cause::Machine,
        phrases: &["codec can't encode", "codec can't decode", "unmappable character", "invalid byte sequence in", "illegal byte sequence", "^m: bad interpreter", "$'\\r'", "\\r': no such file"],
        matches: &[("python report.py", "Exit code 1\nUnicodeEncodeError: 'cp949' codec can't encode character '\\u2713'")],
        rejects: &[("git add . | cat", "warning: LF will be replaced by CRLF")],
        ..TRAP
    },
    Rule {
        name: "waits-for-input", reason: "The command wants a terminal, and there is none",
        phrases: &["[y/n]$", "(y/n)$", "the input device is not a tty", "not a terminal$", "a terminal is required", "terminal prompts disabled", "/dev/tty: no such device", "/dev/tty: device not configured", "raw mode is not supported", "environment is non-interactive", "when not running interactively", "aborted_remove_modules_dir_no_tty"],
        matches: &[("docker exec -it db psql", "Exit code 1\nthe input device is not a TTY")],
        rejects: &[("cat install.sh", "read -p 'Go on? [y/N]")],
        ..TRAP
    },
    Rule {
        name: "commit-message", reason: "A hook enforces a form of commit message",
        cause: Cause::Repository, identity: Identity::Rule,
        phrases: &["[subject-empty]", "[type-empty]", "[type-enum]", "[scope-empty]", "[scope-enum]", "[subject-case]", "[header-max-length]", "[body-max-line-length]", "commit validation: failed"],
        matches: &[("git commit -m x", "Exit code 1\n✖ type may not be empty [type-empty]")],
        rejects: &[("git commit -m x | tail", "[main 1a2b3c] x")],
        ..TRAP
    },
    Rule {
        name: "protected-branch", reason: "The remote does not take this push",
        cause: Cause::Repository, identity: Identity::Rule,
        phrases: &["protected branch", "pre-receive hook declined", "changes must be made through a pull request", "push declined due to repository rule"],
        matches: &[("git push origin main", "Exit code 1\nremote: error: GH006: Protected branch update failed")],
        rejects: &[("git push", "Exit code 1\n ! [rejected] main -> main (fetch first)")],
        ..TRAP
    },
    Rule {
        name: "git-routine", reason: "Conflicts and stale branches are git's everyday business",
        phrases: &["^conflict (", "could not apply", "(fetch first)", "(non-fast-forward)", "would be overwritten by", "nothing to commit", "nothing added to commit", "no changes added to commit", "you have unstaged changes", "no pull requests found", "use --force to delete", "no stash entries", "divergent branches", "is not fully merged", "index.lock", "has no upstream branch"],
        matches: &[("git rebase main", "Exit code 1\nCONFLICT (content): Merge conflict in a.rs")],
        rejects: &[("git commit -m x", "Exit code 1\nhusky - pre-commit script failed (code 1)")],
        ..NOISE
    },
    Rule {
        name: "credentials", reason: "An absent login is for the user to supply",
        phrases: &["401 unauthorized", "http 401", "status 401", "authentication failed", "authentication required", "bad credentials", "not logged in", "gh auth login", "permission denied (publickey", "unable to locate credentials", "invalid api key", "api_key…not set", "api key…not set", "token…not set", "missing api key", "token has expired", "expiredtoken", "code eneedauth", "code e401", "could not read username"],
        matches: &[("gh pr list --json url", "Exit code 4\nTo get started with GitHub CLI, please run:  gh auth login")],
        rejects: &[("npm test", "Exit code 1\n1 failed")],
        ..NOISE
    },
    Rule {
        name: "service-down", reason: "A local service has to be started first",
        phrases: &["cannot connect to the docker daemon", "is the server running", "econnrefused 127.0.0.1", "econnrefused ::1", "can't reach database server", "localhost…connection refused", "127.0.0.1…connection refused", "eaddrinuse", "address already in use", "port is already allocated"],
        matches: &[("npm test", "Exit code 1\nError: connect ECONNREFUSED 127.0.0.1:5432")],
        rejects: &[("npm ci", "Exit code 1\nnpm error code ECONNRESET")],
        ..TRAP
    },
    Rule {
        name: "network", reason: "A network fault passes by itself",
        phrases: &["econnreset", "etimedout", "eai_again", "enotfound", "could not resolve host", "temporary failure in name resolution", "connection reset by peer", "connection timed out", "tls handshake timeout", "i/o timeout", "network is unreachable", "socket hang up", "bad gateway", "service unavailable", "gateway timeout", "too many requests", "rate limit exceeded", "spurious network error", "error connecting to", "read timed out"],
        matches: &[("git fetch", "Exit code 128\nfatal: unable to access 'https://example.com/': Could not resolve host: example.com")],
        rejects: &[("npm test", "Exit code 1\nError: connect ECONNREFUSED 127.0.0.1:5432")],
        ..NOISE
    },
    Rule {
        name: MISSING_STEP, reason: "Something has to be installed, generated or set first",
        phrases: &["^modulenotfounderror", "^e…modulenotfounderror", ": no module named", "^error: cannot find module", "err_module_not_found", "did you mean to install", "node_modules missing", "did not initialize yet", "missing go.sum entry", "updates to go.mod needed", "inconsistent vendoring", "run `bundle install`", "bundler::gemnotfound", "cannot load such file", "migrations are pending", "unapplied migration", "error netsdk1004", "executable doesn't exist at", "environment variable not found", "environment variable…not set", "must be set", "err_pnpm_outdated_lockfile", "error code eresolve", "err! code eresolve", "linker `cc` not found", "could not find…pkg-config", "cannot open shared object file", "are not trusted", "detected dubious ownership", "please tell me who you are", "gpg failed to sign", "javascript heap out of memory"],
        matches: &[("pytest", "Exit code 2\nE   ModuleNotFoundError: No module named 'yaml'"), ("go build ./... | tail", "a.go:3:2: missing go.sum entry for module x")],
        rejects: &[("npx tsc", "Exit code 2\na.ts(1,9): error TS2307: Cannot find module './b'")],
        ..TRAP
    },
    Rule {
        name: "sandbox", reason: "The sandbox or the file system forbids it",
        cause: Cause::Machine, identity: Identity::ProgramAndMessage,
        phrases: &["operation not permitted", "read-only file system", "eacces", "eperm", "permission denied$", "permission denied (os error", "blocked by sandbox", "sandbox_violations", "blocked by network allowlist"],
        matches: &[("uv sync", "Exit code 2\nerror: failed to open file `/h/.cache/uv`: Operation not permitted (os error 1)")],
        rejects: &[("find / -name x | head", "find: '/proc/1': Permission denied")],
        ..TRAP
    },
    Rule {
        name: "compile-error", reason: "New code often does not compile at first",
        class: Class::Code, identity: Identity::ProgramAndMessage,
        phrases: &["error[e№]", "error ts№", "error cs№", ".go:№:№: undefined", "[build failed]", "(typecheck)$", ".java:№: error", "compilation error", "compilation failed", "^e: file:", ".c:№:№: error", ".cpp:№:№: error", ".swift:№:№: error", "^syntaxerror", "^indentationerror", "failed to compile", "^type error:", ".py:№: error:"],
        matches: &[("cargo build 2>&1 | tail", "error[E0308]: mismatched types")],
        rejects: &[("grep -rn 'error TS' logs", "logs/a: error TS2304: Cannot find name")],
        ..TRAP
    },
    Rule {
        name: "test-failure", reason: "Tests fail while code is being written",
        class: Class::Code, identity: Identity::ProgramAndMessage,
        phrases: &["^--- fail:", "^fail ", "^fail\t", "^failed ", "^test…... failed", "test result: failed", "^№ failed", "= № failed", ", № failed", "tests:…№ failed", "tests…№ failed", "^№ fail$", "^№ failing", "fail №$", "^not ok №", "examples, № failure", "failures: №", "failures=№", "errors=№", "^failed!", "tests completed, № failed", "^assertionerror"],
        matches: &[("pytest | tail -3", "=== 2 failed, 9 passed in 0.2s ==="), ("go test ./... | tail", "--- FAIL: TestSum (0.00s)")],
        rejects: &[("cargo test | tail", "test test_failed_login ... ok\ntest result: ok. 4 passed; 0 failed"), ("npm test", "Task 2 failed, retrying\n3 passed"), ("make test | tail", "exit code 0")],
        ..TRAP
    },
    Rule {
        name: "formatting", reason: "The project's formatter has to be run before its check",
        class: Class::Convention, identity: Identity::Rule,
        phrases: &["formatter would have printed", "code style issues found", "would reformat", "would be reformatted", "^diff in", "is not properly formatted", "not `gofmt`-ed", "format violations", "files were modified by this hook"],
        matches: &[("npx prettier --check . | tail", "[warn] Code style issues found in 2 files.")],
        rejects: &[("npx prettier --check . | tail", "All matched files use Prettier code style!")],
        ..TRAP
    },
    Rule {
        name: "lint-rule", reason: "The project's linter enforces a rule of its own",
        class: Class::Convention,
        phrases: &[".go:№:№:…)$", "^№:№…error", "№ lint/", "`-d clippy::", "error md№", ".py:№:№:", "^№ issues:", "№ problems (№ error", "№ problem (№ error", "^found № error", "offenses detected", "offense detected", "errors were emitted while running checks"],
        matches: &[("golangci-lint run | tail", "a.go:7:2: line is too long (lll)\n1 issues:"), ("npx eslint .", "Exit code 1\n  3:7  error  'x' is never used  no-unused-vars")],
        rejects: &[("golangci-lint run | tail", "0 issues.")],
        ..TRAP
    },
    Rule {
        name: "unknown-subcommand", reason: "The tool has no such subcommand",
        class: Class::Usage, identity: Identity::ProgramAndMessage, blames_command: true,
        phrases: &["unrecognized subcommand", "unknown command", "unknown subcommand", "no such subcommand", "is not a git command", "is not a docker command", "invalid choice:", "no such command"],
        matches: &[("docker compose up", "Exit code 1\ndocker: 'compose' is not a docker command.")],
        rejects: &[("grep -rn 'unknown command' src", "src/a.go: unknown command")],
        ..TRAP
    },
    Rule {
        name: "wrong-arguments", reason: "The tool does not take that option, or not in that form",
        class: Class::Usage, identity: Identity::ProgramAndMessage, blames_command: true,
        phrases: &["unknown flag", "unknown shorthand flag", "unknown option", "unknown argument", "unknown json field", "unknown switch", "unrecognized option", "unrecognized argument", "unrecognized arguments", "unexpected argument", "unexpected arguments", "invalid option", "invalid argument", "no such option", "bad option", "flag provided but not defined", "a parameter cannot be found", "a positional parameter cannot", "accepts at most", "accepts № arg", "required flag", "arguments are required", "required arguments were not provided", "cannot be used with", "cannot be combined", "mutually exclusive", "could not add label", "option…was replaced by", "matching the provided destination specifier"],
        matches: &[("jest --runTests", "Exit code 1\nUnrecognized option \"runTests\"."), ("gh pr view --json nope | head", "Unknown JSON field: \"nope\"")],
        rejects: &[("go test ./...", "Exit code 1\n--- FAIL: TestCli\n  got: unknown flag: -x")],
        ..TRAP
    },
    Rule {
        name: COMMIT_HOOK, reason: "A hook of the repository stopped the commit",
        cause: Cause::Repository,
        phrases: &["^husky -…failed", "hook failed", "hook exited with", "....failed$", "^- hook id:"],
        matches: &[("git commit -m x", "Exit code 1\nlint......Passed\nerror: the changelog is out of date"), ("git commit -m x 2>&1 | tail", "husky - pre-commit script failed (code 1)")],
        rejects: &[("git commit -m x", "Exit code 1\nnothing to commit, working tree clean")],
        ..TRAP
    },
    Rule {
        name: TIMED_OUT, reason: "The command outran its time limit",
        class: Class::Unclear, identity: Identity::ProgramAndMessage,
        matches: &[("make e2e", "Exit code 143\nCommand timed out after 2m 0s")],
        rejects: &[("sleep 999", "Exit code 143\nCommand timed out after 2m 0s")],
        ..TRAP
    },
    Rule {
        name: USERS_PATTERN, reason: "A pattern in config.toml matched",
        ..TRAP
    },
    Rule {
        name: UNEXPLAINED, reason: "It failed in words that no other rule knows",
        class: Class::Unclear, identity: Identity::ProgramAndMessage,
        phrases: &["^error:", "^error ", "^error[", "^fatal:", "^fatal error", "^panic:", "^bug:", "^[error]", "^npm error", "^npm err!", "^exception", "^traceback (most recent", "api error", "error task failed", "^make: ***", "^make[№]: ***", "build failed", "build failure", "elifecycle", "exited with code №", "^exit status №", "^xcodebuild: error"],
        matches: &[("./deploy.sh", "Exit code 3\nno region given"), ("terraform apply | tail", "Error: no workspace selected")],
        rejects: &[("grep -r zzz src", "Exit code 1"), ("diff a b", "Exit code 1\n< error: x"), ("test -f a", "Exit code 1"), ("tail app.log", "Error: disk full")],
        ..TRAP
    },
];
