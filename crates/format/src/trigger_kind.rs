//! The kinds of line that say when a lesson applies. Files, drafts, flags and the dialog all take
//! them from here.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// In the order in which a lesson's lines are written.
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
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum TriggerKind {
    OnCommand,
    Unless,
    OnFile,
    OnRead,
    OnTool,
    OnFinish,
    IfMatch,
    UnlessMatch,
    IfChanged,
    UnlessRan,
    UnlessChanged,
    UnlessRead,
    IfBranch,
    OnError,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Says when to look. Any one will do.
    Trigger,
    /// Says whether the lesson is being broken. Every one must hold.
    Condition,
    /// As a condition, but it only narrows a trigger, and its stop still comes once.
    Exception,
    /// Brings the lesson back after a call.
    Recall,
}

/// What the values of a line are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// Leading words, or a `/pattern/`.
    Command,
    Pattern,
    Glob,
    Branch,
    Tool,
    Text,
    Error,
    Yes,
}

pub struct TriggerSpec {
    /// In a lesson file.
    pub label: &'static str,
    pub help: &'static str,
    pub role: Role,
    pub syntax: Syntax,
    /// In English and in Korean, with `{}` for the values.
    pub plain_words: [&'static str; 2],
}

impl TriggerKind {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn spec(self) -> TriggerSpec {
        match self {
            Self::OnCommand => TriggerSpec {
                label: "On command",
                help: "A command to stop: its leading words, or a /pattern/",
                role: Role::Trigger,
                syntax: Syntax::Command,
                plain_words: ["the command {}", "{} 명령"],
            },
            Self::Unless => TriggerSpec {
                label: "Unless",
                help: "Text that lets the call through",
                role: Role::Exception,
                syntax: Syntax::Text,
                plain_words: ["its text lacks {}", "{} 없음"],
            },
            Self::OnFile => TriggerSpec {
                label: "On file",
                help: "A glob, from the project's root, of the files that it concerns",
                role: Role::Trigger,
                syntax: Syntax::Glob,
                plain_words: ["a write to {}", "{} 쓰기"],
            },
            Self::OnRead => TriggerSpec {
                label: "On read",
                help: "A glob of the files whose reading to stop",
                role: Role::Trigger,
                syntax: Syntax::Glob,
                plain_words: ["a read of {}", "{} 읽기"],
            },
            Self::OnTool => TriggerSpec {
                label: "On tool",
                help: "A tool to stop, with * for anything",
                role: Role::Trigger,
                syntax: Syntax::Tool,
                plain_words: ["the tool {}", "{} 도구"],
            },
            Self::OnFinish => TriggerSpec {
                label: "On finish",
                help: "yes, to test its conditions at the end of a turn",
                role: Role::Trigger,
                syntax: Syntax::Yes,
                plain_words: ["the end of a turn", "턴 종료"],
            },
            Self::IfMatch => TriggerSpec {
                label: "If match",
                help: "Only if this /pattern/ is in the script, added line or reply",
                role: Role::Condition,
                syntax: Syntax::Pattern,
                plain_words: ["its text matches {}", "{} 일치"],
            },
            Self::UnlessMatch => TriggerSpec {
                label: "Unless match",
                help: "Not if this /pattern/ is there",
                role: Role::Condition,
                syntax: Syntax::Pattern,
                plain_words: ["its text does not match {}", "{} 불일치"],
            },
            Self::IfChanged => TriggerSpec {
                label: "If changed",
                help: "Only if the agent changed a file of this glob",
                role: Role::Condition,
                syntax: Syntax::Glob,
                plain_words: ["the agent changed {}", "{} 변경됨"],
            },
            Self::UnlessRan => TriggerSpec {
                label: "Unless ran",
                help: "Not if this command or tool has run since",
                role: Role::Condition,
                syntax: Syntax::Command,
                plain_words: ["{} has not run", "{} 실행 안 함"],
            },
            Self::UnlessChanged => TriggerSpec {
                label: "Unless changed",
                help: "Not if a file of this glob changed too",
                role: Role::Condition,
                syntax: Syntax::Glob,
                plain_words: ["nothing changed in {}", "{} 변경 없음"],
            },
            Self::UnlessRead => TriggerSpec {
                label: "Unless read",
                help: "Not if a file of this glob was read",
                role: Role::Condition,
                syntax: Syntax::Glob,
                plain_words: ["{} was not read", "{} 읽지 않음"],
            },
            Self::IfBranch => TriggerSpec {
                label: "If branch",
                help: "Only on a branch of this name or glob",
                role: Role::Condition,
                syntax: Syntax::Branch,
                plain_words: ["the branch is {}", "{} 브랜치"],
            },
            Self::OnError => TriggerSpec {
                label: "On error",
                help: "Error text at which to bring it back",
                role: Role::Recall,
                syntax: Syntax::Error,
                plain_words: ["{}", "{}"],
            },
        }
    }

    /// Its name in a draft, and as a flag.
    pub fn field(self) -> &'static str {
        self.into()
    }

    /// By its label in lower case, with a space or a dash.
    pub fn labelled(label: &str) -> Option<Self> {
        let field = label.replace(' ', "-");
        Self::ALL.iter().copied().find(|kind| kind.field() == field)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_is_found_by_its_own_label() {
        for &kind in TriggerKind::ALL {
            let label = kind.spec().label.to_lowercase();
            assert_eq!(TriggerKind::labelled(&label), Some(kind));
        }
    }
}
