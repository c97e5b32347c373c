//! The lines of a lesson that say when it comes back.

use crate::inline::code_spans;
use crate::{Language, Role, Syntax, TriggerKind};
use lessonbook_text::{clip, code_span};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const LONGEST_IN_A_SENTENCE: usize = 30;

/// Makes a lesson stop its calls every time, and not only once a session.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Guard {
    /// The user is asked.
    Ask,
    Deny,
}

impl Guard {
    pub const LABEL: &str = "Guard";
    pub const FIELD: &str = "guard";
    pub const HELP: &str = "deny, to refuse what it stops every time; ask, to be asked; or none";

    /// Its value in a lesson file.
    pub fn wording(self) -> &'static str {
        match self {
            Self::Ask => "ask me first",
            Self::Deny => "always deny this command",
        }
    }

    /// From its value in a lesson file or in a draft.
    pub fn parse(value: &str) -> Option<Self> {
        let value = value.to_lowercase();
        if value == "ask" || value.starts_with("ask me") || value.starts_with("always ask") {
            return Some(Self::Ask);
        }
        (value.starts_with("always") || value == "deny").then_some(Self::Deny)
    }
}

/// All the triggers and conditions of one lesson.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Triggers {
    values: BTreeMap<TriggerKind, Vec<String>>,
    pub guard: Option<Guard>,
}

type Value<'a> = (TriggerKind, &'a str);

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

    /// Those that it has a line of.
    pub fn kinds(&self) -> impl Iterator<Item = TriggerKind> {
        self.values.keys().copied()
    }

    /// Each value with its kind.
    pub fn iter(&self) -> impl Iterator<Item = (TriggerKind, &str)> {
        let kinds = self.values.iter();
        kinds.flat_map(|(kind, values)| values.iter().map(|value| (*kind, value.as_str())))
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Whether there is anything for a guard to refuse.
    pub fn can_stop_a_call(&self) -> bool {
        self.has(Role::Trigger)
    }

    pub fn has(&self, role: Role) -> bool {
        self.kinds().any(|kind| kind.spec().role == role)
    }

    /// Whether these can be added to a lesson that has `older`. Its conditions hold for all of its
    /// triggers, and all must hold, so those of either could keep the other's calls from a stop.
    pub fn can_join(&self, older: &Self) -> bool {
        let (our_calls, our_conditions) = self.calls_and_conditions();
        let (its_calls, its_conditions) = older.calls_and_conditions();
        let refines_it = our_conditions.is_empty()
            || its_conditions.iter().all(|it| our_conditions.contains(it));
        our_calls.is_empty()
            || its_calls.is_empty()
            || our_conditions == its_conditions
            || (our_calls == its_calls && refines_it)
    }

    fn calls_and_conditions(&self) -> (Vec<Value<'_>>, Vec<Value<'_>>) {
        self.iter()
            .filter(|(kind, _)| *kind != TriggerKind::OnError)
            .partition(|(kind, _)| kind.spec().role == Role::Trigger)
    }

    /// A sentence on what it stops. `None` if that is nothing.
    pub fn in_plain_words(&self, language: Language) -> Option<String> {
        // The entry above it has the values whole.
        let phrases = |roles| self.phrases(roles, language, LONGEST_IN_A_SENTENCE);
        let stopped = phrases(&[Role::Trigger]);
        let conditions = phrases(&[Role::Condition, Role::Exception]);
        let [start, or, only_if, and] = match language {
            Language::English => ["It stops ", " or ", " if ", " and "],
            Language::Korean => ["멈추는 때: ", " 또는 ", ". 조건: ", ", "],
        };
        let mut sentence = format!("{start}{}", stopped.join(or));
        if !conditions.is_empty() {
            sentence += &format!("{only_if}{}", conditions.join(and));
        }
        (!stopped.is_empty()).then(|| sentence + ".")
    }

    /// Each line that has one of these roles, in plain words. A value is cut at `longest`.
    pub fn phrases(&self, roles: &[Role], language: Language, longest: usize) -> Vec<String> {
        let mut phrases = Vec::new();
        for kind in self.kinds().filter(|it| roles.contains(&it.spec().role)) {
            let values = Vec::from_iter(self.get(kind).iter().map(|it| clip(it, longest)));
            let [english, korean] = kind.spec().plain_words;
            let words = language.pick(english, korean);
            phrases.push(words.replace("{}", &line_of(&values)));
        }
        phrases
    }

    /// Each label with its value, as a lesson file has them.
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let mut lines = Vec::new();
        for (kind, values) in &self.values {
            let line = match kind.spec().syntax {
                Syntax::Yes => values.join(", "),
                _ => line_of(values),
            };
            lines.push((kind.spec().label, line));
        }
        if let Some(guard) = self.guard {
            lines.push((Guard::LABEL, guard.wording().to_owned()));
        }
        lines
    }
}

pub(crate) fn line_of(values: &[String]) -> String {
    let spans: Vec<String> = values.iter().map(|value| code_span(value)).collect();
    spans.join(", ")
}

/// The values of one line: its code spans, or else all of it.
pub(crate) fn values_in(line: &str) -> Vec<String> {
    let mut values = if line.starts_with('`') {
        code_spans(line)
    } else {
        vec![line.to_owned()]
    };
    values.retain(|value| !value.trim().is_empty());
    values
}
