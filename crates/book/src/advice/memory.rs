//! The health of Claude Code's memory folder.

use super::{Advice, listed, mark};
use crate::Book;
use lessonbook_host::layout::{MEMORY_INDEX_CHARS, MEMORY_INDEX_LINES};
use lessonbook_lessons::memory;
use lessonbook_text::Redacted;
use std::time::Duration;

const STALE_AFTER: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub fn check(book: &Book, advice: &mut Vec<Advice>) -> String {
    let folder = book.places.memory();
    let (path, limit) = (folder.join("MEMORY.md"), book.config().max_memory_lines);
    let (shown, mut is_unreadable) = (book.places.show(&path), false);
    let index = book.places.read(&path).unwrap_or_else(|error| {
        advice.push(Advice::new("unreadable", &path, error.to_string()));
        is_unreadable = true;
        None
    });
    let index = index.unwrap_or_default();
    let (lines, chars) = (index.lines().count(), index.encode_utf16().count());
    let nears_size = 10 * chars >= 9 * MEMORY_INDEX_CHARS;
    let is_over = lines > limit || 10 * lines >= 9 * MEMORY_INDEX_LINES || nears_size;
    if is_over {
        let cut = beyond_the_cut(&index);
        let (kind, loss) = if cut.is_empty() {
            ("long", String::new())
        } else {
            ("cut", format!(", so it never sees {}", listed(&cut)))
        };
        let text = format!(
            "{shown} has {lines} lines and {chars} characters, and Claude Code loads only {MEMORY_INDEX_LINES} or 25,000{loss}: merge or shorten its entries"
        );
        advice.push(Advice::new(kind, &path, text));
    }

    let files = folder.read_dir().into_iter().flatten().flatten();
    let mut notes: Vec<(String, bool)> = files
        .filter_map(|file| {
            let name = file
                .file_name()
                .into_string()
                .ok()
                .filter(|name| name.ends_with(".md") && name != "MEMORY.md")?;
            let age = file
                .path()
                .metadata()
                .and_then(|note| note.modified())
                .ok()?
                .elapsed()
                .unwrap_or_default();
            Some((name, age >= STALE_AFTER))
        })
        .collect();
    notes.sort();
    let names = |wanted: &dyn Fn(&str, bool) -> bool| -> Vec<String> {
        notes
            .iter()
            .filter(|(name, is_stale)| wanted(name, *is_stale))
            .map(|(name, _)| Redacted::line(name, 60).to_string())
            .collect()
    };
    let linked = memory::linked_files(&index);
    let (stale, unlisted) = (
        names(&|_, is_stale| is_stale),
        names(&|name, _| {
            !is_unreadable && !index.contains(name) && !linked.iter().any(|link| link == name)
        }),
    );
    if !stale.is_empty() {
        let text = format!(
            "memory files unchanged for 30 days: {}; update or delete them in {}",
            listed(&stale),
            book.places.show(&folder)
        );
        advice.push(Advice {
            is_warning: false,
            ..Advice::new("stale", &path, text)
        });
    }
    if !unlisted.is_empty() {
        let text = format!(
            "memory files missing from the index: {}; add `- [name](file.md) — description` to {shown} for each",
            listed(&unlisted)
        );
        advice.push(Advice {
            is_warning: false,
            ..Advice::new("unlisted", &path, text)
        });
    }
    let size = if nears_size {
        format!(", {chars}/{MEMORY_INDEX_CHARS} characters")
    } else {
        String::new()
    };
    format!(
        "{lines}/{limit} lines{size}{} | {} memory files | stale (30d+): {}",
        mark(is_over || is_unreadable),
        notes.len(),
        stale.len()
    )
}

/// The names of the entries that Claude Code does not load.
fn beyond_the_cut(index: &str) -> Vec<String> {
    let mut chars = 0;
    let beyond = index.lines().enumerate().filter(|(number, line)| {
        chars += line.encode_utf16().count() + 1;
        !line.trim().is_empty() && (*number >= MEMORY_INDEX_LINES || chars > MEMORY_INDEX_CHARS + 1)
    });
    let name = |line: &str| {
        let line = line.trim_start_matches(['-', '*', ' ', '[']);
        format!(
            "\"{}\"",
            Redacted::line(line.split_once("](").map_or(line, |(name, _)| name), 40)
        )
    };
    beyond.map(|(_, line)| name(line)).collect()
}
