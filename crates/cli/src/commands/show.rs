//! `lessonbook show`.

use super::list::as_json;
use crate::args::Format;
use crate::output;
use anyhow::Result;
use lessonbook_book::{Book, LessonSet};

pub fn run(book: &Book, id: &str, format: Format) -> Result<()> {
    let all = LessonSet::in_scope(&book.places);
    let lesson = all.find(id)?;
    if format.json {
        let mut object = as_json(lesson);
        object["text"] = lesson.entry.text.as_str().into();
        output::json(&object);
    } else {
        let place = book.places.show(&lesson.file.path);
        output::quote(&format!(
            "{place}:{}\n{}",
            lesson.entry.line, lesson.entry.text
        ));
    }
    Ok(())
}
