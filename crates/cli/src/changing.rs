//! What the commands that change files have in common.

use crate::args::Mode;
use crate::output::{self, say};
use anyhow::Result;
use lessonbook_book::Action;
use lessonbook_book::store::{Changes, Places};
use lessonbook_core::lesson::Draft;

pub const NOTHING_CHANGED: &str = "Dry run: nothing was changed.";

pub fn begin(places: &Places, mode: Mode) -> Result<Changes<'_>> {
    if mode.dry_run {
        return Ok(Changes::rehearsal(places));
    }
    Ok(Changes::begin(places)?)
}

pub fn carry_out(places: &Places, action: &Action, changes: Changes, mode: Mode) -> Result<()> {
    let mut preview = Changes::rehearsal(places);
    if mode.dry_run || matches!(action, Action::Promote { .. } | Action::Edit { .. }) {
        action.plan(places, &mut preview)?;
    }
    // Printing comes last, so that a closed pipe cannot stop the write.
    let summary = if mode.dry_run {
        NOTHING_CHANGED.to_owned()
    } else {
        action.perform(places, changes)?
    };
    output::diff(places, &preview);
    say(&summary);
    Ok(())
}

/// The end of a dry run.
pub fn show_plan(places: &Places, changes: &Changes) {
    output::diff(places, changes);
    say(NOTHING_CHANGED);
}

/// Writes a change to the set-up. Returns a line for each file that it changed.
pub fn commit_setup(places: &Places, changes: Changes) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for change in changes.planned() {
        let verb = match (&change.before, &change.after) {
            (None, _) => "Created",
            (_, None) => "Removed",
            _ => "Updated",
        };
        lines.push(format!("{verb} {}", places.show(&change.path)));
    }
    changes.commit_unrecorded()?;
    Ok(lines)
}

pub fn say_what_was_masked(draft: &Draft) {
    let masked = draft.masked_fields().join(", ");
    if !masked.is_empty() {
        say(&format!(
            "What looked like a secret was masked in: {masked}"
        ));
    }
}
