//! Reading many transcripts, for `mine` and `audit`.

use crate::output;
use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use lessonbook_book::Book;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// The main transcripts at or under `paths`. Each one's subagents are read with it.
pub fn named(book: &Book, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        ensure!(path.exists(), "{} does not exist", path.display());
        files.extend(book.host.transcripts_in(path));
    }
    files.sort();
    files.dedup();
    Ok(files)
}

/// Names each file that cannot be read, and goes on.
pub fn read_all<'a, T: Send>(
    files: &'a [PathBuf],
    read: impl Fn(&'a Path) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} sessions")?;
    let progress = ProgressBar::new(files.len() as u64).with_style(style);
    let results: Vec<Result<T>> = files
        .par_iter()
        // Sizes differ a thousandfold, so each file is a task of its own.
        .with_max_len(1)
        .map(|path| read(path))
        .inspect(|_| progress.inc(1))
        .collect();
    progress.finish_and_clear();

    for error in results.iter().filter_map(|result| result.as_ref().err()) {
        output::complain(&format!("{error:#}"));
    }
    let sessions: Vec<T> = results.into_iter().flatten().collect();
    ensure!(
        !sessions.is_empty() || files.is_empty(),
        "no transcript could be read"
    );
    Ok(sessions)
}
