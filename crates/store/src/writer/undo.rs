//! Taking back a change: in all of its files, or in none.

use super::Changes;
use super::journal::{JOURNAL, Operation, Warning};
use super::splice::Splice;
use crate::{StoreError, log};
use chrono::{TimeDelta, Utc};
use lessonbook_text::stable_hash;
use std::path::PathBuf;

/// After this long, the user may have forgotten which change the next `undo` takes.
const WARNING_LASTS: TimeDelta = TimeDelta::minutes(10);

/// What `undo` would do.
pub struct UndoPlan {
    /// The newest changes, which cannot be reversed as the files are now. They stay in the journal.
    pub stuck: Vec<Stuck>,
    /// The newest change that can be reversed.
    pub target: Option<UndoTarget>,
}

pub struct UndoTarget {
    pub summary: String,
    /// Stuck changes come before it, and the user has not just been told so.
    pub needs_warning: bool,
    index: usize,
    situation: u64,
}

pub struct Stuck {
    pub summary: String,
    pub files: Vec<(PathBuf, FileState)>,
}

/// What one file shows of a change.
pub enum FileState {
    HoldsIt,
    LacksIt,
    Edited,
    Unusable(StoreError),
}

impl Changes<'_> {
    /// Plans the reverse of the newest change, to this project or to personal files, that has one.
    pub fn plan_undo(&mut self) -> Result<UndoPlan, StoreError> {
        let journal = self.places.state().read(JOURNAL)?;
        let (mut stuck, mut target) = (Vec::new(), None);
        let mut passed: Vec<&Operation> = Vec::new();
        for (index, operation) in journal.operations.iter().enumerate().rev() {
            if !operation.concerns(&self.places.project) {
                continue;
            }
            let summary = operation.summary.clone();
            if let Err(files) = self.reverse(operation, &passed) {
                self.planned.clear();
                stuck.push(Stuck { summary, files });
                passed.push(operation);
                continue;
            }
            let situation = self.situation(operation, &passed);
            let is_warned = journal.warning.is_some_and(|warning| {
                warning.situation == situation && Utc::now() - warning.at < WARNING_LASTS
            });
            target = Some(UndoTarget {
                summary,
                needs_warning: !passed.is_empty() && !is_warned,
                index,
                situation,
            });
            break;
        }
        Ok(UndoPlan { stuck, target })
    }

    /// Writes nothing but a note that the user has been told what the next `undo` takes.
    pub fn warn_of_undo(self, target: &UndoTarget) -> Result<(), StoreError> {
        let Some(mut journal) = self.journal else {
            return Ok(());
        };
        journal.warning = Some(Warning {
            situation: target.situation,
            at: Utc::now(),
        });
        journal.save()
    }

    pub fn commit_undo(mut self, target: &UndoTarget) -> Result<(), StoreError> {
        let Some(mut journal) = self.journal.take() else {
            return Ok(());
        };
        // If this is killed between two files, the next `undo` does the rest.
        let was_unfinished = journal.operations[target.index].is_unfinished;
        journal.operations[target.index].is_unfinished = true;
        journal.save()?;
        if let Err(error) = self.apply() {
            journal.operations[target.index].is_unfinished = was_unfinished;
            log::or_logged(journal.save());
            return Err(error);
        }
        journal.operations.remove(target.index);
        journal.warning = None;
        journal.save()
    }

    /// A change that is only partly there is left alone: on another branch, an untracked archive
    /// may hold the last copy of an entry. The exception is one whose writer was killed.
    fn reverse(
        &mut self,
        operation: &Operation,
        passed: &[&Operation],
    ) -> Result<(), Vec<(PathBuf, FileState)>> {
        let (scaffolds, splices): (Vec<&Splice>, Vec<&Splice>) =
            (operation.splices.iter()).partition(|splice| splice.is_scaffold);
        let mut files = Vec::new();
        // Last first, so that an entry is back in its old home before it leaves the new one.
        for splice in splices.iter().rev() {
            let state = self.reverse_file(operation, splice);
            let state = state.unwrap_or_else(FileState::Unusable);
            files.push((splice.path.clone(), state));
        }
        let is_ready = files.iter().all(|(_, state)| match state {
            FileState::HoldsIt => true,
            FileState::LacksIt => operation.is_unfinished,
            FileState::Edited | FileState::Unusable(_) => false,
        });
        let is_as_before = |splice: &&Splice| {
            let text = self.read(&splice.path);
            text.is_ok_and(|text| text.map(stable_hash) == splice.before)
        };
        if is_ready && splices.iter().all(is_as_before) {
            for scaffold in scaffolds {
                self.remove_scaffold(scaffold, passed);
            }
        }
        if !is_ready || self.planned().next().is_none() {
            return Err(files);
        }
        Ok(())
    }

    fn reverse_file(
        &mut self,
        operation: &Operation,
        splice: &Splice,
    ) -> Result<FileState, StoreError> {
        let path = &splice.path;
        // `Places` vets the links of this checkout and the main one, but not of a third.
        let is_in_third = !self.places.is_in_project(path)
            && !path.starts_with(&self.places.config)
            && (operation.checkout.iter()).any(|checkout| path.starts_with(checkout));
        if is_in_third && self.places.resolve(path)? != *path {
            return Err(StoreError::Astray(path.clone()));
        }
        match splice.reverse(self.read(path)?.as_deref()) {
            Ok(text) if text.is_empty() && splice.before.is_none() => self.remove(path)?,
            Ok(text) => self.write(path, text)?,
            Err(state) => return Ok(state),
        }
        Ok(FileState::HoldsIt)
    }

    /// It stays if it was edited, or if a later change in its folder may need it.
    fn remove_scaffold(&mut self, scaffold: &Splice, passed: &[&Operation]) {
        let mut later = passed.iter().flat_map(|operation| &operation.splices);
        let is_needed = later.any(|splice| splice.path.parent() == scaffold.path.parent());
        let text = self.read(&scaffold.path).ok().flatten();
        if !is_needed && text.as_ref() == Some(&scaffold.inserted) {
            self.remove(&scaffold.path).ok();
        }
    }

    /// Changes when the user edits a stuck change's files, as they then mean to try that one again.
    fn situation(&self, target: &Operation, passed: &[&Operation]) -> u64 {
        let mut parts = vec![target.summary.clone()];
        for operation in passed {
            parts.push(operation.summary.clone());
            for splice in &operation.splices {
                parts.extend(self.places.read(&splice.path).ok().flatten());
            }
        }
        stable_hash(parts.join("\0"))
    }
}
