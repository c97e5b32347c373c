//! Moving an entry to the archive beside its file, and back.

use super::Plan;
use anyhow::{Result, bail};
use lessonbook_book::Lesson;
use lessonbook_book::lessons::twin_of;
use lessonbook_format::archive::{self, Reason};
use lessonbook_format::edit;
use lessonbook_store::today;

impl Plan<'_> {
    pub(super) fn retire(&mut self, lesson: &Lesson) -> Result<String> {
        self.take_out(lesson, &Reason::Retired)?;
        let archive = self.places.show(&lesson.file.archive());
        Ok(format!("Retired {} to {archive}", self.describe(lesson)))
    }

    pub(super) fn restore(&mut self, old: &Lesson) -> Result<String> {
        let path = old.file.archive();
        let Some(rest) = archive::without(&self.text_of(&path)?, &old.entry) else {
            bail!("{} is not in the archive any more", old.id);
        };
        let new = self.adopt(&old.file, &old.entry)?;
        if rest.trim_end() == archive::header(old.file.kind, &rest).trim_end() {
            self.changes.remove(&path)?;
        } else {
            self.changes.write(&path, rest)?;
        }
        Ok(format!("Restored {}", self.describe(&new)))
    }

    /// From both checkouts, or the other's entry would take its place.
    pub(super) fn take_out(&mut self, lesson: &Lesson, reason: &Reason) -> Result<()> {
        self.take_out_twin(lesson, reason)?;
        self.move_to_archive(lesson, reason)
    }

    pub(super) fn take_out_twin(&mut self, lesson: &Lesson, reason: &Reason) -> Result<()> {
        match twin_of(self.places, &self.changes, lesson) {
            Some(twin) => self.move_to_archive(&twin, reason),
            None => Ok(()),
        }
    }

    fn move_to_archive(&mut self, lesson: &Lesson, reason: &Reason) -> Result<()> {
        self.copy_to_archive(lesson, reason)?;
        let path = &lesson.file.path;
        let rest = edit::remove(&self.text_of(path)?, lesson.entry.span.clone());
        Ok(self.changes.write(path, rest)?)
    }

    pub(super) fn copy_to_archive(&mut self, lesson: &Lesson, reason: &Reason) -> Result<()> {
        let source = self.text_of(&lesson.file.path)?;
        let path = lesson.file.archive();
        let old = self.changes.read(&path)?;
        let old = old.unwrap_or_else(|| archive::header(lesson.file.kind, &source));
        let text = archive::with_entry(&old, &source, &lesson.entry, today(), reason);
        Ok(self.changes.write(&path, text)?)
    }
}
