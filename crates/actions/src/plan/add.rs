//! Writing a new entry, a repeat or a memory note.

use super::{News, Plan, no_place};
use crate::action::{Memory, NewEntry, Repeat};
use anyhow::{Result, bail};
use lessonbook_book::lessons::twin_of;
use lessonbook_book::{Lesson, LessonFile, LessonSet};
use lessonbook_format::archive::Reason;
use lessonbook_format::{Document, Entry, LessonKind, count_repeat, edit, memory, with_triggers};
use lessonbook_store::SkillFolder;
use lessonbook_store::skills::SKILL_FILE;

impl Plan<'_> {
    pub(super) fn add_entry(&mut self, new: &NewEntry, lessons: &LessonSet) -> Result<String> {
        let (file, path, entry) = (&new.file, &new.file.path, &new.text);
        let old = match &new.replaces {
            // Another answer of the same dialog may have retired it already.
            Some(old) if lessons.find(&old.id).is_ok() => Some(old.unchanged_in(lessons)?),
            _ => None,
        };
        // If both checkouts have the old entry, the new one takes its place in the main checkout.
        let twin = old.and_then(|old| twin_of(self.places, &self.changes, old));
        let old = twin.as_ref().filter(|twin| twin.file.path == *path).or(old);
        let text = self.open(file)?;
        let is_the_same = |there: &Entry| there.text == *entry;
        let text = match old {
            Some(old) if old.file.path == *path => {
                self.take_out_twin(old, &Reason::Replaced)?;
                self.copy_to_archive(old, &Reason::Replaced)?;
                edit::replace(&text, &old.entry, entry, file.kind)
            }
            _ if Document::parse(&text).entries.iter().any(is_the_same) => {
                bail!("{} has this entry already", self.places.show(path));
            }
            _ if self.places.project.tracks(path) => edit::insert_shared(&text, entry, file.kind),
            _ => edit::insert(&text, entry, file.kind),
        };
        let saved = self.write_entry(file, text.map_err(no_place(path))?, entry)?;
        self.require_a_shared_source(&saved)?;

        let mut summary = format!("Saved {}", self.describe(&saved));
        if let Some(old) = old {
            self.require_fit_to_share(old, &saved)?;
            if old.file.path != *path {
                self.take_out(old, &Reason::Replaced)?;
            }
            summary += &format!(", and retired \"{}\"", old.title());
        }
        let (id, finding) = (saved.id, new.finding.clone());
        self.news.push(News::Saved { id, finding });
        Ok(summary)
    }

    /// Puts in an entry from another file, in this file's layout.
    pub(super) fn adopt(&mut self, file: &LessonFile, entry: &Entry) -> Result<Lesson> {
        let adopted = edit::adopt(&self.open(file)?, entry, file.kind);
        let (text, entry) = adopted.map_err(no_place(&file.path))?;
        self.write_entry(file, text, &entry)
    }

    /// The text of a file that is about to get an entry. A new one gets its header, and its skill.
    fn open(&mut self, file: &LessonFile) -> Result<String> {
        self.require_untracked(file)?;
        let mut text = self.text_of(&file.path)?;
        if text.trim_start_matches('\u{feff}').is_empty() {
            text += file.kind.spec().header;
        }
        let skill = file.skill.as_ref().filter(|_| !file.is_local());
        if let Some(skill) = skill.and_then(SkillFolder::skill_text) {
            let path = file.folder_of_skill().join(SKILL_FILE);
            self.changes.scaffold(&path, skill)?;
        }
        Ok(text)
    }

    /// The lesson gains the draft's triggers, and an occurrence if it keeps a count of them.
    pub(super) fn repeat(&mut self, lesson: &Lesson, repeat: &Repeat) -> Result<String> {
        let LessonFile { path, kind, .. } = &*lesson.file;
        let Repeat { draft, date, .. } = repeat;
        let triggers = draft.triggers_added_to(&lesson.entry);
        let revised = with_triggers(&self.text_of(path)?, &lesson.entry, *kind, &triggers)?;
        let mut text = revised.text;
        let mut verb = "Added triggers to";
        if kind.keeps_a_count() && draft.kind().keeps_a_count() {
            text = count_repeat(&text, &revised.entry, draft, *date).map_err(no_place(path))?;
            verb = "Counted a repeat of";
        }
        self.changes.write(path, text)?;
        let (id, finding) = (lesson.id.clone(), repeat.finding.clone());
        self.news.push(News::Saved { id, finding });
        Ok(format!("{verb} {}", self.describe(lesson)))
    }

    /// Writes a note and its line in the index.
    pub(super) fn remember(&mut self, new: &Memory) -> Result<String> {
        let place = self.places.show(&new.note);
        if !new.overwrite && self.changes.read(&new.note)?.is_some() {
            bail!("{place} exists now; propose it again, under another name or to overwrite it");
        }
        let index_name = LessonKind::Memory.file_name();
        let index_path = new.note.with_file_name(index_name);
        let index = memory::with_line(&self.text_of(&index_path)?, &new.index_line);
        self.changes.write(&new.note, format!("{}\n", new.text))?;
        self.changes.write(&index_path, index)?;
        let name = new.note.file_name().unwrap_or_default().display();
        let (name, finding) = (name.to_string(), new.finding.clone());
        self.news.push(News::Remembered { name, finding });
        Ok(format!("Saved {place}, and listed it in {index_name}"))
    }
}
