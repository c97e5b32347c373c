//! `lessonbook mine`: findings from past sessions.

use crate::args::{Format, Mode};
use crate::life_cycle::NOTHING_CHANGED;
use crate::output::{self, count, say};
use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use lessonbook_book::{Book, Inbox};
use lessonbook_detect::Finding;
use lessonbook_host::transcript::Transcript;
use lessonbook_store::Project;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MOST_SHOWN: usize = 10;

struct Session {
    id: String,
    project: Project,
    findings: Vec<Finding>,
}

pub fn run(book: &Book, paths: &[PathBuf], mode: Mode, format: Format) -> Result<()> {
    let files = transcripts(book, paths)?;
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} sessions")?;
    let progress = ProgressBar::new(files.len() as u64).with_style(style);
    let results: Vec<Result<Session>> = files
        .par_iter()
        .with_max_len(1)
        .map(|path| read(book, path))
        .inspect(|_| progress.inc(1))
        .collect();
    progress.finish_and_clear();

    let (mut projects, mut read_count) = (BTreeMap::<String, Vec<Session>>::new(), 0);
    for result in results {
        match result {
            Ok(session) => {
                read_count += 1;
                projects
                    .entry(session.project.key())
                    .or_default()
                    .extend((!session.findings.is_empty()).then_some(session));
            }
            Err(error) => output::complain(&format!("{error:#}")),
        }
    }
    ensure!(
        read_count > 0 || files.is_empty(),
        "no transcript could be read"
    );
    let books: Vec<(Book, Vec<Session>)> = projects
        .into_values()
        .filter_map(|sessions| {
            Some((
                Book::at(book.places.for_project(sessions.first()?.project.clone())),
                sessions,
            ))
        })
        .collect();
    let mut waiting = Vec::new();
    for (book, sessions) in &books {
        let record = |inbox: &mut Inbox| {
            for session in sessions {
                for finding in &session.findings {
                    inbox.record(&session.id, &mut finding.clone());
                }
            }
        };
        if !mode.dry_run {
            book.update_inbox(record)?;
        }
        let mut inbox = book.inbox()?;
        if mode.dry_run {
            record(&mut inbox);
        }
        waiting.extend(
            book.waiting_in(&inbox)?
                .into_iter()
                .map(|item| (book, item)),
        );
    }
    if format.json {
        crate::inbox::print(waiting, usize::MAX, true, format);
        return Ok(());
    }
    let (total, strong) = (
        waiting.len(),
        waiting.iter().filter(|(_, item)| item.is_strong()).count(),
    );
    crate::inbox::print(waiting, MOST_SHOWN, true, format);
    say(&format!(
        "Read {}, and found {} in {}, {strong} of them strong.",
        count(read_count, "session"),
        count(total, "finding"),
        count(books.len(), "project")
    ));
    if mode.dry_run {
        say(NOTHING_CHANGED);
    } else if total > 0 {
        say(
            "In a project, `lessonbook inbox` lists its findings, and /retro in Claude Code turns them into lessons.",
        );
    }
    Ok(())
}

/// The main transcripts. Each one's subagents are read with it.
fn transcripts(book: &Book, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let all = [book.places.config.join("projects")];
    let mut files = Vec::new();
    for path in if paths.is_empty() { &all } else { paths } {
        ensure!(
            paths.is_empty() || path.exists(),
            "{} does not exist",
            path.display()
        );
        let entries = walkdir::WalkDir::new(path)
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "subagents");
        let is_transcript = |entry: &walkdir::DirEntry| {
            !entry.path().is_dir()
                && (entry.depth() == 0
                    || entry
                        .path()
                        .extension()
                        .is_some_and(|extension| extension == "jsonl"))
        };
        files.extend(
            entries
                .flatten()
                .filter(is_transcript)
                .map(walkdir::DirEntry::into_path),
        );
    }
    files.sort();
    files.dedup();
    Ok(files)
}

fn read(here: &Book, path: &Path) -> Result<Session> {
    let cwd = Transcript::open(path).ok().and_then(Transcript::first_cwd);
    let project = cwd.map_or_else(
        || here.places.project.clone(),
        |cwd| Project::of_past_session(&cwd),
    );
    let findings = lessonbook_hooks::collect::findings_in(
        path,
        &Book::at(here.places.for_project(project.clone())),
    )?;
    // The host names a transcript after its session, so a session that the hooks saw is not counted twice.
    Ok(Session {
        id: path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        project,
        findings,
    })
}
