//! `lessonbook install`.

use crate::changing::{begin, commit_setup, show_setup_plan};
use crate::flags::SetupOptions;
use crate::output::say;
use anyhow::Result;
use lessonbook_book::Book;
use lessonbook_book::agent::Setup;

pub fn run(book: &Book, setup: &dyn Setup, options: &SetupOptions) -> Result<()> {
    let places = &book.places;
    let mut changes = begin(places, options.mode)?;
    let notes = setup.plan_install(places, options.scope(), &mut changes)?;
    if options.mode.dry_run {
        show_setup_plan(places, &changes);
        notes.iter().for_each(|note| say(note));
        return Ok(());
    }
    let mut lines = commit_setup(places, changes)?;
    if lines.is_empty() {
        lines.push("Lessonbook is installed already.".to_owned());
    }
    lines.extend(notes);
    lines.push(format!(
        "Start a new {} session to use Lessonbook. \
         Next, `lessonbook mine` finds lessons in your past sessions.",
        book.agent().facts().product
    ));
    say(&lines.join("\n"));
    Ok(())
}
