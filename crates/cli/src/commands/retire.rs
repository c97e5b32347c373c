//! `lessonbook retire`.

use crate::args::Mode;
use crate::changing::{begin, carry_out};
use anyhow::Result;
use lessonbook_book::{Action, Book, LessonRef, LessonSet};

pub fn run(book: &Book, id: &str, mode: Mode) -> Result<()> {
    let changes = begin(&book.places, mode)?;
    let lesson = LessonRef::to(LessonSet::in_scope(&book.places).find(id)?);
    carry_out(&book.places, &Action::Retire { lesson }, changes, mode)
}
