//! `lessonbook retire`.

use crate::changing::{begin, carry_out};
use crate::flags::Mode;
use anyhow::Result;
use lessonbook_book::{Action, Book, LessonRef, LessonSet};

#[derive(clap::Args)]
pub struct Options {
    id: String,
    #[command(flatten)]
    mode: Mode,
}

pub fn run(book: &Book, options: &Options) -> Result<()> {
    let Options { ref id, mode } = *options;
    let changes = begin(&book.places, mode)?;
    let lesson = LessonRef::to(LessonSet::in_scope(&book.places).find(id)?);
    carry_out(&book.places, &Action::Retire { lesson }, changes, mode)
}
