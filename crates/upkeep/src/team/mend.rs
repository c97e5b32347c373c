//! Mends the faults that have one safe mend.

use anyhow::Result;
use lessonbook_book::LessonFile;
use lessonbook_format::{Document, Entry, Remainder, archive, edit, merge, misspelt_labels};
use lessonbook_instructions::export::{self, Stale};
use lessonbook_store::{Changes, Places};
use lessonbook_text::conflict;

/// Plans the mends. A file that cannot be read is left to be reported.
pub fn mend(places: &Places, changes: &mut Changes) -> Result<()> {
    for file in LessonFile::of_the_checkout(places, changes) {
        mend_file(&file, changes)?;
    }
    for Stale { path, fresh, .. } in export::stale(places, changes) {
        if let Ok(text) = fresh {
            changes.write_resolved(&path, text)?;
        }
    }
    Ok(())
}

fn mend_file(file: &LessonFile, changes: &mut Changes) -> Result<()> {
    let archived = changes.read(&file.archive()).ok().flatten();
    let mut archived = archived.unwrap_or_default();
    if !conflict::find(&archived).is_empty()
        && let Some(merged) = merge::keeping_both_archives(&archived)
    {
        changes.write_resolved(&file.archive(), merged.clone())?;
        archived = merged;
    }

    let Ok(Some(mut text)) = changes.read(&file.path) else {
        return Ok(());
    };
    if !conflict::find(&text).is_empty() {
        let retired = archive::entries(&archived).into_iter();
        let retired: Vec<Entry> = retired.map(|old| old.entry).collect();
        let Some(merged) = merge::keeping_both(&text, &retired) else {
            return Ok(());
        };
        text = merged;
    }
    let text = without_exact_copies(with_right_labels(text));
    Ok(changes.write_resolved(&file.path, text)?)
}

/// From the last entry up, so that the places of the others hold.
fn with_right_labels(mut text: String) -> String {
    for entry in Document::parse(&text).entries.into_iter().rev() {
        let mut source = text[entry.span.clone()].to_owned();
        for slip in misspelt_labels(&entry) {
            source = source.replacen(&slip.line, &slip.mended, 1);
        }
        text.replace_range(entry.span, &source);
    }
    text
}

/// Under another heading, the same words may mean something else.
fn without_exact_copies(mut text: String) -> String {
    let entries = Document::parse(&text).entries;
    let above = Remainder::of(&text).above;
    for (index, entry) in entries.iter().enumerate().rev() {
        let is_the_same = |earlier: &Entry| {
            earlier.text == entry.text && above.get(&earlier.line) == above.get(&entry.line)
        };
        if entries[..index].iter().any(is_the_same) {
            text = edit::remove(&text, entry.span.clone());
        }
    }
    text
}
