//! The kinds of lesson. Each is described here, once.

use super::{Guard, TriggerKind, source};
use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoEnumIterator, IntoStaticStr};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    EnumIter,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum LessonKind {
    Gotcha,
    Knowledge,
    #[serde(rename = "lesson")]
    #[strum(serialize = "lesson")]
    RepeatedMistake,
    Sign,
    Memory,
}

pub struct KindSpec {
    pub location: Location,
    /// For memory, that of the index.
    pub file_name: &'static str,
    /// What a new file starts with.
    pub header: &'static str,
    /// What an entry says. The first is its title.
    pub fields: &'static [Field],
    /// The field that says what to do.
    pub advice: &'static str,
    pub triggers: &'static [TriggerKind],
    /// Whether a draft can take the place of an entry.
    pub can_replace: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Location {
    /// In the folder of the skill that it concerns.
    Skill,
    /// In this folder of the project.
    Project(&'static str),
    /// A note of its own in the host's memory folder.
    Memory,
}

#[derive(Clone, Copy)]
pub struct Field {
    /// In a draft, and as a flag. Its labels in a file are in `labels.rs`.
    pub name: &'static str,
    pub help: &'static str,
}

const fn field(name: &'static str, help: &'static str) -> Field {
    Field { name, help }
}

const TITLE: Field = field("title", "The lesson, in one line");
const SKILL: Field = field("skill", "The skill that it belongs to");
const SCOPE: Field = field(
    "scope",
    "project; local, for this project on this machine; or user, for all your projects",
);
const FROM: Field = field(
    source::FIELD,
    "The instruction or memory file whose rule it gives triggers to",
);
const REPLACE: Field = field(
    "replace",
    "The id of an entry to retire in its favour. Its triggers carry over",
);
const FINDING: Field = field(
    "finding",
    "The id of the finding that it settles, which supplies its skill",
);

const GOTCHA: KindSpec = KindSpec {
    location: Location::Skill,
    file_name: "gotchas.md",
    header: "# Gotchas\n",
    fields: &[
        TITLE,
        field("symptom", "What went wrong"),
        field("fix", "What to do instead"),
        field("prevention", "How to avoid it next time"),
    ],
    advice: "fix",
    triggers: TriggerKind::ALL,
    can_replace: true,
};

const KNOWLEDGE: KindSpec = KindSpec {
    location: Location::Skill,
    file_name: "knowledge.md",
    header: "# Knowledge\n",
    fields: &[
        TITLE,
        field("situation", "What called for a choice"),
        field("decision", "What was chosen, over what"),
        field("reason", "Why it was chosen"),
        field("outcome", "What came of it"),
    ],
    advice: "decision",
    triggers: &[TriggerKind::OnFile],
    can_replace: true,
};

const REPEATED_MISTAKE: KindSpec = KindSpec {
    location: Location::Project("tasks"),
    file_name: "lessons.md",
    header: "# Lessons\n\nMistakes that came back, and the rule that stops each. Newest first.\n",
    fields: &[
        TITLE,
        field("type", "repeated mistake, convention or domain knowledge"),
        field("symptom", "What went wrong"),
        field("cause", "Why it happened"),
        field("rule", "An order that holds beyond one file and one day"),
        field("check", "How to see that the rule was kept"),
    ],
    advice: "rule",
    triggers: TriggerKind::ALL,
    can_replace: true,
};

const SIGN: KindSpec = KindSpec {
    location: Location::Project(".ralph"),
    file_name: "guardrails.md",
    header: "# Guardrails\n\nEvery sign is a hard constraint.\n",
    fields: &[
        TITLE,
        field("trigger", "When the sign applies"),
        field("instruction", "What to do then"),
    ],
    advice: "instruction",
    triggers: &[],
    can_replace: false,
};

const MEMORY: KindSpec = KindSpec {
    location: Location::Memory,
    file_name: "MEMORY.md",
    header: "",
    fields: &[
        field("name", "A short name, which also names the file"),
        field("type", "user, feedback, project or reference"),
        field("description", "Its line in MEMORY.md"),
        field("body", "What to remember"),
    ],
    advice: "body",
    triggers: &[],
    can_replace: false,
};

impl LessonKind {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    pub fn spec(self) -> &'static KindSpec {
        match self {
            Self::Gotcha => &GOTCHA,
            Self::Knowledge => &KNOWLEDGE,
            Self::RepeatedMistake => &REPEATED_MISTAKE,
            Self::Sign => &SIGN,
            Self::Memory => &MEMORY,
        }
    }

    /// In a draft's first line, and after `lessonbook add`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn file_name(self) -> &'static str {
        self.spec().file_name
    }

    pub fn belongs_to_a_skill(self) -> bool {
        self.spec().location == Location::Skill
    }

    /// Whether a repeat raises an entry's count, where it would otherwise be dropped.
    pub fn keeps_a_count(self) -> bool {
        self == Self::RepeatedMistake
    }

    /// The names of the fields that say what the lesson is.
    pub fn own_fields(self) -> impl Iterator<Item = &'static str> {
        self.spec().fields.iter().map(|field| field.name)
    }

    /// A gotcha needs only its title.
    pub fn required_fields(self) -> impl Iterator<Item = &'static str> {
        let is_required = move |name: &&str| self != Self::Gotcha || *name == TITLE.name;
        self.own_fields().filter(is_required)
    }

    pub fn optional_fields(self) -> Vec<Field> {
        let mut fields = Vec::new();
        if self.belongs_to_a_skill() {
            fields.extend([SKILL, SCOPE, FROM]);
        }
        fields.extend(self.spec().can_replace.then_some(REPLACE));
        for trigger in self.spec().triggers {
            fields.push(field(trigger.field(), trigger.spec().help));
        }
        if self.can_be_a_guard() {
            fields.push(field(Guard::FIELD, Guard::HELP));
        }
        // A sign comes from a loop, and never from a finding.
        fields.extend((self != Self::Sign).then_some(FINDING));
        fields
    }

    /// The fields of an entry, its triggers and its place. A memory note is no entry.
    pub fn editable_fields(self) -> Vec<Field> {
        if self.spec().location == Location::Memory {
            return Vec::new();
        }
        let mut fields = self.spec().fields.to_vec();
        fields.extend(self.optional_fields());
        fields.retain(|field| ![REPLACE.name, FINDING.name].contains(&field.name));
        fields
    }

    pub fn can_be_a_guard(self) -> bool {
        self.spec().triggers.contains(&TriggerKind::OnCommand)
    }

    /// Its own fields, then the others.
    pub fn all_fields(self) -> impl Iterator<Item = &'static str> {
        let optional = self.optional_fields().into_iter().map(|field| field.name);
        self.own_fields().chain(optional)
    }
}
