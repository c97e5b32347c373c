//! Where things are for one user in one project.

use crate::error::Doing;
use crate::{Folder, Project, StoreError, disk};
use lessonbook_host::layout::project_slug;
use lessonbook_host::settings::Settings;
use lessonbook_text::{one_line, replace_folder, short_id};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone)]
pub struct Places {
    /// Claude Code's config folder.
    pub config: PathBuf,
    pub project: Project,
    home: Option<PathBuf>,
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

fn home() -> Option<PathBuf> {
    variable(if cfg!(windows) { "USERPROFILE" } else { "HOME" })
}

fn expand_tilde(path: PathBuf) -> PathBuf {
    path.strip_prefix("~")
        .ok()
        .and_then(|rest| Some(home()?.join(rest)))
        .unwrap_or(path)
}

pub(crate) fn config_folder() -> Result<PathBuf, StoreError> {
    let folder = variable("CLAUDE_CONFIG_DIR")
        .map(expand_tilde)
        .or_else(|| Some(home()?.join(".claude")));
    let folder = folder.ok_or(StoreError::NoHome)?;
    std::path::absolute(&folder).doing("find", &folder)
}

impl Places {
    /// For `cwd`, or else this process's own directory.
    pub fn find(cwd: Option<&Path>) -> Result<Self, StoreError> {
        let cwd = cwd.unwrap_or(Path::new("."));
        let cwd = std::path::absolute(cwd).doing("find", cwd)?;
        let project = Project::around(&cwd, variable("CLAUDE_PROJECT_DIR").as_deref());
        Ok(Self {
            config: config_folder()?,
            project,
            home: home(),
        })
    }

    pub fn for_project(&self, project: Project) -> Self {
        Self {
            project,
            ..self.clone()
        }
    }

    pub fn state(&self) -> Folder {
        Folder::root(&self.config)
    }

    pub fn project_state(&self) -> Folder {
        self.state().child("projects").child(&self.project.key())
    }

    /// State of this worktree alone.
    pub fn checkout_state(&self) -> Folder {
        self.project_state()
            .child(&short_id(&[&self.project.root.to_string_lossy()], 16))
    }

    /// The id is hashed, so that nothing in it can name another place.
    pub fn session_state(&self, session_id: &str) -> Folder {
        self.state()
            .child("sessions")
            .child(&short_id(&[session_id], 16))
    }

    pub fn user_skills(&self) -> PathBuf {
        self.config.join("skills")
    }

    pub fn is_in_project(&self, path: &Path) -> bool {
        !path.starts_with(&self.config)
            && (path.starts_with(&self.project.root) || path.starts_with(&self.project.main))
    }

    /// The real file behind `path`. A link in a project may lead only to a like file in that project.
    pub(crate) fn resolve(&self, path: &Path) -> Result<PathBuf, StoreError> {
        let real = disk::resolve(path).doing("follow", path)?;
        let inside = real
            .strip_prefix(&self.project.root)
            .or(real.strip_prefix(&self.project.main));
        let is_like = inside.is_ok_and(|inside| {
            real.extension() == path.extension()
                && !inside.iter().any(|part| part.eq_ignore_ascii_case(".git"))
        });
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
        let in_project = path
            .strip_prefix(&self.project.root)
            .ok()
            .filter(|_| self.is_in_project(path))
            .map(Path::to_owned);
        let in_home = || Some(Path::new("~").join(path.strip_prefix(self.home.as_ref()?).ok()?));
        one_line(
            &in_project
                .or_else(in_home)
                .unwrap_or(path.to_owned())
                .to_string_lossy()
                .replace('\\', "/"),
        )
    }

    /// `text` with its paths given from the project's root, or else from `~`. They then hold in every
    /// checkout, and name no user.
    pub fn portable(&self, text: &str) -> String {
        let mut text = self.with_tilde(text);
        let mut tops = self.project.tops();
        // A worktree can lie inside the main checkout.
        tops.reverse();
        for top in tops {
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

    /// The settings files that Claude Code reads here, the one that wins first.
    pub fn settings_files(&self) -> Vec<PathBuf> {
        let project = self.project.root.join(".claude");
        let mut files = vec![
            project.join("settings.local.json"),
            project.join("settings.json"),
            self.config.join("settings.json"),
        ];
        files.dedup();
        files
    }

    /// Where Claude Code keeps this project's memory.
    pub fn memory(&self) -> PathBuf {
        self.chosen_memory()
            .map_or_else(|| self.default_memory(), |(folder, _)| folder)
    }

    /// As `memory`, unless a checked-in file chose the place.
    pub fn writable_memory(&self) -> Result<PathBuf, StoreError> {
        let Some((folder, file)) = self.chosen_memory() else {
            return Ok(self.default_memory());
        };
        let relative = file
            .strip_prefix(&self.project.root)
            .ok()
            .filter(|_| self.is_in_project(&file));
        let is_private =
            |file: &Path| file.ends_with("settings.local.json") && self.project.ignores(file);
        if relative.is_none_or(is_private) {
            Ok(folder)
        } else {
            Err(StoreError::MemoryChosenByRepository)
        }
    }

    fn chosen_memory(&self) -> Option<(PathBuf, PathBuf)> {
        self.settings_files().into_iter().find_map(|file| {
            let settings = Settings::parse(&self.read(&file).ok()??).ok()?;
            Some((
                self.project
                    .root
                    .join(expand_tilde(settings.auto_memory_directory()?.into())),
                file,
            ))
        })
    }

    fn default_memory(&self) -> PathBuf {
        let named = variable("CLAUDE_CODE_PROJECT_DIR_NAME")
            .filter(|_| variable("CLAUDE_CONFIG_DIR").is_some());
        let name = named.and_then(|name| name.file_name().map(PathBuf::from));
        self.config
            .join("projects")
            .join(name.unwrap_or_else(|| project_slug(&self.project.identity).into()))
            .join("memory")
    }
}
