//! `lessonbook dismiss`.

use crate::args::Mode;
use crate::changing::NOTHING_CHANGED;
use crate::output::say;
use anyhow::{Result, bail};
use lessonbook_book::{Book, Inbox};

pub fn run(book: &Book, id: &str, mode: Mode) -> Result<()> {
    let inbox = Inbox::read(&book.places)?;
    let Some(item) = inbox.get(id) else {
        bail!("this project's inbox has no finding {id}; `lessonbook inbox` shows the ids");
    };
    let summary = item.finding.summary();
    if mode.dry_run {
        say(&format!("Would decline {id}: {summary}\n{NOTHING_CHANGED}"));
    } else {
        lessonbook_hooks::collect::decline(&book.places, id)?;
        say(&format!("Declined {id} for good: {summary}"));
    }
    Ok(())
}
