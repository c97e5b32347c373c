//! `lessonbook mine`: findings from past sessions.

use crate::changing::NOTHING_CHANGED;
use crate::findings::{Waiting, print_table};
use crate::flags::{Format, Mode};
use crate::output::{self, count, say};
use crate::past_sessions;
use anyhow::Result;
use lessonbook_book::Book;
use lessonbook_detect::Finding;
use lessonbook_host::OurSkill;
use lessonbook_inbox::{Inbox, InboxItem, rank, scan};
use lessonbook_store::Project;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Enough to show that it was worth running.
const MOST_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Options {
    /// Transcripts, or folders of them [default: all under the config folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    mode: Mode,
    #[command(flatten)]
    format: Format,
}

struct PastSession {
    path: PathBuf,
    book: Book,
    findings: Vec<Finding>,
}

pub fn run(book: &Book, options: &Options) -> Result<()> {
    let (host, mode) = (book.host, options.mode);
    let mut files = match &options.paths[..] {
        [] => host.transcripts_in(&host.transcripts_folder(&book.places)),
        paths => past_sessions::named(book, paths)?,
    };
    files.sort();
    let sessions = past_sessions::read_all(&files, |path| read(book, path))?;
    let mut projects: BTreeMap<String, Vec<&PastSession>> = BTreeMap::new();
    for session in sessions.iter().filter(|it| !it.findings.is_empty()) {
        let project = session.book.places.project.key();
        projects.entry(project).or_default().push(session);
    }

    let mut all = Vec::new();
    for sessions in projects.values() {
        let book = &sessions[0].book;
        let items = fill_inbox(book, sessions, mode)?;
        all.extend(Waiting::all_in(book, items));
    }
    let all = rank(all, None);
    if options.format.json {
        for waiting in &all {
            output::json(&waiting.as_json());
        }
        return Ok(());
    }

    let read = count(sessions.len(), "session");
    if all.is_empty() {
        say(&format!(
            "Read {read}, and found nothing that waits for a lesson."
        ));
    } else {
        print_summary(&read, &all);
    }
    if mode.dry_run {
        say(NOTHING_CHANGED);
    } else if !all.is_empty() {
        say(&format!(
            "`lessonbook show ID` tells more of one, and `lessonbook inbox` lists the rest.\n\
             In a project, /{} in {} turns them into lessons.",
            host.command_of(&book.places, OurSkill::Retro),
            host.facts().product
        ));
    }
    Ok(())
}

fn print_summary(read: &str, all: &[Waiting]) {
    let projects: BTreeSet<String> = all.iter().map(|it| it.book.places.project.key()).collect();
    say(&format!(
        "Read {read}, and found {} in {}.",
        count(all.len(), "finding"),
        count(projects.len(), "project")
    ));
    let repeats = all.iter().map(|it| it.item.strikes().saturating_sub(1));
    let repeats: Vec<u32> = repeats.filter(|count| *count > 0).collect();
    if !repeats.is_empty() {
        let times = count(repeats.iter().sum::<u32>() as usize, "more time");
        let some = repeats.len();
        say(&format!("{some} of them happened again, {times} in all."));
    }
    say("");
    print_table(&all[..all.len().min(MOST_SHOWN)], projects.len() > 1);
}

fn read(here: &Book, path: &Path) -> Result<PastSession> {
    let book = here.of_project(match here.host.folder_of_session(path) {
        Some(folder) => Project::of_past_session(&folder),
        None => here.places.project.clone(),
    });
    Ok(PastSession {
        path: path.to_owned(),
        findings: scan::findings_in(&book, path)?,
        book,
    })
}

/// Returns what then waits.
fn fill_inbox(book: &Book, sessions: &[&PastSession], mode: Mode) -> Result<Vec<InboxItem>> {
    let places = &book.places;
    let record = |inbox: &mut Inbox| {
        for session in sessions {
            // The host names a transcript after its session, so one that the hooks saw counts once.
            let id = session.path.file_stem().unwrap_or_default();
            let id = id.to_string_lossy();
            inbox.note_transcript(book, &id, &session.path);
            for finding in &session.findings {
                inbox.record(&id, finding.clone());
            }
        }
    };
    if mode.dry_run {
        let mut inbox = Inbox::read(places)?;
        record(&mut inbox);
        return Ok(inbox.waiting(book)?);
    }
    Inbox::update(places, record)?;
    Ok(Inbox::read(places)?.waiting(book)?)
}
