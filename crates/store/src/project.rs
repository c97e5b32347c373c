//! The project around a directory.

use crate::disk;
use lessonbook_text::short_id;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Project {
    /// This checkout.
    pub root: PathBuf,
    /// The main checkout. It differs from `root` in a worktree.
    pub main: PathBuf,
    /// What all worktrees of the repository have in common.
    identity: PathBuf,
}

impl Project {
    /// The git checkout around `cwd`, else `fallback`, else `cwd`.
    pub fn around(cwd: &Path, fallback: Option<&Path>) -> Self {
        let real = |path: &Path| disk::resolve(path).unwrap_or_else(|_| path.to_owned());
        let cwd = real(cwd);
        let checkout = cwd
            .ancestors()
            .find_map(|folder| Some((folder, folder.join(".git").metadata().ok()?)));
        let root = checkout.as_ref().map_or_else(
            || fallback.map_or(cwd.clone(), real),
            |(folder, _)| folder.to_path_buf(),
        );
        let common = checkout
            .filter(|(_, git)| git.is_file())
            .and_then(|_| common_git_folder(&root));
        // A bare repository has no main checkout.
        let main = common
            .as_deref()
            .filter(|git| git.ends_with(".git"))
            .and_then(Path::parent)
            .map(Path::to_owned);
        Self {
            identity: main.clone().or(common).unwrap_or(root.clone()),
            main: main.unwrap_or(root.clone()),
            root,
        }
    }

    /// As `around`, for a directory named in an old transcript: a worktree there may be long gone.
    pub fn of_past_session(cwd: &str) -> Self {
        let inner = [
            "/.claude/worktrees/",
            "/.worktrees/",
            "/.git/",
            "\\.claude\\worktrees\\",
        ];
        let outer = inner
            .iter()
            .find_map(|marker| cwd.split_once(marker))
            .filter(|_| !Path::new(cwd).exists());
        let cwd = Path::new(outer.map_or(cwd, |(outer, _)| outer));
        if cwd.is_absolute() {
            return Self::around(cwd, None);
        }
        // A path of another OS.
        Self {
            root: cwd.to_owned(),
            main: cwd.to_owned(),
            identity: cwd.to_owned(),
        }
    }

    pub fn key(&self) -> String {
        short_id(&[&self.identity.to_string_lossy()], 16)
    }

    /// The folder that all worktrees share, usually the main checkout's `.git`.
    pub fn git_folder(&self) -> Option<PathBuf> {
        common_git_folder(&self.root)
            .or_else(|| Some(self.root.join(".git")).filter(|git| git.is_dir()))
    }

    /// Which of these paths, given from the root, git ignores and does not track.
    pub fn ignored(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let ask_git = || {
            let mut git = Command::new("git");
            // A repository's configuration must not get to run its file-system monitor through us.
            git.args([
                "-c",
                "core.fsmonitor=false",
                "check-ignore",
                "-z",
                "--stdin",
            ])
            .current_dir(&self.root);
            let mut child = git
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .ok()?;
            let mut stdin = child.stdin.take()?;
            let names: String = paths
                .iter()
                .map(|path| format!("{}\0", path.display()).replace('\\', "/"))
                .collect();
            std::thread::spawn(move || stdin.write_all(names.as_bytes()));
            let output = child.wait_with_output().ok()?.stdout;
            Some(
                String::from_utf8_lossy(&output)
                    .split_terminator('\0')
                    .map(PathBuf::from)
                    .collect(),
            )
        };
        if paths.is_empty() {
            Vec::new()
        } else {
            ask_git().unwrap_or_default()
        }
    }

    /// Where a lesson file of the project belongs. What git ignores goes to the main checkout, to outlive a worktree.
    pub fn place(&self, relative: &Path) -> PathBuf {
        let outlives = self.main != self.root && !self.ignored(&[relative.to_owned()]).is_empty();
        if outlives { &self.main } else { &self.root }.join(relative)
    }
}

/// Follows a worktree's `.git` file. The repository must point back, or any folder could claim to be part of it.
fn common_git_folder(root: &Path) -> Option<PathBuf> {
    let follow = |folder: &Path, name: &str| {
        let text = disk::read_text(&folder.join(name)).ok()??;
        dunce::canonicalize(folder.join(text.trim_start_matches("gitdir:").trim())).ok()
    };
    let own = follow(root, ".git")?;
    let common = follow(&own, "commondir")?;
    (follow(&own, "gitdir")? == root.join(".git") && own.starts_with(&common)).then_some(common)
}
