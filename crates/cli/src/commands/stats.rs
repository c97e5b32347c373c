//! `lessonbook stats`.

use crate::args::Format;
use crate::output::{self, say};
use anyhow::Result;
use lessonbook_book::advice::suggestion_for;
use lessonbook_book::{Book, Counts, Lesson, LessonSet, Usage};
use lessonbook_core::text;
use lessonbook_text::clip;
use serde_json::json;

const HEAD: [&str; 7] = [
    "Id",
    "Lesson",
    "Shown",
    "Denied",
    "Overridden",
    "Came back",
    "Trend",
];
const LONGEST_TITLE: usize = 40;
const BARS: [char; 8] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];

pub fn run(book: &Book, format: Format) -> Result<()> {
    let all = LessonSet::in_scope(&book.places);
    let usage = Usage::read(&book.places);
    let mut lessons: Vec<&Lesson> = all.lessons.iter().collect();
    usage.most_useful_first(&mut lessons);
    if format.json {
        for lesson in lessons {
            print_json(lesson, &usage.of(lesson));
        }
        return Ok(());
    }
    if lessons.is_empty() {
        say("No lessons are in scope.");
        return Ok(());
    }
    output::table(
        &HEAD,
        lessons.iter().map(|lesson| row(lesson, &usage.of(lesson))),
    );
    say(&format!("\n{}", text!("stats-legend.txt")));
    for lesson in lessons {
        if let Some(suggestion) = suggestion_for(lesson, &usage.of(lesson)) {
            say(&format!("{}: {suggestion}", lesson.id));
        }
    }
    Ok(())
}

fn print_json(lesson: &Lesson, counts: &Counts) {
    output::json(&json!({
        "id": lesson.id,
        "kind": lesson.file.kind,
        "title": lesson.title(),
        "file": lesson.file.path.to_string_lossy(),
        "shown": counts.shown(),
        "recalled": counts.recalled,
        "denied": counts.denied,
        "overridden": counts.overridden,
        "came_back": counts.came_back,
        "repeated": counts.repeated,
        "trend": counts.trend(),
        "advice": suggestion_for(lesson, counts),
    }));
}

fn row(lesson: &Lesson, counts: &Counts) -> Vec<String> {
    vec![
        lesson.id.clone(),
        clip(&lesson.title(), LONGEST_TITLE),
        counts.shown().to_string(),
        counts.denied.to_string(),
        counts.overridden.to_string(),
        counts.came_back.to_string(),
        sparkline(&counts.trend()),
    ]
}

/// A step of the bars is one, unless the tallest needs more.
fn sparkline(counts: &[u32]) -> String {
    let steps = BARS.len() - 1;
    let tallest = steps.max(counts.iter().copied().max().unwrap_or(0) as usize);
    let bar = |count: &u32| BARS[(*count as usize * steps).div_ceil(tallest)];
    counts.iter().map(bar).collect()
}
