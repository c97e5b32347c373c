//! Everything that the CLI prints. Text from files and transcripts reaches the terminal without
//! escapes or secrets.

use lessonbook_store::{Changes, Places};
use lessonbook_text::{one_line, printable, without_secrets};
use std::io::{self, Write};

pub use lessonbook_text::count;

const USUAL_COLUMNS: usize = 80;

/// A closed pipe is a quiet success.
pub fn write(text: &str) {
    match io::stdout().write_all(text.as_bytes()) {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            complain(&format!("cannot print: {error}"));
            std::process::exit(1)
        }
    }
}

pub fn say(text: &str) {
    write(&format!("{}\n", without_secrets(text)));
}

/// For the user's own lessons, which are shown as they were written.
pub fn quote(text: &str) {
    write(&format!("{}\n", printable(text)));
}

pub fn complain(text: &str) {
    writeln!(io::stderr(), "lessonbook: {}", without_secrets(text)).ok();
}

/// The caller redacts its strings: masking the line afterwards could break its syntax.
pub fn json(object: &serde_json::Value) {
    write(&format!("{}\n", printable(&object.to_string())));
}

/// The width of the terminal, or the usual one where the output goes elsewhere.
pub fn columns() -> usize {
    let size = console::Term::stdout().size_checked();
    size.map_or(USUAL_COLUMNS, |(_, columns)| columns.into())
}

/// In columns, of which a CJK character takes two.
pub fn width_of(text: &str) -> usize {
    console::measure_text_width(text)
}

/// One line of at most this many columns.
pub fn fit(text: &str, columns: usize) -> String {
    console::truncate_str(&one_line(text), columns.max(1), "…").into_owned()
}

/// `start`, and as much of `text` as fits the rest of the line.
pub fn row(start: &str, text: &str) {
    let room = columns().saturating_sub(width_of(start));
    quote(&format!("{start}{}", fit(text, room)));
}

pub fn pad(text: &str, columns: usize) -> String {
    console::pad_str(text, columns, console::Alignment::Left, None).into_owned()
}

/// `text` wrapped to the terminal, to the right of `lead`.
pub fn hanging(lead: &str, text: &str) -> String {
    let indent = " ".repeat(width_of(lead));
    let options = textwrap::Options::new(columns())
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .initial_indent(lead)
        .subsequent_indent(&indent);
    textwrap::fill(text, options)
}

/// The planned changes as a unified diff, in whole lines.
pub fn diff(places: &Places, changes: &Changes) -> String {
    let mut all = String::new();
    for change in changes.planned() {
        all += change.unified_diff(places).trim_end();
        all += "\n";
    }
    all
}
