//! What the last changes were, kept as the lines that differ.

use super::{Change, Changes};
use crate::{Places, StoreError, Stored};
use lessonbook_text::{Redacted, keep_last, stable_hash};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const MOST_OPERATIONS: usize = 50;

#[derive(Default, Serialize, Deserialize)]
pub struct Journal {
    pub operations: Vec<Operation>,
}

impl Stored for Journal {
    const NAME: &'static str = "journal.json";
}

#[derive(Serialize, Deserialize)]
pub struct Operation {
    pub summary: String,
    /// The checkout whose files it changed. `None` if it changed only personal ones.
    checkout: Option<PathBuf>,
    splices: Vec<Splice>,
}

#[derive(Serialize, Deserialize)]
struct Splice {
    path: PathBuf,
    /// The hash of the whole file before. `None` if there was no file.
    before: Option<u64>,
    is_scaffold: bool,
    /// The length and hash of the unchanged text on either side.
    head: (usize, u64),
    tail: (usize, u64),
    removed: String,
    inserted: String,
}

impl Journal {
    pub fn push(&mut self, operation: Operation) {
        self.operations.push(operation);
        keep_last(&mut self.operations, MOST_OPERATIONS);
    }

    pub fn take_last(&mut self, places: &Places) -> Option<Operation> {
        let is_here = |operation: &Operation| {
            operation
                .checkout
                .as_ref()
                .is_none_or(|root| *root == places.project.root)
        };
        self.operations
            .iter()
            .rposition(is_here)
            .map(|index| self.operations.remove(index))
    }
}

impl Operation {
    pub fn new<'a>(
        places: &Places,
        summary: &str,
        changes: impl Iterator<Item = &'a Change>,
    ) -> Self {
        let splices: Vec<Splice> = changes.map(Splice::new).collect();
        let checkout = splices
            .iter()
            .any(|splice| places.is_in_project(&splice.path))
            .then(|| places.project.root.clone());
        Self {
            summary: Redacted::line(summary, 300).to_string(),
            checkout,
            splices,
        }
    }

    pub fn reverse(&self, changes: &mut Changes) -> Result<(), StoreError> {
        let (scaffolds, splices): (Vec<&Splice>, Vec<&Splice>) =
            self.splices.iter().partition(|splice| splice.is_scaffold);
        let mut keeps_a_hand_edit = false;
        for splice in splices.into_iter().rev() {
            let now = changes.read(&splice.path)?;
            // A writer that was killed may never have reached this file.
            if now.as_ref().map(stable_hash) == splice.before {
                continue;
            }
            let reversed = now
                .and_then(|text| splice.reversed(&text))
                .ok_or_else(|| StoreError::EditedSince(splice.path.clone()))?;
            if splice.before.is_none() && reversed.is_empty() {
                changes.remove(&splice.path)?;
            } else {
                keeps_a_hand_edit |= Some(stable_hash(&reversed)) != splice.before;
                changes.write(&splice.path, reversed)?;
            }
        }
        for scaffold in scaffolds.into_iter().filter(|_| !keeps_a_hand_edit) {
            if changes.read(&scaffold.path)?.as_ref() == Some(&scaffold.inserted) {
                changes.remove(&scaffold.path)?;
            }
        }
        Ok(())
    }
}

impl Splice {
    fn new(change: &Change) -> Self {
        let (before, after) = (
            change.before.as_deref().unwrap_or_default(),
            change.after.as_deref().unwrap_or_default(),
        );
        let same_bytes = |pairs: &mut dyn Iterator<Item = (&str, &str)>| {
            pairs
                .take_while(|(a, b)| a == b)
                .map(|(line, _)| line.len())
                .sum()
        };
        let head: usize = same_bytes(
            &mut before
                .split_inclusive('\n')
                .zip(after.split_inclusive('\n')),
        );
        let tail: usize = same_bytes(
            &mut before[head..]
                .split_inclusive('\n')
                .rev()
                .zip(after[head..].split_inclusive('\n').rev()),
        );
        Self {
            path: change.path.clone(),
            before: change.before.as_ref().map(stable_hash),
            is_scaffold: change.is_scaffold,
            head: (head, stable_hash(&before[..head])),
            tail: (tail, stable_hash(&before[before.len() - tail..])),
            removed: before[head..before.len() - tail].to_owned(),
            inserted: after[head..after.len() - tail].to_owned(),
        }
    }

    /// `text` without this splice, if its lines are still there as they were written.
    fn reversed(&self, text: &str) -> Option<String> {
        let by_head = text
            .get(..self.head.0)
            .filter(|head| stable_hash(head) == self.head.1)
            .map(str::len);
        let tail_start = text
            .len()
            .checked_sub(self.tail.0)
            .filter(|at| text.get(*at..).map(stable_hash) == Some(self.tail.1));
        let by_tail = tail_start.and_then(|at| at.checked_sub(self.inserted.len()));
        let by_search = text
            .find(&self.inserted)
            .filter(|at| text.rfind(&self.inserted) == Some(*at));
        let stands_at = |at: &usize| {
            text.get(*at..)
                .is_some_and(|rest| rest.starts_with(&self.inserted))
        };
        let start = [by_head, by_tail, by_search]
            .into_iter()
            .flatten()
            .find(stands_at)?;
        let end = start + self.inserted.len();
        // A line that someone added to our entry would be left hanging under the one before.
        let is_continued = !self.inserted.is_empty()
            && tail_start != Some(end)
            && text[end..].starts_with([' ', '\t']);
        (!is_continued).then(|| [&text[..start], &self.removed, &text[end..]].concat())
    }
}
