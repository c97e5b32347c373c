//! The file beside a lesson file that keeps what was taken out of it.

use crate::lesson::inline::escape;
use crate::lesson::reader::blocks;
use crate::lesson::{Document, Entry, LessonKind, Style, edit};
use chrono::NaiveDate;

/// What stands before the date and the reason of each archived entry.
const OPENING: &str = "---\n\n*";

pub struct Archived {
    pub date: NaiveDate,
    /// Its line and span are not those of any file.
    pub entry: Entry,
}

/// What a new archive of the file `source` starts with.
pub fn header(kind: LessonKind, source: &str) -> String {
    format!(
        "# Retired from {}{}",
        kind.file_name(),
        edit::newline_of(source)
    )
}

/// The archive with `entry` of the file `source` added: whole, under the date and the reason.
pub fn with_entry(
    archive: &str,
    source: &str,
    entry: &Entry,
    date: NaiveDate,
    reason: &str,
) -> String {
    let head = table_head(source, entry);
    let block = format!(
        "{OPENING}{date}: {}*\n\n{head}{}",
        escape(reason),
        entry.text
    );
    edit::append(archive, &block)
}

/// A row says little without the head of its table.
fn table_head(source: &str, entry: &Entry) -> String {
    if entry.style != Style::Row {
        return String::new();
    }
    let blocks = blocks::parse(source).blocks;
    let table = blocks
        .iter()
        .find(|block| block.span.contains(&entry.span.start));
    let table = table.map_or("", |table| &source[table.span.clone()]);
    let head = table.lines().take(2);
    head.map(|line| format!("{line}\n")).collect()
}

/// The archived entries, oldest first.
pub fn entries(archive: &str) -> Vec<Archived> {
    let archive = archive.replace("\r\n", "\n");
    let date_at = |start: usize| {
        let (date, _) = archive[start + OPENING.len()..].split_once(": ")?;
        Some((start, date.parse::<NaiveDate>().ok()?))
    };
    let starts: Vec<(usize, NaiveDate)> = archive
        .match_indices(OPENING)
        .filter_map(|(start, _)| date_at(start))
        .collect();

    let mut found = Vec::new();
    for (index, &(start, date)) in starts.iter().enumerate() {
        let end = starts.get(index + 1).map_or(archive.len(), |next| next.0);
        let block = &archive[start + OPENING.len()..end];
        let text = block.split_once('\n').map_or("", |(_, text)| text);
        let entry = Document::parse_one(text);
        found.extend(entry.map(|entry| Archived { date, entry }));
    }
    found
}
