//! Everything that the CLI prints. Text from files and transcripts reaches the terminal without
//! escapes or secrets.

use comfy_table::{ContentArrangement, Table, presets};
use lessonbook_book::store::{Changes, Places};
use lessonbook_text::{printable, without_secrets};
use std::io::{self, Write};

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

pub fn table(head: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_header(head);
    table.add_rows(
        rows.into_iter()
            .map(|row| row.iter().map(|cell| printable(cell)).collect::<Vec<_>>()),
    );
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    write(&format!("{}\n", table.trim_fmt()));
}

pub fn diff(places: &Places, changes: &Changes) {
    for change in changes.planned() {
        let name = |text: &Option<String>| {
            text.as_ref()
                .map_or("/dev/null".to_owned(), |_| places.show(&change.path))
        };
        let diff = similar::TextDiff::from_lines(
            change.before.as_deref().unwrap_or_default(),
            change.after.as_deref().unwrap_or_default(),
        );
        say(diff
            .unified_diff()
            .context_radius(2)
            .header(&name(&change.before), &name(&change.after))
            .to_string()
            .trim_end());
    }
}

pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ies"),
        (_, None) => format!("{number} {noun}s"),
    }
}
