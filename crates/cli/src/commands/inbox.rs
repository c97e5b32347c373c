//! `lessonbook inbox`.

use crate::findings::{Waiting, all_projects, print_table};
use crate::flags::Format;
use crate::output::{self, count, say};
use anyhow::Result;
use lessonbook_book::Book;
use lessonbook_hooks::retro::briefing;
use lessonbook_host::OurSkill;
use lessonbook_inbox::{INBOX, Inbox, rank};

/// With the head and the hints, they fill a terminal of 24 lines.
const USUAL_LIMIT: usize = 15;

#[derive(clap::Args)]
pub struct Options {
    /// Those of every project
    #[arg(long)]
    all: bool,
    /// How many to show [default: 15, or all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// The dismissed ones, which `restore` brings back
    #[arg(long)]
    dismissed: bool,
    /// The first five, as /retro is given them
    #[arg(long, conflicts_with_all = ["all", "json", "limit", "dismissed"])]
    retro: bool,
    #[command(flatten)]
    format: Format,
}

pub fn run(book: &Book, options: &Options) -> Result<()> {
    if options.retro {
        let session = book.host.current_session();
        say(&briefing(book, session.as_deref())?);
        return Ok(());
    }
    let here = &book.places;
    let is_a_project = here.project.git_folder.is_some() || here.project_state().has(INBOX);
    // A script gets the projects that it asked for, wherever it runs.
    let is_of_all = options.all || !(is_a_project || options.format.json);
    let projects = if is_of_all {
        all_projects(book)
    } else {
        vec![book.clone()]
    };
    let all = findings_of(&projects, options)?;
    if options.format.json {
        for waiting in all.iter().take(options.limit.unwrap_or(usize::MAX)) {
            output::json(&waiting.as_json());
        }
        return Ok(());
    }
    if all.is_empty() {
        return explain_nothing(book, options);
    }

    let shown = all.len().min(options.limit.unwrap_or(USUAL_LIMIT));
    if !is_a_project && !options.all {
        say("This folder is no project, so these are the findings of all projects.");
    }
    print_table(&all[..shown], is_of_all);
    if shown < all.len() {
        let total = all.len();
        say(&format!(
            "These are {shown} of {total}. `--limit {total}` shows them all."
        ));
    }
    if options.dismissed {
        say("`lessonbook restore ID` brings one back.");
    } else {
        say(&format!(
            "`lessonbook show ID` tells more, `dismiss ID` drops one, and /{} saves them.",
            book.host.command_of(here, OurSkill::Retro)
        ));
    }
    Ok(())
}

fn findings_of(projects: &[Book], options: &Options) -> Result<Vec<Waiting>> {
    let mut all = Vec::new();
    for book in projects {
        let inbox = Inbox::read(&book.places)?;
        let items = if options.dismissed {
            inbox.dismissed(book)
        } else {
            inbox.waiting(book)?
        };
        all.extend(Waiting::all_in(book, items));
    }
    Ok(rank(all, None))
}

fn explain_nothing(here: &Book, options: &Options) -> Result<()> {
    if options.dismissed {
        say("No dismissed finding was found in the transcripts.");
        return Ok(());
    }
    match findings_of(&all_projects(here), options)?.len() {
        0 => say("Nothing waits. `lessonbook mine` searches past sessions."),
        others => say(&format!(
            "Nothing waits here. `lessonbook inbox --all` shows {} of other projects.",
            count(others, "finding")
        )),
    }
    Ok(())
}
