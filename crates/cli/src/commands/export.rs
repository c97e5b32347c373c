//! `lessonbook export`.

use crate::changing::{begin, show_plan};
use crate::flags::Mode;
use crate::output::{count, say};
use anyhow::Result;
use lessonbook_book::agent::Agent;
use lessonbook_book::store::Places;
use lessonbook_book::team::export;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// Such as AGENTS.md, or a rules file. The rest of it stays as it is
    file: PathBuf,
    #[command(flatten)]
    mode: Mode,
}

pub fn run(agent: &'static dyn Agent, options: &Options) -> Result<()> {
    let places = &Places::of_this_checkout(agent, agent.config_folder()?)?;
    let path = std::path::absolute(&options.file)?;
    let mut changes = begin(places, options.mode)?;
    let lessons = count(export::to(places, &path, &mut changes)?, "lesson");
    let file = places.show(&path);
    if changes.planned().next().is_none() {
        say(&format!("{file} is up to date, with {lessons}."));
    } else if options.mode.dry_run {
        show_plan(places, &changes);
    } else {
        let summary = format!("Exported {lessons} to {file}");
        changes.commit(&summary)?;
        say(&summary);
    }
    Ok(())
}
