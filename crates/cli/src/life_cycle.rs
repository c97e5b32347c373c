//! `promote`, `retire` and `migrate`.

use crate::args::Mode;
use crate::output::{self, count, say};
use anyhow::{Context, Result};
use lessonbook_book::{Action, Book, LessonRef};
use lessonbook_lessons::Promotion;
use lessonbook_store::Changes;

pub const NOTHING_CHANGED: &str = "Dry run: nothing was changed.";

pub fn begin(book: &Book, mode: Mode) -> Result<Changes<'_>> {
    Ok(if mode.dry_run {
        Changes::rehearsal(&book.places)
    } else {
        Changes::begin(&book.places)?
    })
}

pub fn carry_out(book: &Book, action: &Action, changes: Changes, mode: Mode) -> Result<()> {
    let mut preview = Changes::rehearsal(&book.places);
    let shows_diff = mode.dry_run || matches!(action, Action::Promote { .. });
    if shows_diff {
        book.plan(action, &mut preview)?;
    }
    // Printing comes last, so that a closed pipe cannot stop the write.
    let summary = if mode.dry_run {
        NOTHING_CHANGED.to_owned()
    } else {
        book.perform(action, changes)?
    };
    output::diff(&book.places, &preview);
    say(&summary);
    Ok(())
}

pub fn promote(book: &Book, id: &str, to: Option<Promotion>, mode: Mode) -> Result<()> {
    let changes = begin(book, mode)?;
    let lesson = book.shelf().find(id)?.clone();
    carry_out(
        book,
        &Action::Promote {
            lesson: LessonRef::to(&lesson),
            to: to.unwrap_or(lesson.natural_promotion()),
        },
        changes,
        mode,
    )
}

pub fn retire(book: &Book, id: &str, mode: Mode) -> Result<()> {
    let changes = begin(book, mode)?;
    carry_out(
        book,
        &Action::Retire {
            lesson: LessonRef::to(book.shelf().find(id)?),
        },
        changes,
        mode,
    )
}

pub fn migrate(book: &Book, skills: &[String], mode: Mode) -> Result<()> {
    let find = |name: &String| {
        book.find_skill(name)
            .with_context(|| format!("there is no skill `{name}` in scope"))
    };
    let homes = if skills.is_empty() {
        book.homes()
    } else {
        skills.iter().map(find).collect::<Result<_>>()?
    };
    let (mut changes, mut lines) = (begin(book, mode)?, Vec::new());
    for home in &homes {
        if let Some(moved) = book.migrate(home, &mut changes)? {
            lines.push(format!(
                "Moved {} of {}'s SKILL.md into its gotchas.md",
                count(moved, "entry"),
                home.name()
            ));
        }
    }
    if lines.is_empty() {
        say("No SKILL.md has a Gotchas section to move.");
    } else if mode.dry_run {
        output::diff(&book.places, &changes);
        say(NOTHING_CHANGED);
    } else {
        changes.commit(&lines.join("; "))?;
        say(&lines.join("\n"));
    }
    Ok(())
}
