//! The folders that have skills of their own: a project's packages, and added directories.
//!
//! A package is named by its path from the project's root. The root itself is the empty name.

use crate::{DOT_CLAUDE, Places, git};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Duration;

const SKILLS_OF_A_PACKAGE: &str = "/.claude/skills/";
/// A session's start waits for the search, and a huge checkout can take much longer.
const LONGEST_SEARCH: Duration = Duration::from_secs(1);

/// The folders with skills of their own, besides the user's and the project's top.
#[derive(Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkillPlaces {
    /// From the project's root, with `/`. Of two that have the same skill, the first wins.
    pub packages: Vec<String>,
    /// Folders outside the project. Their lessons are read, and never written.
    pub added: Vec<PathBuf>,
}

/// Those above the start come first.
pub fn all(places: &Places) -> Vec<String> {
    let mut packages = above_the_start(places);
    for package in &places.skills.packages {
        if !packages.contains(package) {
            packages.push(package.clone());
        }
    }
    packages
}

/// From where Claude Code was started up to the root.
pub fn above_the_start(places: &Places) -> Vec<String> {
    let folders = places.project.start.ancestors();
    let inside = folders.take_while(|folder| folder.starts_with(&places.project.root));
    Vec::from_iter(inside.filter_map(|folder| name_of(places, folder)))
}

/// Claude Code's folders from the start up to the root, and then the user's.
pub fn config_folders(places: &Places) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for package in above_the_start(places) {
        folders.push(places.project.root.join(package).join(DOT_CLAUDE));
    }
    folders.push(places.config.clone());
    folders
}

/// The name of a folder of this checkout or of the main one.
pub fn name_of(places: &Places, folder: &Path) -> Option<String> {
    let relative = places.project.relative(folder)?;
    let parts: Option<Vec<&str>> = relative.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}

/// Those that git knows of. Any other is learnt from the transcript, when its skill is used.
pub(crate) fn with_skills(places: &Places) -> Vec<String> {
    // A search of the whole home folder would be slow, and would find other projects.
    let root = &places.project.root;
    if places.home.as_ref() == Some(root) || places.project.git_folder.is_none() {
        return Vec::new();
    }
    let glob = format!(":(glob)*/**{SKILLS_OF_A_PACKAGE}**");
    let tracked_or_new = ["ls-files", "-zco", "--exclude-standard", "--", &glob];
    let files = git::output_within(LONGEST_SEARCH, root, &tracked_or_new).unwrap_or_default();
    let mut packages = Vec::new();
    for file in files.split('\0') {
        let package = file.split_once(SKILLS_OF_A_PACKAGE);
        packages.extend(package.map(|(package, _)| package.to_owned()));
    }
    packages.sort();
    packages.dedup();
    packages
}
