//! Has exports follow a change to the lessons, as a part of that change.

use super::{BLOCK, body, exports, with_block};
use anyhow::{Result, ensure};
use lessonbook_book::LessonFile;
use lessonbook_store::log::or_logged;
use lessonbook_store::{Changes, Places, StateFile};
use lessonbook_text::{keep_last, stable_hash};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A dialog waits for the search, and a project may be a huge repository or a whole home folder.
const LONGEST_SEARCH: Duration = Duration::from_millis(300);
/// Enough for the exports of every branch that is at work.
const MOST_REMEMBERED: usize = 200;

/// The hashes of the blocks that we wrote. They tell a block that is only behind a hand edit of
/// the lessons from one that was itself edited.
const WRITTEN: StateFile<Vec<u64>> = StateFile::named("exports.json");

/// Plans the exports of each checkout whose lessons `changes` would change. Returns each export
/// that is updated, or why it is left alone.
pub fn keep_up(places: &Places, changes: &mut Changes) -> Vec<(PathBuf, Result<()>)> {
    let mut followed = Vec::new();
    for checkout in checkouts(places) {
        let is_shared = |path: &Path| {
            let file = LessonFile::at(&checkout, path);
            path.starts_with(&checkout.project.root) && file.is_some_and(|file| file.is_shared())
        };
        if !changes.planned().any(|change| is_shared(&change.path)) {
            continue;
        }
        for (path, text) in exports(&checkout, changes, LONGEST_SEARCH) {
            match renew(&checkout, &path, &text, changes) {
                Ok(false) => {}
                Ok(true) => followed.push((path, Ok(()))),
                Err(obstacle) => followed.push((path, Err(obstacle))),
            }
        }
    }
    followed
}

/// False if the change means nothing for this export.
fn renew(places: &Places, path: &Path, text: &str, changes: &mut Changes) -> Result<bool> {
    let after = |changes: &Changes| with_block(text, &body(places, path, changes)?.0);
    let new = after(changes)?;
    let before = after(&Changes::rehearsal(places)).ok();
    if before.as_ref() == Some(&new) || new == text {
        return Ok(false);
    }
    let mut ours = places.project_state().read(WRITTEN)?;
    ours.extend(before.as_deref().and_then(hash_of_block));
    ensure!(
        hash_of_block(text).is_some_and(|hash| ours.contains(&hash)),
        "its block seems edited by hand; `lessonbook export` overwrites it"
    );
    changes.write(path, new)?;
    Ok(true)
}

/// Writes changes that may hold an export, and remembers its block as ours.
pub fn commit(places: &Places, changes: Changes, summary: &str) -> Result<()> {
    let texts = changes.planned().filter_map(|it| it.after.as_deref());
    let hashes: Vec<u64> = texts.filter_map(hash_of_block).collect();
    if !hashes.is_empty() && !changes.is_rehearsal() {
        or_logged(places.project_state().update(WRITTEN, |written| {
            written.extend(hashes);
            keep_last(written, MOST_REMEMBERED);
        }));
    }
    Ok(changes.commit(summary)?)
}

fn hash_of_block(text: &str) -> Option<u64> {
    let block = &text[BLOCK.find(text).ok()??];
    Some(stable_hash(block.replace('\r', "").trim_end()))
}

pub fn is_in_use(places: &Places) -> bool {
    let on_disk = Changes::rehearsal(places);
    let has_one = |checkout: &Places| !exports(checkout, &on_disk, LONGEST_SEARCH).is_empty();
    checkouts(places).iter().any(has_one)
}

/// True once for a repository, when a lesson has gone into a file of the team's and there is no
/// export yet.
pub fn needs_introducing(places: &Places, saved_to: &Path) -> bool {
    LessonFile::at(places, saved_to).is_some_and(|file| file.is_shared())
        && places.project.git_folder.is_some()
        && or_logged(places.project_state().claim("told-of-export"))
        && !is_in_use(places)
}

/// Each by itself, as a pull request shows it.
fn checkouts(places: &Places) -> Vec<Places> {
    let alone = |top: &Path| {
        let mut checkout = places.clone();
        checkout.project.root = top.to_owned();
        checkout.project.main = top.to_owned();
        checkout
    };
    places.project.tops().into_iter().map(alone).collect()
}
