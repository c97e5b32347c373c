//! Whether a finding is already recorded.
//!
//! A wrong yes hides a lesson in silence, whereas a wrong no costs one question that Claude or the
//! user can wave away. So when in doubt, the answer is no.

mod mistake;
mod stance;
mod statement;

use crate::{Declined, Inbox, InboxItem};
use chrono::NaiveDate;
use lessonbook_book::{Book, Lesson, LessonSet, lessons};
use lessonbook_detect::{Finding, FindingKind, Written};
use lessonbook_format::{Entry, LessonKind, TriggerKind, comparable};
use lessonbook_instructions::Passage;
use lessonbook_store::{Places, StoreError};
use lessonbook_text::{Terms, prose};
use mistake::Mistake;
use statement::Statement;
use std::path::PathBuf;

pub enum Recorded<'a> {
    Lesson(&'a Lesson),
    /// In an instruction file or memory, at this place if it is known.
    Instruction(Option<&'a str>),
    Declined,
}

impl Recorded<'_> {
    pub fn reason(&self) -> String {
        match self {
            Self::Lesson(lesson) => format!("lesson {} covers it: {}", lesson.id, lesson.title()),
            Self::Instruction(Some(place)) => format!("{place} says it"),
            Self::Instruction(None) => "Claude wrote it into its instructions or memory".to_owned(),
            Self::Declined => "the user declined it".to_owned(),
        }
    }
}

/// The file of a place such as `AGENTS.md:12`.
pub fn file_of(place: &str) -> &str {
    place.rsplit_once(':').map_or(place, |(file, _)| file)
}

/// Everything that could hold a finding already.
pub struct Records {
    lessons: Vec<(Lesson, Searchable)>,
    instructions: Vec<(String, Searchable)>,
    declined: Declined,
    memory: PathBuf,
}

/// A lesson or passage, made ready to be compared with many findings.
struct Searchable {
    original: String,
    /// As `prose::fold` gives it.
    folded: String,
    terms: Terms,
    on_error: Vec<String>,
    on_command: Vec<String>,
}

impl Searchable {
    fn new(text: &str) -> Self {
        Self {
            folded: prose::fold(text),
            terms: Terms::of(text),
            original: text.to_owned(),
            on_error: Vec::new(),
            on_command: Vec::new(),
        }
    }

    fn of(entry: &Entry) -> Self {
        let triggers = entry.triggers();
        let on_error = triggers.get(TriggerKind::OnError).iter();
        Self {
            on_error: on_error.map(|text| comparable(text)).collect(),
            on_command: triggers.get(TriggerKind::OnCommand).to_vec(),
            ..Self::new(&entry.prose())
        }
    }
}

impl Records {
    pub fn read(book: &Book) -> Result<Self, StoreError> {
        let places = &book.places;
        // A sign binds only inside a loop, so it leaves its trap unrecorded for ordinary sessions.
        let all = LessonSet::of_files(places, |file| file.kind != LessonKind::Sign);
        let entries = all.lessons.iter().map(|lesson| &lesson.entry);
        let searchable: Vec<Searchable> = entries.map(Searchable::of).collect();
        let passages = lessonbook_instructions::read(book).into_iter();
        let memory = book.host.memory_folder(places);
        // That folder's path spells out the user's home.
        let in_memory = places.show(&memory) + "/";
        let place_of = |passage: &Passage| passage.place.replace(&in_memory, "");
        Ok(Self {
            lessons: all.lessons.into_iter().zip(searchable).collect(),
            instructions: passages
                .map(|passage| (place_of(&passage), Searchable::new(&passage.text)))
                .collect(),
            declined: Declined::read(places)?,
            memory,
        })
    }

    pub fn of(&self, finding: &Finding, inbox: &Inbox) -> Option<Recorded<'_>> {
        if self.declined.has_id(&finding.id) {
            return Some(Recorded::Declined);
        }
        let item = inbox.get(&finding.id);
        let sought = Sought::new(finding);
        for (lesson, text) in &self.lessons {
            let was_saved = item.is_some_and(|item| item.saved_as.contains(&lesson.id));
            if was_saved || sought.is_in(text) {
                return Some(Recorded::Lesson(lesson));
            }
        }
        for (place, text) in &self.instructions {
            if sought.is_in(text) {
                let mut lessons = self.lessons.iter();
                return Some(match lessons.find(|(_, text)| sought.is_caught_by(text)) {
                    Some((lesson, _)) => Recorded::Lesson(lesson),
                    None => Recorded::Instruction(Some(place)),
                });
            }
        }
        let was_written_earlier = item.is_some_and(|item| {
            item.finding.written == Written::Yes || item.is_remembered_in(&self.memory)
        });
        (finding.written == Written::Yes || was_written_earlier)
            .then_some(Recorded::Instruction(None))
    }
}

pub(crate) fn is_held_by(finding: &Finding, lesson: &Lesson) -> bool {
    Sought::new(finding).is_in(&Searchable::of(&lesson.entry))
}

/// The lessons in the archives, each with the day on which it was put there.
pub(crate) struct Retired(Vec<(NaiveDate, String, Searchable)>);

impl Retired {
    pub fn read(places: &Places) -> Self {
        let retired = lessons::retired(places).into_iter();
        let ready = retired.map(|(old, it)| (old.date, it.id, Searchable::of(&it.entry)));
        Self(ready.collect())
    }

    /// Whether the user retired its lesson, and it has not struck since.
    pub fn cover(&self, item: &InboxItem) -> bool {
        let sought = Sought::new(&item.finding);
        self.0.iter().any(|(date, id, text)| {
            item.last_seen() <= Some(*date) && (item.saved_as.contains(id) || sought.is_in(text))
        })
    }
}

/// A finding, made ready to be compared with many records.
enum Sought {
    Mistake(Mistake),
    Correction(Statement),
}

impl Sought {
    fn new(finding: &Finding) -> Self {
        match finding.kind {
            FindingKind::Mistake => Self::Mistake(Mistake::new(finding)),
            FindingKind::Correction => Self::Correction(Statement::new(&finding.evidence)),
        }
    }

    /// Whether a trigger of the record would have stopped it.
    fn is_caught_by(&self, record: &Searchable) -> bool {
        matches!(self, Self::Mistake(it) if it.is_caught_by(record))
    }

    fn is_in(&self, record: &Searchable) -> bool {
        match self {
            Self::Mistake(mistake) => mistake.is_in(record),
            Self::Correction(statement) => statement.is_in(record),
        }
    }
}

#[cfg(test)]
mod tests;
