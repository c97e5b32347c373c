//! Where Claude Code has found a skill that is not where a session starts.

use crate::json::Object;
use crate::transcript::{Lines, Offset};
use lessonbook_host::process::Process;
use lessonbook_store::skills::{self, packages::name_of};
use lessonbook_store::{Places, SkillPlaces, expand_tilde};
use memchr::memmem::Finder;
use std::io;
use std::path::{Path, PathBuf};

/// What a transcript says of where skills come from.
#[derive(Default)]
struct Seen {
    /// The `skills` folders of the packages whose files were touched, in that order.
    skill_folders: Vec<PathBuf>,
    /// `None` until the first prompt has been written down.
    added: Option<Vec<PathBuf>>,
}

/// No hook is told where a skill is, but the transcript says where Claude Code has looked.
pub fn with_skill(places: &Places, name: &str, transcript: Option<&Path>) -> SkillPlaces {
    let mut known = places.skills.clone();
    if skills::find_from_the_start(places, name).is_some() {
        return known;
    }
    let seen = transcript.and_then(|path| seen_in(path).ok());
    let seen = seen.unwrap_or_default();
    for folder in seen.skill_folders.iter().rev() {
        let owner = folder.ancestors().nth(2).map(dunce::canonicalize);
        if let Some(package) = owner.and_then(|owner| name_of(places, &owner.ok()?)) {
            known.packages.retain(|other| *other != package);
            known.packages.insert(0, package);
        }
    }

    // Only for this skill's sake: the list also holds folders whose skills are not loaded.
    let added = seen.added.or_else(|| added_at_launch(places));
    let added = added.iter().flatten().map(PathBuf::as_path);
    let mut others = added.chain(parents(places));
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
    let is_plain = places.project.git_folder.is_none();
    let parents = places.project.root.ancestors().skip(1);
    parents.take_while(move |folder| is_plain && Some(*folder) != places.home.as_deref())
}

/// The folders in Claude Code's own arguments. Each `--add-dir` takes all up to the next option.
fn added_at_launch(places: &Places) -> Option<Vec<PathBuf>> {
    let claude = Process::with_id(std::env::var("CLAUDE_PID").ok()?.parse().ok()?)?;
    let mut folders = Vec::new();
    for option in claude.words.chunk_by(|_, next| !next.starts_with('-')) {
        if option[0] == "--add-dir" {
            folders.extend(option[1..].iter().map(String::as_str));
        }
        folders.extend(option[0].strip_prefix("--add-dir="));
    }
    let from_start = |folder: &str| places.project.start.join(expand_tilde(folder.into()));
    Some(folders.into_iter().map(from_start).collect())
}

fn seen_in(transcript: &Path) -> io::Result<Seen> {
    let (mut seen, mut offset) = (Seen::default(), Offset::default());
    let keys = ["\"skillDir\"", "\"additionalWorkingDirectories\""].map(Finder::new);
    let mut lines = Lines::open(transcript, &mut offset)?;
    while let Some((_, line)) = lines.next()? {
        if keys.iter().any(|key| key.find(line).is_some()) {
            let record: Object = serde_json::from_slice(line).unwrap_or_default();
            let attachment = record.get("attachment").object();
            let added = attachment
                .get("snapshot")
                .get("additionalWorkingDirectories");
            seen.added = added.parse().or(seen.added);
            seen.skill_folders
                .extend(attachment.get("skillDir").parse::<PathBuf>());
        }
    }
    Ok(seen)
}
