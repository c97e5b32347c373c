//! Every change to a lesson is planned in memory first, so a dry run and a dialog show what the
//! real code would write.

mod add;
mod archive;
mod edit;
mod migrate;
mod privacy;
mod promote;

use crate::Action;
use anyhow::{Result, anyhow};
use lessonbook_book::{Book, Lesson, LessonFile, LessonKey, LessonSet, Usage};
use lessonbook_format::edit::NoPlace;
use lessonbook_inbox::{Inbox, InboxItem};
use lessonbook_instructions::export;
use lessonbook_store::log::or_logged;
use lessonbook_store::{Changes, Places, StoreError};
use std::path::Path;

/// Actions that are written together, and that one `undo` reverses.
pub struct Plan<'a> {
    book: &'a Book,
    places: &'a Places,
    pub changes: Changes<'a>,
    /// A line on each thing that it does.
    pub summaries: Vec<String>,
    news: Vec<News>,
}

/// What our state is told once the files are written.
enum News {
    Saved {
        id: String,
        finding: Option<String>,
    },
    Remembered {
        name: String,
        finding: Option<String>,
    },
    Renamed {
        old: LessonKey,
        new: LessonKey,
    },
}

impl<'a> Plan<'a> {
    pub fn new(book: &'a Book, changes: Changes<'a>) -> Self {
        Self {
            book,
            places: &book.places,
            changes,
            summaries: Vec::new(),
            news: Vec::new(),
        }
    }

    pub fn add(&mut self, action: &Action) -> Result<()> {
        let lessons = LessonSet::after(self.places, &self.changes);
        let summary = match action {
            Action::Add(new) => self.add_entry(new, &lessons),
            // A count holds whatever else has changed in the entry, such as an earlier count.
            Action::Repeat(repeat) => self.repeat(lessons.find(&repeat.lesson.id)?, repeat),
            Action::Remember(memory) => self.remember(memory),
            Action::Edit(edit) => self.edit(edit.lesson.unchanged_in(&lessons)?, edit),
            Action::Retire { lesson } => self.retire(lesson.unchanged_in(&lessons)?),
            Action::Restore { lesson } => {
                self.restore(lesson.unchanged_in(&LessonSet::retired(self.places))?)
            }
            Action::Promote { lesson, to } => self.promote(lesson.unchanged_in(&lessons)?, *to),
        }?;
        self.summaries.push(summary);
        self.exclude_local_files()
    }

    /// Writes it together with the exports that follow it. Returns the summaries, and a line for
    /// each export.
    pub fn commit(mut self) -> Result<String> {
        let mut lines = self.summaries.clone();
        for (path, outcome) in export::keep_up(self.places, &mut self.changes) {
            let path = self.places.show(&path);
            lines.push(match outcome {
                Ok(()) => format!("Updated the export in {path}"),
                Err(obstacle) => format!("{path} was left alone: {obstacle}"),
            });
        }
        export::commit(self.places, self.changes, &self.summaries.join("; "))?;
        // The lesson is on disk, which is what must be reported, whatever becomes of our state.
        for news in self.news {
            or_logged(record(self.book, news));
        }
        Ok(lines.join("\n"))
    }

    fn text_of(&self, path: &Path) -> Result<String> {
        Ok(self.changes.read(path)?.unwrap_or_default())
    }

    /// Gives `file` this text, and reads `entry` back from it.
    fn write_entry(&mut self, file: &LessonFile, text: String, entry: &str) -> Result<Lesson> {
        let mut written = LessonSet::parse(file.clone(), &text).lessons.into_iter();
        let new = written.rfind(|lesson| lesson.entry.text == entry);
        let new = new.ok_or(NoPlace).map_err(no_place(&file.path))?;
        self.changes.write(&file.path, text)?;
        Ok(new)
    }

    fn describe(&self, lesson: &Lesson) -> String {
        let place = self.places.show(&lesson.file.path);
        format!("{} \"{}\" in {place}", lesson.id, lesson.title())
    }
}

fn record(book: &Book, news: News) -> Result<(), StoreError> {
    let places = &book.places;
    match news {
        News::Saved { id, finding } => {
            book.note_written(&id);
            settle(places, finding, |item| item.mark_saved(id))
        }
        News::Remembered { name, finding } => {
            settle(places, finding, |item| item.mark_remembered(name))
        }
        News::Renamed { old, new } => {
            book.note_written(&new.id);
            or_logged(Usage::carry_over(places, &old, &new));
            Inbox::carry_over(places, &old.id, &new.id)
        }
    }
}

pub(crate) fn settle(
    places: &Places,
    finding: Option<String>,
    mark: impl FnOnce(&mut InboxItem),
) -> Result<(), StoreError> {
    let Some(id) = finding else {
        return Ok(());
    };
    Inbox::update(places, |inbox| {
        if let Some(item) = inbox.get_mut(&id) {
            mark(item);
        }
    })
}

fn no_place(path: &Path) -> impl Fn(NoPlace) -> anyhow::Error {
    move |error| anyhow!("{} was left alone: {error}", path.display())
}
