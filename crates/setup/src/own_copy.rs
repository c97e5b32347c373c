//! Our own copy of the executables, for when they came from a folder that may vanish, such as the
//! cache of `npx`. Its path has no version in it, so an upgrade changes no registration.

use super::executables::{self, file_in, holds_all, is_our_executable, is_same_file, quoted_path};
use anyhow::Result;
use lessonbook_core::names::{CLI, PROGRAMS};
use lessonbook_store::{Places, StateFile, programs};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The sites that were installed from the copy. It stays until the last of them is uninstalled.
const SITES: StateFile<BTreeSet<PathBuf>> = StateFile::named("copy-used-by.json");

pub struct OwnCopy<'a> {
    places: &'a Places,
    /// The places whose set-up is being changed, one for each agent.
    sites: Vec<PathBuf>,
    is_dry_run: bool,
    pub folder: PathBuf,
    /// Where the user's shell may find the copy's CLI.
    command: Option<PathBuf>,
}

impl<'a> OwnCopy<'a> {
    pub fn new(places: &'a Places, sites: Vec<PathBuf>, is_dry_run: bool) -> Self {
        // Where uv and pipx put commands too, on every platform.
        let command_in = |home: &Path| file_in(&home.join(".local").join("bin"), CLI);
        Self {
            places,
            sites,
            is_dry_run,
            folder: places.state().path().join("bin"),
            command: places.home.as_deref().map(command_in),
        }
    }

    /// The folder of the executables that are being run, which may be the copy's.
    pub fn source(&self) -> Result<PathBuf> {
        let own = std::env::current_exe().unwrap_or_default();
        let is_own = |path: &Path| is_same_file(path, &own);
        if is_own(&self.cli()) || self.our_command().is_some_and(is_own) {
            return Ok(self.folder.clone());
        }
        executables::installed_folder()
    }

    /// Makes the copy the same as the executables in `source`, and gives it a command. Returns a
    /// line for each step.
    pub fn update(&self, source: &Path) -> Result<Vec<String>> {
        let needs_command = match self.our_command() {
            Some(command) => cfg!(windows) && differ(&file_in(source, CLI), command),
            None => self.namesake().is_none(),
        };
        if !self.is_dry_run {
            let state = self.places.state();
            state.update(SITES, |sites| sites.extend(self.sites.clone()))?;
        }
        let mut lines = Vec::new();
        for program in PROGRAMS {
            let (from, to) = (file_in(source, program), file_in(&self.folder, program));
            if differ(&from, &to) {
                lines.push(self.copy(&from, &to)?);
            }
        }
        if needs_command && let Some(command) = &self.command {
            lines.push(self.link(command));
        }
        Ok(lines)
    }

    /// Removes the copy, unless another site still uses it. Returns a line for each step.
    pub fn release(&self) -> Result<Vec<String>> {
        let state = self.places.state();
        if state.has(SITES) && !self.is_dry_run {
            state.update(SITES, |sites| {
                sites.retain(|site| !self.sites.contains(site))
            })?;
        }
        if self.other_site()?.is_some() {
            return Ok(Vec::new());
        }
        let mut files = Vec::from_iter(self.our_command().map(Path::to_owned));
        let copies = PROGRAMS.map(|program| file_in(&self.folder, program));
        files.extend(copies.into_iter().filter(|copy| copy.is_file()));
        let mut lines = Vec::new();
        for file in files {
            lines.push(self.remove(&file)?);
        }
        Ok(lines)
    }

    /// Another site that uses the copy, and still exists.
    pub fn other_site(&self) -> Result<Option<PathBuf>> {
        let sites = self.places.state().read(SITES)?;
        let is_other =
            |site: &PathBuf| site.exists() && !self.sites.iter().any(|own| is_same_file(site, own));
        Ok(sites.into_iter().find(is_other))
    }

    /// How to run the copy, unless typing `lessonbook` does that.
    pub fn advice_on_running(&self) -> Option<String> {
        let by_path = quoted_path(&self.folder, CLI);
        let command = self.our_command();
        if let Some((command, found)) = command.zip(self.first_on_path())
            && is_same_file(command, &found)
        {
            return None;
        }
        if let Some(other) = self.namesake() {
            let other = self.places.show(&other);
            return Some(format!(
                "{other} was there already, and was left alone. Run this Lessonbook as {by_path}"
            ));
        }
        Some(match command.and_then(Path::parent) {
            Some(folder) => format!(
                "To type `lessonbook`, add {} to your PATH. Until then, run it as {by_path}",
                folder.display()
            ),
            None => format!("Run Lessonbook as {by_path}"),
        })
    }

    fn cli(&self) -> PathBuf {
        file_in(&self.folder, CLI)
    }

    /// The command, if we made it. On Windows it is a copy, and uv would have put all four there.
    fn our_command(&self) -> Option<&Path> {
        let command = self.command.as_deref()?;
        let is_ours = if cfg!(windows) {
            self.cli().exists() && is_our_executable(command) && !holds_all(command.parent()?)
        } else {
            command.read_link().is_ok_and(|target| target == self.cli())
        };
        is_ours.then_some(command)
    }

    /// Another program of our name, which we must neither replace nor hide.
    fn namesake(&self) -> Option<PathBuf> {
        let in_our_place = self.command.clone();
        let in_our_place = in_our_place.filter(|path| path.symlink_metadata().is_ok());
        let ours = self.our_command();
        let mut found = self.first_on_path().into_iter().chain(in_our_place);
        found.find(|path| !ours.is_some_and(|ours| is_same_file(ours, path)))
    }

    /// As the user's shell will find it. `npx` and `uvx` add their own folders for this run only.
    fn first_on_path(&self) -> Option<PathBuf> {
        let mut found = which::which_all(CLI).ok()?;
        found.find(|path| !executables::is_fleeting(self.places, path.parent().unwrap_or(path)))
    }

    fn copy(&self, from: &Path, to: &Path) -> Result<String> {
        let shown = self.places.show(to);
        if self.is_dry_run {
            return Ok(format!("Would copy {shown}"));
        }
        programs::copy(from, to)?;
        Ok(format!("Copied {shown}"))
    }

    /// A failure is only told, since the hooks work without it.
    fn link(&self, command: &Path) -> String {
        let shown = self.places.show(command);
        if self.is_dry_run {
            return format!("Would add the command {shown}");
        }
        match programs::link(&self.cli(), command) {
            Ok(()) => format!("Added the command {shown}"),
            Err(error) => format!("The command was not added: {error}"),
        }
    }

    fn remove(&self, path: &Path) -> Result<String> {
        let shown = self.places.show(path);
        if self.is_dry_run {
            return Ok(format!("Would remove {shown}"));
        }
        let left = programs::remove(path)?.map(|left| self.places.show(&left));
        // This fails, as it should, until the folder is empty.
        std::fs::remove_dir(&self.folder).ok();
        Ok(match left {
            None => format!("Removed {shown}"),
            Some(left) => {
                format!("{shown} is running, so it was renamed to {left}, which you can delete")
            }
        })
    }
}

fn differ(one: &Path, other: &Path) -> bool {
    std::fs::read(one).ok() != std::fs::read(other).ok()
}
