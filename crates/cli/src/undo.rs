//! `lessonbook undo`.

use crate::args::Mode;
use crate::life_cycle::{NOTHING_CHANGED, begin};
use crate::output::{self, say};
use anyhow::{Result, bail};
use lessonbook_book::Book;

pub fn run(book: &Book, mode: Mode) -> Result<()> {
    let mut changes = begin(book, mode)?;
    let Some(summary) = changes.plan_undo()? else {
        bail!("there is no change of Lessonbook's to undo here")
    };
    if mode.dry_run {
        output::diff(&book.places, &changes);
        say(NOTHING_CHANGED);
    } else {
        changes.commit_undo()?;
        say(&format!("Undone: {summary}"));
    }
    Ok(())
}
