//! The files that `From` lines name.

use crate::memory_index;
use anyhow::{Result, bail};
use lessonbook_book::lessons::has_a_local_name;
use lessonbook_book::{Book, Lesson};
use lessonbook_format::Scope;
use lessonbook_format::source::can_hold_instructions;
use lessonbook_store::{Places, expand_tilde};
use std::path::{Component, Path, PathBuf};

/// `name` starts at the project's root, at `~` or at the top. `None` if there is no such file.
pub fn find(places: &Places, name: &str) -> Option<PathBuf> {
    let path = expand_tilde(name.trim_start_matches("./").into());
    // A file that git ignores is only in the main checkout.
    let tops = places.project.tops().into_iter().rev();
    tops.map(|top| top.join(&path)).find(|path| path.is_file())
}

/// As `find`, for a draft, which may name a memory file by its name alone.
pub fn named_in_a_draft(book: &Book, name: &str) -> Result<PathBuf> {
    let in_memory = || book.host.memory_folder(&book.places).join(name);
    let path = find(&book.places, name).unwrap_or_else(in_memory);
    if !path.is_file() || !can_hold_instructions(&path) {
        bail!(
            "`from` must name an instruction or memory file, and {name} is none; give its path \
             alone, from the project's root or from `~`"
        );
    }
    Ok(path)
}

/// Whether teammates lack this file.
pub fn is_private(book: &Book, path: &Path) -> bool {
    let places = &book.places;
    !places.is_in_project(path)
        || path.components().any(|part| part == Component::ParentDir)
        || has_a_local_name(path)
        || is_memory(book, path)
        || places.is_ignored_by_git(path)
}

/// Where the rules of this file hold. Memory is kept among the user's files, but for one project.
pub fn reach(book: &Book, path: &Path) -> Scope {
    if path.starts_with(&book.places.config) && !is_memory(book, path) {
        Scope::User
    } else {
        Scope::Project
    }
}

fn is_memory(book: &Book, path: &Path) -> bool {
    let folder = book.host.memory_folder(&book.places);
    // It is empty for a host with no memory.
    folder.is_absolute() && path.starts_with(folder)
}

/// What to say of a lesson whose `From` line names a file that is gone.
pub fn missing_for(places: &Places, lesson: &Lesson) -> Option<String> {
    let name = lesson.entry.source()?;
    let message = format!(
        "its rule came from {name}, which is gone; give `lessonbook edit {} --from` the new \
         file or `none`, or retire the lesson",
        lesson.id
    );
    find(places, &name).is_none().then_some(message)
}

/// Leaves out the lessons whose rule stands in a file that the agent loads by itself.
pub fn drop_those_loaded(book: &Book, lessons: &mut Vec<Lesson>) {
    let (places, host) = (&book.places, book.host);
    if lessons.iter().all(|lesson| lesson.entry.source().is_none()) {
        return;
    }
    let mut loaded = host.instruction_files(places);
    loaded.extend(memory_index(book));
    lessons.retain(|lesson| !loaded.iter().any(|file| is_from(places, lesson, file)));
}

pub fn is_from(places: &Places, lesson: &Lesson, file: &Path) -> bool {
    let source = lesson.entry.source().and_then(|name| find(places, &name));
    source.is_some_and(|source| source.canonicalize().ok() == file.canonicalize().ok())
}
