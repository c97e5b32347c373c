//! The lessons in scope, as they are on disk now.

use crate::error::refused;
use crate::{Book, BookError, Home, LessonKey};
use lessonbook_lessons::{Document, Entry, LessonKind, Promotion};
use lessonbook_store::{Changes, StoreError};
use lessonbook_text::{Redacted, short_id};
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

impl Lesson {
    pub fn title(&self) -> Redacted {
        Redacted::line(&self.entry.title, 300)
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
        let file = Arc::new(file);
        let (scope, skill) = file.home.as_ref().map_or(("", ""), |home| {
            (
                if home.is_personal() {
                    "user"
                } else {
                    "project"
                },
                home.name(),
            )
        });
        let mut uses: HashMap<String, usize> = HashMap::new();
        for entry in document.entries {
            let nth = uses
                .entry(entry.title.clone())
                .and_modify(|count| *count += 1)
                .or_default();
            let id = short_id(
                &[
                    scope,
                    skill,
                    file.kind.name(),
                    &entry.title,
                    &nth.to_string(),
                ],
                8,
            );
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

    pub fn in_file<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Lesson> {
        self.lessons
            .iter()
            .filter(move |lesson| lesson.file.path == path)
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
            files.extend([&project.root, &project.main].map(|top| LessonFile {
                path: top.join(folder).join(kind.file_name()),
                kind,
                home: None,
            }));
        }
        files.dedup();
        files
    }

    /// The lesson files in scope. In a worktree, one that git ignores is read in the main checkout.
    pub fn files(&self) -> Vec<LessonFile> {
        let mut files = self.possible_files(&LessonKind::ALL);
        files.retain(|file| file.path.symlink_metadata().is_ok());
        let project = &self.places.project;
        let in_main = |file: &LessonFile| {
            let is_elsewhere = self.places.is_in_project(&file.path)
                && !(file.path.starts_with(&project.root)
                    && project.root.starts_with(&project.main));
            file.path
                .strip_prefix(&project.main)
                .ok()
                .filter(|_| is_elsewhere)
                .map(Path::to_owned)
        };
        let ignored = project.ignored(&files.iter().filter_map(in_main).collect::<Vec<_>>());
        files.retain(|file| match in_main(file) {
            Some(relative) => ignored.contains(&relative),
            None => !ignored
                .iter()
                .any(|relative| file.path == project.root.join(relative)),
        });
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

    /// The lessons as they would be after `changes`, with those of `also`, which may not exist yet.
    pub(crate) fn shelf_after(&self, changes: &Changes, also: Option<LessonFile>) -> Shelf {
        let mut files = self.files();
        files.extend(also.filter(|also| files.iter().all(|file| file.path != also.path)));
        read_files(files, |path| changes.read(path))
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

fn read_files(
    files: Vec<LessonFile>,
    read: impl Fn(&Path) -> Result<Option<String>, StoreError>,
) -> Shelf {
    let mut shelf = Shelf::default();
    for file in files {
        match read(&file.path) {
            Ok(text) => shelf.add_file(file, &text.unwrap_or_default()),
            Err(error) => shelf.problems.push((file.path, error.to_string())),
        }
    }
    shelf
}
