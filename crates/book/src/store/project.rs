//! The project around a directory.

use crate::store::disk;
use crate::store::git::{self, Checkout};
use lessonbook_text::short_id;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Project {
    /// This checkout.
    pub root: PathBuf,
    /// Where new lessons are written, so that every checkout has them and they outlive a worktree:
    /// the main checkout, or a folder of ours in a repository that has none.
    pub main: PathBuf,
    /// What all worktrees of the repository have in common.
    pub identity: PathBuf,
    git_folder: Option<PathBuf>,
}

impl Project {
    /// The git checkout around `cwd`, else `fallback`, else `cwd`.
    pub fn around(cwd: &Path, fallback: Option<&Path>) -> Self {
        let real = |path: &Path| disk::resolve(path).unwrap_or_else(|_| path.to_owned());
        let cwd = real(cwd);
        match cwd.ancestors().find_map(Checkout::at) {
            Some(checkout) => Self::of_checkout(checkout),
            None => Self::of_folder(fallback.map_or(cwd, real)),
        }
    }

    fn of_folder(root: PathBuf) -> Self {
        Self {
            main: root.clone(),
            identity: root.clone(),
            root,
            git_folder: None,
        }
    }

    fn of_checkout(checkout: Checkout) -> Self {
        let mut project = Self::of_folder(checkout.root);
        let git_folder = checkout.git_folder;
        if checkout.is_worktree {
            let around = git_folder.parent().filter(|_| git_folder.ends_with(".git"));
            project.identity = around.unwrap_or(&git_folder).to_owned();
            project.main = around
                .map(Path::to_owned)
                .or_else(|| git::configured_checkout(&git_folder))
                .unwrap_or_else(|| git_folder.join("lessonbook"));
        }
        project.git_folder = Some(git_folder);
        project
    }

    /// As `around`, for a folder named in an old transcript, which may be another OS's.
    pub fn of_past_session(folder: &Path) -> Self {
        if folder.is_absolute() {
            Self::around(folder, None)
        } else {
            Self::of_folder(folder.to_owned())
        }
    }

    pub fn key(&self) -> String {
        short_id(&[&self.identity.to_string_lossy()], 16)
    }

    /// The folder that all worktrees share, usually the main checkout's `.git`.
    pub fn git_folder(&self) -> Option<PathBuf> {
        self.git_folder.clone()
    }

    /// The folders that hold the project's lessons: `main`, and then this worktree.
    pub fn tops(&self) -> Vec<&Path> {
        let mut tops = vec![self.main.as_path(), &self.root];
        tops.dedup();
        tops
    }

    /// Whether git ignores this path, given from the root, and does not track it.
    pub fn ignores(&self, path: &Path) -> bool {
        git::ignores(&self.root, path)
    }
}
