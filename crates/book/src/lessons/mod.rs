//! The lessons in scope, as they are on disk now.

mod file;
mod listing;
mod set;
mod worktree;

pub use file::LessonFile;
pub use listing::{has_a_local_name, is_references};
pub use set::{LessonSet, Problem, retired};
pub use worktree::{twin_of, without_promoted};

use crate::LessonKey;
use anyhow::{Result, bail};
use lessonbook_format::{Entry, Promotion, REVIEWED, Scope, visible};
use lessonbook_store::{Places, SkillFolder, skills};
use lessonbook_text::{clip, printable, without_secrets};
use std::sync::Arc;

/// As long as a draft's title may be.
const LONGEST_TITLE: usize = 300;

#[derive(Debug, Clone)]
pub struct Lesson {
    /// Made from the skill and the title, so that it is the same in every checkout.
    pub id: String,
    pub file: Arc<LessonFile>,
    /// Its text may hold trigger lines of the other checkout's copy, which its span does not.
    pub entry: Entry,
}

impl Lesson {
    pub fn title(&self) -> String {
        clip(&self.entry.title, LONGEST_TITLE)
    }

    /// Its text for the agent, as the user wrote it. A repository may be a stranger's, so what a
    /// reviewer of its files would not have seen is left out.
    pub fn text(&self) -> String {
        match self.file.scope() {
            Scope::User => printable(&self.entry.text),
            Scope::Project => visible(&self.entry.text),
        }
    }

    /// Its entry with only that text.
    pub fn as_given(&self) -> Entry {
        Entry {
            text: self.text(),
            ..self.entry.clone()
        }
    }

    /// Into its skill, if that is one of the user's own, and otherwise into the instructions.
    pub fn natural_promotion(&self) -> Promotion {
        match &self.file.skill {
            Some(skill) if !skill.is_catch_all() && !skill.is_of_a_plugin() => Promotion::Skill,
            _ => Promotion::Instructions,
        }
    }

    /// `copied` is the part of it that is about to go into a file of the repository.
    pub fn require_no_secret(&self, places: &Places, copied: &str) -> Result<()> {
        if self.entry.is_reviewed() || !copied.lines().any(seems_to_hold_a_secret) {
            return Ok(());
        }
        bail!(
            "the lesson at {} seems to hold a secret, so it is not copied; take that out or, if \
             it is none, end a line of the lesson with `{REVIEWED}`",
            self.place(places)
        )
    }

    /// Its file and line.
    pub fn place(&self, places: &Places) -> String {
        format!("{}:{}", places.show(&self.file.path), self.entry.line)
    }

    pub fn key(&self) -> LessonKey {
        LessonKey {
            id: self.id.clone(),
            is_personal: self.file.scope() == Scope::User,
        }
    }
}

pub fn seems_to_hold_a_secret(line: &str) -> bool {
    without_secrets(line) != printable(line)
}

/// Every skill that has a folder, personal ones first.
pub fn skills(places: &Places) -> Vec<SkillFolder> {
    let folders = skills::folders(places).into_iter();
    let mut skills: Vec<SkillFolder> = folders.map(|(skill, _)| skill).collect();
    skills.sort_by_key(|skill| (!skill.is_personal(), skill.name().to_owned()));
    skills.dedup();
    skills
}
