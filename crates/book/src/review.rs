//! What a draft would become, and what saving it would mean. The dialog, `add` and a loop's signs
//! all go by this.

use crate::error::refused;
use crate::rival::{self, Rival};
use crate::{Action, Book, BookError, Home, Inbox, Item, Lesson, LessonFile, LessonRef};
use crate::{Shelf, Use, today};
use lessonbook_lessons::{Draft, LessonKind, Likeness, Occurrences, Scope};
use lessonbook_lessons::{TriggerKind, Triggers, edit, memory};
use lessonbook_shell::Trigger;
use lessonbook_store::{Changes, StoreError};

/// What saving a draft would mean.
pub enum Save {
    New,
    /// The draft names the lesson whose place it takes. It may have a rival besides.
    Replacement {
        old: Lesson,
        rival: Option<Rival>,
    },
    /// It is written already, so it is counted and not copied.
    Same(Rival),
    /// It is one more occurrence of an entry that keeps a count.
    Repeat {
        rival: Rival,
        count: Action,
    },
    Close(Rival),
    Conflict(Rival),
    /// Its file is at the limit. Which lesson is least used is known only once some were counted.
    Full {
        limit: usize,
        least_used: Option<Lesson>,
    },
    /// A memory note has its name.
    NameTaken,
}

pub struct Review {
    /// With portable paths, and the triggers that its finding supplied.
    pub draft: Draft,
    /// Its finding, if the inbox has it.
    pub item: Option<Item>,
    pub file: LessonFile,
    pub other_home: Option<Home>,
    /// The entry's exact text.
    pub entry: String,
    pub triggers: Triggers,
    pub save: Save,
}

impl Review {
    pub fn finding(&self) -> Option<String> {
        self.item.as_ref().map(|item| item.finding.id.clone())
    }

    /// Writes the entry, and retires only a lesson that the draft itself names.
    pub fn action(&self) -> Action {
        match &self.save {
            Save::Replacement { old, .. } => self.action_retiring(Some(old)),
            _ => self.action_retiring(None),
        }
    }

    pub fn action_retiring(&self, old: Option<&Lesson>) -> Action {
        let path = &self.file.path;
        if self.draft.kind() == LessonKind::Memory {
            return Action::Remember {
                note: path.with_file_name(memory::file_name(&self.draft)),
                text: self.entry.clone(),
                index_line: memory::index_line(&self.draft),
                overwrite: matches!(self.save, Save::NameTaken),
                finding: self.finding(),
            };
        }
        Action::Add {
            path: path.clone(),
            kind: self.file.kind,
            home: self.file.home.clone(),
            text: self.entry.clone(),
            replaces: old.map(LessonRef::to),
            finding: self.finding(),
        }
    }

    /// Counts the draft as one more occurrence of `rival`, if that is an entry with a count.
    pub fn as_repeat_of(&self, rival: &Rival) -> Option<Action> {
        let lesson = rival.lesson.as_ref()?;
        let is_counted = |kind| kind == LessonKind::Lesson;
        if !is_counted(self.draft.kind()) || !is_counted(lesson.file.kind) {
            return None;
        }
        let last_seen = self.item.as_ref().and_then(Item::last_seen);
        Some(Action::Repeat {
            lesson: LessonRef::to(lesson),
            draft: self.draft.clone(),
            date: last_seen.unwrap_or_else(today),
            finding: self.finding(),
        })
    }
}

impl Book {
    /// `elsewhere` overrides the home that the draft or its finding would choose.
    pub fn review(
        &self,
        draft: &Draft,
        elsewhere: Option<&Home>,
        changes: &Changes,
    ) -> Result<Review, BookError> {
        let kind = draft.kind();
        let inbox = match draft.get("finding") {
            Some(_) => self.inbox()?,
            None => Inbox::default(),
        };
        let item = draft.get("finding").and_then(|id| inbox.get(id)).cloned();
        let old = self.lesson_to_replace(draft, changes)?;
        let inherited = old.as_ref().map(|old| old.entry.triggers());
        let inherited = inherited.unwrap_or_default();

        let mut draft = draft.clone();
        if let Some(item) = &item {
            suggest_triggers(&mut draft, item, &inherited);
        }
        draft.rewrite(|text| self.places.portable(text));
        let triggers = draft.triggers(&inherited);
        let commands = draft.triggers(&Triggers::default());
        let mut commands = commands.get(TriggerKind::OnCommand).iter();
        if commands.any(|command| Trigger::new(command).is_none()) {
            return refused(
                "`on-command` must be the leading words of one command, such as `npm install`",
            );
        }

        let mut likely_homes = Vec::new();
        if let Some(item) = &item {
            let (first, second) = self.homes_for(&item.finding);
            likely_homes.extend([first].into_iter().chain(second));
        }
        let named = self.home_named_by(&draft)?;
        let home = elsewhere
            .cloned()
            .or(named)
            .or_else(|| old.as_ref()?.file.home.clone())
            .or_else(|| likely_homes.first().cloned())
            .unwrap_or(Home::default_of(Scope::Project));
        let can_move = kind.belongs_to_a_skill() && old.is_none();
        let other_home = likely_homes.into_iter().find(|other| *other != home);
        let file = LessonFile {
            path: self.path_for(kind, &home)?,
            kind,
            home: kind.belongs_to_a_skill().then_some(home),
        };

        let text = changes.read(&file.path)?.unwrap_or_default();
        let mut form = edit::form_for(&text, kind, today());
        let counted = old.as_ref().and_then(|old| old.entry.occurrences());
        form.history = counted.or(item.as_ref().map(history_of));
        form.inherited = inherited;
        let mut review = Review {
            other_home: other_home.filter(|_| can_move),
            entry: draft.render(&form),
            save: Save::New,
            triggers,
            draft,
            item,
            file,
        };
        review.save = self.meaning_of_save(&review, old, changes)?;
        Ok(review)
    }

    fn lesson_to_replace(
        &self,
        draft: &Draft,
        changes: &Changes,
    ) -> Result<Option<Lesson>, BookError> {
        let Some(id) = draft.get("replace") else {
            return Ok(None);
        };
        let old = self.shelf_after(changes).find(id)?.clone();
        if old.file.kind != draft.kind() {
            return refused(format!(
                "{} is a {}, so a {} cannot replace it; retire it instead",
                old.id,
                old.file.kind.name(),
                draft.kind().name()
            ));
        }
        Ok(Some(old))
    }

    fn meaning_of_save(
        &self,
        review: &Review,
        old: Option<Lesson>,
        changes: &Changes,
    ) -> Result<Save, BookError> {
        let Review { draft, file, .. } = review;
        let note = file.path.with_file_name(memory::file_name(draft));
        if file.kind == LessonKind::Memory && changes.read(&note)?.is_some() {
            return Ok(Save::NameTaken);
        }
        let shelf = self.shelf_after(changes);
        let saved_as = review.item.as_ref().map_or(&[][..], |item| &item.saved_as);
        let rival = rival::closest(self, draft, &shelf, old.as_ref(), saved_as);
        Ok(match (rival, old) {
            (Some((Likeness::Same, rival)), _) => match review.as_repeat_of(&rival) {
                Some(count) => Save::Repeat { rival, count },
                None => Save::Same(rival),
            },
            (rival, Some(old)) => Save::Replacement {
                old,
                rival: rival.map(|(_, rival)| rival),
            },
            (Some((Likeness::Conflict, rival)), None) => Save::Conflict(rival),
            (Some((Likeness::Near, rival)), None) => Save::Close(rival),
            (None, None) => self.new_or_full(&shelf, file),
        })
    }

    fn new_or_full(&self, shelf: &Shelf, file: &LessonFile) -> Save {
        let lessons = shelf.taking_room_in(file);
        match self.limit_of(file) {
            Some(limit) if lessons.len() >= limit => Save::Full {
                limit,
                least_used: self.usage().least_used(&lessons).first().copied().cloned(),
            },
            _ => Save::New,
        }
    }

    /// How many entries a file should hold at most, if its kind has a limit.
    pub fn limit_of(&self, file: &LessonFile) -> Option<usize> {
        // The two catch-all files take the lessons of all work that has no skill of its own.
        const CATCH_ALL_FACTOR: usize = 5;
        let is_catch_all = file.home.as_ref()?.is_default();
        Some(self.config().max_entries * if is_catch_all { CATCH_ALL_FACTOR } else { 1 })
    }

    /// The same lesson again is counted, not copied.
    pub fn count_duplicate(&self, review: &Review, same: &Rival) -> Result<(), StoreError> {
        let lesson = same.lesson.as_ref();
        if let Some(finding) = review.finding() {
            self.update_inbox(|inbox| match lesson {
                Some(lesson) => inbox.mark_saved(&finding, lesson.id.clone()),
                None => inbox.mark_written(&finding),
            })?;
        }
        let repeated = lesson.map(|lesson| (lesson.key(), Use::Repeated));
        self.count(repeated.as_slice())
    }
}

/// The evidence supplies a trigger only where neither the draft nor the old entry has one.
fn suggest_triggers(draft: &mut Draft, item: &Item, inherited: &Triggers) {
    let derived = [
        (TriggerKind::OnCommand, &item.finding.on_command),
        (TriggerKind::OnError, &item.finding.on_error),
    ];
    for (kind, value) in derived {
        if inherited.get(kind).is_empty() {
            draft.suggest(kind.field(), value.as_ref());
        }
    }
}

fn history_of(item: &Item) -> Occurrences {
    Occurrences {
        count: item.sessions() as u32,
        first: item.first_seen().unwrap_or_else(today),
        last: item.last_seen().unwrap_or_else(today),
    }
}
