//! `lessonbook uninstall`.

use crate::changing::{begin, commit_setup, show_setup_plan};
use crate::flags::SetupOptions;
use crate::output::say;
use anyhow::Result;
use lessonbook_book::Book;
use lessonbook_book::agent::Setup;

pub fn run(book: &Book, setup: &dyn Setup, options: &SetupOptions) -> Result<()> {
    let places = &book.places;
    let mut changes = begin(places, options.mode)?;
    setup.plan_uninstall(places, options.scope(), &mut changes)?;
    if options.mode.dry_run {
        show_setup_plan(places, &changes);
        return Ok(());
    }
    let mut lines = commit_setup(places, changes)?;
    if lines.is_empty() {
        lines.push("Lessonbook is not installed there.".to_owned());
    }
    lines.push(format!(
        "Your lessons stay. So does Lessonbook's state, in {}, which you can delete.",
        places.show(places.state().path())
    ));
    say(&lines.join("\n"));
    Ok(())
}
