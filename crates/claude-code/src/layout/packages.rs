//! The folders that have skills of their own: a project's packages, and added directories.
//!
//! A package is named by its path from the project's root. The root itself is the empty name.

use super::{DOT_CLAUDE, skills};
use lessonbook_book::store::{Places, SkillPlaces};
use memchr::memmem::Finder;
use serde::Deserialize;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

const SKILLS_OF_A_PACKAGE: &str = "/.claude/skills/";
const BUFFER: usize = 128 * 1024;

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
    inside
        .filter_map(|folder| name_of(places, folder))
        .collect()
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
pub fn with_skills(places: &Places) -> Vec<String> {
    // A search of the whole home folder would be slow, and would find other projects.
    if places.home.as_ref() == Some(&places.project.root) {
        return Vec::new();
    }
    let glob = format!("*/**{SKILLS_OF_A_PACKAGE}**");
    let mut packages = Vec::new();
    for file in places.project.files_matching(&glob) {
        let package = file.split_once(SKILLS_OF_A_PACKAGE);
        packages.extend(package.map(|(package, _)| package.to_owned()));
    }
    packages.sort();
    packages.dedup();
    packages
}

/// No hook is told where a skill is, but the transcript says where Claude Code has looked.
pub fn with_skill(places: &Places, name: &str, transcript: Option<&Path>) -> SkillPlaces {
    let mut known = places.skills.clone();
    if skills::find_from_the_start(places, name).is_some() {
        return known;
    }
    let seen = transcript.map(Seen::in_transcript).unwrap_or_default();

    let mut loaded = Vec::new();
    for folder in seen.skill_folders {
        let owner = folder.parent().and_then(Path::parent);
        let owner = owner.and_then(|owner| dunce::canonicalize(owner).ok());
        loaded.extend(owner.and_then(|owner| name_of(places, &owner)));
    }
    for package in loaded.into_iter().rev() {
        known.packages.retain(|other| *other != package);
        known.packages.insert(0, package);
    }

    // Only for this skill's sake: the list also holds folders whose skills are not loaded.
    let mut others = seen
        .added
        .iter()
        .map(PathBuf::as_path)
        .chain(parents(places));
    let owner = others.find(|folder| skills::in_added_folder(folder, name).is_some());
    if let Some(owner) = owner.and_then(|owner| dunce::canonicalize(owner).ok()) {
        match name_of(places, &owner) {
            Some(package) if !known.packages.contains(&package) => known.packages.push(package),
            None if !known.added.contains(&owner) => known.added.push(owner),
            _ => {}
        }
    }
    known
}

/// Outside git, Claude Code looks for skills in every folder up to the home folder.
fn parents(places: &Places) -> impl Iterator<Item = &Path> {
    let is_plain = places.project.git_folder().is_none();
    let parents = places.project.root.ancestors().skip(1);
    parents.take_while(move |folder| is_plain && Some(*folder) != places.home.as_deref())
}

/// What a transcript says of where skills come from.
#[derive(Default)]
struct Seen {
    /// The `skills` folders of the packages whose files were touched, in that order.
    skill_folders: Vec<PathBuf>,
    added: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Record {
    attachment: Attachment,
}

#[derive(Deserialize)]
#[serde(
    tag = "type",
    rename_all = "snake_case",
    rename_all_fields = "camelCase"
)]
enum Attachment {
    DynamicSkill { skill_dir: PathBuf },
    Environment { snapshot: Snapshot },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Snapshot {
    additional_working_directories: Vec<PathBuf>,
}

impl Seen {
    fn in_transcript(path: &Path) -> Self {
        let mut seen = Self::default();
        let Some(file) = path.is_file().then(|| File::open(path).ok()).flatten() else {
            return seen;
        };
        let keys = ["\"skillDir\"", "\"additionalWorkingDirectories\""].map(Finder::new);
        let lines = BufReader::with_capacity(BUFFER, file).split(b'\n');
        for line in lines.map_while(Result::ok) {
            if keys.iter().all(|key| key.find(&line).is_none()) {
                continue;
            }
            match serde_json::from_slice(&line).map(|record: Record| record.attachment) {
                Ok(Attachment::DynamicSkill { skill_dir }) => seen.skill_folders.push(skill_dir),
                Ok(Attachment::Environment { snapshot }) => {
                    seen.added = snapshot.additional_working_directories;
                }
                Err(_) => {}
            }
        }
        seen
    }
}
