//! What a draft would become, and what saving it would mean. The dialog, `add` and a loop's signs
//! all go by this.

use crate::action::{Memory, NewEntry, Repeat};
use crate::plan::settle;
use crate::{Action, LessonRef, Rival, rival};
use anyhow::{Result, bail};
use lessonbook_book::{Book, Lesson, LessonFile, LessonSet, LessonUse, Usage, destination};
use lessonbook_format::{Draft, LessonKind, Likeness, Occurrences, Scope, Triggers, edit, memory};
use lessonbook_inbox::{Inbox, InboxItem};
use lessonbook_instructions::source;
use lessonbook_store::{Changes, Places, SkillFolder, StoreError, today};
use lessonbook_triggers::require_sound;
use std::path::PathBuf;

/// What saving a draft would mean.
pub enum Save {
    New,
    /// It is written already, so it is counted and not copied.
    Same(Rival),
    /// It is written already, and that entry gains its triggers or one more occurrence.
    Repeat(Rival),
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
    /// With portable paths.
    pub draft: Draft,
    /// Its finding, if the inbox has it.
    pub item: Option<InboxItem>,
    pub file: LessonFile,
    /// Another skill that it could well go to.
    pub other_skill: Option<SkillFolder>,
    /// The entry's exact text.
    pub entry: String,
    pub triggers: Triggers,
    /// The lesson that the draft names, to take its place whatever its rivals.
    pub replaces: Option<Lesson>,
    pub save: Save,
}

impl Review {
    /// `elsewhere` overrides the skill that the draft or its finding would choose.
    pub fn of(
        book: &Book,
        draft: &Draft,
        elsewhere: Option<&SkillFolder>,
        changes: &Changes,
    ) -> Result<Self> {
        let places = &book.places;
        let lessons = LessonSet::after(places, changes);
        let item = match draft.get("finding") {
            Some(id) => Inbox::read(places)?.get(id).cloned(),
            None => None,
        };
        let old = lesson_to_replace(draft, &lessons)?;
        let draft = portable(book, draft)?;

        let mut likely = Vec::new();
        if let Some(item) = &item {
            let destinations = destination::of_finding(book, &item.finding);
            likely.extend([destinations.likeliest, destinations.other]);
        }
        let source = draft.source().and_then(|name| source::find(places, &name));
        let private_source = source.filter(|path| source::is_private(book, path));
        let reach = private_source.map(|path| source::reach(book, &path));
        let skill = elsewhere
            .cloned()
            .or(destination::named_by(places, &draft)?)
            .or_else(|| old?.file.skill.clone())
            .or(reach.map(SkillFolder::catch_all))
            .or_else(|| likely.first().cloned())
            .unwrap_or(SkillFolder::catch_all(Scope::Project));
        let can_move = draft.kind().belongs_to_a_skill() && old.is_none();
        let was_local = old.is_some_and(|old| old.file.is_local());
        let mut file = LessonFile::for_new(book, draft.kind(), &skill)?;
        if is_to_be_local(&draft, was_local || reach.is_some()) {
            file = file.local();
        }

        let text = changes.read(&file.path)?.unwrap_or_default();
        let mut format = edit::format_for(&text, draft.kind(), today());
        let counted = old.and_then(|old| old.entry.occurrences());
        format.history = counted.or(item.as_ref().map(history_of));
        format.inherited = old.map(|old| old.entry.triggers()).unwrap_or_default();
        let mut review = Self {
            other_skill: likely.into_iter().find(|other| can_move && *other != skill),
            entry: draft.render(&format),
            triggers: draft.triggers(&format.inherited),
            replaces: old.cloned(),
            save: Save::New,
            draft,
            item,
            file,
        };
        review.save = match review.note() {
            Some(note) if changes.read(&note)?.is_some() => Save::NameTaken,
            _ => review.meaning(book, &lessons),
        };
        let joined = review.repeated().map(|lesson| lesson.entry.triggers());
        require_sound(&review.draft, &joined.unwrap_or(format.inherited))?;
        Ok(review)
    }

    fn finding(&self) -> Option<String> {
        self.item.as_ref().map(|item| item.finding.id.clone())
    }

    /// A memory is a file of its own, beside the index.
    fn note(&self) -> Option<PathBuf> {
        let is_memory = self.file.kind == LessonKind::Memory;
        let index = &self.file.path;
        is_memory.then(|| index.with_file_name(memory::file_name(&self.draft)))
    }

    fn repeated(&self) -> Option<&Lesson> {
        match &self.save {
            Save::Repeat(rival) => rival.lesson.as_ref(),
            _ => None,
        }
    }

    /// It retires only a lesson that the draft itself names.
    pub fn action(&self) -> Action {
        match self.repeated() {
            Some(lesson) => self.joining(lesson),
            None => self.action_retiring(self.replaces.as_ref()),
        }
    }

    pub fn action_retiring(&self, old: Option<&Lesson>) -> Action {
        match self.note() {
            Some(note) => Action::Remember(Memory {
                note,
                text: self.entry.clone(),
                index_line: memory::index_line(&self.draft),
                overwrite: matches!(self.save, Save::NameTaken),
                finding: self.finding(),
            }),
            None => Action::Add(NewEntry {
                file: self.file.clone(),
                text: self.entry.clone(),
                replaces: old.map(LessonRef::to),
                finding: self.finding(),
            }),
        }
    }

    /// Whether the draft can be counted as one more occurrence of this lesson.
    pub fn can_count_for(&self, lesson: &Lesson) -> bool {
        self.file.kind.keeps_a_count() && lesson.file.kind.keeps_a_count() && self.can_join(lesson)
    }

    /// Whether the lesson can take the draft's triggers, and is where the draft wants them.
    fn can_join(&self, lesson: &Lesson) -> bool {
        let Lesson { file, entry, .. } = lesson;
        let is_a_field = |name| file.kind.all_fields().any(|field| field == name);
        let may_go_anywhere = self.draft.scope().is_none() && self.draft.source().is_none();
        self.draft.asked_triggers().into_iter().all(is_a_field)
            && self.triggers.can_join(&entry.written_triggers())
            && (may_go_anywhere || file.scope_name() == self.file.scope_name())
    }

    /// Gives the lesson the draft's triggers, and counts an occurrence if it can.
    pub fn joining(&self, lesson: &Lesson) -> Action {
        let last_seen = self.item.as_ref().and_then(InboxItem::last_seen);
        Action::Repeat(Repeat {
            lesson: LessonRef::to(lesson),
            draft: self.draft.clone(),
            date: last_seen.unwrap_or_else(today),
            finding: self.finding(),
        })
    }

    /// The same lesson again is counted, not copied.
    pub fn count_as_duplicate(&self, places: &Places, same: &Rival) -> Result<(), StoreError> {
        let Some(lesson) = &same.lesson else {
            return settle(places, self.finding(), InboxItem::mark_written);
        };
        let id = lesson.id.clone();
        settle(places, self.finding(), |item| item.mark_saved(id))?;
        Usage::add(places, &[(lesson.key(), LessonUse::Repeated)])
    }

    fn meaning(&self, book: &Book, lessons: &LessonSet) -> Save {
        let is_new = self.replaces.is_none();
        let beside_a_rival = match rival::closest(book, self, lessons) {
            Some((Likeness::Same, rival)) if is_new || self.triggers.is_empty() => {
                self.meaning_of_the_same(rival)
            }
            Some((Likeness::Conflict, rival)) if is_new => Some(Save::Conflict(rival)),
            rival => rival.map(|(_, rival)| Save::Close(rival)),
        };
        let others = lessons.taking_room_in(&self.file);
        match (beside_a_rival, self.file.limit(book)) {
            (Some(save), _) => save,
            (None, Some(limit)) if is_new && others.len() >= limit => {
                let least_used = Usage::read(&book.places).least_used(&others);
                let least_used = least_used.first().copied().cloned();
                Save::Full { limit, least_used }
            }
            (None, _) => Save::New,
        }
    }

    /// `None` if the draft's triggers need an entry of their own.
    fn meaning_of_the_same(&self, rival: Rival) -> Option<Save> {
        let has_triggers = !self.draft.asked_triggers().is_empty();
        let gains_triggers = |Lesson { entry, .. }: &Lesson| {
            has_triggers && self.draft.triggers_added_to(entry) != entry.written_triggers()
        };
        match rival.lesson.as_ref().filter(|old| self.can_join(old)) {
            Some(old) if self.can_count_for(old) || gains_triggers(old) => {
                Some(Save::Repeat(rival))
            }
            None if has_triggers => None,
            _ => Some(Save::Same(rival)),
        }
    }
}

fn lesson_to_replace<'a>(draft: &Draft, lessons: &'a LessonSet) -> Result<Option<&'a Lesson>> {
    let old = draft.get("replace").map(|id| lessons.find(id));
    match old.transpose()? {
        Some(old) if old.file.kind != draft.kind() => bail!(
            "{} is a {}, so a {} cannot replace it; retire it instead",
            old.id,
            old.file.kind.name(),
            draft.kind().name()
        ),
        old => Ok(old),
    }
}

/// A draft that names no scope leaves that as it would be.
pub(crate) fn is_to_be_local(draft: &Draft, would_be: bool) -> bool {
    draft.is_local() || (would_be && draft.scope().is_none())
}

pub(crate) fn portable(book: &Book, draft: &Draft) -> Result<Draft> {
    let mut draft = draft.clone();
    if let Some(name) = draft.source() {
        let path = source::named_in_a_draft(book, &name)?;
        draft.set("from", &path.to_string_lossy());
    }
    draft.rewrite(|text| book.places.portable(text));
    Ok(draft)
}

fn history_of(item: &InboxItem) -> Occurrences {
    Occurrences {
        count: item.sessions() as u32,
        first: item.first_seen().unwrap_or_else(today),
        last: item.last_seen().unwrap_or_else(today),
    }
}
