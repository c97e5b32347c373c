//! One lesson in a file, however it was written.

use crate::inline::{code_spans, labelled, plain, without_marker};
use crate::reader::vocabulary::{date_in, is_field_name};
use crate::{Gist, LessonKind};
use chrono::NaiveDate;
use lessonbook_text::{has_any, prose};
use std::ops::Range;

/// Lines that are about the entry, and not part of what it teaches.
const BOOKKEEPING: [&str; 11] = [
    "on command",
    "on error",
    "guard",
    "recorded",
    "occurrences",
    "발생",
    "tags",
    "태그",
    "added after",
    "type",
    "유형",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Heading(usize),
    Item,
    Paragraph,
    Row,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub title: String,
    /// 1-based.
    pub line: usize,
    /// Whole lines of the file.
    pub span: Range<usize>,
    pub style: Style,
    /// The source in `span`, with `\n` for line endings and none at the end.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Occurrences {
    pub count: u32,
    pub first: NaiveDate,
    pub last: NaiveDate,
}

impl Entry {
    fn values<'a>(&'a self, labels: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let fields = prose::unfenced_lines(&self.text)
            .skip(1)
            .filter_map(labelled);
        fields
            .filter(|(label, _)| labels.contains(&label.replace('-', " ").as_str()))
            .map(|(_, value)| value)
    }

    fn triggers(&self, label: &str) -> Vec<String> {
        let of_value = |value: &str| {
            if value.starts_with('`') {
                code_spans(value)
            } else {
                vec![value.to_owned()]
            }
        };
        self.values(&[label])
            .flat_map(of_value)
            .filter(|trigger| !trigger.trim().is_empty())
            .collect()
    }

    pub fn on_command(&self) -> Vec<String> {
        self.triggers("on command")
    }

    /// Its `On error` lines or, if it has none, the error messages that it quotes.
    pub fn on_error(&self) -> Vec<String> {
        let explicit = self.triggers("on error");
        if explicit.is_empty() {
            self.quoted_errors()
        } else {
            explicit
        }
    }

    fn quoted_errors(&self) -> Vec<String> {
        #[rustfmt::skip]
        const ERROR_WORDS: [&str; 40] = [
            "error", "errno", "err_", "err!", "fatal", "fail", "panic", "exception", "cannot", "can't", "could not", "couldn't", "unable", "not ", "no such", "no module", "no match", "denied", "invalid", "unknown", "unrecognized", "unsupported", "unexpected", "missing", "refus", "already", "timed out", "mismatch", "undefined", "bug:", "enoent", "eacces", "eaddr", "econn", "eresolve", "없", "오류", "错误", "失败", "エラー",
        ];
        let mut quoted: Vec<String> = Vec::new();
        let outside: Vec<&str> = prose::unfenced_lines(&self.text).collect();
        let joined = outside
            .iter()
            .map(|line| without_marker(line))
            .collect::<Vec<_>>()
            .join(" ");
        quoted.extend(code_spans(&joined));
        let prose_only: String = joined.split('`').step_by(2).collect();
        quoted.extend(
            prose_only
                .split(['"', '“', '”', '「', '」'])
                .skip(1)
                .step_by(2)
                .map(str::to_owned),
        );
        let is_printed = |line: &&str| {
            !outside.contains(line)
                && has_any(
                    &line.to_lowercase(),
                    &["error:", "error[", "fatal:", "npm error", "npm err!"],
                )
        };
        quoted.extend(
            self.text
                .lines()
                .filter(is_printed)
                .map(|line| line.trim().to_owned()),
        );
        quoted.retain(|text| {
            let lower = text.to_lowercase();
            let is_code =
                text.len() >= 6 && text.bytes().all(|b| b.is_ascii_uppercase() || b == b'_');
            let is_telling =
                is_code || (text.len() >= 12 && (text.contains(' ') || text.len() >= 18));
            is_telling
                && !text.contains(" --")
                && ERROR_WORDS.iter().any(|word| lower.contains(word))
        });
        quoted
    }

    /// Whether its `On command` denies every time.
    pub fn is_guard(&self) -> bool {
        self.values(&["guard"])
            .any(|value| value.to_lowercase().starts_with("always"))
    }

    pub fn is_promoted(&self) -> bool {
        self.text.contains("→ promoted to")
    }

    /// When it was recorded.
    pub fn date(&self) -> Option<NaiveDate> {
        self.values(&["recorded"])
            .chain(self.text.lines().take(1))
            .find_map(date_in)
    }

    pub fn occurrences(&self) -> Option<Occurrences> {
        let value = self.values(&["occurrences", "발생"]).next()?;
        let count = value
            .split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()?;
        let first = date_in(value).or(self.date())?;
        Some(Occurrences {
            count,
            first,
            last: value
                .rsplit_once(" / ")
                .and_then(|(_, last)| date_in(last))
                .unwrap_or(first),
        })
    }

    /// The value of the field that says what to do, if it has one.
    pub fn advice(&self) -> Option<String> {
        let labels_of = |kind: LessonKind| {
            kind.fields()
                .iter()
                .filter(move |field| field.name == kind.advice_field())
        };
        let labels: Vec<String> = LessonKind::ALL
            .into_iter()
            .flat_map(labels_of)
            .flat_map(|field| field.labels)
            .map(str::to_lowercase)
            .collect();
        let labels: Vec<&str> = labels
            .iter()
            .map(String::as_str)
            .filter(|label| !label.is_empty())
            .chain(["fix", "solution", "해결"])
            .collect();
        self.values(&labels)
            .next()
            .filter(|value| !value.is_empty())
            .map(plain)
    }

    /// What it teaches, without labels, dates and triggers.
    pub fn prose(&self) -> String {
        let lines = self.text.lines().filter_map(|line| match labelled(line) {
            Some((label, _)) if BOOKKEEPING.contains(&label.as_str()) => None,
            Some((label, value)) if is_field_name(&label) => Some(value),
            _ => Some(without_marker(line).trim_start_matches(['#', ' '])),
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    pub fn gist(&self) -> Gist {
        Gist::new(&self.title, &self.advice().unwrap_or_else(|| self.prose()))
    }
}
