//! What a hook can say. There is no way to say "allow": no hook of ours widens what Claude may do.

use crate::Dialog;
use serde_json::{Value, json};

/// In UTF-16 units. The host replaces longer context with a preview.
pub const CONTEXT_LIMIT: usize = 10_000;

pub enum Reply {
    Silent,
    /// Plain text for Claude, from UserPromptSubmit.
    Print(String),
    /// Sends Claude back from a Stop, by exit status 2.
    SendBack(String),
    /// Text for Claude, and a line for the user. Either may be empty.
    Tell {
        claude: String,
        user: String,
    },
    /// Refuses the call. `user` is a line for the user, or empty.
    Deny {
        reason: String,
        user: String,
    },
    /// Has the user confirm the call.
    Confirm(String),
    Rewrite(Dialog),
}

#[derive(Default)]
pub struct Output {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: u8,
}

impl Reply {
    pub fn context(claude: String) -> Self {
        Self::Tell {
            claude,
            user: String::new(),
        }
    }

    pub fn output(self, event_name: &str) -> Output {
        let specific = |mut fields: Value| {
            fields["hookEventName"] = event_name.into();
            json!({"hookSpecificOutput": fields})
        };
        let decision = |decision, reason| json!({"permissionDecision": decision, "permissionDecisionReason": reason});
        let json = match self {
            Self::Silent => return Output::default(),
            Self::Print(text) => {
                return Output {
                    stdout: text + "\n",
                    ..Output::default()
                };
            }
            Self::SendBack(text) => {
                return Output {
                    stderr: text + "\n",
                    exit_code: 2,
                    ..Output::default()
                };
            }
            Self::Tell { claude, user } => match (claude.is_empty(), user.is_empty()) {
                (true, true) => return Output::default(),
                (true, false) => json!({"systemMessage": user}),
                (false, true) => specific(json!({"additionalContext": claude})),
                (false, false) => {
                    let mut both = specific(json!({"additionalContext": claude}));
                    both["systemMessage"] = user.into();
                    both
                }
            },
            Self::Deny { reason, user } => {
                let mut denial = specific(decision("deny", reason));
                if !user.is_empty() {
                    denial["systemMessage"] = user.into();
                }
                denial
            }
            Self::Confirm(reason) => specific(decision("ask", reason)),
            Self::Rewrite(dialog) => specific(json!({"updatedInput": dialog.0})),
        };
        Output {
            stdout: format!("{json}\n"),
            ..Output::default()
        }
    }
}
