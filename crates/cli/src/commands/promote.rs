//! `lessonbook promote`.

use crate::changing::{begin, carry_out};
use crate::flags::Mode;
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lessonbook_book::{Action, Book, LessonRef, LessonSet};
use lessonbook_core::lesson::Promotion;

#[derive(clap::Args)]
pub struct Options {
    id: String,
    /// Where it goes [default: its own skill, or else claude-md]
    #[arg(long, value_parser = promotion_parser())]
    to: Option<Promotion>,
    #[command(flatten)]
    mode: Mode,
}

pub fn run(book: &Book, options: &Options) -> Result<()> {
    let Options { ref id, to, mode } = *options;
    let changes = begin(&book.places, mode)?;
    let all = LessonSet::in_scope(&book.places);
    let lesson = all.find(id)?;
    let action = Action::Promote {
        lesson: LessonRef::to(lesson),
        to: to.unwrap_or(lesson.natural_promotion()),
    };
    carry_out(&book.places, &action, changes, mode)
}

fn promotion_parser() -> impl TypedValueParser<Value = Promotion> {
    let names = PossibleValuesParser::new(Promotion::ALL.map(Promotion::name));
    names.try_map(|name| Promotion::named(&name).ok_or("unknown place"))
}
