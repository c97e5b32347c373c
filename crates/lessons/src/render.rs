//! A draft as the lines of an entry.

use crate::draft::ADDED_AFTER;
use crate::inline::{escape, escape_title};
use crate::{Draft, LessonKind, Occurrences, TriggerKind, Triggers, gates};
use chrono::NaiveDate;
use lessonbook_text::code_span;

/// What an entry takes from its file and its occasion.
#[derive(Debug, Clone)]
pub struct Form {
    pub today: NaiveDate,
    /// The level of the file's entries, where they are headings.
    pub heading: Option<usize>,
    /// The next number, where the file numbers them.
    pub number: Option<u32>,
    pub file_is_korean: bool,
    /// For a `lesson`: how often it has happened, and when.
    pub history: Option<Occurrences>,
    /// The triggers of the entry that it replaces.
    pub inherited: Triggers,
}

impl Draft {
    /// The entry's source, with no newline at the end.
    pub fn render(&self, form: &Form) -> String {
        let (kind, today) = (self.kind(), form.today);
        let korean = form.file_is_korean || self.is_korean();
        let title = escape_title(self.title());
        let heading = |default: usize, text: String| {
            format!("{} {text}", "#".repeat(form.heading.unwrap_or(default)))
        };
        let (first_line, bullet) = match kind {
            LessonKind::Gotcha if form.heading.is_none() => (format!("- **{title}**"), "  -"),
            LessonKind::Gotcha => (
                heading(
                    2,
                    format!(
                        "{}{title}",
                        form.number.map_or(String::new(), |n| format!("{n}. "))
                    ),
                ),
                "-",
            ),
            LessonKind::Knowledge => (heading(3, format!("[{today}] {title}")), "-"),
            LessonKind::Lesson => (heading(2, format!("[{today}] {title}")), "-"),
            LessonKind::Sign => (heading(3, format!("Sign: {title}")), "-"),
            LessonKind::Memory => return crate::memory::note(self),
        };
        let mut fields: Vec<(&str, String)> = Vec::new();
        for field in &kind.fields()[1..] {
            let lesson_type = self
                .lesson_type()
                .filter(|_| field.name == "type")
                .map(|names| names[usize::from(korean)]);
            fields.push((
                field.labels[usize::from(korean)],
                escape(lesson_type.unwrap_or(self.text(field.name))),
            ));
        }
        fields.extend(self.triggers(&form.inherited).lines());
        match kind {
            LessonKind::Gotcha => fields.push(("Recorded", today.to_string())),
            LessonKind::Sign => fields.push((
                "Added after",
                self.get(ADDED_AFTER).map_or(today.to_string(), escape),
            )),
            LessonKind::Lesson => {
                let once = Occurrences {
                    count: 1,
                    first: today,
                    last: today,
                };
                fields.extend(self.count_fields(form.history.unwrap_or(once), korean));
            }
            _ => {}
        }
        let bold = if matches!(kind, LessonKind::Knowledge | LessonKind::Sign) {
            "**"
        } else {
            ""
        };
        let lines = fields
            .iter()
            .map(|(label, value)| format!("{bullet} {bold}{label}{bold}: {value}"));
        std::iter::once(first_line)
            .chain(lines)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// A `lesson`'s count, and the tags that the count earns it.
    pub(crate) fn count_fields(
        &self,
        seen: Occurrences,
        korean: bool,
    ) -> Vec<(&'static str, String)> {
        let Occurrences { count, first, last } = seen;
        let (count_field, tags_label, [guard, promotion]) = match korean {
            true => (
                ("발생", format!("{count}회 (최초 {first} / 최근 {last})")),
                "태그",
                ["#가드-훅-후보", "#승격-후보"],
            ),
            false => (
                (
                    "Occurrences",
                    format!("{count} (first {first} / last {last})"),
                ),
                "Tags",
                ["#guard-candidate", "#promotion-candidate"],
            ),
        };
        let check = self.machine_check().filter(|_| count >= 2);
        let guard = check.map(|check| format!("{guard} (event: PreToolUse, check: {check})"));
        let tags: Vec<String> = guard
            .into_iter()
            .chain((count >= 3).then(|| promotion.to_owned()))
            .collect();
        std::iter::once(count_field)
            .chain((!tags.is_empty()).then(|| (tags_label, tags.join(" "))))
            .collect()
    }

    /// What a hook could look for or run, if the lesson names such a thing.
    fn machine_check(&self) -> Option<String> {
        const TOOLS: [&str; 16] = [
            "grep", "rg", "git", "npm", "pnpm", "yarn", "bun", "cargo", "go", "make", "pytest",
            "tsc", "lint", "test", "diff", "jq",
        ];
        let check = self.text("check");
        let names_a_tool = check
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(|word| TOOLS.contains(&word));
        self.triggers(&Triggers::default())
            .get(TriggerKind::OnCommand)
            .first()
            .map(|command| code_span(command))
            .or_else(|| (names_a_tool || gates::names_something(check)).then(|| escape(check)))
    }
}
