//! The life cycle of a lesson. An action holds its exact text, so what is shown for approval is what is written.

mod promote;

use crate::error::refused;
use crate::shelf::archive_of;
use crate::{Book, BookError, Home, Lesson, LessonFile, Shelf, today};
use chrono::NaiveDate;
use lessonbook_lessons::{Draft, LessonKind, Promotion, archive, edit, memory};
use lessonbook_store::Changes;
use lessonbook_text::stable_hash;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// A lesson as it was when an action was planned.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LessonRef {
    id: String,
    text_hash: u64,
}

impl LessonRef {
    pub fn to(lesson: &Lesson) -> Self {
        Self {
            id: lesson.id.clone(),
            text_hash: stable_hash(&lesson.entry.text),
        }
    }
}

/// `finding` is the inbox's finding that the action settles.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Add {
        path: PathBuf,
        kind: LessonKind,
        home: Option<Home>,
        text: String,
        replaces: Option<LessonRef>,
        finding: Option<String>,
    },
    Repeat {
        lesson: LessonRef,
        draft: Draft,
        date: NaiveDate,
        finding: Option<String>,
    },
    Remember {
        note: PathBuf,
        text: String,
        index_line: String,
        overwrite: bool,
        finding: Option<String>,
    },
    Retire {
        lesson: LessonRef,
    },
    Promote {
        lesson: LessonRef,
        to: Promotion,
    },
}

/// What an action did, or would do.
pub struct Done {
    pub summary: String,
    /// The lesson that was written or counted.
    lesson_id: Option<String>,
}

fn no_place(path: &Path) -> impl Fn(edit::NoPlace) -> BookError {
    move |error| BookError::Refused(format!("{} was left alone: {error}", path.display()))
}

impl Book {
    /// Plans the action, writes it, and settles its finding.
    pub fn perform(&self, action: &Action, mut changes: Changes) -> Result<String, BookError> {
        let done = self.plan(action, &mut changes)?;
        changes.commit(&done.summary)?;
        // The lesson is on disk, which is what must be reported, whatever becomes of the inbox.
        match (action, done.lesson_id) {
            (
                Action::Add {
                    finding: Some(id), ..
                }
                | Action::Repeat {
                    finding: Some(id), ..
                },
                Some(lesson_id),
            ) => {
                self.update_inbox(|inbox| inbox.mark_saved(id, lesson_id))
                    .ok();
            }
            (
                Action::Remember {
                    finding: Some(id),
                    note,
                    ..
                },
                _,
            ) => {
                let note = note
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned();
                self.update_inbox(|inbox| inbox.mark_remembered(id, note))
                    .ok();
            }
            _ => {}
        }
        Ok(done.summary)
    }

    pub fn plan(&self, action: &Action, changes: &mut Changes) -> Result<Done, BookError> {
        let summary = |summary| Done {
            summary,
            lesson_id: None,
        };
        match action {
            Action::Add {
                path,
                kind,
                home,
                text,
                replaces,
                ..
            } => {
                // Another answer of the same dialog may have retired it already.
                let shelf = self.shelf_after(changes);
                let old = replaces.as_ref().filter(|old| shelf.find(&old.id).is_ok());
                let old = old.map(|old| self.look_up(old, changes)).transpose()?;
                self.add(
                    LessonFile {
                        path: path.clone(),
                        kind: *kind,
                        home: home.clone(),
                    },
                    text,
                    old.as_ref(),
                    changes,
                )
            }
            Action::Repeat {
                lesson,
                draft,
                date,
                ..
            } => {
                // A count holds whatever else has changed in the entry, such as an earlier count.
                let lesson = self.shelf_after(changes).find(&lesson.id)?.clone();
                let path = &lesson.file.path;
                let text =
                    edit::count_repeat(&text_of(path, changes)?, &lesson.entry, draft, *date)
                        .map_err(no_place(path))?;
                changes.write(path, text)?;
                Ok(Done {
                    summary: format!("Counted a repeat of {}", self.describe(&lesson)),
                    lesson_id: Some(lesson.id),
                })
            }
            Action::Remember {
                note,
                text,
                index_line,
                overwrite,
                ..
            } => self
                .remember(note, text, index_line, *overwrite, changes)
                .map(summary),
            Action::Retire { lesson } => {
                let lesson = self.look_up(lesson, changes)?;
                let archive = self.retire(&lesson, "retired", changes)?;
                // A worktree's edited copy hid the main checkout's, which must not take its place.
                if let Ok(twin) = self.shelf_after(changes).find(&lesson.id).cloned()
                    && twin.file.path != lesson.file.path
                {
                    self.retire(&twin, "retired", changes)?;
                }
                Ok(summary(format!(
                    "Retired {} to {}",
                    self.describe(&lesson),
                    self.places.show(&archive)
                )))
            }
            Action::Promote { lesson, to } => self
                .promote(&self.look_up(lesson, changes)?, *to, changes)
                .map(summary),
        }
    }

    fn look_up(&self, wanted: &LessonRef, changes: &Changes) -> Result<Lesson, BookError> {
        let lesson = self.shelf_after(changes).find(&wanted.id)?.clone();
        if stable_hash(&lesson.entry.text) != wanted.text_hash {
            return refused(format!(
                "lesson {} has been edited since it was shown; propose the change again",
                lesson.id
            ));
        }
        Ok(lesson)
    }

    fn describe(&self, lesson: &Lesson) -> String {
        format!(
            "{} \"{}\" in {}",
            lesson.id,
            lesson.title(),
            self.places.show(&lesson.file.path)
        )
    }

    fn add(
        &self,
        file: LessonFile,
        entry: &str,
        old: Option<&Lesson>,
        changes: &mut Changes,
    ) -> Result<Done, BookError> {
        let (path, kind) = (file.path.clone(), file.kind);
        let mut text = text_of(&path, changes)?;
        if text.trim_start_matches('\u{feff}').is_empty() {
            text += edit::header(kind);
        }
        if let Some(skill) = file.home.as_ref().and_then(Home::skill_text) {
            changes.scaffold(&path.with_file_name("SKILL.md"), skill)?;
        }
        let in_place = old.filter(|old| old.file.path == path);
        let text = match in_place {
            Some(old) => {
                self.archive(old, "replaced", changes)?;
                edit::replace(&text, &old.entry, entry, kind)
            }
            None if lessonbook_lessons::Document::parse(&text)
                .entries
                .iter()
                .any(|there| there.text == entry) =>
            {
                return refused(format!(
                    "{} has this entry already",
                    self.places.show(&path)
                ));
            }
            None => edit::insert(&text, entry, kind),
        };
        let text = text.map_err(no_place(&path))?;
        let mut shelf = Shelf::default();
        shelf.add_file(file, &text);
        changes.write(&path, text)?;
        if let Some(old) = old.filter(|_| in_place.is_none()) {
            self.retire(old, "replaced", changes)?;
        }
        let Some(new) = shelf
            .lessons
            .iter()
            .rfind(|lesson| lesson.entry.text == entry)
        else {
            return Err(no_place(&path)(edit::NoPlace));
        };
        let retired = old
            .map(|old| format!(", and retired \"{}\"", old.title()))
            .unwrap_or_default();
        Ok(Done {
            summary: format!("Saved {}{retired}", self.describe(new)),
            lesson_id: Some(new.id.clone()),
        })
    }

    fn remember(
        &self,
        note: &Path,
        text: &str,
        index_line: &str,
        overwrite: bool,
        changes: &mut Changes,
    ) -> Result<String, BookError> {
        if !overwrite && changes.read(note)?.is_some() {
            return refused(format!(
                "{} exists now; propose it again, under another name or to overwrite it",
                self.places.show(note)
            ));
        }
        let index_path = note.with_file_name(LessonKind::Memory.file_name());
        let index = memory::with_line(&text_of(&index_path, changes)?, index_line);
        changes.write(note, format!("{text}\n"))?;
        changes.write(&index_path, index)?;
        Ok(format!(
            "Saved {}, and listed it in MEMORY.md",
            self.places.show(note)
        ))
    }

    fn archive(
        &self,
        lesson: &Lesson,
        reason: &str,
        changes: &mut Changes,
    ) -> Result<PathBuf, BookError> {
        let source = text_of(&lesson.file.path, changes)?;
        let path = archive_of(&lesson.file.path);
        let text = archive::with_entry(
            changes.read(&path)?,
            lesson.file.kind,
            &source,
            &lesson.entry,
            (today(), reason),
        );
        changes.write(&path, text)?;
        Ok(path)
    }

    fn retire(
        &self,
        lesson: &Lesson,
        reason: &str,
        changes: &mut Changes,
    ) -> Result<PathBuf, BookError> {
        let archive = self.archive(lesson, reason, changes)?;
        changes.write(
            &lesson.file.path,
            edit::remove(
                &text_of(&lesson.file.path, changes)?,
                lesson.entry.span.clone(),
            ),
        )?;
        Ok(archive)
    }
}

fn text_of(path: &Path, changes: &Changes) -> Result<String, BookError> {
    Ok(changes.read(path)?.unwrap_or_default())
}
