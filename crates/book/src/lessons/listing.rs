//! Which lesson files a skill's folder holds.
//!
//! Their names may be in any letter case, so the folder has to be listed, and that is too slow
//! for 500 skills on every tool call. A listing is therefore kept until its folder changes.

use crate::store::Places;
use lessonbook_core::lesson::LessonKind;
use lessonbook_text::stable_hash;
use std::collections::HashMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

/// Where many skills keep all that is not their SKILL.md.
const REFERENCES: &str = "references";
const ARCHIVE_ENDING: &str = ".archive.md";
const CACHE: &str = "listings.tsv";
/// Some file systems keep times to two seconds, so a folder changed since then could change again
/// without a sign.
const SETTLING: Duration = Duration::from_secs(2);
/// No file's name holds it.
const BETWEEN_NAMES: &str = "/";

/// The names that matter in each folder, by a stamp of the folder.
#[derive(Default)]
pub struct Listings {
    kept: HashMap<u64, String>,
    used: Vec<u64>,
    has_news: bool,
}

impl Listings {
    pub fn read(places: &Places) -> Self {
        let text = places.checkout_state().cached(CACHE).unwrap_or_default();
        let entry = |line: &str| {
            let (stamp, names) = line.split_once('\t')?;
            Some((stamp.parse().ok()?, names.to_owned()))
        };
        Self {
            kept: text.lines().filter_map(entry).collect(),
            ..Self::default()
        }
    }

    pub fn save(self, places: &Places) {
        if !self.has_news {
            return;
        }
        let mut text = String::new();
        for stamp in &self.used {
            text += &format!("{stamp}\t{}\n", self.kept[stamp]);
        }
        places.checkout_state().cache(CACHE, &text).ok();
    }

    /// The lesson files of one skill, the one that takes new entries first. A file counts even if
    /// only its archive is left.
    pub fn files_in(&mut self, folder: &Path) -> Vec<(LessonKind, PathBuf)> {
        let names = self.names_in(folder);
        let mut files = files_among(folder, &names);
        for name in names.split(BETWEEN_NAMES) {
            if name.eq_ignore_ascii_case(REFERENCES) {
                let inner = folder.join(name);
                files.extend(files_among(&inner, &self.names_in(&inner)));
            }
        }
        files
    }

    fn names_in(&mut self, folder: &Path) -> String {
        let Ok(metadata) = folder.metadata() else {
            return String::new();
        };
        let stamp = stamp_of(folder, &metadata);
        if let Some(names) = self.kept.get(&stamp) {
            self.used.push(stamp);
            return names.clone();
        }
        let Ok(names) = list(folder) else {
            return String::new();
        };
        let age = metadata.modified().ok().and_then(|at| at.elapsed().ok());
        if age.is_some_and(|age| age > SETTLING) {
            self.kept.insert(stamp, names.clone());
            self.used.push(stamp);
            self.has_news = true;
        }
        names
    }
}

/// The kind of lesson that a skill's file of this name holds.
pub fn kind_named(name: &str) -> Option<LessonKind> {
    let mut kinds = LessonKind::ALL.into_iter();
    kinds.find(|kind| kind.belongs_to_a_skill() && name.eq_ignore_ascii_case(kind.file_name()))
}

pub fn is_references(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    name.eq_ignore_ascii_case(REFERENCES)
}

fn list(folder: &Path) -> std::io::Result<String> {
    let mut names = Vec::new();
    for entry in folder.read_dir()?.flatten() {
        let mut name = entry.file_name().to_string_lossy().into_owned();
        if let Some(stem) = name.strip_suffix(ARCHIVE_ENDING) {
            name = format!("{stem}.md");
        }
        if name.eq_ignore_ascii_case(REFERENCES) || kind_named(&name).is_some() {
            names.push(name);
        }
    }
    // Lower case sorts after capitals, and our own spelling is to come first.
    names.sort_by(|a, b| b.cmp(a));
    names.dedup();
    Ok(names.join(BETWEEN_NAMES))
}

fn files_among(folder: &Path, names: &str) -> Vec<(LessonKind, PathBuf)> {
    let names = names.split(BETWEEN_NAMES);
    names
        .filter_map(|name| Some((kind_named(name)?, folder.join(name))))
        .collect()
}

fn stamp_of(folder: &Path, metadata: &Metadata) -> u64 {
    let modified = metadata.modified().unwrap_or(UNIX_EPOCH);
    let modified = modified.duration_since(UNIX_EPOCH).unwrap_or_default();
    let mut facts = folder.as_os_str().as_encoded_bytes().to_vec();
    facts.extend(modified.as_nanos().to_le_bytes());
    // Unpacking an archive sets a folder's time back, but not this one.
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        facts.extend(metadata.ctime().to_le_bytes());
        facts.extend(metadata.ctime_nsec().to_le_bytes());
    }
    stable_hash(facts)
}
