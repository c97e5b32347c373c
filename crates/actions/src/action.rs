//! One change to lessons, as it is kept while a dialog is open.

use crate::Plan;
use crate::review::{self, is_to_be_local};
use anyhow::{Result, bail, ensure};
use chrono::NaiveDate;
use lessonbook_book::{Book, Lesson, LessonFile, LessonSet, destination};
use lessonbook_format::{Draft, Promotion, Proposal};
use lessonbook_inbox::Declined;
use lessonbook_store::{Changes, Places, SkillFolder};
use lessonbook_text::stable_hash;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A `finding` is the one in the inbox that the action settles.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Add(NewEntry),
    Repeat(Repeat),
    Remember(Memory),
    Edit(Edit),
    Retire { lesson: LessonRef },
    Restore { lesson: LessonRef },
    Promote { lesson: LessonRef, to: Promotion },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct NewEntry {
    #[serde(flatten)]
    pub file: LessonFile,
    pub text: String,
    pub replaces: Option<LessonRef>,
    pub finding: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Repeat {
    pub lesson: LessonRef,
    pub draft: Draft,
    pub date: NaiveDate,
    pub finding: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Memory {
    pub note: PathBuf,
    pub text: String,
    pub index_line: String,
    pub overwrite: bool,
    pub finding: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Edit {
    pub lesson: LessonRef,
    /// Only those that change.
    pub fields: Draft,
    /// The skill that it moves to.
    pub to: Option<SkillFolder>,
}

/// A lesson as it was when an action was proposed.
#[derive(Clone, Serialize, Deserialize)]
pub struct LessonRef {
    pub(crate) id: String,
    text_hash: u64,
}

impl Action {
    /// The action for a proposal about a lesson, and that lesson. A draft needs a `Review` instead.
    pub fn proposed(book: &Book, proposal: &Proposal) -> Result<(Self, Lesson)> {
        let find = |id| LessonSet::in_scope(&book.places).find(id).cloned();
        match proposal {
            Proposal::Add(_) => bail!("a draft must be reviewed first"),
            Proposal::Edit { id, fields } => {
                let old = find(id)?;
                Ok((Self::Edit(edit(book, &old, fields)?), old))
            }
            Proposal::Retire { id } => {
                let old = find(id)?;
                let lesson = LessonRef::to(&old);
                Ok((Self::Retire { lesson }, old))
            }
            Proposal::Restore { id } => {
                let old = retired(&book.places, id)?;
                let lesson = LessonRef::to(&old);
                Ok((Self::Restore { lesson }, old))
            }
            Proposal::Promote { id, to } => {
                let old = find(id)?;
                let lesson = LessonRef::to(&old);
                let to = to.unwrap_or(old.natural_promotion());
                Ok((Self::Promote { lesson, to }, old))
            }
        }
    }

    /// Writes it and settles its finding. Returns what was done.
    pub fn perform(&self, book: &Book, changes: Changes) -> Result<String> {
        let mut plan = Plan::new(book, changes);
        plan.add(self)?;
        plan.commit()
    }
}

/// Each of `given` is a field's name and its new text.
fn edit(book: &Book, lesson: &Lesson, given: &[(String, String)]) -> Result<Edit> {
    let Lesson { id, file, entry } = lesson;
    let given = given.iter().map(|(name, text)| (&**name, &**text));
    let fields = review::portable(book, &Draft::partial(file.kind, given)?)?;
    lessonbook_triggers::require_sound(&fields, &entry.written_triggers())?;
    let is_given = |name| fields.get(name).is_some();
    if entry.is_promoted() && file.kind.own_fields().any(is_given) {
        bail!("{id} has been promoted, so edit its words in the file that they went to");
    }

    let mut skill = destination::named_by(&book.places, &fields)?;
    // A scope that the lesson has already does not take it out of its skill.
    if fields.get("skill").is_none() && fields.scope() == Some(file.scope()) {
        skill.clone_from(&file.skill);
    }
    let moves = skill != file.skill || is_to_be_local(&fields, file.is_local()) != file.is_local();
    Ok(Edit {
        lesson: LessonRef::to(lesson),
        fields,
        to: skill.filter(|_| moves),
    })
}

fn retired(places: &Places, id: &str) -> Result<Lesson> {
    if Declined::read(places)?.has_id(id) {
        bail!("{id} is a finding; `lessonbook restore {id}` brings it back");
    }
    if let Ok(lesson) = LessonSet::in_scope(places).find(id) {
        bail!("{id} is in force, at {}", lesson.place(places));
    }
    let retired = LessonSet::retired(places);
    ensure!(
        retired.lessons.iter().any(|old| old.id.starts_with(id)),
        "no retired lesson or dismissed finding has the id {id}; \
         `lessonbook list --retired` and `lessonbook inbox --dismissed` show them"
    );
    retired.find(id).cloned()
}

impl LessonRef {
    pub fn to(lesson: &Lesson) -> Self {
        Self {
            id: lesson.id.clone(),
            text_hash: stable_hash(&lesson.entry.text),
        }
    }

    pub(crate) fn unchanged_in<'a>(&self, lessons: &'a LessonSet) -> Result<&'a Lesson> {
        let Self { id, text_hash } = self;
        let lesson = lessons.find(id)?;
        if stable_hash(&lesson.entry.text) != *text_hash {
            bail!("lesson {id} has been edited since it was shown; propose the change again");
        }
        Ok(lesson)
    }
}
