//! The project around a directory.

use crate::git::Checkout;
use crate::{disk, git, home_folder};
use lessonbook_text::short_id;
use std::path::{Path, PathBuf};

/// The folder of a bare repository that stands in for its main checkout.
const WITHOUT_A_CHECKOUT: &str = "lessonbook";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Project {
    /// This checkout.
    pub root: PathBuf,
    /// Where new lessons are written, so that every checkout has them and they outlive a worktree:
    /// the main checkout, or a folder of ours in a repository that has none.
    pub main: PathBuf,
    /// What all worktrees of the repository have in common.
    pub identity: PathBuf,
    /// The folder of this checkout in which the host was started.
    pub start: PathBuf,
    /// What the host takes for the identity. It differs only below a home folder that is a
    /// repository.
    pub repository: PathBuf,
    /// The folder that all worktrees share, usually the main checkout's `.git`.
    pub git_folder: Option<PathBuf>,
}

impl Project {
    /// The git checkout around `folder`, or else that folder.
    pub fn around(folder: &Path) -> Self {
        let start = real_path(folder);
        let Some(checkout) = start.ancestors().find_map(Checkout::at) else {
            return Self::of_folder(start);
        };
        let project = Self::of_checkout(checkout, start.clone());
        // A repository of dotfiles does not make one project of all that is under it.
        if project.root != start
            && home_folder().is_some_and(|home| real_path(&home) == project.root)
        {
            return Self {
                repository: project.repository,
                ..Self::of_folder(start)
            };
        }
        project
    }

    /// The project around `launch`, wherever the shell has gone. A session can move into another
    /// worktree of it, though.
    pub fn of_session(launch: &Path, cwd: &Path) -> Self {
        let project = Self::around(launch);
        let cwd = real_path(cwd);
        let folders = cwd.ancestors().take_while(|folder| *folder != project.root);
        let checkouts = folders.filter_map(Checkout::at);
        let mut worktrees = checkouts.filter(|checkout| checkout.is_worktree);
        match worktrees.find(|tree| Some(&tree.git_folder) == project.git_folder.as_ref()) {
            Some(tree) => {
                let mut start = tree.root.clone();
                start.extend(project.relative(&project.start).into_iter().flatten());
                Self::of_checkout(tree, start)
            }
            None => project,
        }
    }

    fn of_folder(root: PathBuf) -> Self {
        Self {
            main: root.clone(),
            identity: root.clone(),
            start: root.clone(),
            repository: root.clone(),
            root,
            git_folder: None,
        }
    }

    fn of_checkout(checkout: Checkout, start: PathBuf) -> Self {
        let mut project = Self::of_folder(checkout.root);
        project.start = start;
        let git_folder = checkout.git_folder;
        if checkout.is_worktree {
            let around = git_folder.parent().filter(|_| git_folder.ends_with(".git"));
            project.identity = around.unwrap_or(&git_folder).to_owned();
            project.repository = project.identity.clone();
            project.main = around
                .map(Path::to_owned)
                .or_else(|| git::configured_checkout(&git_folder))
                .unwrap_or_else(|| git_folder.join(WITHOUT_A_CHECKOUT));
        }
        project.git_folder = Some(git_folder);
        project
    }

    /// As `around`, for a folder named in an old transcript, which may be another OS's.
    pub fn of_past_session(folder: &Path) -> Self {
        if folder.is_absolute() {
            Self::around(folder)
        } else {
            Self::of_folder(folder.to_owned())
        }
    }

    pub fn key(&self) -> String {
        short_id(&[&self.identity.to_string_lossy()], 16)
    }

    /// The folders that hold the project's lessons: `main`, and then this worktree.
    pub fn tops(&self) -> Vec<&Path> {
        let mut tops = vec![self.main.as_path(), &self.root];
        tops.dedup();
        tops
    }

    /// Whether the main checkout has this file under git, so that other branches have it too.
    pub fn tracks(&self, file: &Path) -> bool {
        let is_listed = |path: &Path| {
            let args = ["ls-files", "--error-unmatch", "--", &path.to_string_lossy()];
            git::succeeds(&self.main, &args)
        };
        self.git_folder.is_some() && file.strip_prefix(&self.main).is_ok_and(is_listed)
    }

    /// `path` from the top of this checkout or of the main one. A worktree can lie inside the main
    /// checkout, so it is tried first.
    pub fn relative<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let in_this = path.strip_prefix(&self.root);
        in_this.or(path.strip_prefix(&self.main)).ok()
    }

    /// The tops of the repository's linked worktrees.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let git_folder = self.git_folder.as_deref();
        git_folder.map(git::worktrees).unwrap_or_default()
    }

    /// Whether git keeps this file of the project out of commits.
    pub fn ignores(&self, path: &Path) -> bool {
        let Some(git_folder) = &self.git_folder else {
            return false;
        };
        // Git refuses a path that goes through a link.
        let path = self.root.join(path);
        let folder = real_path(path.parent().unwrap_or(&path));
        let path = folder.join(path.file_name().unwrap_or_default());
        if path.starts_with(git_folder.join(WITHOUT_A_CHECKOUT)) {
            return true;
        }
        let args = ["check-ignore", "-q", "--", &path.to_string_lossy()];
        let top = self.tops().into_iter().rfind(|top| path.starts_with(top));
        top.is_some_and(|top| git::succeeds(top, &args))
    }
}

/// Where `path` leads through any links, as far as that can be told.
pub fn real_path(path: &Path) -> PathBuf {
    disk::resolve(path).unwrap_or_else(|_| path.to_owned())
}
