//! The lines of a lesson that say when it comes back.

use crate::inline::code_spans;
use lessonbook_text::code_span;
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TriggerKind {
    OnCommand,
    OnError,
}

impl TriggerKind {
    pub const ALL: [Self; 2] = [Self::OnCommand, Self::OnError];

    /// Its label in a lesson file.
    pub fn label(self) -> &'static str {
        match self {
            Self::OnCommand => "On command",
            Self::OnError => "On error",
        }
    }

    /// Its name in a draft, and as a flag.
    pub fn field(self) -> &'static str {
        match self {
            Self::OnCommand => "on-command",
            Self::OnError => "on-error",
        }
    }
}

/// Makes a lesson stop its command every time, and not only once a session.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    Deny,
}

impl Guard {
    pub const LABEL: &str = "Guard";

    /// Its value in a lesson file.
    pub fn wording(self) -> &'static str {
        match self {
            Self::Deny => "always deny this command",
        }
    }

    /// From its value in a lesson file or in a draft.
    pub fn parse(value: &str) -> Option<Self> {
        let value = value.to_lowercase();
        (value.starts_with("always") || value == "deny").then_some(Self::Deny)
    }
}

/// All the triggers of one lesson.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Triggers {
    values: BTreeMap<TriggerKind, Vec<String>>,
    pub guard: Option<Guard>,
}

impl Triggers {
    pub fn get(&self, kind: TriggerKind) -> &[String] {
        self.values.get(&kind).map_or(&[], Vec::as_slice)
    }

    pub fn set(&mut self, kind: TriggerKind, values: Vec<String>) {
        if values.is_empty() {
            self.values.remove(&kind);
        } else {
            self.values.insert(kind, values);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Whether there is anything for a guard to refuse.
    pub fn can_stop_a_call(&self) -> bool {
        !self.get(TriggerKind::OnCommand).is_empty()
    }

    /// Each label with its value, as a lesson file has them.
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let mut lines = Vec::new();
        for (kind, values) in &self.values {
            let spans: Vec<String> = values.iter().map(|value| code_span(value)).collect();
            lines.push((kind.label(), spans.join(", ")));
        }
        if let Some(guard) = self.guard {
            lines.push((Guard::LABEL, guard.wording().to_owned()));
        }
        lines
    }
}

/// The values of one line: its code spans, or else all of it.
pub(crate) fn values_in(line: &str) -> Vec<String> {
    let mut values = Vec::new();
    if line.starts_with('`') {
        values = code_spans(line);
    } else {
        values.push(line.to_owned());
    }
    values.retain(|value| !value.trim().is_empty());
    values
}
