//! Findings, as `inbox`, `mine`, `show` and `dismiss` find and print them.

use crate::output::{self, fit, pad, say};
use anyhow::Result;
use lessonbook_book::Book;
use lessonbook_detect::FindingKind;
use lessonbook_inbox::{INBOX, Inbox, InboxItem, Route};
use lessonbook_store::Project;
use serde_json::{Value, json};
use std::borrow::Borrow;

/// Enough to tell projects apart, and little enough to leave room for the finding.
const PROJECT_COLUMNS: usize = 12;
/// The error says more than the command, so the command gets this share of a line that is short.
const COMMANDS_TO_A_LINE: usize = 3;

const BROKE_A_RULE: &str = "! ";

/// A finding, and the project in which it waits.
pub struct Waiting {
    pub book: Book,
    pub item: InboxItem,
}

/// Every project that has an inbox.
pub fn all_projects(book: &Book) -> Vec<Book> {
    let here = &book.places;
    let states = here.all_project_states().children().into_iter();
    let inboxes = states.filter_map(|state| state.read(INBOX).ok());
    let mut folders: Vec<_> = inboxes.map(|inbox| inbox.project).collect();
    folders.retain(|folder| !folder.as_os_str().is_empty());
    folders.sort();
    let of_folder = |folder: &std::path::PathBuf| book.of_project(Project::of_past_session(folder));
    folders.iter().map(of_folder).collect()
}

/// This project's finding of that id. Failing that, those of other projects, which `mine` shows.
pub fn with_id(here: &Book, id: &str) -> Result<Vec<Waiting>> {
    if let Some(item) = Inbox::read(&here.places)?.get(id) {
        return Ok(Waiting::all_in(here, vec![item.clone()]).collect());
    }
    let mut found = Vec::new();
    for book in all_projects(here) {
        let item = Inbox::read(&book.places)?.get(id).cloned();
        found.extend(item.map(|item| Waiting { book, item }));
    }
    Ok(found)
}

/// A head, and one line for each finding that fits the terminal.
pub fn print_table(all: &[Waiting], names_projects: bool) {
    let mut rows = vec![["Id", "Last seen", "Cost", "Project"].map(str::to_owned)];
    rows.extend(all.iter().map(Waiting::cells));
    let columns = if names_projects { 4 } else { 3 };
    let mut starts = vec![String::new(); rows.len()];
    for column in 0..columns {
        let widths = rows.iter().map(|row| output::width_of(&row[column]));
        let width = widths.max().unwrap_or(0);
        for (start, row) in starts.iter_mut().zip(&rows) {
            *start += &pad(&row[column], width + 1);
        }
    }
    let room = output::columns().saturating_sub(output::width_of(&starts[0]));
    say(&format!("{}Finding", starts[0]));
    for (start, waiting) in starts[1..].iter().zip(all) {
        output::quote(&format!("{start}{}", gist(&waiting.item, room)));
    }
    say("\nCost is the times that it happened, in so many sessions.");
    if let Some(place) = all.iter().find_map(|it| it.item.broken_rule.as_ref()) {
        say(&format!(
            "{BROKE_A_RULE}breaks a written rule, such as {place}. A trigger can enforce it."
        ));
    }
}

fn gist(item: &InboxItem, room: usize) -> String {
    let finding = &item.finding;
    let summary = finding.summary();
    let line = match (finding.kind, &finding.command) {
        (FindingKind::Correction, _) => format!("you: {summary}"),
        (FindingKind::Mistake, Some(command)) if output::width_of(&summary) > room => {
            let command = fit(command, room / COMMANDS_TO_A_LINE);
            format!("{command}: {}", finding.evidence)
        }
        (FindingKind::Mistake, _) => summary,
    };
    let mark = item.broken_rule.as_ref().map_or("", |_| BROKE_A_RULE);
    fit(&format!("{mark}{line}"), room)
}

impl Waiting {
    pub fn all_in(book: &Book, items: Vec<InboxItem>) -> impl Iterator<Item = Self> {
        items.into_iter().map(|item| Self {
            book: book.clone(),
            item,
        })
    }

    pub fn as_json(&self) -> Value {
        let Self { book, item } = self;
        let finding = &item.finding;
        json!({
            "id": finding.id,
            "kind": finding.kind,
            "class": finding.kind,
            "strong": item.is_strong(),
            "sessions": item.sessions(),
            "occurrences": item.strikes(),
            "first": item.first_seen(),
            "last": item.last_seen(),
            "rule": finding.rule,
            "broken_rule": item.broken_rule,
            "summary": finding.summary(),
            "evidence": finding.evidence,
            "routes": Route::of(book, item).as_slice(),
            "project": book.places.project.main.to_string_lossy(),
        })
    }

    /// The project's own name. Its path may be another OS's.
    pub fn project_name(&self) -> String {
        let path = self.book.places.project.main.to_string_lossy();
        let name = path.rsplit(['/', '\\']).find(|part| !part.is_empty());
        name.unwrap_or(&path).to_owned()
    }

    fn cells(&self) -> [String; 4] {
        let item = &self.item;
        [
            item.finding.id.clone(),
            item.last_seen().map_or("?".into(), |date| date.to_string()),
            format!("{:>2}× in {}", item.strikes(), item.sessions()),
            fit(&self.project_name(), PROJECT_COLUMNS),
        ]
    }
}

impl Borrow<InboxItem> for Waiting {
    fn borrow(&self) -> &InboxItem {
        &self.item
    }
}
