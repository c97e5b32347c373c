//! Which lesson files a skill's folder holds. Their names may be in any letter case, so the folder
//! has to be listed.

use lessonbook_format::LessonKind;
use std::path::{Path, PathBuf};

/// Where many skills keep all that is not their SKILL.md.
const REFERENCES: &str = "references";
const LOCAL_ENDING: &str = ".local.md";
const ARCHIVE_ENDING: &str = ".archive.md";

/// The lesson files of one skill, the one that takes new entries first. A file counts even if
/// only its archive is left.
pub fn files_in(folder: &Path) -> Vec<(LessonKind, PathBuf)> {
    let names = names_in(folder);
    let mut files = files_among(folder, &names);
    let inside = names.iter().map(|name| folder.join(name));
    for inner in inside.filter(|path| is_references(path)) {
        files.extend(files_among(&inner, &names_in(&inner)));
    }
    files
}

/// The kind of lesson that a skill's file of this name holds.
pub fn kind_named(name: &str) -> Option<LessonKind> {
    let name = name.to_ascii_lowercase().replace(LOCAL_ENDING, ".md");
    LessonKind::all().find(|kind| kind.belongs_to_a_skill() && name == kind.file_name())
}

pub fn has_a_local_name(path: &Path) -> bool {
    let path = path.to_string_lossy().to_ascii_lowercase();
    path.ends_with(LOCAL_ENDING)
}

pub fn is_references(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    name.eq_ignore_ascii_case(REFERENCES)
}

/// An archive has the name of its lesson file.
fn names_in(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let mut names = Vec::from_iter(names.map(|name| name.replace(ARCHIVE_ENDING, ".md")));
    // Lower case sorts after capitals, and our own spelling is to come first.
    names.sort_by(|a, b| b.cmp(a));
    names.dedup();
    names
}

fn files_among(folder: &Path, names: &[String]) -> Vec<(LessonKind, PathBuf)> {
    let file = |name: &String| Some((kind_named(name)?, folder.join(name)));
    names.iter().filter_map(file).collect()
}
