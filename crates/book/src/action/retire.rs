//! Moving an entry to the archive beside its file.

use super::{describe, text_of};
use crate::store::{Changes, Places};
use crate::{BookError, Lesson, LessonSet, today};
use lessonbook_core::lesson::{archive, edit};

pub(super) fn lesson(
    places: &Places,
    lesson: &Lesson,
    changes: &mut Changes,
) -> Result<String, BookError> {
    take_out(lesson, "retired", changes)?;
    // A worktree's edited copy hid the main checkout's, which must not take its place.
    if let Ok(twin) = LessonSet::after(places, changes).find(&lesson.id)
        && twin.file.path != lesson.file.path
    {
        take_out(twin, "retired", changes)?;
    }
    let archive = places.show(&lesson.file.archive());
    Ok(format!("Retired {} to {archive}", describe(places, lesson)))
}

pub(super) fn take_out(
    lesson: &Lesson,
    reason: &str,
    changes: &mut Changes,
) -> Result<(), BookError> {
    archive(lesson, reason, changes)?;
    let path = &lesson.file.path;
    let rest = edit::remove(&text_of(path, changes)?, lesson.entry.span.clone());
    Ok(changes.write(path, rest)?)
}

/// Copies the entry into the archive.
pub(super) fn archive(
    lesson: &Lesson,
    reason: &str,
    changes: &mut Changes,
) -> Result<(), BookError> {
    let source = text_of(&lesson.file.path, changes)?;
    let path = lesson.file.archive();
    let old = changes.read(&path)?;
    let old = old.unwrap_or_else(|| archive::header(lesson.file.kind, &source));
    let text = archive::with_entry(&old, &source, &lesson.entry, today(), reason);
    Ok(changes.write(&path, text)?)
}
