//! `lessonbook dismiss`.

use crate::changing::NOTHING_CHANGED;
use crate::findings::{self, Waiting};
use crate::flags::Mode;
use crate::output::{self, fit, say};
use anyhow::{Result, ensure};
use indexmap::IndexSet;
use lessonbook_book::Book;
use lessonbook_inbox::Declined;

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
    #[command(flatten)]
    mode: Mode,
}

pub fn run(book: &Book, options: &Options) -> Result<()> {
    let all = find_all(book, &options.ids)?;
    let mut verb = "Would dismiss";
    if !options.mode.dry_run {
        for Waiting { book, item } in &all {
            lessonbook_hooks::collect::decline(&book.places, &item.finding.id)?;
        }
        verb = "Dismissed";
    }
    for waiting in &all {
        let finding = &waiting.item.finding;
        let mut line = format!("{verb} {}", finding.id);
        if waiting.book.places.project != book.places.project {
            line += &format!(" in {}", waiting.project_name());
        }
        let line = format!("{line}: {}", finding.summary());
        output::quote(&fit(&line, output::columns()));
    }
    say(if options.mode.dry_run {
        NOTHING_CHANGED
    } else {
        "`lessonbook restore ID` brings one back."
    });
    Ok(())
}

/// One wrong id refuses them all.
fn find_all(book: &Book, ids: &[String]) -> Result<Vec<Waiting>> {
    let declined = Declined::read(&book.places)?;
    let mut all = Vec::new();
    for id in IndexSet::<&String>::from_iter(ids) {
        ensure!(!declined.has_id(id), "{id} has been dismissed already");
        let found = findings::with_id(book, id)?;
        ensure!(
            !found.is_empty(),
            "no inbox has a finding {id}; `lessonbook inbox` shows the ids"
        );
        all.extend(found);
    }
    Ok(all)
}
