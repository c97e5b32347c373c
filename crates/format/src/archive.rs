//! The file beside a lesson file that keeps what was taken out of it.

use crate::inline::escape;
use crate::reader::blocks::{self, Block};
use crate::{Document, Entry, LessonKind, Style, edit};
use chrono::NaiveDate;
use std::ops::Range;

/// Opens each archived entry. A line with the date and the reason follows.
const RULE: &str = "---";

#[derive(Debug, Clone, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Reason {
    Retired,
    Replaced,
    /// It is the earlier wording of a lesson that is still in force.
    Edited,
    #[strum(to_string = "promoted to {0}")]
    PromotedTo(String),
}

#[derive(Clone)]
pub struct Archived {
    pub date: NaiveDate,
    pub reason: Reason,
    /// Its line and span are not those of any file.
    pub entry: Entry,
    /// Its lines in the archive, from its rule on.
    span: Range<usize>,
}

impl Reason {
    /// People write reasons of their own, which count as retiring.
    fn parse(wording: &str) -> Self {
        if let Some(file) = wording.strip_prefix("promoted to ") {
            return Self::PromotedTo(file.to_owned());
        }
        let mut known = [Self::Replaced, Self::Edited].into_iter();
        let reason = known.find(|reason| reason.to_string() == wording);
        reason.unwrap_or(Self::Retired)
    }
}

/// What a new archive of the file `source` starts with.
pub fn header(kind: LessonKind, source: &str) -> String {
    let newline = edit::newline_of(source);
    format!("# Retired from {}{newline}", kind.file_name())
}

/// The archive with `entry` of the file `source` added: whole, under the date and the reason.
pub fn with_entry(
    archive: &str,
    source: &str,
    entry: &Entry,
    date: NaiveDate,
    reason: &Reason,
) -> String {
    let (head, reason) = (table_head(source, entry), escape(&reason.to_string()));
    let block = format!("{RULE}\n\n*{date}: {reason}*\n\n{head}{}", entry.text);
    edit::append(archive, &block)
}

/// A row says little without the head of its table.
pub(super) fn table_head(source: &str, entry: &Entry) -> String {
    if entry.style != Style::Row {
        return String::new();
    }
    let blocks = blocks::parse(source);
    let holds_it = |block: &&Block| block.span.contains(&entry.span.start);
    let head = blocks.iter().filter(holds_it).flat_map(Block::table_head);
    head.map(|line| format!("{line}\n")).collect()
}

/// The archive without its latest copy of `entry`, if it has one.
pub fn without(archive: &str, entry: &Entry) -> Option<String> {
    let mut all = entries(archive).into_iter();
    let span = all.rfind(|old| old.entry.text == entry.text)?.span;
    Some(edit::remove(archive, span))
}

/// The source of each archived entry, with its date and reason.
pub(super) fn records(archive: &str) -> Vec<&str> {
    let all = entries(archive).into_iter();
    all.map(|old| archive[old.span].trim_end()).collect()
}

/// The archived entries, oldest first.
pub fn entries(archive: &str) -> Vec<Archived> {
    let mut found = Vec::new();
    let mut end = archive.len();
    for (start, _) in archive.rmatch_indices(RULE) {
        let Some((date, reason, text)) = archive.get(start..end).and_then(record) else {
            continue;
        };
        if let Some(entry) = Document::parse_one(&text.replace("\r\n", "\n")) {
            found.push(Archived {
                date,
                reason,
                entry,
                span: start..end,
            });
        }
        end = start;
    }
    found.reverse();
    found
}

/// The date, reason and entry of a text that opens with a rule, a blank line and a dated line.
fn record(text: &str) -> Option<(NaiveDate, Reason, &str)> {
    let mut lines = text.splitn(4, '\n');
    if lines.next()?.trim_end() != RULE || !lines.next()?.trim().is_empty() {
        return None;
    }
    let (date, reason) = lines.next()?.strip_prefix('*')?.split_once(": ")?;
    let reason = Reason::parse(reason.trim_end().trim_end_matches('*'));
    Some((date.parse().ok()?, reason, lines.next().unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::Reason::{self, *};

    #[test]
    fn a_reason_is_written_in_its_stored_words_and_read_back() {
        for (reason, words) in [
            (Retired, "retired"),
            (Replaced, "replaced"),
            (Edited, "edited"),
            (PromotedTo("CLAUDE.md".to_owned()), "promoted to CLAUDE.md"),
        ] {
            assert_eq!(reason.to_string(), words);
            assert_eq!(Reason::parse(words), reason);
        }
    }
}
