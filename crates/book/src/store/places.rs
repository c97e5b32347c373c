//! Where things are for one user in one project.

use super::error::Doing;
use super::{Project, StateFolder, StoreError, disk, log};
use crate::agent::Agent;
use lessonbook_text::{one_line, replace_folder, short_id};
use std::path::{Path, PathBuf};

/// A whole hash, so that no two sessions or checkouts share a folder.
const KEY_DIGITS: usize = 16;

#[derive(Clone)]
pub struct Places {
    pub agent: &'static dyn Agent,
    /// The user's own folder of the host's settings and skills.
    pub config: PathBuf,
    pub project: Project,
    pub home: Option<PathBuf>,
}

impl Places {
    /// For `cwd`, or else this process's own directory.
    pub fn find(agent: &'static dyn Agent, cwd: Option<&Path>) -> Result<Self, StoreError> {
        log::open(agent);
        let cwd = cwd.unwrap_or(Path::new("."));
        let cwd = std::path::absolute(cwd).doing("find", cwd)?;
        Ok(Self {
            agent,
            config: agent.config_folder()?,
            project: Project::around(&cwd, agent.launch_folder().as_deref()),
            home: home_folder(),
        })
    }

    pub fn for_project(&self, project: Project) -> Self {
        Self {
            project,
            ..self.clone()
        }
    }

    pub fn state(&self) -> StateFolder {
        StateFolder::root(&self.config)
    }

    pub fn all_project_states(&self) -> StateFolder {
        self.state().child("projects")
    }

    pub fn all_session_states(&self) -> StateFolder {
        self.state().child("sessions")
    }

    pub fn project_state(&self) -> StateFolder {
        self.all_project_states().child(&self.project.key())
    }

    /// State of this worktree alone.
    pub fn checkout_state(&self) -> StateFolder {
        let key = short_id(&[&self.project.root.to_string_lossy()], KEY_DIGITS);
        self.project_state().child(&key)
    }

    /// The id is hashed, so that nothing in it can name another place.
    pub fn session_state(&self, session_id: &str) -> StateFolder {
        self.all_session_states()
            .child(&short_id(&[session_id], KEY_DIGITS))
    }

    pub fn is_in_project(&self, path: &Path) -> bool {
        let Project { root, main, .. } = &self.project;
        !path.starts_with(&self.config) && (path.starts_with(root) || path.starts_with(main))
    }

    /// The real file behind `path`. A link in a project may lead only to a like file in it.
    pub(super) fn resolve(&self, path: &Path) -> Result<PathBuf, StoreError> {
        let real = disk::resolve(path).doing("follow", path)?;
        let inside = real
            .strip_prefix(&self.project.root)
            .or(real.strip_prefix(&self.project.main));
        let is_in_git = |inside: &Path| inside.iter().any(|part| part.eq_ignore_ascii_case(".git"));
        let is_like =
            real.extension() == path.extension() && inside.is_ok_and(|inside| !is_in_git(inside));
        if self.is_in_project(path) && real != path && !is_like {
            return Err(StoreError::Astray(path.to_owned()));
        }
        Ok(real)
    }

    /// `None` if there is no such file.
    pub fn read(&self, path: &Path) -> Result<Option<String>, StoreError> {
        if path
            .symlink_metadata()
            .is_err_and(|error| disk::is_absent(&error))
        {
            return Ok(None);
        }
        self.resolve(path)?;
        disk::read_text(path)
    }

    /// Reads a file that the user named, wherever it leads.
    pub fn read_named(path: &Path) -> Result<String, StoreError> {
        disk::read_text(path)?
            .ok_or_else(|| std::io::Error::other("there is no such file"))
            .doing("read", path)
    }

    /// A path as short as it can be written.
    pub fn show(&self, path: &Path) -> String {
        let in_project = path.strip_prefix(&self.project.root);
        let in_home = self.home.as_ref().map(|home| path.strip_prefix(home));
        let short = match (in_project, in_home) {
            (Ok(relative), _) if self.is_in_project(path) => relative.to_owned(),
            (_, Some(Ok(relative))) => Path::new("~").join(relative),
            _ => path.to_owned(),
        };
        one_line(&short.to_string_lossy().replace('\\', "/"))
    }

    /// `text` with its paths given from the project's root, or else from `~`. They then hold in
    /// every checkout, and name no user.
    pub fn portable(&self, text: &str) -> String {
        let mut text = self.with_tilde(text);
        // A worktree can lie inside the main checkout, so it goes first.
        for top in self.project.tops().into_iter().rev() {
            let top = self.with_tilde(&top.to_string_lossy());
            if top != "~" {
                text = replace_folder(&text, &top, "");
            }
        }
        text
    }

    fn with_tilde(&self, text: &str) -> String {
        match &self.home {
            Some(home) => replace_folder(text, &home.to_string_lossy(), "~"),
            None => text.to_owned(),
        }
    }
}

pub fn home_folder() -> Option<PathBuf> {
    path_variable(if cfg!(windows) { "USERPROFILE" } else { "HOME" })
}

/// A variable of the environment. Empty means unset.
pub fn path_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}
