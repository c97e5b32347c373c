//! What a draft would become, and what stands in its way. The dialog and `add` both decide from this.

use crate::error::refused;
use crate::{Action, Book, BookError, Home, Lesson, LessonFile, LessonRef, Shelf, Use, today};
use lessonbook_lessons::{Draft, Gist, LessonKind, Likeness, Scope, edit, memory};
use lessonbook_shell::Trigger;
use lessonbook_store::{Changes, StoreError};
use lessonbook_text::{Redacted, prose};

/// Something already written that a draft repeats, resembles or contradicts.
pub struct Rival {
    pub likeness: Likeness,
    /// Its file and line.
    pub place: String,
    pub text: Redacted,
    /// `None` for a passage of CLAUDE.md, AGENTS.md or a rules file.
    pub lesson: Option<Lesson>,
}

pub struct Review {
    /// With the triggers that its finding supplied.
    pub draft: Draft,
    /// The id of its finding, if the inbox has it.
    pub finding: Option<String>,
    pub file: LessonFile,
    pub other_home: Option<Home>,
    /// The entry's exact text.
    pub entry: String,
    pub replaces: Option<Lesson>,
    pub rival: Option<Rival>,
    /// If the file is full, the best entry to let go.
    pub to_let_go: Option<Lesson>,
    /// For memory: a note of that name exists.
    pub name_is_taken: bool,
}

impl Review {
    /// Writes the entry, and retires `instead_of`.
    pub fn action(&self, instead_of: Option<&Lesson>) -> Action {
        let (path, text, finding) = (
            self.file.path.clone(),
            self.entry.clone(),
            self.finding.clone(),
        );
        if self.draft.kind() == LessonKind::Memory {
            let (note, index_line) = (
                path.with_file_name(memory::file_name(&self.draft)),
                memory::index_line(&self.draft),
            );
            return Action::Remember {
                note,
                text,
                index_line,
                overwrite: self.name_is_taken,
                finding,
            };
        }
        Action::Add {
            path,
            kind: self.file.kind,
            home: self.file.home.clone(),
            text,
            replaces: instead_of.map(LessonRef::to),
            finding,
        }
    }

    /// Counts the draft as one more occurrence of an entry in tasks/lessons.md.
    pub fn as_repeat(&self) -> Option<Action> {
        let lesson = self
            .rival
            .as_ref()
            .filter(|rival| rival.likeness != Likeness::Conflict)?
            .lesson
            .as_ref()?;
        let is_countable =
            self.draft.kind() == LessonKind::Lesson && lesson.file.kind == LessonKind::Lesson;
        is_countable.then(|| Action::Repeat {
            lesson: LessonRef::to(lesson),
            draft: self.draft.clone(),
            date: today(),
            finding: self.finding.clone(),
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
        let (kind, mut draft) = (draft.kind(), draft.clone());
        let inbox = if draft.get("finding").is_some() {
            self.inbox()?
        } else {
            crate::Inbox::default()
        };
        let item = draft.get("finding").and_then(|id| inbox.get(id));
        if let Some(item) = item {
            draft.suggest("on-command", item.finding.on_command.as_ref());
            draft.suggest("on-error", item.finding.on_error.as_ref());
        }
        if draft
            .trigger("on-command")
            .is_some_and(|trigger| Trigger::new(trigger).is_none())
        {
            return refused(
                "`on-command` must be the leading words of one command, such as `npm install`",
            );
        }
        let replaces = draft
            .get("replace")
            .map(|id| self.shelf_after(changes, None).find(id).cloned())
            .transpose()?;
        if let Some(old) = replaces.as_ref().filter(|old| old.file.kind != kind) {
            return refused(format!(
                "{} is a {}, so a {} cannot replace it; retire it instead",
                old.id,
                old.file.kind.name(),
                kind.name()
            ));
        }
        let by_cause = item.map(|item| self.homes_for(&item.finding));
        let named = self
            .home_named_by(&draft)?
            .or_else(|| replaces.as_ref()?.file.home.clone());
        let home = elsewhere
            .cloned()
            .or(named)
            .or_else(|| Some(by_cause.as_ref()?.0.clone()))
            .unwrap_or(Home::default_of(Scope::Project));
        let other_home = by_cause
            .into_iter()
            .flat_map(|(first, second)| [Some(first), second])
            .flatten()
            .find(|other| *other != home);
        let file = LessonFile {
            path: self.path_for(kind, &home)?,
            kind,
            home: kind.belongs_to_a_skill().then_some(home),
        };

        let mut form = edit::form_for(
            &changes.read(&file.path)?.unwrap_or_default(),
            kind,
            today(),
        );
        form.history = item.map(|item| {
            (
                item.sessions() as u32,
                item.first_seen().unwrap_or(form.today),
            )
        });
        let shelf = self.shelf_after(
            changes,
            Some(file.clone()).filter(|_| kind != LessonKind::Memory),
        );
        let saved_as = item.map_or(&[][..], |item| &item.saved_as);
        let makes_room = replaces
            .as_ref()
            .is_some_and(|old| old.file.path == file.path);
        let name_is_taken = kind == LessonKind::Memory
            && changes
                .read(&file.path.with_file_name(memory::file_name(&draft)))?
                .is_some();
        Ok(Review {
            finding: item.map(|item| item.finding.id.clone()),
            other_home: other_home.filter(|_| kind.belongs_to_a_skill() && replaces.is_none()),
            entry: draft.render(&form),
            rival: self.rival_of(&draft, &shelf, replaces.as_ref(), saved_as),
            to_let_go: self.to_let_go(&shelf, &file).filter(|_| !makes_room),
            name_is_taken,
            replaces,
            file,
            draft,
        })
    }

    /// The same lesson again is counted, not copied.
    pub fn count_duplicate(&self, review: &Review) -> Result<(), StoreError> {
        let lesson = review
            .rival
            .as_ref()
            .and_then(|rival| rival.lesson.as_ref());
        if let Some(finding) = &review.finding {
            self.update_inbox(|inbox| {
                inbox.mark_saved(finding, lesson.map(|lesson| lesson.id.clone()))
            })?;
        }
        self.count(
            lesson
                .map(|lesson| (lesson.key(), Use::Repeated))
                .as_slice(),
        )
    }

    fn rival_of(
        &self,
        draft: &Draft,
        shelf: &Shelf,
        replaces: Option<&Lesson>,
        saved_as: &[String],
    ) -> Option<Rival> {
        let gist = Gist::of(draft);
        // A sign binds only in a loop and a repeated mistake is counted, so neither repeats a lesson of another kind.
        let stands_apart = |kind| matches!(kind, LessonKind::Sign | LessonKind::Lesson);
        let of_lesson = |lesson: &Lesson| {
            let (theirs, same_kind) = (lesson.entry.gist(), lesson.file.kind == draft.kind());
            let is_repeat = same_kind
                && draft.kind() == LessonKind::Lesson
                && (gist.has_title_of(&theirs) || saved_as.contains(&lesson.id));
            let likeness = match gist.likeness(&theirs) {
                Some(Likeness::Conflict) => Likeness::Conflict,
                _ if is_repeat => Likeness::Same,
                _ if !same_kind
                    && (stands_apart(draft.kind()) || lesson.file.kind == LessonKind::Sign) =>
                {
                    return None;
                }
                likeness => likeness?,
            };
            let text = lesson.entry.advice().map_or_else(
                || lesson.entry.prose(),
                |advice| format!("{}: {advice}", lesson.entry.title),
            );
            let place = format!(
                "{}:{}",
                self.places.show(&lesson.file.path),
                lesson.entry.line
            );
            Some(Rival {
                likeness,
                place,
                text: Redacted::line(&text, 200),
                lesson: Some(lesson.clone()),
            })
        };
        let of_passage = |(place, text): (String, String)| {
            let sentences = prose::sentences(&text).into_iter().chain([text.as_str()]);
            let (likeness, sentence) = sentences
                .filter_map(|sentence| {
                    Some((gist.likeness(&Gist::new(sentence, sentence))?, sentence))
                })
                .max()?;
            Some(Rival {
                likeness,
                place,
                text: Redacted::line(sentence, 200),
                lesson: None,
            })
        };
        let lessons = shelf
            .lessons
            .iter()
            .filter(|lesson| replaces.is_none_or(|old| old.id != lesson.id))
            .filter_map(of_lesson);
        let rivals = lessons.chain(self.instructions().into_iter().filter_map(of_passage));
        rivals.max_by_key(|rival| {
            (
                rival.likeness,
                rival
                    .lesson
                    .as_ref()
                    .map(|lesson| lesson.file.kind == draft.kind()),
            )
        })
    }

    fn to_let_go(&self, shelf: &Shelf, file: &LessonFile) -> Option<Lesson> {
        let mut lessons: Vec<&Lesson> = shelf.in_file(&file.path).collect();
        if !file.kind.belongs_to_a_skill() || lessons.len() < self.config().max_entries {
            return None;
        }
        self.usage().most_useful_first(&mut lessons);
        lessons.pop().cloned()
    }
}
