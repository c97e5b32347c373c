//! The lessons in scope, as they are on disk now.

use crate::error::refused;
use crate::{Book, BookError, Home, LessonKey, worktree};
use chrono::NaiveDate;
use lessonbook_lessons::archive::{self, Archived};
use lessonbook_lessons::{Document, Entry, LessonKind, Promotion, Scope, without_comments};
use lessonbook_store::{Changes, StoreError};
use lessonbook_text::{clip, printable, short_id};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LessonFile {
    pub path: PathBuf,
    pub kind: LessonKind,
    /// `None` for the files that belong to the project as a whole.
    pub home: Option<Home>,
}

#[derive(Debug, Clone)]
pub struct Lesson {
    /// Made from the skill and the title, so that it is the same in every checkout.
    pub id: String,
    pub file: Arc<LessonFile>,
    pub entry: Entry,
}

#[derive(Default)]
pub struct Shelf {
    pub lessons: Vec<Lesson>,
    /// Files that could not be read, or only in part. They spoil no other.
    pub problems: Vec<(PathBuf, String)>,
}

impl LessonFile {
    /// `nth` tells apart the entries that have the same title.
    fn id_of(&self, title: &str, nth: usize) -> String {
        let (scope, skill) = match &self.home {
            Some(home) if home.is_personal() => ("user", home.name()),
            Some(home) => ("project", home.name()),
            None => ("", ""),
        };
        short_id(
            &[scope, skill, self.kind.name(), title, &nth.to_string()],
            8,
        )
    }

    /// Whether they are the same file, in whichever checkout.
    fn is_copy_of(&self, other: &Self) -> bool {
        self.home == other.home && self.kind == other.kind
    }
}

impl Lesson {
    pub fn title(&self) -> String {
        clip(&self.entry.title, 300)
    }

    /// Its text for Claude, as the user wrote it. A repository may be a stranger's, so what a
    /// reviewer of its files would not have seen is left out.
    pub fn text(&self) -> String {
        if self.key().is_personal {
            printable(&self.entry.text)
        } else {
            printable(&without_comments(&self.entry.text))
        }
    }

    /// Its skill's SKILL.md, if it has a skill of the user's own; otherwise CLAUDE.md.
    pub fn natural_promotion(&self) -> Promotion {
        let has_own_skill = self
            .file
            .home
            .as_ref()
            .is_some_and(|home| !home.is_default() && !home.name().contains("--"));
        if has_own_skill {
            Promotion::Skill
        } else {
            Promotion::ClaudeMd
        }
    }

    pub fn key(&self) -> LessonKey {
        LessonKey {
            id: self.id.clone(),
            is_personal: self.file.home.as_ref().is_some_and(Home::is_personal),
        }
    }
}

impl Shelf {
    pub fn add_file(&mut self, file: LessonFile, text: &str) {
        let document = Document::parse(text);
        if let Some(line) = document.unclosed_at {
            let problem = format!(
                "{}:{line}: this code fence or comment is never closed, which hides all below it; close it",
                file.path.display()
            );
            self.problems.push((file.path.clone(), problem));
        }
        if let Some(line) = document.conflict_at {
            let problem = format!(
                "{}:{line}: this merge conflict is not resolved, so nothing can be saved in the file; \
             keep the lessons of both sides, and delete the markers",
                file.path.display()
            );
            self.problems.push((file.path.clone(), problem));
        }
        let file = Arc::new(file);
        let mut uses: HashMap<String, usize> = HashMap::new();
        for entry in document.entries {
            let nth = uses
                .entry(entry.title.clone())
                .and_modify(|count| *count += 1)
                .or_default();
            let id = file.id_of(&entry.title, *nth);
            self.lessons.push(Lesson {
                id,
                file: Arc::clone(&file),
                entry,
            });
        }
    }

    /// By its id, or by a start of it that no other has.
    pub fn find(&self, id: &str) -> Result<&Lesson, BookError> {
        let mut matching = self
            .lessons
            .iter()
            .filter(|lesson| id.len() >= 4 && lesson.id.starts_with(id));
        match (matching.next(), matching.next()) {
            (Some(lesson), None) => Ok(lesson),
            (Some(_), Some(_)) => refused(format!(
                "more than one lesson's id starts with {id}; give all of it"
            )),
            _ => refused(format!(
                "no lesson in scope has the id {id}; `lessonbook list` shows the ids"
            )),
        }
    }

    /// The lessons that count against the limit of `file`. A promoted one is no longer given.
    pub fn taking_room_in(&self, file: &LessonFile) -> Vec<&Lesson> {
        let lessons = self
            .lessons
            .iter()
            .filter(|lesson| lesson.file.is_copy_of(file));
        lessons
            .filter(|lesson| !lesson.entry.is_promoted())
            .collect()
    }

    pub fn by_file(&self) -> impl Iterator<Item = &[Lesson]> {
        self.lessons.chunk_by(|a, b| a.file.path == b.file.path)
    }
}

impl Book {
    /// Every place where a lesson file of these kinds could be, without looking at any.
    pub(crate) fn possible_files(&self, kinds: &[LessonKind]) -> Vec<LessonFile> {
        let mut files = Vec::new();
        for (home, folder) in self.skill_folders() {
            let of_skills = kinds.iter().filter(|kind| kind.belongs_to_a_skill());
            files.extend(of_skills.map(|&kind| LessonFile {
                path: folder.join(kind.file_name()),
                kind,
                home: Some(home.clone()),
            }));
        }
        let project = &self.places.project;
        for (kind, folder) in [(LessonKind::Lesson, "tasks"), (LessonKind::Sign, ".ralph")]
            .into_iter()
            .filter(|(kind, _)| kinds.contains(kind))
        {
            files.extend(project.tops().into_iter().map(|top| LessonFile {
                path: top.join(folder).join(kind.file_name()),
                kind,
                home: None,
            }));
        }
        files.dedup();
        files
    }

    /// The lesson files in scope. A worktree's own copy of one comes right after the main checkout's.
    pub fn files(&self) -> Vec<LessonFile> {
        self.files_where(|path| path.symlink_metadata().is_ok())
    }

    fn files_where(&self, exists: impl Fn(&Path) -> bool) -> Vec<LessonFile> {
        let mut files = self.possible_files(&LessonKind::ALL);
        files.retain(|file| exists(&file.path));
        files.sort_by(|a, b| (&a.home, a.kind).cmp(&(&b.home, b.kind)));
        files
    }

    pub fn shelf(&self) -> Shelf {
        self.shelf_of(|_| true)
    }

    pub fn shelf_of(&self, is_wanted: impl Fn(&LessonFile) -> bool) -> Shelf {
        read_files(
            self.files().into_iter().filter(is_wanted).collect(),
            |path| self.places.read(path),
        )
    }

    /// The lessons as they would be after `changes`.
    pub(crate) fn shelf_after(&self, changes: &Changes) -> Shelf {
        let mut files = self.files();
        for change in changes.planned() {
            let file = self.lesson_file_at(&change.path);
            files.extend(file.filter(|file| !files.contains(file)));
        }
        files.sort_by_key(|file| {
            (
                file.home.clone(),
                file.kind,
                !self.is_where_new_ones_go(file),
            )
        });
        read_files(files, |path| changes.read(path))
    }

    pub(crate) fn is_where_new_ones_go(&self, file: &LessonFile) -> bool {
        let home = file
            .home
            .clone()
            .unwrap_or(Home::default_of(Scope::Project));
        self.path_for(file.kind, &home)
            .is_ok_and(|path| path == file.path)
    }

    /// The lesson file that a new entry at `path` would make.
    fn lesson_file_at(&self, path: &Path) -> Option<LessonFile> {
        let kind = LessonKind::ALL
            .into_iter()
            .find(|kind| *kind != LessonKind::Memory && path.ends_with(kind.file_name()))?;
        let scope = if self.places.is_in_project(path) {
            Scope::Project
        } else {
            Scope::User
        };
        let home = Home::new(scope, path.parent()?.file_name()?.to_str()?);
        Some(LessonFile {
            path: path.to_owned(),
            kind,
            home: home.filter(|_| kind.belongs_to_a_skill()),
        })
    }

    /// The lessons that have been taken out of the files in scope, each with the date of that.
    pub(crate) fn retired(&self) -> Vec<(NaiveDate, Lesson)> {
        let mut retired = Vec::new();
        for file in self.files_where(|path| archive_of(path).exists()) {
            let text = self.places.read(&archive_of(&file.path)).ok().flatten();
            let file = Arc::new(file);
            for Archived { date, entry } in archive::entries(&text.unwrap_or_default()) {
                let id = file.id_of(&entry.title, 0);
                retired.push((
                    date,
                    Lesson {
                        id,
                        file: Arc::clone(&file),
                        entry,
                    },
                ));
            }
        }
        retired
    }

    /// The files that Claude Code gives Claude as standing instructions here.
    pub(crate) fn instruction_files(&self) -> Vec<PathBuf> {
        let (config, root) = (&self.places.config, &self.places.project.root);
        let named = [
            "CLAUDE.md",
            "CLAUDE.local.md",
            ".claude/CLAUDE.md",
            "AGENTS.md",
        ]
        .map(|name| root.join(name));
        let rules = [config.join("rules"), root.join(".claude/rules")]
            .into_iter()
            .flat_map(|folder| {
                walkdir::WalkDir::new(folder)
                    .max_depth(4)
                    .sort_by_file_name()
            });
        let rules = rules
            .flatten()
            .map(walkdir::DirEntry::into_path)
            .filter(|path| path.extension().is_some_and(|extension| extension == "md"));
        named
            .into_iter()
            .chain([config.join("CLAUDE.md")])
            .chain(rules.take(200))
            .collect()
    }

    /// Each paragraph and item of the instruction files, with its place.
    pub(crate) fn instructions(&self) -> Vec<(String, String)> {
        let of_file = |path: PathBuf| {
            let text = self.places.read(&path).ok().flatten().unwrap_or_default();
            let shown = self.places.show(&path);
            lessonbook_lessons::passages(&text)
                .into_iter()
                .map(move |(line, passage)| (format!("{shown}:{line}"), passage))
        };
        self.instruction_files()
            .into_iter()
            .flat_map(of_file)
            .collect()
    }
}

pub(crate) fn archive_of(path: &Path) -> PathBuf {
    path.with_extension("archive.md")
}

fn read_files(
    files: Vec<LessonFile>,
    read: impl Fn(&Path) -> Result<Option<String>, StoreError>,
) -> Shelf {
    let mut shelf = Shelf::default();
    for copies in files.chunk_by(LessonFile::is_copy_of) {
        let mut lessons = Vec::new();
        for (index, file) in copies.iter().enumerate() {
            let mut of_file = Shelf::default();
            match read(&file.path) {
                Ok(text) => of_file.add_file(file.clone(), &text.unwrap_or_default()),
                Err(error) => shelf.problems.push((file.path.clone(), error.to_string())),
            }
            shelf.problems.extend(of_file.problems);
            lessons = if index == 0 {
                of_file.lessons
            } else {
                let archive = read(&archive_of(&copies[0].path)).ok().flatten();
                let retired = archive::entries(&archive.unwrap_or_default());
                let retired: Vec<Entry> = retired.into_iter().map(|old| old.entry).collect();
                worktree::merge(lessons, of_file.lessons, &retired)
            };
        }
        shelf.lessons.extend(lessons);
    }
    shelf
}
