//! Changes the fields of one entry where they stand, and leaves every other byte as it was.

use super::edit::{self, newline_of};
use super::fields::{self, WrittenField};
use super::inline::{bold_lead, escape, escape_title, marker_of, without_marker};
use super::occurrences::COUNT_LABELS;
use super::reader::vocabulary::without_prefix;
use super::{Document, Draft, Entry, Guard, LessonKind, Style};
use super::{TriggerKind, Triggers, labels, promotion, source};
use anyhow::{Context, Result};
use chrono::NaiveDate;
use lessonbook_text::{code_span, span_in};
use std::collections::BTreeMap;
use std::ops::Range;

/// A file's text, and the entry in it that is being changed.
pub struct Revised {
    pub text: String,
    pub entry: Entry,
}

/// Gives `entry` the fields and triggers that the partial draft `changes` has.
pub fn revise(text: &str, entry: &Entry, changes: &Draft) -> Result<Revised> {
    let kind = changes.kind();
    let mut revised = Revised::of(text, entry);
    if let Some(title) = changes.get("title") {
        revised = revised
            .with_title(title)
            .with_context(|| cannot_hold("title"))?;
    }
    let format = edit::format_for(text, kind, NaiveDate::default());
    for (name, label, value) in changes.labelled_fields(&format, "") {
        let changed = match fields::named(&revised.fields(), kind, name) {
            Some(field) => revised.with_value(field, &value),
            None => revised.with_line(kind, &format!("{label}{value}")),
        };
        revised = changed.with_context(|| cannot_hold(name))?;
    }
    if changes.get(source::FIELD).is_some() {
        let file = changes.source().map(|file| code_span(&file));
        let changed = revised.with_trigger(kind, source::LABEL, file.as_deref());
        revised = changed.with_context(|| cannot_hold(source::FIELD))?;
    }
    let triggers = changes.triggers(&entry.written_triggers());
    with_triggers(&revised.text, &revised.entry, kind, &triggers)
}

/// Gives `entry`, which is of this kind, exactly these triggers.
pub fn with_triggers(
    text: &str,
    entry: &Entry,
    kind: LessonKind,
    triggers: &Triggers,
) -> Result<Revised> {
    let mut revised = Revised::of(text, entry);
    let labels = TriggerKind::ALL.iter().map(|trigger| trigger.spec().label);
    for label in labels.chain([Guard::LABEL]) {
        let value_in = |triggers: &Triggers| BTreeMap::from_iter(triggers.lines()).remove(label);
        let value = value_in(triggers);
        let has_it = |revised: &Revised| value_in(&revised.entry.written_triggers()) == value;
        if !has_it(&revised) {
            let changed = revised.with_trigger(kind, label, value.as_deref());
            revised = changed.filter(has_it).with_context(|| cannot_hold(label))?;
        }
    }
    Ok(revised)
}

fn cannot_hold(field: &str) -> String {
    format!(
        "with that `{field}` the entry would not read back from its file; edit the file by hand"
    )
}

impl Revised {
    /// The entry is read again, as it may have been combined with another checkout's.
    fn of(text: &str, entry: &Entry) -> Self {
        let mut entries = Document::parse(text).entries.into_iter();
        let written = entries.find(|read| read.span == entry.span);
        Self {
            text: text.to_owned(),
            entry: written.unwrap_or_else(|| entry.clone()),
        }
    }

    fn with_title(&self, title: &str) -> Option<Self> {
        let source = &self.text[self.entry.span.clone()];
        let start = self.entry.span.start;
        let escaped = self.as_cell(&escape_title(title));
        let (old, forms) = match title_range(source, &self.entry) {
            // A heading that was only a date.
            Some(old) if old.is_empty() => (old, vec![format!(" {escaped}")]),
            // A title that was a first sentence may need marks to stand apart from the next.
            Some(old) => (old, vec![escaped.clone(), format!("**{escaped}**")]),
            // The start of a long sentence only stood in for a title, so it stays.
            None => {
                let content = marker_of(source).len();
                (content..content, vec![format!("**{escaped}** ")])
            }
        };
        forms.iter().find_map(|form| {
            let revised = self.with(start + old.start..start + old.end, form)?;
            (revised.entry.title == title).then_some(revised)
        })
    }

    /// The entry with one line of this label, or with none.
    fn with_trigger(mut self, kind: LessonKind, label: &str, value: Option<&str>) -> Option<Self> {
        let has_label = |field: &WrittenField| {
            self.entry.style != Style::Row
                && field.label.replace('-', " ").eq_ignore_ascii_case(label)
        };
        let mut old: Vec<WrittenField> = self.fields().into_iter().filter(has_label).collect();
        let kept = usize::from(value.is_some());
        while old.len() > kept {
            let start = old.pop()?.start;
            let rest = &self.text[start..];
            let length = rest.find('\n').map_or(rest.len(), |at| at + 1);
            self = self.with(start..start + length, "")?;
        }
        match (old.first(), value) {
            (Some(field), Some(value)) => {
                let line = self.text[field.value.clone()].lines().next();
                let end = field.value.start + line.unwrap_or_default().len();
                self.with(field.value.start..end, value)
            }
            (None, Some(value)) => self.with_line(kind, &format!("{label}: {value}")),
            (_, None) => Some(self),
        }
    }

    fn with_value(&self, field: &WrittenField, value: &str) -> Option<Self> {
        let before = &self.text[..field.value.start];
        let began_below = self.text[field.value.start..].starts_with(['\r', '\n']);
        let is_spaced = !began_below || before.ends_with(' ');
        let space = if is_spaced { "" } else { " " };
        let value = format!("{space}{}", self.as_cell(value));
        self.with(field.value.clone(), &value)
    }

    /// A new line goes above the entry's date or count, where it has one.
    fn with_line(&self, kind: LessonKind, line: &str) -> Option<Self> {
        if self.entry.style == Style::Row {
            // A row cannot take a line, so it becomes an item.
            let item = format!("{}\n  - {line}", promotion::as_rule(&self.entry));
            let text = edit::replace(&self.text, &self.entry, &item, kind).ok()?;
            let mut entries = Document::parse(&text).entries.into_iter();
            let entry = entries.find(|read| read.text == item)?;
            return Some(Self { text, entry });
        }
        let is_closing = |field: &&WrittenField| {
            (field.label == "recorded" || COUNT_LABELS.contains(&field.label.as_str()))
                && field.start > self.entry.span.start
                && self.text[..field.start].ends_with('\n')
        };
        let Some(start) = self.fields().iter().find(is_closing).map(|f| f.start) else {
            return self.read_back(edit::append_line(&self.text, &self.entry, line).ok()?);
        };
        let (marker, newline) = (marker_of(&self.text[start..]), newline_of(&self.text));
        self.with(start..start, &format!("{marker}{line}{newline}"))
    }

    fn fields(&self) -> Vec<WrittenField> {
        fields::of_entry(&self.text, &self.entry)
    }

    fn as_cell(&self, source: &str) -> String {
        match self.entry.style {
            Style::Row => source.replace('|', "\\|"),
            _ => source.to_owned(),
        }
    }

    fn with(&self, range: Range<usize>, new: &str) -> Option<Self> {
        self.read_back(edit::spliced(&self.text, range, new))
    }

    /// `None` unless the entry is still where it was, and every other one is as it was.
    fn read_back(&self, text: String) -> Option<Self> {
        let old = Document::parse(&self.text).entries;
        let mut new = Document::parse(&text).entries;
        let index = old.iter().position(|read| read.span == self.entry.span)?;
        let is_kept = |at: usize| at == index || old[at].text == new[at].text;
        if old.len() != new.len() || !(0..old.len()).all(is_kept) {
            return None;
        }
        let entry = new.swap_remove(index);
        Some(Self { text, entry })
    }
}

/// Where the title stands in an entry's source, without the number or date before it.
fn title_range(source: &str, entry: &Entry) -> Option<Range<usize>> {
    let line = source.lines().next()?.trim_end();
    if let Style::Heading(_) = entry.style {
        let (title, _) = without_prefix(line.trim_start().trim_start_matches(['#', ' ']));
        let start = line.len() - title.len();
        let written = title.rfind(&entry.title).map(|at| start + at);
        return Some(written.map_or(start..line.len(), |at| at..at + entry.title.len()));
    }
    for form in [entry.title.clone(), escape(&entry.title)] {
        if let Some(start) = source.find(&form).filter(|start| *start < line.len()) {
            return Some(start..start + form.len());
        }
    }
    let content = without_marker(source);
    let (lead, _) = bold_lead(content).filter(|(lead, _)| !labels::is_known(lead))?;
    Some(span_in(source, lead))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first entry is edited, and only `old` may change, to `new`.
    #[track_caller]
    fn check(text: &str, field: &str, value: &str, old: &str, new: &str) {
        let expected = text.replacen(old, new, 1);
        let as_saved: [fn(&str) -> String; 3] = [
            |text| text.to_owned(),
            |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
            |text| format!("{text}\n## Notes on the build\n\nIt is slow."),
        ];
        let changes = Draft::partial(LessonKind::Gotcha, [(field, value)]).unwrap();
        for save in as_saved {
            let text = save(text);
            let entry = &Document::parse(&text).entries[0];
            let revised = revise(&text, entry, &changes).unwrap();
            assert_eq!(revised.text, save(&expected));
        }
    }

    #[test]
    fn a_title_keeps_its_number_date_and_marks() {
        for text in [
            "- **Old one**\n  - Fix: Old one again\n",
            "* __Old one__: and more\n",
            "## 3. Old one ##\n\nText.\n",
            "### [2026-01-02] Old one\n\n- Fix: a\n",
            "| Trap | Fix |\n|---|---|\n| Old one | a |\n",
        ] {
            check(text, "title", "New one", "Old one", "New one");
        }
        check(
            "## An *old* one\n\nText.\n",
            "title",
            "A",
            "An *old* one",
            "A",
        );
        check("## 2026-01-02\n\nText.\n", "title", "A", "-02", "-02 A");
        let long = format!("- Keep {}\n", "very ".repeat(30).trim_end());
        check(&long, "title", "A", "Keep", "**A** Keep");
        check("- Old one. More.\n", "title", "A", "Old one.", "**A**");
    }

    #[test]
    fn a_field_keeps_its_own_label_and_its_neighbours() {
        for (text, old) in [
            ("- **T**\n  - How to fix: old\n  - Own label: b\n", "old"),
            (
                "## T\n\n**Solution:** old\nwrapped\n\nA remark.\n",
                "old\nwrapped",
            ),
            (
                "## T\n\n- **증상**: a\n- **해결**: old\n- **예방**: b\n",
                "old",
            ),
            ("## T\n\n対処：old\n原因：b\n", "old"),
            ("- **T** **Problem:** a **Fix:** old **Why:** b\n", "old"),
            (
                "## T\n\n### Problem\n\na\n\n### Fix\n\nold\n\nolder\n",
                "old\n\nolder",
            ),
            (
                "- **T**\n  - Fix: old\n    ```\n    Why: x\n    ```\n",
                "old\n    ```\n    Why: x\n    ```",
            ),
            ("## T\n\n<!-- Fix: a -->\n- Fix: old\n", "old"),
            ("| Trap | Fix |\n|---|---|\n| a \\| b | old |\n", "old"),
        ] {
            check(text, "fix", "Run make", old, "Run make");
        }
        check(
            "## T\n\n**Fix:**\n```\nold\n```\n",
            "fix",
            "Run make",
            "\n```\nold\n```",
            " Run make",
        );
        check(
            "- **T**\n",
            "fix",
            "Run make",
            "\n",
            "\n  - How to fix: Run make\n",
        );
    }

    #[test]
    fn of_two_lines_for_the_advice_the_one_that_is_read_changes() {
        let changes = Draft::partial(LessonKind::Gotcha, [("fix", "Run make")]).unwrap();
        for lines in [
            "- 해결: old\n- How to fix: other",
            "- How to fix: old\n- 해결: other",
            "- Workaround: other\n- Fix: old",
        ] {
            let text = format!("## T\n\n{lines}\n");
            let entry = &Document::parse(&text).entries[0];
            assert_eq!(entry.advice().as_deref(), Some("old"));
            let revised = revise(&text, entry, &changes).unwrap();
            assert_eq!(revised.text, text.replace("old", "Run make"));
            assert_eq!(revised.entry.advice().as_deref(), Some("Run make"));
        }
    }

    #[test]
    fn our_own_label_goes_before_another_for_the_same_field() {
        let text = "- **T**\n  - Symptom: other\n  - What happens: old\n";
        check(text, "symptom", "It hangs", "old", "It hangs");
    }

    #[test]
    fn an_empty_cell_takes_a_value() {
        let text = "| 함정 | Fix |\n|---|---|\n| 가 ||\n";
        check(text, "fix", "Run make", "||", "|Run make|");
    }

    #[test]
    fn a_trigger_is_added_changed_and_removed() {
        let text = "- **T**\n  - On command: `a b`\n  - On command: `c d`\n  \
                    - Guard: always deny this command\n  - Recorded: 2026-01-02\n";
        check(
            text,
            "on-error",
            "no disk",
            "  - Rec",
            "  - On error: `no disk`\n  - Rec",
        );
        check(
            text,
            "on-command",
            "e f",
            "a b`\n  - On command: `c d",
            "e f",
        );
        check(
            text,
            "guard",
            "none",
            "  - Guard: always deny this command\n",
            "",
        );
        let both = &text[text.find("  - On").unwrap()..text.find("  - Rec").unwrap()];
        check(text, "on-command", "none", both, "");
    }
}
