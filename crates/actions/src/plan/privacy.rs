//! Keeps what is personal or local out of the team's files.

use super::Plan;
use anyhow::{Result, bail};
use lessonbook_book::{Lesson, LessonFile};
use lessonbook_format::edit::newline_of;
use lessonbook_instructions::source;

impl Plan<'_> {
    /// Has git ignore the local files that are about to be written, and their archives.
    pub(super) fn exclude_local_files(&mut self) -> Result<()> {
        let Some(git_folder) = &self.places.project.git_folder else {
            return Ok(());
        };
        let paths = self.changes.planned().map(|change| &change.path);
        let files = paths.filter_map(|path| LessonFile::at(self.places, path));
        let exclude = git_folder.join("info").join("exclude");
        for file in Vec::from_iter(files.filter(LessonFile::is_local)) {
            let mut text = self.text_of(&exclude)?;
            let newline = newline_of(&text);
            for path in [file.archive(), file.path] {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                if text.lines().all(|line| line != name) {
                    let is_unfinished = !text.is_empty() && !text.ends_with('\n');
                    text += &[if is_unfinished { newline } else { "" }, &name, newline].concat();
                }
            }
            self.changes.write(&exclude, text)?;
        }
        Ok(())
    }

    /// Git ignores no file that it tracks.
    pub(super) fn require_untracked(&self, file: &LessonFile) -> Result<()> {
        if !file.is_local() || !self.places.project.tracks(&file.path) {
            return Ok(());
        }
        bail!(
            "git tracks {}, so the lesson would not stay local; run `git rm --cached` on it first",
            self.places.show(&file.path)
        )
    }

    pub(super) fn require_a_shared_source(&self, lesson: &Lesson) -> Result<()> {
        let name = lesson.entry.source().filter(|_| lesson.file.is_shared());
        match name.and_then(|name| source::find(self.places, &name)) {
            Some(path) if source::is_private(self.book, &path) => bail!(
                "teammates do not have {}, so its rule stays out of their file; \
                 give the scope local or user",
                self.places.show(&path)
            ),
            _ => Ok(()),
        }
    }

    /// `new` has some of the words of `old`, which the team may not have seen.
    pub(super) fn require_fit_to_share(&self, old: &Lesson, new: &Lesson) -> Result<()> {
        if new.file.is_shared() && !old.file.is_shared() {
            old.require_no_secret(self.places, &new.entry.text)?;
        }
        Ok(())
    }
}
