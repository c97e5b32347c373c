//! `inbox` and `dismiss`.

use crate::args::{Format, Mode};
use crate::life_cycle::NOTHING_CHANGED;
use crate::output::{self, count, say};
use anyhow::{Context, Result};
use lessonbook_book::{Book, Inbox, Item};
use lessonbook_store::Project;
use serde_json::json;

pub fn show(book: &Book, all: bool, format: Format) -> Result<()> {
    let others = if all { every_project(book) } else { Vec::new() };
    let books: Vec<&Book> = if all {
        others.iter().collect()
    } else {
        vec![book]
    };
    let mut found = Vec::new();
    for book in books {
        found.extend(book.waiting()?.into_iter().map(|item| (book, item)));
    }
    if found.is_empty() && !format.json {
        say("Nothing waits. `lessonbook mine` searches past sessions.");
    }
    print(found, usize::MAX, all, format);
    Ok(())
}

fn every_project(book: &Book) -> Vec<Book> {
    let inboxes = book
        .places
        .state()
        .child("projects")
        .children()
        .into_iter()
        .filter_map(|folder| folder.read::<Inbox>().ok());
    let paths = inboxes
        .map(|inbox| inbox.project)
        .filter(|path| !path.as_os_str().is_empty());
    paths
        .map(|path| {
            Book::at(
                book.places
                    .for_project(Project::of_past_session(&path.to_string_lossy())),
            )
        })
        .collect()
}

/// The strongest `most` of them.
pub fn print(mut found: Vec<(&Book, Item)>, most: usize, names_project: bool, format: Format) {
    found.sort_by_cached_key(|(_, item)| std::cmp::Reverse(item.strength()));
    for (book, item) in found.iter().take(most) {
        let (finding, routes, project) = (
            &item.finding,
            book.routes(item),
            book.places.project.main.to_string_lossy(),
        );
        if format.json {
            output::json(&json!({
                "id": finding.id, "kind": finding.kind, "class": item.class(), "strong": item.is_strong(),
                "sessions": item.sessions(), "occurrences": item.strikes(), "first": item.first_seen(), "last": item.last_seen(),
                "rule": finding.rule, "summary": finding.summary(), "evidence": finding.evidence, "routes": routes, "project": project,
            }));
            continue;
        }
        let strength = if item.is_strong() { "strong" } else { "weak" };
        let place = if names_project {
            format!(" of {project}")
        } else {
            String::new()
        };
        let routes: Vec<&str> = routes.iter().map(|route| route.to.as_str()).collect();
        say(&format!(
            "{}  {strength} {}, {} in {}{place}",
            finding.id,
            item.class(),
            count(item.strikes() as usize, "time"),
            count(item.sessions(), "session")
        ));
        say(&format!(
            "        {}\n        for {}",
            finding.summary(),
            routes.join(", ")
        ));
    }
}

pub fn for_retro(book: &Book) -> Result<()> {
    say(&lessonbook_hooks::retro::briefing(
        book,
        std::env::var("CLAUDE_CODE_SESSION_ID").ok().as_deref(),
    )?);
    Ok(())
}

pub fn dismiss(book: &Book, id: &str, mode: Mode) -> Result<()> {
    let inbox = book.inbox()?;
    let item = inbox.get(id).with_context(|| {
        format!("this project's inbox has no finding {id}; `lessonbook inbox` shows the ids")
    })?;
    if mode.dry_run {
        say(&format!(
            "Would decline {id}: {}\n{NOTHING_CHANGED}",
            item.finding.summary()
        ));
    } else {
        lessonbook_hooks::collect::decline(book, id)?;
        say(&format!(
            "Declined {id} for good: {}",
            item.finding.summary()
        ));
    }
    Ok(())
}
