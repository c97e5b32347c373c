//! Where the lesson files are.

use super::listing;
use crate::Book;
use lessonbook_format::{LessonKind, Location, Scope};
use lessonbook_store::{Changes, Places, SkillFolder, StoreError, skills};
use lessonbook_text::short_id;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// A lesson file is in its skill's folder, or in `references` below it.
const FOLDERS_UP_TO_A_SKILL: usize = 2;
const ID_DIGITS: usize = 8;
/// The two catch-all files take the lessons of all work that has no skill of its own.
const CATCH_ALL_FACTOR: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LessonFile {
    pub path: PathBuf,
    pub kind: LessonKind,
    /// `None` for the files that belong to the project as a whole.
    #[serde(rename = "home")]
    pub skill: Option<SkillFolder>,
}

impl LessonFile {
    /// The file that takes a new lesson. `skill` counts only for the kinds that belong to one.
    pub fn for_new(book: &Book, kind: LessonKind, skill: &SkillFolder) -> Result<Self, StoreError> {
        let places = &book.places;
        let folder = match kind.spec().location {
            Location::Skill => {
                let folder = skills::path_for_lessons(places, skill);
                return Ok(Self::of_skill(places, kind, skill, &folder));
            }
            Location::Project(folder) => places.project.main.join(folder),
            Location::Memory => book.host.writable_memory_folder(places)?,
        };
        Ok(Self::of_the_project(kind, &folder))
    }

    fn of_the_project(kind: LessonKind, folder: &Path) -> Self {
        let (path, skill) = (folder.join(kind.file_name()), None);
        Self { path, kind, skill }
    }

    /// A skill's file in `folder`, spelt and placed like the one that it has in any checkout.
    pub fn of_skill(places: &Places, kind: LessonKind, skill: &SkillFolder, folder: &Path) -> Self {
        let mut folders = skills::paths_of(places, skill);
        folders.sort_by_key(|other| other != folder);
        let existing = folders.iter().find_map(|folder| {
            let mut files = listing::files_in(folder).into_iter();
            let is_usual = |path: &Path| is_there(path) && !listing::has_a_local_name(path);
            let (_, path) = files.find(|(found, path)| *found == kind && is_usual(path))?;
            Some(path.strip_prefix(folder).ok()?.to_owned())
        });
        Self {
            path: folder.join(existing.unwrap_or_else(|| kind.file_name().into())),
            kind,
            skill: Some(skill.clone()),
        }
    }

    /// The file beside it that git is kept from. A personal file needs none.
    pub fn local(mut self) -> Self {
        if self.is_shared() {
            self.path.set_file_name(self.kind.file_name());
            self.path.set_extension("local.md");
        }
        self
    }

    /// Those that exist. A worktree's own copy of one comes right after the main checkout's.
    pub fn in_scope(places: &Places) -> Vec<Self> {
        Self::all_where(places, |file| is_there(&file.path))
    }

    /// Those that would exist after `changes`.
    pub fn after(places: &Places, changes: &Changes) -> Vec<Self> {
        let mut files = Self::in_scope(places);
        for change in changes.planned() {
            let file = Self::at(places, &change.path);
            files.extend(file.filter(|file| !files.contains(file)));
        }
        Self::sort(places, &mut files);
        files
    }

    /// The team's own, as a pull request would show them after `changes`.
    pub fn of_the_checkout(places: &Places, changes: &Changes) -> Vec<Self> {
        let mut files = Self::after(places, changes);
        files.retain(|file| file.is_shared() && places.is_in_project(&file.path));
        files
    }

    pub(super) fn all_where(places: &Places, is_wanted: impl Fn(&Self) -> bool) -> Vec<Self> {
        let mut files = Self::possible(places, &Vec::from_iter(LessonKind::all()));
        files.retain(is_wanted);
        Self::sort(places, &mut files);
        files
    }

    /// By skill and kind. A skill's usual file is before its others, which keeps its ids.
    fn sort(places: &Places, files: &mut [Self]) {
        files.sort_by_cached_key(|file| {
            let (is_in_references, name) = file.part();
            let part = (is_in_references, Reverse(name.to_owned()));
            let is_copy = !file.takes_new_lessons(places);
            (file.skill.clone(), file.kind, part, is_copy)
        });
    }

    /// The files of these kinds that may exist.
    pub fn possible(places: &Places, kinds: &[LessonKind]) -> Vec<Self> {
        let mut files = Vec::new();
        for (skill, folder) in skills::folders(places) {
            for (kind, path) in listing::files_in(&folder) {
                let skill = Some(skill.clone());
                files.push(Self { path, kind, skill });
            }
        }
        files.retain(|file| kinds.contains(&file.kind));
        for &kind in kinds {
            if let Location::Project(folder) = kind.spec().location {
                let tops = places.project.tops().into_iter();
                files.extend(tops.map(|top| Self::of_the_project(kind, &top.join(folder))));
            }
        }
        files
    }

    /// The lesson file that a first entry at `path` would make.
    pub fn at(places: &Places, path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        if let Some(kind) = listing::kind_named(name) {
            let mut folders = path.ancestors().skip(1).take(FOLDERS_UP_TO_A_SKILL);
            let skill = Some(folders.find_map(|folder| skills::at(places, folder))?);
            let path = path.to_owned();
            return Some(Self { path, kind, skill });
        }
        let kind = LessonKind::all().find(|kind| {
            matches!(kind.spec().location, Location::Project(_)) && name == kind.file_name()
        })?;
        Some(Self::of_the_project(kind, path.parent()?))
    }

    pub fn scope(&self) -> Scope {
        self.skill
            .as_ref()
            .map_or(Scope::Project, SkillFolder::scope)
    }

    /// Whether it holds what is true of the project only on this machine.
    pub fn is_local(&self) -> bool {
        self.scope() == Scope::Project && listing::has_a_local_name(&self.path)
    }

    /// Whether it is the team's.
    pub fn is_shared(&self) -> bool {
        self.scope() == Scope::Project && !self.is_local()
    }

    /// As a draft names it.
    pub fn scope_name(&self) -> &'static str {
        match self.scope() {
            Scope::User => "user",
            Scope::Project if self.is_local() => "local",
            Scope::Project => "project",
        }
    }

    /// The folder of its skill's own file.
    pub fn folder_of_skill(&self) -> &Path {
        let mut folders = self.path.ancestors().skip(1);
        folders
            .find(|folder| !listing::is_references(folder))
            .unwrap_or(&self.path)
    }

    /// The file that keeps what is taken out of this one.
    pub fn archive(&self) -> PathBuf {
        self.path.with_extension("archive.md")
    }

    /// How many entries it should hold at most, if its kind has a limit.
    pub fn limit(&self, book: &Book) -> Option<usize> {
        let is_catch_all = self.skill.as_ref()?.is_catch_all();
        let factor = if is_catch_all { CATCH_ALL_FACTOR } else { 1 };
        Some(book.config().max_entries * factor)
    }

    /// False for a worktree's own copy.
    pub fn takes_new_lessons(&self, places: &Places) -> bool {
        let folder = match (&self.skill, self.kind.spec().location) {
            (Some(skill), _) => skills::path_for_lessons(places, skill),
            (None, Location::Project(folder)) => places.project.main.join(folder),
            (None, _) => return true,
        };
        self.path.starts_with(folder)
    }

    /// Whether they hold one skill's lessons of one kind, and so share a limit.
    pub(super) fn shares_room_with(&self, other: &Self) -> bool {
        self.skill == other.skill && self.kind == other.kind
    }

    /// Whether they are the same file, in whichever checkout.
    pub(super) fn is_copy_of(&self, other: &Self) -> bool {
        self.shares_room_with(other) && self.part() == other.part()
    }

    /// Tells a skill's files apart: whether it is in `references`, and its name.
    fn part(&self) -> (bool, &OsStr) {
        let is_in_references = self.path.parent().is_some_and(listing::is_references);
        (is_in_references, self.path.file_name().unwrap_or_default())
    }

    /// `nth` tells apart the entries that have the same title.
    pub(super) fn id_of(&self, title: &str, nth: usize) -> String {
        let (scope, skill) = match &self.skill {
            Some(skill) => (self.scope_name(), skill.name()),
            None => ("", ""),
        };
        let parts = [scope, skill, self.kind.name(), title, &nth.to_string()];
        short_id(&parts, ID_DIGITS)
    }
}

/// A dangling link counts, so that it is reported.
fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
