//! What stands between the marks of an export.

use crate::{inert, source};
use anyhow::{Result, bail};
use lessonbook_book::{Lesson, LessonFile, LessonSet};
use lessonbook_format::{LessonKind, Remainder, promotion, visible};
use lessonbook_store::{Changes, Places};
use lessonbook_text::code_span;
use std::path::Path;

const HEADING: &str = "## Lessons from this project";

/// The text for the file `target`, and how many lessons it has.
pub fn body(places: &Places, target: &Path, changes: &Changes) -> Result<(String, usize)> {
    let mut body = HEADING.to_owned();
    let mut count = 0;
    let files = LessonFile::of_the_checkout(places, changes).into_iter();
    // A sign binds only inside a loop.
    for file in files.filter(|file| file.kind != LessonKind::Sign) {
        let text = changes.read(&file.path)?.unwrap_or_default();
        let mut set = LessonSet::parse(file.clone(), &text);
        if let Some(problem) = set.problems.pop() {
            bail!(problem.text);
        }
        // The target has these rules outside its block.
        set.lessons.retain(|lesson| {
            lesson.entry.promoted_to() != Some(places.show(target))
                && !source::is_from(places, lesson, target)
        });
        count += set.lessons.len();
        let above = Remainder::of(&text).above;
        let mut last_heading = None;
        for lesson in &set.lessons {
            let heading = heading(places, &file, above.get(&lesson.entry.line));
            if last_heading.as_ref() != Some(&heading) {
                body += &format!("\n\n{heading}\n");
            }
            lesson.require_no_secret(places, &format!("{heading}\n{}", item(lesson)))?;
            body += &format!("\n{}", item(lesson));
            last_heading = Some(heading);
        }
    }
    Ok((body, count))
}

/// `above` has the file's own headings over an entry, which may say when it holds.
fn heading(places: &Places, file: &LessonFile, above: Option<&String>) -> String {
    let mut heading = format!("### From {}", code_span(&places.show(&file.path)));
    let lines = above.map_or("", String::as_str).lines();
    for line in lines.filter(|line| line.starts_with('#')) {
        heading += &format!(" › {}", line.trim_matches(['#', ' ']));
    }
    as_text(&heading)
}

pub fn item(lesson: &Lesson) -> String {
    as_text(&promotion::as_rule(&lesson.entry))
}

fn as_text(source: &str) -> String {
    inert::in_claude_md(visible(source).trim_end())
}
