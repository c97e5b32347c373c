//! The one way in which a person's files are changed: all of a set of changes or none, under
//! one lock.

mod journal;
mod splice;
mod undo;

pub use undo::{FileState, Stuck, UndoPlan, UndoTarget};

use crate::disk::Owner;
use crate::error::Doing;
use crate::{Locked, Places, StoreError, disk, log};
use journal::{JOURNAL, Journal};
use lessonbook_text::conflict;
use similar::{ChangeTag, TextDiff};
use splice::Splice;
use std::path::{Path, PathBuf};

/// A first lesson makes the host's folder, `skills` and the skill's own folder.
const MOST_FOLDERS_MADE: usize = 3;

/// `None` is a file that does not exist.
type Text = Option<String>;

#[derive(Debug, Clone)]
pub struct Change {
    pub path: PathBuf,
    pub before: Text,
    pub after: Text,
    /// The file is made only to go with the others, as a skill's SKILL.md is.
    is_scaffold: bool,
}

impl Change {
    /// The lines with text in them that the file did not have.
    pub fn added_lines(&self) -> Vec<&str> {
        lines_only_in(self.after.as_deref(), self.before.as_deref())
    }

    pub fn removed_lines(&self) -> Vec<&str> {
        lines_only_in(self.before.as_deref(), self.after.as_deref())
    }

    pub fn unified_diff(&self, places: &Places) -> String {
        let name =
            |text: Option<&str>| text.map_or("/dev/null".to_owned(), |_| places.show(&self.path));
        let (before, after) = (self.before.as_deref(), self.after.as_deref());
        TextDiff::from_lines(before.unwrap_or_default(), after.unwrap_or_default())
            .unified_diff()
            .context_radius(2)
            .header(&name(before), &name(after))
            .to_string()
    }
}

fn lines_only_in<'a>(text: Option<&'a str>, other: Option<&str>) -> Vec<&'a str> {
    let text = text.unwrap_or_default();
    let lines: Vec<&str> = text.lines().collect();
    TextDiff::from_lines(other.unwrap_or_default(), text)
        .iter_all_changes()
        .filter(|line| line.tag() == ChangeTag::Insert)
        .filter_map(|line| lines.get(line.new_index()?).copied())
        .filter(|line| !line.trim().is_empty())
        .collect()
}

/// Changes that have been planned. Reading through them shows the files as they would be.
pub struct Changes<'a> {
    places: &'a Places,
    /// Its lock is the writers' lock. A rename would defeat a lock on the file itself.
    journal: Option<Locked<Journal>>,
    planned: Vec<Change>,
}

impl<'a> Changes<'a> {
    /// For showing what would happen. Committing it writes nothing.
    pub fn rehearsal(places: &'a Places) -> Self {
        Self {
            places,
            journal: None,
            planned: Vec::new(),
        }
    }

    /// Waits for other writers, so that what is read from now on is still true at the commit.
    pub fn begin(places: &'a Places) -> Result<Self, StoreError> {
        Ok(Self {
            journal: Some(places.state().lock(JOURNAL)?),
            ..Self::rehearsal(places)
        })
    }

    pub fn is_rehearsal(&self) -> bool {
        self.journal.is_none()
    }

    pub fn planned(&self) -> impl Iterator<Item = &Change> {
        self.planned
            .iter()
            .filter(|change| change.before != change.after)
    }

    pub fn read(&self, path: &Path) -> Result<Option<String>, StoreError> {
        match self.planned.iter().find(|change| change.path == path) {
            Some(change) => Ok(change.after.clone()),
            None => self.places.read(path),
        }
    }

    /// Files are written in the order of their first change, so plan a lesson's new home before
    /// its removal.
    pub fn write(&mut self, path: &Path, text: String) -> Result<(), StoreError> {
        self.plan_unless_conflicted(path, Some(text))
    }

    /// As `write`, but the file may have a merge conflict, which `text` resolves.
    pub fn write_resolved(&mut self, path: &Path, text: String) -> Result<(), StoreError> {
        self.plan(path, Some(text), false)
    }

    pub fn remove(&mut self, path: &Path) -> Result<(), StoreError> {
        self.plan_unless_conflicted(path, None)
    }

    /// Writes a file only if there is none.
    pub fn scaffold(&mut self, path: &Path, text: String) -> Result<(), StoreError> {
        match path.symlink_metadata() {
            Ok(_) => Ok(()),
            Err(_) => self.plan(path, Some(text), true),
        }
    }

    fn plan_unless_conflicted(&mut self, path: &Path, after: Text) -> Result<(), StoreError> {
        let before = self.read(path)?;
        let conflicts = conflict::find(before.as_deref().unwrap_or_default());
        match conflicts.first().filter(|_| before != after) {
            Some(conflict) => Err(StoreError::Conflicted(path.to_owned(), conflict.line)),
            None => self.plan(path, after, false),
        }
    }

    fn plan(&mut self, path: &Path, after: Text, is_scaffold: bool) -> Result<(), StoreError> {
        if let Some(change) = self.planned.iter_mut().find(|change| change.path == path) {
            change.after = after;
            return Ok(());
        }
        let path = path.to_owned();
        if self.places.added_folder_of(&path).is_some() {
            return Err(StoreError::Outside(path));
        }
        let before = self.places.read(&path)?;
        let is_read_only =
            |real: PathBuf| real.metadata().is_ok_and(|it| it.permissions().readonly());
        if before != after && is_read_only(self.places.resolve(&path)?) {
            return Err(StoreError::ReadOnly(path));
        }
        self.planned.push(Change {
            path,
            before,
            after,
            is_scaffold,
        });
        Ok(())
    }

    /// Writes the changes, so that `undo` can reverse them.
    pub fn commit(mut self, summary: &str) -> Result<(), StoreError> {
        let splices: Vec<Splice> = self.planned().map(Splice::new).collect();
        let Some(mut journal) = self.journal.take() else {
            return Ok(());
        };
        if splices.is_empty() {
            return Ok(());
        }
        // The journal goes first: whatever a kill leaves behind can then be undone.
        journal.begin(self.places, summary, splices);
        journal.save()?;
        let outcome = self.apply();
        if outcome.is_err() {
            journal.operations.pop();
        } else if let Some(operation) = journal.operations.last_mut() {
            operation.is_unfinished = false;
        }
        // What became of the user's files is what must be reported.
        log::or_logged(journal.save());
        outcome
    }

    /// Writes changes that have their own way back, as `install` has.
    pub fn commit_unrecorded(self) -> Result<(), StoreError> {
        if self.is_rehearsal() {
            return Ok(());
        }
        self.apply()
    }

    fn apply(&self) -> Result<(), StoreError> {
        let changes: Vec<&Change> = self.planned().collect();
        for Change { path, before, .. } in &changes {
            if !self.places.read(path).is_ok_and(|now| now == *before) {
                return Err(StoreError::Changed(path.clone()));
            }
        }
        for (index, change) in changes.iter().enumerate() {
            if let Err(error) = self.put(&change.path, change.after.as_deref()) {
                for done in changes[..index].iter().rev() {
                    if let Err(fault) = self.put(&done.path, done.before.as_deref()) {
                        log::record("rollback", &fault.to_string());
                    }
                }
                self.remove_emptied_folders(&change.path);
                return Err(error);
            }
        }
        Ok(())
    }

    fn put(&self, path: &Path, text: Option<&str>) -> Result<(), StoreError> {
        let real = self.places.resolve(path)?;
        let Some(text) = text else {
            fs_err::remove_file(&real)?;
            self.remove_emptied_folders(path);
            return Ok(());
        };
        std::fs::create_dir_all(real.parent().unwrap_or(&real))
            .and_then(|()| disk::replace(&real, text, Owner::User))
            .doing("write", path)
    }

    fn remove_emptied_folders(&self, file: &Path) {
        let project = &self.places.project;
        let tops = [&self.places.config, &project.root, &project.main];
        let is_inner = |folder: &&Path| !tops.iter().any(|top| top.starts_with(folder));
        let folders = file.ancestors().skip(1).take(MOST_FOLDERS_MADE);
        for folder in folders.take_while(is_inner) {
            if std::fs::remove_dir(folder).is_err() {
                return;
            }
        }
    }
}
