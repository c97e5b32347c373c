//! What git keeps on disk, and the little that only git can tell.

use crate::disk;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

/// Well within the time that a hook has.
const LONGEST_QUESTION: Duration = Duration::from_secs(4);

pub struct Checkout {
    pub root: PathBuf,
    /// The folder that all its worktrees share.
    pub git_folder: PathBuf,
    pub is_worktree: bool,
}

impl Checkout {
    /// The checkout whose top is `root`, if it is a real one and the user's. Anyone can leave a
    /// `.git` in a shared folder, and sandboxes do.
    pub fn at(root: &Path) -> Option<Self> {
        let dot_git = root.join(".git");
        let own_folder = if dot_git.metadata().ok()?.is_dir() {
            dot_git.clone()
        } else {
            follow(root, ".git")?
        };
        let common = common_folder(&dot_git, &own_folder);
        let is_worktree = common.is_some();
        let git_folder = common.unwrap_or(own_folder);

        let has = |name| git_folder.join(name).exists();
        // A worktree that was moved by hand has lost its way back, but is still a checkout.
        let is_real = ["HEAD", "objects", "refs"].into_iter().all(has) || has("commondir");
        // Git itself knows the exceptions: `safe.directory`, and sudo.
        let is_trusted = || succeeds(root, &["rev-parse", "--git-dir"]);
        let is_users = || is_owned(root) && is_owned(&dot_git);
        (is_real && (is_users() || is_trusted())).then(|| Self {
            root: root.to_owned(),
            git_folder,
            is_worktree,
        })
    }
}

/// A worktree's repository. It must point back, or any folder could claim to be part of it.
fn common_folder(dot_git: &Path, own_folder: &Path) -> Option<PathBuf> {
    if dot_git == own_folder {
        return None;
    }
    let common = follow(own_folder, "commondir")?;
    let points_back = follow(own_folder, "gitdir")? == dot_git;
    (points_back && own_folder.starts_with(&common)).then_some(common)
}

/// The path that the file `name` holds.
fn follow(folder: &Path, name: &str) -> Option<PathBuf> {
    let text = disk::read_text(&folder.join(name)).ok()??;
    dunce::canonicalize(folder.join(text.trim_start_matches("gitdir:").trim())).ok()
}

/// The main checkout of a repository that is kept elsewhere, as a submodule's is.
pub fn configured_checkout(git_folder: &Path) -> Option<PathBuf> {
    let config = disk::read_text(&git_folder.join("config")).ok()??;
    let path = config
        .lines()
        .find_map(|line| line.trim().strip_prefix("worktree = "))?;
    let root = dunce::canonicalize(git_folder.join(path)).ok()?;
    (follow(&root, ".git")? == git_folder).then_some(root)
}

pub fn worktrees(git_folder: &Path) -> Vec<PathBuf> {
    let folders = disk::list_folder(&git_folder.join("worktrees"));
    let top = |folder: PathBuf| Some(follow(&folder, "gitdir")?.parent()?.to_owned());
    folders.filter_map(top).collect()
}

/// It waits however long git takes, since a "no" can let private text into a commit.
pub fn succeeds(folder: &Path, args: &[&str]) -> bool {
    output_within(Duration::MAX, folder, args).is_ok()
}

/// What git prints in that folder. The error says why it gave no answer.
pub fn output(folder: &Path, args: &[&str]) -> Result<String, String> {
    output_within(LONGEST_QUESTION, folder, args)
}

pub fn output_within(longest: Duration, folder: &Path, args: &[&str]) -> Result<String, String> {
    let failed = |cause: &str| format!("`git {}` {cause}", args[0]);
    #[expect(clippy::disallowed_methods)]
    let mut child = Command::new("git")
        // A repository's configuration must not get to run its file-system monitor through us.
        .args(["-c", "core.fsmonitor=false", "--no-optional-locks"])
        .args(args)
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(|error| failed(&format!("cannot be started: {error}")))?;
    let (sender, receiver) = mpsc::channel();
    let mut stdout = child.stdout.take().expect("it is piped");
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        stdout.read_to_end(&mut bytes).ok();
        sender.send(bytes).ok();
    });
    let bytes = receiver.recv_timeout(longest);
    if bytes.is_err() {
        child.kill().ok();
    }
    match (bytes, child.wait()) {
        (Ok(bytes), Ok(status)) if status.success() => Ok(String::from_utf8_lossy(&bytes).into()),
        (Ok(_), _) => Err(failed("failed")),
        (Err(_), _) => Err(failed("took too long")),
    }
}

#[cfg(unix)]
fn is_owned(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let user = rustix::process::geteuid().as_raw();
    path.metadata().is_ok_and(|file| file.uid() == user)
}

/// Windows gives each user a temp folder of their own.
#[cfg(not(unix))]
fn is_owned(_: &Path) -> bool {
    true
}
