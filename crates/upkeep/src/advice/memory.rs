//! The health of the host's memory folder.

use super::{Health, MOST_LISTED, Topic};
use lessonbook_book::Book;
use lessonbook_format::{LessonKind, memory};
use lessonbook_instructions::{loaded_of_memory, memory_index};
use lessonbook_text::{Redacted, listed};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

const STALE_AFTER: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// A warning at this share of the host's limit leaves time to act before anything is cut.
const NEAR_THE_LIMIT_PERCENT: usize = 90;
const LONGEST_FILE_NAME: usize = 60;
const LONGEST_ENTRY_NAME: usize = 40;

impl Health {
    pub(super) fn check_memory(&mut self, book: &Book) {
        let name = LessonKind::Memory.file_name();
        let Some(path) = memory_index(book) else {
            return self.add_line(&format!("{name}: not loaded, as memory is off"), false, "");
        };
        let read = book.places.read(&path);
        let is_readable = read.is_ok();
        if let Err(error) = &read {
            self.advise(Topic::Warning, "unreadable", &path, error.to_string());
        }
        let index = read.ok().flatten().unwrap_or_default();

        let facts = book.host.facts();
        let (lines, characters) = (index.lines().count(), facts.length(&index));
        let limit = book.config().max_memory_lines;
        let nears = |size: usize, limit: usize| 100 * size >= NEAR_THE_LIMIT_PERCENT * limit;
        let mut size = format!("{name}: {lines}/{limit} lines");
        let mut is_long = lines > limit || nears(lines, facts.memory_lines);
        if nears(characters, facts.memory_characters) {
            size += &format!(", {characters}/{} characters", facts.memory_characters);
            is_long = true;
        }
        if is_long {
            self.advise_to_shorten(book, &path, &index);
        }
        let notes = self.check_notes(book, &path, is_readable.then_some(&index));
        self.add_line(&size, is_long || !is_readable, &notes);
    }

    fn advise_to_shorten(&mut self, book: &Book, path: &Path, index: &str) {
        let (place, facts) = (book.places.show(path), book.host.facts());
        let (lines, characters) = (index.lines().count(), facts.length(index));
        let mut text = format!(
            "{place} has {lines} lines and {characters} characters, and {} loads only {} or {}",
            facts.product, facts.memory_lines, facts.memory_characters
        );
        let cut = entry_names(&index[loaded_of_memory(index, facts).len()..]);
        if !cut.is_empty() {
            text += &format!(", so it never sees {}", listed(&cut, MOST_LISTED));
        }
        text += ": merge or shorten its entries";
        let name = if cut.is_empty() { "long" } else { "cut" };
        self.advise(Topic::Warning, name, path, text);
    }

    /// Of the notes beside the index at `path`, whose text is `index` if it can be read. Returns
    /// their part of the health line.
    fn check_notes(&mut self, book: &Book, path: &Path, index: Option<&str>) -> String {
        let folder = path.parent().unwrap_or(path);
        let notes = ages_of_notes(folder);
        let linked = memory::linked_files(index.unwrap_or_default());
        let (mut stale, mut unlisted) = (Vec::new(), Vec::new());
        for (note, age) in &notes {
            let shown = || Redacted::line(note, LONGEST_FILE_NAME).to_string();
            if *age >= STALE_AFTER {
                stale.push(shown());
            }
            if index.is_some_and(|index| !index.contains(note) && !linked.contains(note)) {
                unlisted.push(shown());
            }
        }
        if !stale.is_empty() {
            let text = format!(
                "memory files unchanged for 30 days: {}; update or delete them in {}",
                listed(&stale, MOST_LISTED),
                book.places.show(folder)
            );
            self.advise(Topic::Remark, "stale", path, text);
        }
        if !unlisted.is_empty() {
            let text = format!(
                "memory files missing from the index: {}; \
                 add `- [name](file.md) — description` to {} for each",
                listed(&unlisted, MOST_LISTED),
                book.places.show(path)
            );
            self.advise(Topic::Remark, "unlisted", path, text);
        }
        let (notes, stale) = (notes.len(), stale.len());
        format!(" | {notes} memory files | stale (30d+): {stale}")
    }
}

fn entry_names(index: &str) -> Vec<String> {
    let mut names = Vec::new();
    for line in index.lines().filter(|line| !line.trim().is_empty()) {
        let line = line.trim_start_matches(['-', '*', ' ', '[']);
        let name = line.split_once("](").map_or(line, |(name, _)| name);
        names.push(format!("\"{}\"", Redacted::line(name, LONGEST_ENTRY_NAME)));
    }
    names
}

/// How long ago each note was changed, by its name.
fn ages_of_notes(folder: &Path) -> BTreeMap<String, Duration> {
    let mut ages = BTreeMap::new();
    for file in folder.read_dir().into_iter().flatten().flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        let is_note = name.ends_with(".md") && name != LessonKind::Memory.file_name();
        if is_note && let Ok(changed) = file.path().metadata().and_then(|note| note.modified()) {
            ages.insert(name, changed.elapsed().unwrap_or_default());
        }
    }
    ages
}
