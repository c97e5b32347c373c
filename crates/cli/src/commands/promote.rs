//! `lessonbook promote`.

use crate::args::Mode;
use crate::changing::{begin, carry_out};
use anyhow::Result;
use lessonbook_book::{Action, Book, LessonRef, LessonSet};
use lessonbook_core::lesson::Promotion;

pub fn run(book: &Book, id: &str, to: Option<Promotion>, mode: Mode) -> Result<()> {
    let changes = begin(&book.places, mode)?;
    let all = LessonSet::in_scope(&book.places);
    let lesson = all.find(id)?;
    let action = Action::Promote {
        lesson: LessonRef::to(lesson),
        to: to.unwrap_or(lesson.natural_promotion()),
    };
    carry_out(&book.places, &action, changes, mode)
}
