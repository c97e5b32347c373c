//! `lessonbook promote`.

use crate::changing;
use crate::flags::Mode;
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use lessonbook_book::Book;
use lessonbook_format::{Promotion, Proposal};
use strum::VariantNames;

#[derive(clap::Args)]
pub struct Options {
    id: String,
    /// Where it goes [default: its own skill, or else claude-md]
    #[arg(long, value_parser = promotion_parser())]
    to: Option<Promotion>,
    #[command(flatten)]
    mode: Mode,
}

pub fn run(book: &Book, Options { id, to, mode }: Options) -> Result<()> {
    changing::change(book, &Proposal::Promote { id, to }, mode)
}

fn promotion_parser() -> impl TypedValueParser<Value = Promotion> {
    PossibleValuesParser::new(Promotion::VARIANTS).try_map(|name| name.parse())
}
