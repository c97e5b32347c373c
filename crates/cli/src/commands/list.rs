//! `lessonbook list`.

use crate::args::Format;
use crate::output::{self, count, say};
use anyhow::{Result, ensure};
use lessonbook_book::store::Places;
use lessonbook_book::{Book, Lesson, LessonFile, LessonSet, SkillFolder};
use lessonbook_core::lesson::{LessonKind, Location};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub fn run(book: &Book, files: &[PathBuf], format: Format) -> Result<()> {
    let places = &book.places;
    let mut all = LessonSet::default();
    let mut unread = 0;
    if files.is_empty() {
        all = LessonSet::in_scope(places);
    }
    for path in files {
        all.extend(match Places::read_named(path) {
            Ok(text) => LessonSet::parse(as_lesson_file(places, path), &text),
            Err(error) => {
                unread += 1;
                LessonSet::unreadable(path, &error)
            }
        });
    }
    for problem in &all.problems {
        output::complain(&problem.text);
    }

    if format.json {
        for lesson in &all.lessons {
            output::json(&as_json(lesson));
        }
    } else if all.lessons.is_empty() && unread == 0 {
        say("No entries.");
    } else {
        for lessons in all.by_file() {
            let place = places.show(&lessons[0].file.path);
            say(&format!("{place} ({})", lessons.len()));
            for lesson in lessons {
                output::quote(&format!("  {}  {}", lesson.id, lesson.title()));
            }
        }
    }
    ensure!(unread == 0, "{} could not be read", count(unread, "file"));
    Ok(())
}

pub fn as_json(lesson: &Lesson) -> Value {
    json!({
        "id": lesson.id,
        "kind": lesson.file.kind,
        "title": lesson.title(),
        "file": lesson.file.path.to_string_lossy(),
        "line": lesson.entry.line,
        "skill": lesson.file.skill.as_ref().map(SkillFolder::name),
    })
}

/// A file in scope keeps its skill, and so its entries' ids.
fn as_lesson_file(places: &Places, path: &Path) -> LessonFile {
    let real = path.canonicalize().ok();
    let mut in_scope = LessonFile::in_scope(places).into_iter();
    let known = in_scope.find(|file| file.path.canonicalize().ok() == real);
    LessonFile {
        path: path.to_owned(),
        kind: known
            .as_ref()
            .map_or_else(|| kind_by_name(path), |file| file.kind),
        skill: known.and_then(|file| file.skill),
    }
}

/// By the file's name, or else by its folder's.
fn kind_by_name(path: &Path) -> LessonKind {
    for part in path.iter().rev().take(2) {
        let part = part.to_string_lossy().to_lowercase();
        for kind in LessonKind::ALL {
            let stem = kind.file_name().trim_end_matches(".md");
            if kind.spec().location != Location::Memory && part.starts_with(stem) {
                return kind;
            }
        }
    }
    LessonKind::Gotcha
}
