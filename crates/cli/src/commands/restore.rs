//! `lessonbook restore`.

use crate::args::Mode;
use crate::changing::{begin, carry_out};
use crate::output::say;
use anyhow::Result;
use lessonbook_book::{Action, Book};

#[derive(clap::Args)]
pub struct Options {
    /// As `list --retired` or `inbox --dismissed` shows it
    id: String,
    #[command(flatten)]
    mode: Mode,
}

pub fn run(book: &Book, options: &Options) -> Result<()> {
    let changes = begin(&book.places, options.mode)?;
    let action = Action::restore(&book.places, &options.id)?;
    if options.mode.dry_run && matches!(action, Action::RestoreFinding { .. }) {
        say(&format!("Would restore the finding {}.", options.id));
    }
    carry_out(&book.places, &action, changes, options.mode)
}
