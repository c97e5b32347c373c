//! The lessons of several files.

use super::worktree::{self, Base};
use super::{Lesson, LessonFile};
use anyhow::{Result, bail};
use lessonbook_format::Document;
use lessonbook_format::archive::{self, Archived, Reason};
use lessonbook_store::{Changes, Places, StoreError};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Fewer digits would too often name a lesson by accident.
const SHORTEST_ID: usize = 4;

#[derive(Default)]
pub struct LessonSet {
    pub lessons: Vec<Lesson>,
    /// A file with a problem spoils no other.
    pub problems: Vec<Problem>,
}

/// Why a file could not be read, or only in part.
pub struct Problem {
    pub path: PathBuf,
    pub text: String,
    /// The system failed to read it, and may not the next time.
    pub may_pass: bool,
}

impl LessonSet {
    pub fn in_scope(places: &Places) -> Self {
        Self::of_files(places, |_| true)
    }

    pub fn of_files(places: &Places, is_wanted: impl Fn(&LessonFile) -> bool) -> Self {
        let mut files = LessonFile::in_scope(places);
        files.retain(is_wanted);
        Self::of(places, &files)
    }

    /// `files` must be in the order of `LessonFile::in_scope`.
    pub fn of(places: &Places, files: &[LessonFile]) -> Self {
        Self::read(places, files, |path| places.read(path))
    }

    /// The lessons in scope as they would be after `changes`.
    pub fn after(places: &Places, changes: &Changes) -> Self {
        let files = LessonFile::after(places, changes);
        Self::read(places, &files, |path| changes.read(path))
    }

    /// With a lesson once for each checkout that has it, which takes no call of git.
    pub fn of_every_copy(places: &Places, is_wanted: impl Fn(&LessonFile) -> bool) -> Self {
        let mut files = LessonFile::in_scope(places);
        files.retain(is_wanted);
        let (main, copies): (Vec<_>, _) =
            (files.into_iter()).partition(|file| file.takes_new_lessons(places));
        let mut all = Self::of(places, &main);
        all.extend(Self::of(places, &copies));
        all
    }

    fn read(
        places: &Places,
        files: &[LessonFile],
        read: impl Fn(&Path) -> Result<Option<String>, StoreError>,
    ) -> Self {
        let of_file = |file: &LessonFile| match read(&file.path) {
            Ok(text) => Self::parse(file.clone(), &text.unwrap_or_default()),
            Err(error) => Self::unreadable(&file.path, &error),
        };
        let mut all = Self::default();
        let mut ids = HashSet::new();
        for copies in files.chunk_by(LessonFile::is_copy_of) {
            let mut main = of_file(&copies[0]);
            for copy in &copies[1..] {
                let own = of_file(copy);
                main.problems.extend(own.problems);
                if texts(&main.lessons).eq(texts(&own.lessons)) {
                    continue;
                }
                // A lesson that a fault hides must not be taken for deleted.
                let base = if main.problems.is_empty() {
                    worktree::base_of(places, copy)
                } else {
                    Base::default()
                };
                let archive = read(&copies[0].archive()).ok().flatten();
                let archived = archive::entries(&archive.unwrap_or_default());
                main.lessons = worktree::merge(main.lessons, own.lessons, &base, &archived);
                (main.lessons).sort_by_key(|it| (it.file.path == copy.path, it.entry.line));
            }
            for lesson in &mut main.lessons {
                lesson.id = free_id(lesson, &mut ids);
            }
            all.extend(main);
        }
        all
    }

    pub fn parse(file: LessonFile, text: &str) -> Self {
        let document = Document::parse(text);
        let problem = |line: usize, text: &str| Problem {
            path: file.path.clone(),
            text: format!("{}:{line}: {text}", file.path.display()),
            may_pass: false,
        };
        let mut problems = Vec::new();
        if let Some(line) = document.unclosed_at {
            let text = "this code fence or comment is never closed, which hides all below it; \
                        close it";
            problems.push(problem(line, text));
        }
        if let Some(line) = document.conflict_at {
            let text = "this merge conflict is not resolved, so nothing can be saved in the file; \
                        keep the lessons of both sides, and delete the markers";
            problems.push(problem(line, text));
        }

        let file = Arc::new(file);
        let mut namesakes: HashMap<String, usize> = HashMap::new();
        let mut lessons = Vec::new();
        for entry in document.entries {
            let earlier = namesakes.entry(entry.title.clone()).or_default();
            let id = file.id_of(&entry.title, *earlier);
            *earlier += 1;
            let file = Arc::clone(&file);
            lessons.push(Lesson { id, file, entry });
        }
        Self { lessons, problems }
    }

    pub fn unreadable(path: &Path, error: &StoreError) -> Self {
        let problem = Problem {
            path: path.to_owned(),
            text: error.to_string(),
            may_pass: matches!(error, StoreError::File(_)),
        };
        Self {
            lessons: Vec::new(),
            problems: vec![problem],
        }
    }

    /// The lessons that can be restored: the last that was retired or replaced under each id that
    /// is free. Each has the file that it came from.
    pub fn retired(places: &Places) -> Self {
        let in_force = Self::in_scope(places);
        let mut retired = Self::default();
        for (archived, lesson) in self::retired(places) {
            let is_retired = matches!(archived.reason, Reason::Retired | Reason::Replaced);
            if is_retired && in_force.find(&lesson.id).is_err() {
                retired.lessons.retain(|older| older.id != lesson.id);
                retired.lessons.push(lesson);
            }
        }
        retired
    }

    pub fn extend(&mut self, other: Self) {
        self.lessons.extend(other.lessons);
        self.problems.extend(other.problems);
    }

    /// By its id, or by a start of it that no other has.
    pub fn find(&self, id: &str) -> Result<&Lesson> {
        let is_meant = |lesson: &&Lesson| id.len() >= SHORTEST_ID && lesson.id.starts_with(id);
        let mut matching = self.lessons.iter().filter(is_meant);
        match (matching.next(), matching.next()) {
            (Some(lesson), None) => Ok(lesson),
            (Some(_), Some(_)) => {
                bail!("more than one lesson's id starts with {id}; give all of it")
            }
            _ => bail!("no lesson in scope has the id {id}; `lessonbook list` shows the ids"),
        }
    }

    /// The lessons that count against the limit of `file`. A promoted one is no longer given.
    pub fn taking_room_in(&self, file: &LessonFile) -> Vec<&Lesson> {
        let lessons = self.lessons.iter();
        lessons
            .filter(|lesson| lesson.file.shares_room_with(file) && !lesson.entry.is_promoted())
            .collect()
    }

    pub fn by_file(&self) -> impl Iterator<Item = &[Lesson]> {
        self.lessons.chunk_by(|a, b| a.file.path == b.file.path)
    }
}

/// The lessons that have been taken out of the files in scope, each with its record of that.
pub fn retired(places: &Places) -> Vec<(Archived, Lesson)> {
    let mut retired = Vec::new();
    for file in LessonFile::all_where(places, |file| file.archive().exists()) {
        let text = places.read_or_empty(&file.archive());
        let file = Arc::new(file);
        for archived in archive::entries(&text) {
            let (file, entry) = (Arc::clone(&file), archived.entry.clone());
            let id = file.id_of(&entry.title, 0);
            retired.push((archived, Lesson { id, file, entry }));
        }
    }
    retired
}

fn texts(lessons: &[Lesson]) -> impl Iterator<Item = &str> {
    lessons.iter().map(|lesson| lesson.entry.text.as_str())
}

/// Two files of one skill may each have an entry of the same title.
fn free_id(lesson: &Lesson, taken: &mut HashSet<String>) -> String {
    let mut id = lesson.id.clone();
    let mut nth = 0;
    while !taken.insert(id.clone()) {
        nth += 1;
        id = lesson.file.id_of(&lesson.entry.title, nth);
    }
    id
}
