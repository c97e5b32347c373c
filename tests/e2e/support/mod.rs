mod session;
#[cfg(unix)]
mod working;

pub use session::{Session, WORKSPACE_ERROR};

use lessonbook_host::Agent;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use strum::VariantNames;

pub const LESSONBOOK: &str = env!("CARGO_BIN_EXE_lessonbook");
pub const GOTCHAS: &str = env!("CARGO_BIN_EXE_gotchas-collector");
pub const KNOWLEDGE: &str = env!("CARGO_BIN_EXE_knowledge-collector");
pub const HEALTH: &str = env!("CARGO_BIN_EXE_memory-health-check");
pub const PROJECT_GOTCHAS: &str = ".claude/skills/project-lessons/gotchas.md";
pub const PNPM_LESSON: &str = "- **Install with pnpm, not npm**\n  - How to fix: Run pnpm \
 install\n  - On command: `npm install`\n  - On error: `Unsupported URL Type \"workspace:\"`\n";

/// A throwaway home, config folder and git checkout. Paths are `~/…` for the config folder, or else
/// from the checkout.
#[derive(Clone)]
pub struct World {
    folder: Arc<Folder>,
    pub root: PathBuf,
    pub project: PathBuf,
    env: Vec<(String, String)>,
}

/// A hook that crashes exits 0 in silence, so only its log shows it. The log is read after each
/// run, and at the end for the programs that a test spawns itself.
struct Folder {
    temporary: tempfile::TempDir,
    expected_faults: Mutex<Vec<&'static str>>,
}

impl Folder {
    #[track_caller]
    fn assert_no_fault(&self) {
        let log = fs::read(self.temporary.path().join("config/lessonbook/errors.log"));
        let expected = self.expected_faults.lock().unwrap().clone();
        for line in String::from_utf8_lossy(&log.unwrap_or_default()).lines() {
            let is_expected = expected.iter().any(|words| line.contains(words));
            assert!(is_expected, "a fault was logged: {line}");
        }
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.assert_no_fault();
        }
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl World {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        for made in [
            "home",
            "config",
            "project/.git/objects",
            "project/.git/refs",
        ] {
            fs::create_dir_all(root.join(made)).unwrap();
        }
        fs::write(root.join("project/.git/HEAD"), "ref: refs/heads/main\n").unwrap();
        Self {
            folder: Arc::new(Folder {
                temporary: folder,
                expected_faults: Mutex::default(),
            }),
            project: root.join("project"),
            root,
            env: Vec::new(),
        }
    }

    /// Lets the log have faults with these words, for a test that provokes one.
    pub fn expect_fault(&self, words: &'static str) -> &Self {
        self.folder.expected_faults.lock().unwrap().push(words);
        self
    }

    /// With one project lesson that has these lines.
    pub fn with_lesson(lines: &[&str]) -> Self {
        let lines: String = lines.iter().map(|line| format!("  - {line}\n")).collect();
        let world = Self::new();
        world.write(
            PROJECT_GOTCHAS,
            format!("- **Mind the trap**\n  - How to fix: Go round it\n{lines}"),
        );
        world
    }

    pub fn with_env(&self, name: &str, value: &str) -> Self {
        let mut world = self.clone();
        world.env.push((name.to_owned(), value.to_owned()));
        world
    }

    /// Nobody is there to answer, so lessons come without the brief and the hints.
    pub fn unattended(&self) -> Self {
        self.with_env("CLAUDE_CODE_SESSION_ATTENDED", "0")
    }

    /// As the hooks of a session that was started in this folder see it.
    pub fn started_here(&self) -> Self {
        self.with_env("CLAUDE_PROJECT_DIR", self.project.to_str().unwrap())
    }

    /// The same user, in another folder.
    pub fn at(&self, folder: &str) -> Self {
        fs::create_dir_all(self.root.join(folder)).unwrap();
        Self {
            project: self.root.join(folder),
            ..self.clone()
        }
    }

    /// Makes the checkout a real repository with what is in it, and adds a worktree.
    pub fn worktree(&self) -> Self {
        for args in [
            "init -q",
            "add -A",
            "-c user.name=t -c user.email=t@example.com commit -q --allow-empty -m start",
            "worktree add -q ../tree",
        ] {
            self.run("git", &args.split(' ').collect::<Vec<_>>(), "")
                .ok();
        }
        self.at("tree")
    }

    pub fn path(&self, path: &str) -> PathBuf {
        path.strip_prefix("~/").map_or_else(
            || self.project.join(path),
            |rest| self.root.join("config").join(rest),
        )
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    /// Empty if there is no such file.
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_default()
    }

    pub fn skill(&self, folder: &str) -> &Self {
        self.write(
            &format!("{folder}/SKILL.md"),
            "---\ndescription: A skill\n---\n\n# Steps\n",
        )
    }

    pub fn files_under(&self, folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
        let files = walkdir::WalkDir::new(folder)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        files
            .map(|entry| (entry.path().to_owned(), fs::read(entry.path()).unwrap()))
            .collect()
    }

    /// Every file but our state and the transcripts.
    pub fn users_files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = self.files_under(&self.root);
        files.retain(|path, _| {
            !path.starts_with(self.path("~/lessonbook"))
                && !path.ends_with(".git/HEAD")
                && path.extension().is_none_or(|kind| kind != "jsonl")
        });
        files
    }

    pub fn state_text(&self) -> String {
        self.files_under(&self.path("~/lessonbook"))
            .values()
            .map(|bytes| String::from_utf8_lossy(bytes))
            .collect()
    }

    pub fn state_file(&self, name: &str) -> PathBuf {
        self.files_under(&self.path("~/lessonbook"))
            .into_keys()
            .find(|path| path.ends_with(name))
            .unwrap()
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(&self.project).env_clear();
        command.env("PATH", path_without_agents());
        command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        command
            .env("HOME", self.root.join("home"))
            .env("USERPROFILE", self.root.join("home"));
        command
            .env("CLAUDE_CONFIG_DIR", self.root.join("config"))
            .envs(self.env.iter().cloned());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    #[track_caller]
    pub fn run(&self, program: impl AsRef<std::ffi::OsStr>, args: &[&str], stdin: &str) -> Ran {
        let mut child = self.command(program, args).spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).ok();
        let output = child.wait_with_output().unwrap();
        self.folder.assert_no_fault();
        output.into()
    }

    pub fn cli(&self, args: &[&str]) -> Ran {
        self.run(LESSONBOOK, args, "")
    }

    pub fn add(&self, title: &str, fix: &str, more: &[&str]) -> Ran {
        self.cli(
            &[
                &[
                    "add",
                    "gotcha",
                    "--title",
                    title,
                    "--symptom",
                    "It stops",
                    "--fix",
                    fix,
                    "--prevention",
                    "Read the log",
                ],
                more,
            ]
            .concat(),
        )
    }

    pub fn titles(&self) -> Vec<String> {
        self.cli(&["list", "--json"])
            .rows()
            .iter()
            .map(|row| text(&row["title"]))
            .collect()
    }

    pub fn id_of(&self, title: &str) -> String {
        text(
            &self
                .cli(&["list", "--json"])
                .rows()
                .iter()
                .find(|row| text(&row["title"]).contains(title))
                .unwrap()["id"],
        )
    }

    pub fn inbox(&self) -> Vec<Value> {
        self.cli(&["inbox", "--json"]).rows()
    }

    pub fn session(&self, id: &str) -> Session {
        Session::new(self, id)
    }

    /// Where Claude Code keeps this checkout's memory.
    pub fn memory(&self, file: &str) -> String {
        format!(
            "~/projects/{}/memory/{file}",
            self.project
                .to_string_lossy()
                .replace(|c: char| !c.is_ascii_alphanumeric(), "-")
        )
    }
}

/// `install` and `doctor` look for agents, and must not find the developer's own.
fn path_without_agents() -> std::ffi::OsString {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let has_agent = |folder: &Path| {
        Agent::VARIANTS
            .iter()
            .any(|name| folder.join(name).exists())
    };
    let is_needed = |folder: &Path| folder.join("sh").exists();
    let folders =
        std::env::split_paths(&path).filter(|folder| is_needed(folder) || !has_agent(folder));
    std::env::join_paths(folders).unwrap()
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout,
            stderr,
        }
    }
}

impl Ran {
    #[track_caller]
    fn exited(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn ok(self) -> String {
        self.exited(0).stdout
    }

    #[track_caller]
    pub fn refused(self) -> String {
        self.exited(1).stderr
    }

    /// The prompt of a hook that exited 2.
    #[track_caller]
    pub fn asked(self) -> String {
        self.exited(2).stderr
    }

    #[track_caller]
    pub fn silent(self) {
        assert_eq!(
            (self.code, self.stdout.as_str(), self.stderr.as_str()),
            (0, "", "")
        );
    }

    #[track_caller]
    pub fn rows(self) -> Vec<Value> {
        self.ok()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// A field of a hook's reply. Null if it was silent.
    #[track_caller]
    pub fn reply(self, field: &str) -> Value {
        self.rows().first().map_or(Value::Null, |reply| {
            reply
                .get(field)
                .unwrap_or(&reply["hookSpecificOutput"][field])
                .clone()
        })
    }

    #[track_caller]
    pub fn context(self) -> String {
        text(&self.reply("additionalContext"))
    }

    #[track_caller]
    pub fn denial(self) -> String {
        let reply = self.reply("hookSpecificOutput");
        assert_eq!(reply["permissionDecision"], "deny", "{reply}");
        let parts =
            ["permissionDecisionReason", "additionalContext"].map(|field| reply[field].as_str());
        Vec::from_iter(parts.into_iter().flatten()).join("\n")
    }
}
