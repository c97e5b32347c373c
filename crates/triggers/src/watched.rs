//! The files and folders that an index was made from. One `stat` of each tells whether it still
//! holds, so a hand edit counts at the next call and no folder is listed.

use lessonbook_book::LessonFile;
use lessonbook_book::lessons::is_references;
use lessonbook_store::{Places, list_folder, skills};
use std::fs::Metadata;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// What changed this recently could change again without its time changing.
const SETTLING: Duration = Duration::from_millis(20);
/// The same where a file system keeps no fractions of a second.
const COARSE_SETTLING: Duration = Duration::from_secs(2);

/// The lesson files, and every folder in which another could appear.
pub fn paths(places: &Places, files: &[LessonFile]) -> Vec<PathBuf> {
    let mut paths = skills::parents(places);
    for (_, folder) in skills::folders(places) {
        paths.extend(list_folder(&folder).filter(|path| is_references(path)));
        paths.push(folder);
    }
    paths.extend(files.iter().map(|file| file.path.clone()));
    paths
}

/// Whether it could be looked at, and any change since `then` would show in its stamp.
pub fn is_steady(path: &Path, then: SystemTime) -> bool {
    let modified = match path.metadata() {
        Ok(folder) if folder.is_dir() && path.read_dir().is_err() => return false,
        Ok(metadata) => modified(&metadata),
        Err(error) => {
            return matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
        }
    };
    let is_coarse = modified.subsec_nanos() == 0;
    let settling = if is_coarse { COARSE_SETTLING } else { SETTLING };
    let changed = UNIX_EPOCH + modified;
    let is_from_another_clock = changed > SystemTime::now();
    changed + settling < then || is_from_another_clock
}

pub(super) fn modified(file: &Metadata) -> Duration {
    let time = file.modified().unwrap_or(UNIX_EPOCH);
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}
