//! What each file held before `install` changed it: a backup for the user, and a copy by which
//! `uninstall` gives back the same bytes.

use anyhow::Result;
use lessonbook_store::{Places, StateFile, StateFolder};
use lessonbook_text::{short_id, stable_hash};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

const RECEIPTS: StateFile<BTreeMap<String, Record>> = StateFile::named("receipts.json");

#[derive(Serialize, Deserialize)]
struct Record {
    existed: bool,
    /// The hash of the file as `install` left it.
    installed: u64,
    /// In 0.1.0, the backup was also what `uninstall` gave back.
    #[serde(default)]
    has_own_copy: bool,
}

pub struct Receipt {
    folder: StateFolder,
    backup_name: String,
}

impl Receipt {
    pub fn of(places: &Places, path: &Path, owner: &str) -> Self {
        let id = short_id(&[&format!("{}{owner}", path.display())], 8);
        Self {
            folder: places.state().child("backups"),
            backup_name: format!("{id}-{}", path.file_name().unwrap_or_default().display()),
        }
    }

    /// The file without our part, if it is still as `install` left it. The inner `None` is no file.
    pub fn original(&self, now: &str) -> Option<Option<String>> {
        let receipts = self.folder.read(RECEIPTS).ok()?;
        let record = receipts.get(&self.backup_name)?;
        if record.installed != stable_hash(now) {
            return None;
        }
        match (record.existed, record.has_own_copy) {
            (false, _) => Some(None),
            (true, true) => self.folder.cached(&self.copy_name()).map(Some),
            (true, false) => self.folder.cached(&self.backup_name).map(Some),
        }
    }

    /// `rest` is what was `found`, less any earlier part of ours. `None` is no file.
    pub fn keep(&self, found: Option<&str>, rest: Option<&str>, installed: &str) -> Result<()> {
        let name = &self.backup_name;
        let mut receipts = self.folder.lock(RECEIPTS)?;
        let is_first = !receipts.contains_key(name) && self.folder.cached(name).is_none();
        if is_first && let Some(text) = found {
            self.folder.cache(name, text)?;
        }
        if let Some(text) = rest {
            self.folder.cache(&self.copy_name(), text)?;
        }
        let record = Record {
            existed: rest.is_some(),
            installed: stable_hash(installed),
            has_own_copy: true,
        };
        receipts.insert(name.clone(), record);
        Ok(receipts.save()?)
    }

    fn copy_name(&self) -> String {
        format!("{}.for-uninstall", self.backup_name)
    }
}
