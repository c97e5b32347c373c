//! `list` and `show`.

use crate::args::Format;
use crate::output::{self, say};
use anyhow::{Result, ensure};
use lessonbook_book::{Book, Lesson, LessonFile, Shelf};
use lessonbook_lessons::LessonKind;
use lessonbook_store::Places;

use serde_json::{Value, json};
use std::path::{Path, PathBuf};

fn as_json(lesson: &Lesson) -> Value {
    json!({
        "id": lesson.id,
        "kind": lesson.file.kind,
        "title": lesson.title(),
        "file": lesson.file.path.to_string_lossy(),
        "line": lesson.entry.line,
        "skill": lesson.file.home.as_ref().map(|home| home.name()),
    })
}

pub fn list(book: &Book, files: &[PathBuf], format: Format) -> Result<()> {
    let (mut shelf, mut unread) = (
        if files.is_empty() {
            book.shelf()
        } else {
            Shelf::default()
        },
        0,
    );
    let in_scope = if files.is_empty() {
        Vec::new()
    } else {
        book.files()
    };
    for path in files {
        match Places::read_named(path) {
            Ok(text) => shelf.add_file(as_lesson_file(path, &in_scope), &text),
            Err(error) => {
                unread += 1;
                shelf.problems.push((path.clone(), error.to_string()));
            }
        }
    }
    shelf
        .problems
        .iter()
        .for_each(|(_, problem)| output::complain(problem));
    if format.json {
        shelf
            .lessons
            .iter()
            .for_each(|lesson| output::json(&as_json(lesson)));
    } else if shelf.lessons.is_empty() && unread == 0 {
        say("No entries.");
    } else {
        for lessons in shelf.by_file() {
            say(&format!(
                "{} ({})",
                book.places.show(&lessons[0].file.path),
                lessons.len()
            ));
            lessons
                .iter()
                .for_each(|lesson| output::quote(&format!("  {}  {}", lesson.id, lesson.title())));
        }
    }
    ensure!(
        unread == 0,
        "{} could not be read",
        output::count(unread, "file")
    );
    Ok(())
}

/// A file in scope keeps its skill, and so its entries' ids.
fn as_lesson_file(path: &Path, in_scope: &[LessonFile]) -> LessonFile {
    let known = in_scope
        .iter()
        .find(|file| file.path.canonicalize().ok() == path.canonicalize().ok());
    let kind_in = |part: &std::ffi::OsStr| {
        let part = part.to_string_lossy().to_lowercase();
        LessonKind::ALL[..4]
            .iter()
            .copied()
            .find(|kind| part.starts_with(kind.file_name().trim_end_matches(".md")))
    };
    let kind = path
        .iter()
        .rev()
        .take(2)
        .find_map(kind_in)
        .unwrap_or(LessonKind::Gotcha);
    LessonFile {
        path: path.to_owned(),
        ..known.cloned().unwrap_or(LessonFile {
            path: PathBuf::new(),
            kind,
            home: None,
        })
    }
}

pub fn show(book: &Book, id: &str, format: Format) -> Result<()> {
    let shelf = book.shelf();
    let lesson = shelf.find(id)?;
    if format.json {
        let mut object = as_json(lesson);
        object["text"] = json!(lesson.entry.text);
        output::json(&object);
    } else {
        output::quote(&format!(
            "{}:{}\n{}",
            book.places.show(&lesson.file.path),
            lesson.entry.line,
            lesson.entry.text
        ));
    }
    Ok(())
}
