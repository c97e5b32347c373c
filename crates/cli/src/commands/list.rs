//! `lessonbook list`.

use crate::flags::Format;
use crate::output::{self, count, say};
use anyhow::{Result, ensure};
use lessonbook_book::{Book, Lesson, LessonFile, LessonSet};
use lessonbook_format::{Entry, LessonKind, Location};
use lessonbook_store::{Places, SkillFolder, today};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const MARKDOWN: [&str; 4] = ["md", "mdc", "mdx", "markdown"];

#[derive(clap::Args)]
pub struct Options {
    /// Words that an entry must have, or files to list in place of those in scope
    #[arg(value_name = "WORD|FILE")]
    words_and_files: Vec<PathBuf>,
    /// The retired entries, which `restore` brings back
    #[arg(long)]
    retired: bool,
    #[command(flatten)]
    format: Format,
}

pub fn run(book: &Book, options: &Options) -> Result<()> {
    let places = &book.places;
    let (files, words): (Vec<_>, Vec<_>) =
        (options.words_and_files.iter()).partition(|argument| names_a_file(argument));
    let mut all = LessonSet::default();
    if options.retired {
        ensure!(files.is_empty(), "--retired takes words, and no file");
        all = LessonSet::retired(places);
    } else if files.is_empty() {
        all = LessonSet::in_scope(places);
    }
    let mut unread = 0;
    for path in files {
        all.extend(match Places::read_named(path) {
            Ok(text) => of_named_file(places, path, &text),
            Err(error) => {
                unread += 1;
                LessonSet::unreadable(path, &error)
            }
        });
    }
    for problem in &all.problems {
        output::complain(&problem.text);
    }
    for word in &words {
        let word = word.to_string_lossy().to_lowercase();
        all.lessons.retain(|lesson| mentions(lesson, &word));
    }

    if options.format.json {
        for lesson in &all.lessons {
            output::json(&as_json(lesson));
        }
    } else if !all.lessons.is_empty() {
        print(places, &all, options);
    } else if !words.is_empty() {
        say("No entry matches.");
    } else if unread == 0 {
        say("No entries.");
    }
    ensure!(unread == 0, "{} could not be read", count(unread, "file"));
    Ok(())
}

/// Lessons are in Markdown files, so `package.json` is a word even where there is such a file.
fn names_a_file(argument: &Path) -> bool {
    let extension = argument.extension().unwrap_or_default();
    let is_markdown = MARKDOWN.iter().any(|it| extension.eq_ignore_ascii_case(it));
    let is_path = argument.components().count() > 1 && argument.is_file();
    is_markdown || is_path || argument.is_absolute()
}

fn mentions(lesson: &Lesson, word: &str) -> bool {
    let skill = lesson.file.skill.as_ref().map(SkillFolder::name);
    let texts = [&lesson.entry.title, &lesson.entry.text];
    skill == Some(word) || texts.iter().any(|text| text.to_lowercase().contains(word))
}

fn print(places: &Places, all: &LessonSet, options: &Options) {
    let from = if options.retired { "Retired from " } else { "" };
    for lessons in all.by_file() {
        let place = places.show(&lessons[0].file.path);
        let heading = format!("{from}{place} ({})", lessons.len());
        say(&output::hanging("", &heading));
        for lesson in lessons {
            let (age, mark) = (age_of(&lesson.entry), mark_of(&lesson.entry));
            let start = format!("  {:8} {age:>4}  {mark:10}  ", lesson.id);
            output::row(&start, &lesson.title());
        }
    }
}

fn mark_of(entry: &Entry) -> &'static str {
    if entry.is_guard() {
        "guard"
    } else if entry.is_promoted() {
        "promoted"
    } else if entry.triggers().is_empty() {
        "no trigger"
    } else {
        ""
    }
}

/// Empty for an entry with no date.
fn age_of(entry: &Entry) -> String {
    match entry.date().map(|date| (today() - date).num_days().max(0)) {
        None => String::new(),
        Some(days @ ..60) => format!("{days}d"),
        Some(days @ ..730) => format!("{}mo", days / 30),
        Some(days) => format!("{}y", days / 365),
    }
}

pub fn as_json(lesson: &Lesson) -> Value {
    let Lesson { id, file, entry } = lesson;
    json!({
        "id": Some(id).filter(|id| !id.is_empty()),
        "kind": file.kind,
        "title": lesson.title(),
        "file": file.path.to_string_lossy(),
        "line": entry.line,
        "skill": file.skill.as_ref().map(SkillFolder::name),
        "scope": (!id.is_empty()).then(|| file.scope_name()),
        "date": entry.date(),
        "has_trigger": !entry.triggers().is_empty(),
        "is_guard": entry.is_guard(),
        "from": entry.source(),
    })
}

/// Only an entry that is in force has an id, since no other command would know the rest.
fn of_named_file(places: &Places, path: &Path, text: &str) -> LessonSet {
    let real = path.canonicalize().ok();
    let mut files = LessonFile::in_scope(places).into_iter();
    let known = files.find(|file| file.path.canonicalize().ok() == real);
    let file = LessonFile {
        path: path.to_owned(),
        kind: known
            .as_ref()
            .map_or_else(|| kind_by_name(path), |file| file.kind),
        skill: known.as_ref().and_then(|file| file.skill.clone()),
    };
    let in_force = known
        .map(|_| LessonSet::in_scope(places))
        .unwrap_or_default();
    let ids: HashSet<String> = in_force.lessons.into_iter().map(|it| it.id).collect();
    let mut all = LessonSet::parse(file, text);
    for lesson in &mut all.lessons {
        if !ids.contains(&lesson.id) {
            lesson.id.clear();
        }
    }
    all
}

/// By the file's name, or else by its folder's.
fn kind_by_name(path: &Path) -> LessonKind {
    for part in path.iter().rev().take(2) {
        let part = part.to_string_lossy().to_lowercase();
        for kind in LessonKind::all() {
            let stem = kind.file_name().trim_end_matches(".md");
            if kind.spec().location != Location::Memory && part.starts_with(stem) {
                return kind;
            }
        }
    }
    LessonKind::Gotcha
}
