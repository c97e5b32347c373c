//! Moving a skill's own Gotchas sections into its gotchas.md.

use super::promote::own_skill_file;
use super::{Plan, no_place};
use anyhow::Result;
use lessonbook_book::LessonFile;
use lessonbook_format::{LessonKind, edit, migrate};
use lessonbook_store::SkillFolder;

impl Plan<'_> {
    /// Returns how many entries move. A section of mere prose counts as one.
    pub fn migrate(&mut self, skill: &SkillFolder) -> Result<usize> {
        let Some(skill_path) = own_skill_file(self.places, skill) else {
            return Ok(0);
        };
        // In the same checkout, so that one commit holds both halves of the move.
        let folder = skill_path.parent().unwrap_or(&skill_path);
        let path = LessonFile::of_skill(self.places, LessonKind::Gotcha, skill, folder).path;
        let link = lessonbook_text::with_slashes(path.strip_prefix(folder).unwrap_or(&path));
        let mut text = self.text_of(&skill_path)?;
        let newline = edit::newline_of(&text);
        let header = LessonKind::Gotcha.spec().header.replace('\n', newline);
        let mut moved = 0;
        while let Some(section) = migrate::find(&text) {
            let gotchas = self.changes.read(&path)?.unwrap_or_else(|| header.clone());
            let texts = section.move_into(&text, &gotchas, &link);
            let (rest, gotchas) = texts.map_err(no_place(&path))?;
            self.changes.write(&path, gotchas)?;
            self.changes.write(&skill_path, rest.clone())?;
            text = rest;
            moved += section.entries.max(1);
        }
        Ok(moved)
    }
}
