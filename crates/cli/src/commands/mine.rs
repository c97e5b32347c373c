//! `lessonbook mine`: findings from past sessions.

use crate::args::{Format, Mode};
use crate::changing::NOTHING_CHANGED;
use crate::findings::{Waiting, strongest_first};
use crate::output::{self, count, say};
use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use lessonbook_book::store::{Places, Project};
use lessonbook_book::{Book, Inbox, InboxItem, scan};
use lessonbook_core::detect::Finding;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Enough to show that it was worth running.
const MOST_SHOWN: usize = 10;

struct PastSession {
    id: String,
    path: PathBuf,
    places: Places,
    findings: Vec<Finding>,
}

pub fn run(book: &Book, paths: &[PathBuf], mode: Mode, format: Format) -> Result<()> {
    let files = transcripts(book, paths)?;
    let sessions = read_all(book, &files)?;
    ensure!(
        !sessions.is_empty() || files.is_empty(),
        "no transcript could be read"
    );
    let mut projects: BTreeMap<String, Vec<&PastSession>> = BTreeMap::new();
    for session in sessions
        .iter()
        .filter(|session| !session.findings.is_empty())
    {
        projects
            .entry(session.places.project.key())
            .or_default()
            .push(session);
    }

    let mut all = Vec::new();
    for sessions in projects.values() {
        let places = &sessions[0].places;
        let items = fill_inbox(places, sessions, mode)?;
        all.extend(items.into_iter().map(|item| Waiting { places, item }));
    }
    strongest_first(&mut all);
    if format.json {
        all.iter().for_each(Waiting::print_json);
        return Ok(());
    }

    for waiting in all.iter().take(MOST_SHOWN) {
        waiting.print_with_project();
    }
    say(&format!(
        "Read {}, and found {} in {}, {} of them strong.",
        count(sessions.len(), "session"),
        count(all.len(), "finding"),
        count(projects.len(), "project"),
        all.iter()
            .filter(|waiting| waiting.item.is_strong())
            .count()
    ));
    if mode.dry_run {
        say(NOTHING_CHANGED);
    } else if !all.is_empty() {
        say(&format!(
            "In a project, `lessonbook inbox` lists its findings, \
             and /{} in {} turns them into lessons.",
            book.agent().retro_command(&book.places),
            book.agent().facts().product
        ));
    }
    Ok(())
}

/// The main transcripts. Each one's subagents are read with it.
fn transcripts(book: &Book, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let agent = book.agent();
    let mut files = Vec::new();
    if paths.is_empty() {
        files = agent.transcripts_in(&agent.transcripts_folder(&book.places));
    }
    for path in paths {
        ensure!(path.exists(), "{} does not exist", path.display());
        files.extend(agent.transcripts_in(path));
    }
    files.sort();
    files.dedup();
    Ok(files)
}

/// Names each file that cannot be read, and goes on.
fn read_all(book: &Book, files: &[PathBuf]) -> Result<Vec<PastSession>> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} sessions")?;
    let progress = ProgressBar::new(files.len() as u64).with_style(style);
    let results: Vec<Result<PastSession>> = files
        .par_iter()
        // Sizes differ a thousandfold, so each file is a task of its own.
        .with_max_len(1)
        .map(|path| read(book, path))
        .inspect(|_| progress.inc(1))
        .collect();
    progress.finish_and_clear();

    let mut sessions = Vec::new();
    for result in results {
        match result {
            Ok(session) => sessions.push(session),
            Err(error) => output::complain(&format!("{error:#}")),
        }
    }
    Ok(sessions)
}

fn read(here: &Book, path: &Path) -> Result<PastSession> {
    let book = here.of_project(match here.agent().folder_of_session(path) {
        Some(folder) => Project::of_past_session(&folder),
        None => here.places.project.clone(),
    });
    // The host names a transcript after its session, so one that the hooks saw counts only once.
    let id = path.file_stem().unwrap_or_default().to_string_lossy();
    Ok(PastSession {
        id: id.into_owned(),
        path: path.to_owned(),
        findings: scan::findings_in(&book, path)?,
        places: book.places,
    })
}

/// Returns what then waits.
fn fill_inbox(places: &Places, sessions: &[&PastSession], mode: Mode) -> Result<Vec<InboxItem>> {
    let record = |inbox: &mut Inbox| {
        for session in sessions {
            inbox.note_transcript(places, &session.id, &session.path);
            for finding in &session.findings {
                inbox.record(&session.id, finding.clone());
            }
        }
    };
    if mode.dry_run {
        let mut inbox = Inbox::read(places)?;
        record(&mut inbox);
        return Ok(inbox.waiting(places)?);
    }
    Inbox::update(places, record)?;
    Ok(Inbox::read(places)?.waiting(places)?)
}
