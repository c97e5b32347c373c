//! `lessonbook stats`.

use crate::args::Format;
use crate::output::{self, say};
use anyhow::Result;
use lessonbook_book::advice::suggestion_for;
use lessonbook_book::{Book, Lesson};
use lessonbook_text::clip;
use serde_json::json;

const LEGEND: &str = "\nShown: given to Claude. Overridden: a denied command was run anyway. Came back: its error appeared after it was shown.\nThe trend is how often its trap was met in each of the last 8 weeks. A lesson that is followed leaves no trace, so\nlow counts do not show that it is useless, nor that it helped.";

pub fn run(book: &Book, format: Format) -> Result<()> {
    let (shelf, usage) = (book.shelf(), book.usage());
    let mut lessons: Vec<&Lesson> = shelf.lessons.iter().collect();
    usage.most_useful_first(&mut lessons);
    let counted = lessons.iter().map(|lesson| (*lesson, usage.of(lesson)));
    if format.json {
        for (lesson, counts) in counted {
            output::json(&json!({
                "id": lesson.id, "kind": lesson.file.kind, "title": lesson.title(), "file": lesson.file.path.to_string_lossy(),
                "shown": counts.shown(), "recalled": counts.recalled, "denied": counts.denied, "overridden": counts.overridden,
                "came_back": counts.came_back, "repeated": counts.repeated, "trend": counts.trend(), "advice": suggestion_for(lesson, &counts),
            }));
        }
    } else if lessons.is_empty() {
        say("No lessons are in scope.");
    } else {
        let rows = counted.clone().map(|(lesson, counts)| {
            let numbers = [
                counts.shown(),
                counts.denied,
                counts.overridden,
                counts.came_back,
            ]
            .map(|number| number.to_string());
            [lesson.id.clone(), clip(&lesson.title(), 40)]
                .into_iter()
                .chain(numbers)
                .chain([sparkline(&counts.trend())])
                .collect()
        });
        output::table(
            &[
                "Id",
                "Lesson",
                "Shown",
                "Denied",
                "Overridden",
                "Came back",
                "Trend",
            ],
            rows,
        );
        say(LEGEND);
        counted
            .filter_map(|(lesson, counts)| {
                Some(format!(
                    "{}: {}",
                    lesson.id,
                    suggestion_for(lesson, &counts)?
                ))
            })
            .for_each(|line| say(&line));
    }
    Ok(())
}

fn sparkline(counts: &[u32]) -> String {
    const BARS: [char; 8] = ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇'];
    let tallest = counts.iter().copied().max().unwrap_or(0).max(7) as usize;
    counts
        .iter()
        .map(|count| BARS[(*count as usize * 7).div_ceil(tallest)])
        .collect()
}
