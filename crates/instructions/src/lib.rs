//! What the agent is told anyway, by the files that its host loads.

pub mod export;
pub mod inert;
pub mod source;

use lessonbook_book::Book;
use lessonbook_format::{LessonKind, passages, without_comments};
use lessonbook_host::Facts;
use lessonbook_store::Places;
use std::path::{Path, PathBuf};

/// A paragraph, an item or a row.
pub struct Passage {
    /// Its file and line.
    pub place: String,
    pub text: String,
}

pub fn read(book: &Book) -> Vec<Passage> {
    let (places, host) = (&book.places, book.host);
    let mut found = Vec::new();
    for path in host.instruction_files(places) {
        let text = export::blanked(&places.read_or_empty(&path));
        found.extend(passages_of(places, &path, &text));
    }
    if let Some(path) = memory_index(book) {
        let index = places.read_or_empty(&path);
        let loaded = loaded_of_memory(&index, host.facts());
        found.extend(passages_of(places, &path, loaded));
    }
    found
}

/// `None` if the host loads none.
pub fn memory_index(book: &Book) -> Option<PathBuf> {
    let (places, host) = (&book.places, book.host);
    let name = LessonKind::Memory.file_name();
    host.loads_memory(places)
        .then(|| host.memory_folder(places).join(name))
}

/// The start of the memory index, up to the first line that the host leaves out.
pub fn loaded_of_memory<'a>(index: &'a str, facts: &Facts) -> &'a str {
    let mut end = 0;
    let mut characters = 0;
    for line in index.split_inclusive('\n').take(facts.memory_lines) {
        characters += line.trim_end_matches(['\r', '\n']).encode_utf16().count();
        if characters > facts.memory_characters {
            break;
        }
        characters += "\n".len();
        end += line.len();
    }
    &index[..end]
}

fn passages_of(places: &Places, path: &Path, text: &str) -> Vec<Passage> {
    let file = places.show(path);
    let passage = |(line, text): (usize, String)| Passage {
        place: format!("{file}:{line}"),
        text: without_comments(&text).into_owned(),
    };
    passages(text).into_iter().map(passage).collect()
}
