//! Tells whether any of many files has changed, in as little time as the system allows.
//!
//! A line has a hash, a folder, and the names in it whose stamps made that hash.

use lessonbook_text::stable_hash;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

/// No path holds it.
const SEPARATOR: char = '\0';
/// Opening the folder again is then cheap beside its names, and two threads can share evenly.
const NAMES_A_LINE: usize = 64;
/// With fewer lines, starting a thread costs more than it saves.
const WORTH_A_THREAD: usize = 8;

/// Most of `paths` should be inside one of `folders`. `None` if a line cannot hold one of them.
pub fn lines_for(folders: &[PathBuf], paths: &[PathBuf]) -> Option<String> {
    let mut names: BTreeMap<&Path, Vec<&str>> = BTreeMap::new();
    for path in paths {
        let mut above = path.ancestors().skip(1);
        let folder = above.find(|above| folders.iter().any(|folder| folder == above));
        let folder = folder.unwrap_or(Path::new(""));
        let name = path.strip_prefix(folder).ok()?.to_str()?;
        names.entry(folder).or_default().push(name);
    }
    let mut lines = String::new();
    for (folder, mut names) in names {
        // A folder and its files are looked up fastest one after the other.
        names.sort_unstable();
        for names in names.chunks(NAMES_A_LINE) {
            let list = [&[folder.to_str()?], names].concat();
            let list = list.join(&SEPARATOR.to_string());
            if list.contains(['\n', crate::index::END]) {
                return None;
            }
            lines += &format!("{:x}{SEPARATOR}{list}\n", hash_of(&list));
        }
    }
    Some(lines)
}

/// The result of `work`, unless a file has changed. Many lines are checked while it runs.
pub fn if_all_hold<T>(lines: &[&str], work: impl FnOnce() -> T) -> Option<T> {
    let next = AtomicUsize::new(0);
    let check = || {
        let mut unchecked = std::iter::from_fn(|| lines.get(next.fetch_add(1, Ordering::Relaxed)));
        unchecked.all(|line| holds(line))
    };
    if lines.len() < WORTH_A_THREAD {
        return check().then(work);
    }
    std::thread::scope(|scope| {
        let helper = std::thread::Builder::new().spawn_scoped(scope, check);
        let result = work();
        // A helper that never started has taken no line.
        let all_hold = check() && helper.map_or(true, |helper| helper.join().unwrap_or(false));
        all_hold.then_some(result)
    })
}

fn holds(line: &str) -> bool {
    line.split_once(SEPARATOR)
        .is_some_and(|(hash, list)| u64::from_str_radix(hash, 16) == Ok(hash_of(list)))
}

fn hash_of(list: &str) -> u64 {
    let mut names = list.split(SEPARATOR);
    let stamp = stamps_in(Path::new(names.next().unwrap_or_default()));
    let stamps: Vec<[u8; 8]> = names.map(|name| stamp(name).to_le_bytes()).collect();
    stable_hash(stamps.as_flattened())
}

/// A stamp changes whenever the file does, or a folder's list of names. It is 0 if there is none.
/// With the folder open, the system need not walk down to it for each name.
#[cfg(unix)]
fn stamps_in(folder: &Path) -> impl Fn(&str) -> u64 {
    use rustix::fs::{self, AtFlags, Mode, OFlags};
    let opened = fs::open(folder, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty());
    move |name| {
        let found = match &opened {
            Ok(opened) => fs::statat(opened, name, AtFlags::empty()),
            Err(_) => fs::stat(folder.join(name)),
        };
        let Ok(file) = found else {
            return 0;
        };
        // Their types differ from system to system.
        let facts: [i128; 6] = [
            file.st_size.into(),
            file.st_ino.into(),
            file.st_mtime.into(),
            file.st_mtime_nsec.into(),
            file.st_ctime.into(),
            file.st_ctime_nsec.into(),
        ];
        stable_hash(facts.map(i128::to_le_bytes).as_flattened())
    }
}

#[cfg(not(unix))]
fn stamps_in(folder: &Path) -> impl Fn(&str) -> u64 {
    move |name| {
        let Ok(file) = folder.join(name).metadata() else {
            return 0;
        };
        let modified = super::watched::modified(&file);
        let facts = [file.len().into(), modified.as_nanos()];
        stable_hash(facts.map(u128::to_le_bytes).as_flattened())
    }
}

#[cfg(test)]
#[expect(clippy::disallowed_methods)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn a_change_to_any_one_path_is_seen_with_one_thread_and_with_two() {
        for count in [3, WORTH_A_THREAD * NAMES_A_LINE] {
            let root = tempfile::tempdir().unwrap();
            let skills = root.path().join("skills");
            fs::create_dir(&skills).unwrap();
            let mut paths: Vec<PathBuf> = (0..count).map(|n| skills.join(n.to_string())).collect();
            paths.push(root.path().join("outside"));
            for changed in [0, count / 2, count - 1, count] {
                for text in ["made", "made longer"] {
                    let stamps = lines_for(std::slice::from_ref(&skills), &paths).unwrap();
                    let lines = Vec::from_iter(stamps.lines());
                    assert_eq!(if_all_hold(&lines, || 1), Some(1));
                    fs::write(&paths[changed], text).unwrap();
                    assert_eq!(if_all_hold(&lines, || 1), None, "{changed} of {count}");
                }
            }
        }
    }
}
