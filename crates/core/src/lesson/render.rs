//! A draft as the lines of an entry.

use super::draft::ADDED_AFTER;
use super::inline::{escape, escape_title};
use super::kind::{Closing, Opening};
use super::occurrences::{self, Occurrences};
use super::{Draft, Field, Language, Triggers, memory};
use chrono::NaiveDate;

/// The level of a heading among entries that are headings of no fixed level.
const USUAL_LEVEL: usize = 2;

/// What an entry takes from its file and its occasion.
#[derive(Debug, Clone)]
pub struct EntryFormat {
    pub today: NaiveDate,
    /// The level of the file's entries, where they are headings.
    pub heading: Option<usize>,
    /// The next number, where the file numbers them.
    pub number: Option<u32>,
    pub file_language: Language,
    /// For a kind that keeps a count: how often it has happened, and when.
    pub history: Option<Occurrences>,
    /// The triggers of the entry that it replaces.
    pub inherited: Triggers,
}

impl Draft {
    /// The entry's source, with no newline at the end.
    pub fn render(&self, format: &EntryFormat) -> String {
        let spec = self.kind().spec();
        let title = escape_title(self.title());
        let marks = |level: usize| "#".repeat(format.heading.unwrap_or(level));
        let mut bullet = "-";
        let mut entry = match spec.opening {
            Opening::FrontMatter => return memory::note(self),
            Opening::Item if format.heading.is_none() => {
                bullet = "  -";
                format!("- **{title}**")
            }
            Opening::Item => {
                let number = format.number.map(|number| format!("{number}. "));
                format!(
                    "{} {}{title}",
                    marks(USUAL_LEVEL),
                    number.unwrap_or_default()
                )
            }
            Opening::DatedHeading(level) => format!("{} [{}] {title}", marks(level), format.today),
            Opening::PrefixedHeading(level, prefix) => format!("{} {prefix}{title}", marks(level)),
        };
        let bold = if spec.has_bold_labels { "**" } else { "" };
        for (label, value) in self.labelled_values(format) {
            entry += &format!("\n{bullet} {bold}{label}{bold}: {value}");
        }
        entry
    }

    /// A field's value, as source.
    pub(super) fn value_of(&self, field: &Field, language: Language) -> String {
        escape(match self.lesson_type() {
            Some([english, korean]) if field.name == "type" => language.pick(english, korean),
            _ => self.text(field.name),
        })
    }

    fn labelled_values(&self, format: &EntryFormat) -> Vec<(&'static str, String)> {
        let spec = self.kind().spec();
        let language = match format.file_language {
            Language::Korean => Language::Korean,
            Language::English => self.language(),
        };
        let mut lines = Vec::new();
        for field in &spec.fields[1..] {
            let label = language.pick(field.english, field.korean);
            lines.push((label, self.value_of(field, language)));
        }
        lines.extend(self.triggers(&format.inherited).lines());

        let today = format.today;
        match spec.closing {
            Closing::Nothing => {}
            Closing::Recorded => lines.push(("Recorded", today.to_string())),
            Closing::AddedAfter => {
                let after = self.get(ADDED_AFTER).map_or(today.to_string(), escape);
                lines.push(("Added after", after));
            }
            Closing::Occurrences => {
                let seen = format.history.unwrap_or(Occurrences::once(today));
                lines.extend(occurrences::lines(self, seen, language));
            }
        }
        lines
    }
}
