//! Every change to a lesson. It is planned in memory first, so a dry run and a dialog show what the
//! real code would write.

mod add;
mod migrate;
mod promote;
mod retire;

pub use migrate::migrate;

use crate::store::{Changes, Places};
use crate::{BookError, Inbox, InboxItem, Lesson, LessonFile, LessonSet, SkillFolder, refused};
use chrono::NaiveDate;
use lessonbook_core::lesson::{Draft, LessonKind, Promotion, edit};
use lessonbook_text::stable_hash;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// `finding` is the inbox's finding that the action settles.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Add {
        path: PathBuf,
        kind: LessonKind,
        #[serde(rename = "home")]
        skill: Option<SkillFolder>,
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

/// A lesson as it was when an action was planned.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LessonRef {
    id: String,
    text_hash: u64,
}

/// What an action did, or would do.
struct Done {
    summary: String,
    /// The lesson that was written or counted.
    lesson_id: Option<String>,
}

impl Action {
    /// Writes it and settles its finding. Returns a line on what was done.
    pub fn perform(&self, places: &Places, mut changes: Changes) -> Result<String, BookError> {
        let done = self.plan_in(places, &mut changes)?;
        changes.commit(&done.summary)?;
        if let Some(finding) = self.finding() {
            // The lesson is on disk, which is what must be reported, whatever becomes of the inbox.
            let settle = |inbox: &mut Inbox| {
                if let Some(item) = inbox.get_mut(finding) {
                    self.settle(item, done.lesson_id);
                }
            };
            Inbox::update(places, settle).ok();
        }
        Ok(done.summary)
    }

    pub fn plan(&self, places: &Places, changes: &mut Changes) -> Result<(), BookError> {
        self.plan_in(places, changes).map(drop)
    }

    fn plan_in(&self, places: &Places, changes: &mut Changes) -> Result<Done, BookError> {
        let lessons = LessonSet::after(places, changes);
        let summary = match self {
            Self::Add {
                path,
                kind,
                skill,
                text,
                replaces,
                ..
            } => {
                let file = LessonFile {
                    path: path.clone(),
                    kind: *kind,
                    skill: skill.clone(),
                };
                // Another answer of the same dialog may have retired it already.
                let old = replaces
                    .as_ref()
                    .filter(|old| lessons.find(&old.id).is_ok());
                let old = old.map(|old| old.unchanged_in(&lessons)).transpose()?;
                return add::entry(places, file, text, old, changes);
            }
            // A count holds whatever else has changed in the entry, such as an earlier count.
            Self::Repeat {
                lesson,
                draft,
                date,
                ..
            } => return add::repeat(places, lessons.find(&lesson.id)?, draft, *date, changes),
            Self::Remember {
                note,
                text,
                index_line,
                overwrite,
                ..
            } => {
                if !overwrite {
                    add::require_free_name(places, note, changes)?;
                }
                add::note(places, note, text, index_line, changes)?
            }
            Self::Retire { lesson } => {
                retire::lesson(places, lesson.unchanged_in(&lessons)?, changes)?
            }
            Self::Promote { lesson, to } => {
                promote::lesson(places, lesson.unchanged_in(&lessons)?, *to, changes)?
            }
        };
        Ok(Done {
            summary,
            lesson_id: None,
        })
    }

    fn finding(&self) -> Option<&str> {
        match self {
            Self::Add { finding, .. }
            | Self::Repeat { finding, .. }
            | Self::Remember { finding, .. } => finding.as_deref(),
            Self::Retire { .. } | Self::Promote { .. } => None,
        }
    }

    fn settle(&self, item: &mut InboxItem, lesson_id: Option<String>) {
        if let Self::Remember { note, .. } = self {
            let name = note.file_name().unwrap_or_default();
            item.mark_remembered(name.to_string_lossy().into_owned());
        }
        if let Some(lesson_id) = lesson_id {
            item.mark_saved(lesson_id);
        }
    }
}

impl LessonRef {
    pub fn to(lesson: &Lesson) -> Self {
        Self {
            id: lesson.id.clone(),
            text_hash: stable_hash(&lesson.entry.text),
        }
    }

    fn unchanged_in<'a>(&self, lessons: &'a LessonSet) -> Result<&'a Lesson, BookError> {
        let lesson = lessons.find(&self.id)?;
        if stable_hash(&lesson.entry.text) != self.text_hash {
            return refused(format!(
                "lesson {} has been edited since it was shown; propose the change again",
                lesson.id
            ));
        }
        Ok(lesson)
    }
}

fn describe(places: &Places, lesson: &Lesson) -> String {
    let place = places.show(&lesson.file.path);
    format!("{} \"{}\" in {place}", lesson.id, lesson.title())
}

fn no_place(path: &Path) -> impl Fn(edit::NoPlace) -> BookError {
    move |error| BookError::Refused(format!("{} was left alone: {error}", path.display()))
}

fn text_of(path: &Path, changes: &Changes) -> Result<String, BookError> {
    Ok(changes.read(path)?.unwrap_or_default())
}
