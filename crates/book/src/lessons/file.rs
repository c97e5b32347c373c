//! Where the lesson files are.

use crate::store::{Places, StoreError};
use crate::{Book, SkillFolder};
use lessonbook_core::lesson::{LessonKind, Location, Scope};
use lessonbook_text::short_id;
use std::path::{Path, PathBuf};

/// The file that makes a folder a skill, for every agent that has skills.
pub const SKILL_FILE: &str = "SKILL.md";
const ID_DIGITS: usize = 8;
/// The two catch-all files take the lessons of all work that has no skill of its own.
const CATCH_ALL_FACTOR: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LessonFile {
    pub path: PathBuf,
    pub kind: LessonKind,
    /// `None` for the files that belong to the project as a whole.
    pub skill: Option<SkillFolder>,
}

impl LessonFile {
    /// The file that takes a new lesson. `skill` counts only for the kinds that belong to one.
    pub fn for_new(
        places: &Places,
        kind: LessonKind,
        skill: &SkillFolder,
    ) -> Result<Self, StoreError> {
        let folder = match kind.spec().location {
            Location::Skill => places.agent.path_of_skill(places, skill),
            Location::Project(folder) => places.project.main.join(folder),
            Location::Memory => places.agent.writable_memory_folder(places)?,
        };
        Ok(Self {
            path: folder.join(kind.file_name()),
            kind,
            skill: kind.belongs_to_a_skill().then(|| skill.clone()),
        })
    }

    /// Those that exist. A worktree's own copy of one comes right after the main checkout's.
    pub fn in_scope(places: &Places) -> Vec<Self> {
        Self::all_where(places, |file| file.path.symlink_metadata().is_ok())
    }

    pub(super) fn all_where(places: &Places, is_wanted: impl Fn(&Self) -> bool) -> Vec<Self> {
        let mut files = Self::possible(places, &LessonKind::ALL);
        files.retain(is_wanted);
        files.sort_by(|a, b| (&a.skill, a.kind).cmp(&(&b.skill, b.kind)));
        files
    }

    /// Every place where a file of these kinds could be, without looking at any.
    pub(crate) fn possible(places: &Places, kinds: &[LessonKind]) -> Vec<Self> {
        let skills = places.agent.skill_folders(places);
        let mut files = Vec::new();
        for &kind in kinds {
            let file = |folder: &Path, skill| Self {
                path: folder.join(kind.file_name()),
                kind,
                skill,
            };
            match kind.spec().location {
                Location::Skill => {
                    for (skill, folder) in &skills {
                        files.push(file(folder, Some(skill.clone())));
                    }
                }
                Location::Project(folder) => {
                    for top in places.project.tops() {
                        files.push(file(&top.join(folder), None));
                    }
                }
                Location::Memory => {}
            }
        }
        files
    }

    /// The lesson file that a first entry at `path` would make.
    pub(super) fn at(places: &Places, path: &Path) -> Option<Self> {
        let kind = LessonKind::ALL.into_iter().find(|kind| {
            kind.spec().location != Location::Memory && path.ends_with(kind.file_name())
        })?;
        let scope = if places.is_in_project(path) {
            Scope::Project
        } else {
            Scope::User
        };
        let skill = SkillFolder::new(scope, path.parent()?.file_name()?.to_str()?);
        Some(Self {
            path: path.to_owned(),
            kind,
            skill: skill.filter(|_| kind.belongs_to_a_skill()),
        })
    }

    pub fn scope(&self) -> Scope {
        self.skill
            .as_ref()
            .map_or(Scope::Project, SkillFolder::scope)
    }

    /// The file that keeps what is taken out of this one.
    pub fn archive(&self) -> PathBuf {
        self.path.with_extension("archive.md")
    }

    /// How many entries it should hold at most, if its kind has a limit.
    pub fn limit(&self, book: &Book) -> Option<usize> {
        let factor = if self.skill.as_ref()?.is_catch_all() {
            CATCH_ALL_FACTOR
        } else {
            1
        };
        Some(book.config().max_entries * factor)
    }

    /// False for a worktree's own copy.
    pub(crate) fn takes_new_lessons(&self, places: &Places) -> bool {
        let skill = self
            .skill
            .clone()
            .unwrap_or(SkillFolder::catch_all(Scope::Project));
        Self::for_new(places, self.kind, &skill).is_ok_and(|new| new == *self)
    }

    /// Whether they are the same file, in whichever checkout.
    pub(super) fn is_copy_of(&self, other: &Self) -> bool {
        self.skill == other.skill && self.kind == other.kind
    }

    /// `nth` tells apart the entries that have the same title.
    pub(super) fn id_of(&self, title: &str, nth: usize) -> String {
        let (scope, skill) = match &self.skill {
            Some(skill) if skill.is_personal() => ("user", skill.name()),
            Some(skill) => ("project", skill.name()),
            None => ("", ""),
        };
        short_id(
            &[scope, skill, self.kind.name(), title, &nth.to_string()],
            ID_DIGITS,
        )
    }
}
