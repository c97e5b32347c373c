//! Where the transcripts are.

use super::lines::{Lines, Offset};
use super::wire::Record;
use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// A workflow's subagents are two folders below the others.
const DEEPEST_SUBAGENT: usize = 3;
/// Where worktrees are usually made inside their repository.
const WORKTREE_FOLDERS: [&str; 4] = [
    "/.claude/worktrees/",
    "/.worktrees/",
    "/.git/",
    "\\.claude\\worktrees\\",
];

/// Opens a regular file only: opening a pipe could wait for ever.
pub fn open_at(path: &Path, byte: u64) -> io::Result<File> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(byte))?;
    Ok(file)
}

/// In a worktree the host can name the wrong folder, so its siblings are searched too.
pub fn find(given: &Path) -> Option<PathBuf> {
    if given.exists() {
        return Some(given.to_owned());
    }
    let name = given.file_name()?;
    let siblings = lessonbook_store::list_folder(given.parent()?.parent()?);
    siblings.map(|it| it.join(name)).find(|path| path.is_file())
}

pub fn of_subagents(main: &Path) -> Vec<PathBuf> {
    let folder = main.with_extension("").join("subagents");
    let walk = WalkDir::new(folder).max_depth(DEEPEST_SUBAGENT);
    let entries = walk.sort_by_file_name().into_iter().flatten();
    entries.filter(is_jsonl).map(DirEntry::into_path).collect()
}

/// `path` itself counts whatever its name, since the user gave it.
pub fn main_ones_in(path: &Path) -> Vec<PathBuf> {
    WalkDir::new(path)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "subagents")
        .flatten()
        .filter(|entry| !entry.path().is_dir() && (entry.depth() == 0 || is_jsonl(entry)))
        .map(DirEntry::into_path)
        .collect()
}

pub fn folder_of_session(transcript: &Path) -> Option<PathBuf> {
    let mut offset = Offset::default();
    let mut lines = Lines::open(transcript, &mut offset).ok()?;
    let cwd = loop {
        let (_, line) = lines.next().ok()??;
        let record = serde_json::from_slice::<Record>(line).unwrap_or_default();
        if let Some(cwd) = record.cwd.text() {
            break cwd;
        }
    };
    let in_worktree = WORKTREE_FOLDERS.iter().find_map(|it| cwd.split_once(it));
    match in_worktree {
        Some((repository, _)) if !Path::new(&cwd).exists() => Some(repository.into()),
        _ => Some(cwd.into()),
    }
}

fn is_jsonl(entry: &DirEntry) -> bool {
    entry.path().extension() == Some("jsonl".as_ref())
}
