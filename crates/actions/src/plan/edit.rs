//! Changing an entry where it stands, or moving it to another skill.

use super::{News, Plan};
use crate::action::Edit;
use crate::review::is_to_be_local;
use anyhow::{Result, bail};
use lessonbook_book::lessons::twin_of;
use lessonbook_book::{Lesson, LessonFile, LessonSet};
use lessonbook_format::archive::Reason;
use lessonbook_format::{Draft, edit, revise};
use lessonbook_store::SkillFolder;

impl Plan<'_> {
    pub(super) fn edit(&mut self, old: &Lesson, Edit { fields, to, .. }: &Edit) -> Result<String> {
        let new = match to {
            Some(skill) => self.move_to(skill, old, fields)?,
            None => self.edit_in_place(old, fields)?,
        };
        if to.is_some() || fields.source().is_some() {
            self.require_a_shared_source(&new)?;
        }
        if new.id != old.id {
            let (old, new) = (old.key(), new.key());
            self.news.push(News::Renamed { old, new });
        }
        if to.is_some() {
            self.take_out_twin(old, &Reason::Edited)?;
            let from = self.places.show(&old.file.path);
            return Ok(format!("Moved {}, from {from}", self.describe(&new)));
        }
        if new.entry.text == old.entry.text {
            bail!("that would change nothing in {}", old.id);
        }
        if let Some(twin) = twin_of(self.places, &self.changes, old) {
            self.edit_in_place(&twin, fields)?;
        }
        Ok(format!("Edited {}", self.describe(&new)))
    }

    fn edit_in_place(&mut self, old: &Lesson, fields: &Draft) -> Result<Lesson> {
        let revised = revise(&self.text_of(&old.file.path)?, &old.entry, fields)?;
        let new = self.write_entry(&old.file, revised.text, &revised.entry.text)?;
        if new.entry.title != old.entry.title {
            self.require_its_own_title(&new)?;
        }
        Ok(new)
    }

    fn move_to(&mut self, skill: &SkillFolder, old: &Lesson, fields: &Draft) -> Result<Lesson> {
        let revised = revise(&self.text_of(&old.file.path)?, &old.entry, fields)?;
        let mut file = LessonFile::for_new(self.book, old.file.kind, skill)?;
        if is_to_be_local(fields, old.file.is_local()) {
            file = file.local();
        }
        let new = self.adopt(&file, &revised.entry)?;
        self.require_fit_to_share(old, &new)?;
        self.require_its_own_title(&new)?;
        let rest = edit::remove(&revised.text, revised.entry.span);
        self.changes.write(&old.file.path, rest)?;
        Ok(new)
    }

    /// An id is made from the title, so a namesake could take the other's id and counts.
    fn require_its_own_title(&self, new: &Lesson) -> Result<()> {
        let text = self.text_of(&new.file.path)?;
        let mut namesakes = LessonSet::parse((*new.file).clone(), &text).lessons;
        namesakes.retain(|lesson| lesson.entry.title == new.entry.title);
        if namesakes.len() > 1 {
            bail!(
                "another entry of that file is called \"{}\"; give another title",
                new.title()
            );
        }
        Ok(())
    }
}
