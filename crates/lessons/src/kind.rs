//! The kinds of lesson, and the fields of each.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LessonKind {
    Gotcha,
    Knowledge,
    Lesson,
    Sign,
    Memory,
}

/// A field's name in a draft, and its English and Korean labels in a file.
pub(crate) struct Field {
    pub name: &'static str,
    pub labels: [&'static str; 2],
}

impl LessonKind {
    pub const ALL: [Self; 5] = [
        Self::Gotcha,
        Self::Knowledge,
        Self::Lesson,
        Self::Sign,
        Self::Memory,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Gotcha => "gotcha",
            Self::Knowledge => "knowledge",
            Self::Lesson => "lesson",
            Self::Sign => "sign",
            Self::Memory => "memory",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|kind| kind.name().eq_ignore_ascii_case(name))
    }

    /// The name of the file that holds this kind. For memory, that of the index.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Gotcha => "gotchas.md",
            Self::Knowledge => "knowledge.md",
            Self::Lesson => "lessons.md",
            Self::Sign => "guardrails.md",
            Self::Memory => "MEMORY.md",
        }
    }

    pub fn belongs_to_a_skill(self) -> bool {
        matches!(self, Self::Gotcha | Self::Knowledge)
    }

    /// The fields that a draft must have. The first is its title.
    pub fn required_fields(self) -> impl Iterator<Item = &'static str> {
        self.fields().iter().map(|field| field.name)
    }

    pub fn optional_fields(self) -> &'static [&'static str] {
        match self {
            Self::Gotcha => &[
                "skill",
                "scope",
                "replace",
                "on-command",
                "on-error",
                "guard",
                "finding",
            ],
            Self::Knowledge => &["skill", "scope", "replace", "finding"],
            Self::Lesson => &["replace", "on-command", "on-error", "guard", "finding"],
            Self::Sign => &[],
            Self::Memory => &["finding"],
        }
    }

    /// The required fields, then the optional ones.
    pub fn all_fields(self) -> impl Iterator<Item = &'static str> {
        self.required_fields()
            .chain(self.optional_fields().iter().copied())
    }

    /// The field that says what to do.
    pub(crate) fn advice_field(self) -> &'static str {
        match self {
            Self::Gotcha => "fix",
            Self::Knowledge => "decision",
            Self::Lesson => "rule",
            Self::Sign => "instruction",
            Self::Memory => "body",
        }
    }

    pub(crate) fn fields(self) -> &'static [Field] {
        macro_rules! fields {
            ($($name:literal $english:literal $korean:literal),*) => { &[$(Field { name: $name, labels: [$english, $korean] }),*] };
        }
        match self {
            Self::Gotcha => {
                fields!("title" "" "", "symptom" "What happens" "What happens", "fix" "How to fix" "How to fix",
                "prevention" "Prevention" "Prevention")
            }
            Self::Knowledge => {
                fields!("title" "" "", "situation" "Situation" "상황", "decision" "Decision" "판단",
                "reason" "Reason" "이유", "outcome" "Outcome" "결과")
            }
            Self::Lesson => {
                fields!("title" "" "", "type" "Type" "유형", "symptom" "Symptom" "증상", "cause" "Cause" "원인",
                "rule" "Rule" "규칙", "check" "Check" "검증")
            }
            Self::Sign => {
                fields!("title" "" "", "trigger" "Trigger" "Trigger", "instruction" "Instruction" "Instruction")
            }
            Self::Memory => fields!("name" "" "", "type" "" "", "description" "" "", "body" "" ""),
        }
    }
}
