//! What each file held before `install` changed it. That is the backup, and it lets `uninstall` give back the same bytes.

use anyhow::Result;
use lessonbook_store::{Folder, Places, Stored};
use lessonbook_text::{short_id, stable_hash};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Default, Serialize, Deserialize)]
struct Receipts(BTreeMap<String, Receipt>);

impl Stored for Receipts {
    const NAME: &'static str = "receipts.json";
}

#[derive(Serialize, Deserialize)]
struct Receipt {
    existed: bool,
    /// The hash of the file as `install` left it.
    installed: u64,
}

fn folder(places: &Places) -> Folder {
    places.state().child("backups")
}

fn backup_name(path: &Path) -> String {
    format!(
        "{}-{}",
        short_id(&[&path.to_string_lossy()], 8),
        path.file_name().unwrap_or_default().display()
    )
}

/// What the file was before `install`, if it is still as `install` left it. The inner `None` is no file.
pub fn original(places: &Places, path: &Path, now: &str) -> Option<Option<String>> {
    let receipts: Receipts = folder(places).read().ok()?;
    let receipt = receipts
        .0
        .get(&backup_name(path))
        .filter(|receipt| receipt.installed == stable_hash(now))?;
    if receipt.existed {
        folder(places).cached(&backup_name(path)).map(Some)
    } else {
        Some(None)
    }
}

pub fn keep(places: &Places, path: &Path, original: Option<&str>, installed: &str) -> Result<()> {
    if let Some(text) = original {
        folder(places).cache(&backup_name(path), text)?;
    }
    let receipt = Receipt {
        existed: original.is_some(),
        installed: stable_hash(installed),
    };
    Ok(folder(places)
        .update(|receipts: &mut Receipts| receipts.0.extend([(backup_name(path), receipt)]))?)
}
