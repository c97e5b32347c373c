//! A lesson that has been checked and can be written.

use crate::trigger::{line_of, values_in};
use crate::{Entry, Guard, Language, LessonKind, Syntax, TriggerKind, Triggers, gates, source};
use anyhow::{Result, bail};
use lessonbook_shell::ScriptPattern;
use lessonbook_text::{MASK, Redacted};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const NONE: &str = "none";
const LOCAL: &str = "local";
/// The field that says what led to a sign.
pub const ADDED_AFTER: &str = "added-after";
/// Far more than fits a dialog. They keep a pasted log out of a lesson.
const LONGEST_TITLE: usize = 300;
const LONGEST_FIELD: usize = 2000;
const LESSON_TYPES: [[&str; 2]; 3] = [
    ["repeated mistake", "반복 실수"],
    ["convention", "컨벤션"],
    ["domain knowledge", "도메인 지식"],
];
const MEMORY_TYPES: [&str; 4] = ["user", "feedback", "project", "reference"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Project,
    User,
}

/// Every field is one line without secrets, and every required one is there.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    kind: LessonKind,
    fields: BTreeMap<String, Redacted>,
}

impl Draft {
    pub fn new<'a>(
        kind: LessonKind,
        given: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self> {
        let draft = Self::partial(kind, given)?;
        let is_missing = |name: &&str| draft.get(name).is_none();
        let missing: Vec<&str> = kind.required_fields().filter(is_missing).collect();
        if !missing.is_empty() {
            let missing = missing.join("`, `");
            let kind = kind.name();
            bail!("the {kind} lacks `{missing}`; give each a line of text");
        }
        Ok(draft)
    }

    /// The fields that an edit changes, which need not be all the required ones.
    pub fn partial<'a>(
        kind: LessonKind,
        given: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self> {
        let mut draft = Self {
            kind,
            fields: BTreeMap::new(),
        };
        for (name, text) in given {
            draft.fill(name, text)?;
        }
        for field in draft.fields.keys() {
            draft.check(field)?;
        }
        gates::check(&draft)?;
        Ok(draft)
    }

    fn fill(&mut self, name: &str, text: &str) -> Result<()> {
        let known: Vec<&str> = self.kind.all_fields().collect();
        if !known.contains(&name) {
            let (kind, known) = (self.kind.name(), known.join(", "));
            bail!("a {kind} has no field `{name}`; its fields are {known}");
        }
        let mut value = Redacted::line(text, usize::MAX);
        if TriggerKind::labelled(name).is_some()
            && let Some(earlier) = self.fields.remove(name)
        {
            let values = [values_in(&earlier), values_in(&value)].concat();
            value = Redacted::line(&line_of(&values), usize::MAX);
        }
        let longest = if name == known[0] {
            LONGEST_TITLE
        } else {
            LONGEST_FIELD
        };
        if value.chars().count() > longest {
            bail!("`{name}` is over {longest} characters; shorten it");
        }
        // The dots of a form that was not filled in.
        let is_own = self.kind.own_fields().any(|own| own == name);
        let is_blank = is_own && value.chars().all(|c| ".…".contains(c));
        if !value.is_empty() && !is_blank && self.fields.insert(name.to_owned(), value).is_some() {
            bail!("`{name}` is given twice; keep one");
        }
        Ok(())
    }

    fn check(&self, field: &str) -> Result<()> {
        let text = self.text(field);
        let problem = match (field, self.kind) {
            ("scope", _) if self.scope().is_none() => "`scope` must be project, local or user",
            ("guard", _) if Guard::parse(text).is_none() && text != NONE => {
                "`guard` must be ask, deny or none"
            }
            ("type", LessonKind::RepeatedMistake) if self.lesson_type().is_none() => {
                "`type` must be repeated mistake, convention or domain knowledge"
            }
            ("type", LessonKind::Memory) if !MEMORY_TYPES.contains(&text) => {
                "`type` must be user, feedback, project or reference"
            }
            ("title" | "name", _) if !text.contains(char::is_alphanumeric) => {
                "the title has no word in it"
            }
            _ => return Ok(()),
        };
        bail!(problem)
    }

    pub fn kind(&self) -> LessonKind {
        self.kind
    }

    pub fn get(&self, field: &str) -> Option<&str> {
        self.fields.get(field).map(Redacted::as_str)
    }

    pub(crate) fn text(&self, field: &str) -> &str {
        self.get(field).unwrap_or_default()
    }

    /// The text of a field, unless it is `none`.
    fn asked(&self, field: &str) -> Option<&str> {
        self.get(field).filter(|it| !it.eq_ignore_ascii_case(NONE))
    }

    pub fn title(&self) -> &str {
        self.text(self.kind.spec().fields[0].name)
    }

    pub fn advice(&self) -> &str {
        self.text(self.kind.spec().advice)
    }

    /// A local lesson is the project's too, in a file of its own.
    pub fn scope(&self) -> Option<Scope> {
        match self.get("scope")?.to_ascii_lowercase().as_str() {
            "project" | LOCAL => Some(Scope::Project),
            "user" => Some(Scope::User),
            _ => None,
        }
    }

    pub fn is_local(&self) -> bool {
        self.text("scope").eq_ignore_ascii_case(LOCAL)
    }

    /// The file whose rule it gives triggers to.
    pub fn source(&self) -> Option<String> {
        let name = values_in(self.get(source::FIELD)?).pop()?;
        (!name.eq_ignore_ascii_case(NONE)).then_some(name)
    }

    /// Its triggers. What it does not mention it takes from `inherited`, and `none` turns one off.
    pub fn triggers(&self, inherited: &Triggers) -> Triggers {
        let mut triggers = inherited.clone();
        for &kind in TriggerKind::ALL {
            if self.get(kind.field()).is_some() {
                let values = self.asked(kind.field()).map(values_in).unwrap_or_default();
                let values = values.iter().map(|value| without_masks(kind, value));
                triggers.set(kind, values.collect());
            }
        }
        if let Some(text) = self.get("guard") {
            triggers.guard = Guard::parse(text);
        }
        if !triggers.can_stop_a_call() {
            triggers.set(TriggerKind::Unless, Vec::new());
            triggers.guard = None;
        }
        triggers
    }

    /// The entry's triggers together with this draft's.
    pub fn triggers_added_to(&self, entry: &Entry) -> Triggers {
        let mut all = entry.written_triggers();
        let asked = self.triggers(&all);
        // An `On error` line takes the place of the errors that the entry only quotes.
        let in_force = entry.triggers();
        for &kind in TriggerKind::ALL {
            let mut new = asked.get(kind).to_vec();
            new.retain(|value| !in_force.get(kind).contains(value));
            if !new.is_empty() {
                all.set(kind, [in_force.get(kind), &new].concat());
            }
        }
        all.guard = asked.guard.or(all.guard);
        all
    }

    /// The triggers, conditions and guard that it asks for, by the names of their fields.
    pub fn asked_triggers(&self) -> Vec<&'static str> {
        let mut names = Vec::from_iter(TriggerKind::ALL.iter().map(|kind| kind.field()));
        names.push(Guard::FIELD);
        names.retain(|name| self.asked(name).is_some());
        names
    }

    /// The names of the fields in which something that looked like a secret was masked.
    pub fn masked_fields(&self) -> Vec<&str> {
        let masked = self.fields.iter().filter(|(_, text)| text.contains(MASK));
        masked.map(|(name, _)| name.as_str()).collect()
    }

    /// Rewrites the text of every field.
    pub fn rewrite(&mut self, change: impl Fn(&str) -> String) {
        for text in self.fields.values_mut() {
            *text = Redacted::line(&change(text), usize::MAX);
        }
    }

    /// For what we know better than the draft does.
    pub fn set(&mut self, field: &str, text: &str) {
        let text = Redacted::line(text, LONGEST_FIELD);
        self.fields.insert(field.to_owned(), text);
    }

    /// Fills an optional field that the draft leaves open.
    pub fn suggest(&mut self, field: &str, text: &str) {
        if self.get(field).is_none() && self.kind.all_fields().any(|known| known == field) {
            self.set(field, text);
        }
    }

    /// The English and Korean names of a `lesson`'s type.
    pub(crate) fn lesson_type(&self) -> Option<[&'static str; 2]> {
        let letters = |text: &str| text.to_lowercase().replace([' ', '-', '_'], "");
        let is_given = |name: &&str| letters(name) == letters(self.text("type"));
        LESSON_TYPES.into_iter().find(|it| it.iter().any(is_given))
    }

    pub fn language(&self) -> Language {
        Language::of(&format!("{} {}", self.title(), self.advice()))
    }
}

/// A trigger is matched against the real command or output, which has no mask in it.
fn without_masks(kind: TriggerKind, value: &str) -> String {
    let is_a_pattern = ScriptPattern::source_in(value).is_some();
    match kind.spec().syntax {
        Syntax::Error => value.trim().replace(MASK, "…"),
        Syntax::Glob | Syntax::Branch | Syntax::Tool => value.trim().replace(MASK, "*"),
        Syntax::Text => value.split(MASK).next().unwrap_or_default().to_owned(),
        Syntax::Yes => value.to_lowercase(),
        Syntax::Pattern => value.replace(MASK, r"\S+"),
        Syntax::Command if is_a_pattern => value.replace(MASK, r"\S+"),
        Syntax::Command => {
            let words = value.split_whitespace().filter(|word| !word.contains(MASK));
            words.collect::<Vec<_>>().join(" ")
        }
    }
}
