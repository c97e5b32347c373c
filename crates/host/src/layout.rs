//! Where Claude Code keeps things, and how much of them it loads.

use std::path::{Path, PathBuf};

pub const MEMORY_INDEX_LINES: usize = 200;
pub const MEMORY_INDEX_CHARS: usize = 25_000;
const LONGEST_SLUG: usize = 200;

/// The name of a project's folder under `projects/`. Different paths can share one, so it keys nothing of ours.
pub fn project_slug(project: &Path) -> String {
    let units: Vec<u16> = project.to_string_lossy().encode_utf16().collect();
    let letter = |unit: &u16| {
        u8::try_from(*unit)
            .ok()
            .filter(u8::is_ascii_alphanumeric)
            .map_or('-', char::from)
    };
    let slug: String = units.iter().map(letter).collect();
    if slug.len() <= LONGEST_SLUG {
        return slug;
    }
    let hash = units.iter().fold(0_i32, |hash, unit| {
        hash.wrapping_mul(31).wrapping_add(i32::from(*unit))
    });
    let digits = std::iter::successors(Some(hash.unsigned_abs()), |rest| {
        (*rest >= 36).then_some(rest / 36)
    });
    let base36: Vec<char> = digits
        .filter_map(|rest| char::from_digit(rest % 36, 36))
        .collect();
    format!(
        "{}-{}",
        &slug[..LONGEST_SLUG],
        base36.iter().rev().collect::<String>()
    )
}

/// The transcript at `given`, or the file of that name in a sibling folder: in a worktree the host can name the wrong one.
pub fn find_transcript(given: &Path) -> Option<PathBuf> {
    if given.exists() {
        return Some(given.to_owned());
    }
    let (name, projects) = (given.file_name()?, given.parent()?.parent()?);
    projects
        .read_dir()
        .ok()?
        .flatten()
        .map(|folder| folder.path().join(name))
        .find(|path| path.is_file())
}

/// The transcripts of a session's subagents, those of its workflows included.
pub fn subagent_transcripts(transcript: &Path) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(transcript.with_extension("").join("subagents"))
        .max_depth(3)
        .into_iter();
    let mut paths: Vec<PathBuf> = files.flatten().map(walkdir::DirEntry::into_path).collect();
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "jsonl")
    });
    paths.sort();
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_utf16_unit_outside_ascii_letters_and_digits_becomes_a_dash() {
        assert_eq!(project_slug(Path::new("/w/my_app v1.2")), "-w-my-app-v1-2");
        assert_eq!(project_slug(Path::new("/w/가나😀")), "-w-----");
    }

    #[test]
    fn a_long_slug_is_cut_and_given_a_hash() {
        assert_eq!(
            project_slug(Path::new(&"a".repeat(201))),
            format!("{}-rkvsv5", "a".repeat(200))
        );
    }
}
