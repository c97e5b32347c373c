//! What a hook is called for, and what it can say.

use crate::call::ToolCall;
use crate::event::ToolRun;
use std::path::PathBuf;
use std::sync::LazyLock;

pub struct HookCall {
    /// Never empty.
    pub session_id: Option<String>,
    pub transcript_path: Option<PathBuf>,
    pub cwd: Option<PathBuf>,
    pub prompt_id: Option<String>,
    /// Set inside a subagent.
    pub agent_id: Option<String>,
    /// The name of that subagent's definition.
    pub agent_kind: Option<String>,
    /// The call that is about to be made or has just ended.
    pub tool: Option<ToolCall>,
    /// A person is there, and the host would show them a dialog. It can be slow to find out.
    pub can_be_answered: LazyLock<bool, Box<dyn FnOnce() -> bool + Send>>,
    /// The host's own name for the event. Only its adapter reads it.
    pub event_name: String,
    pub hook: Hook,
}

pub enum Hook {
    SessionStart(StartSource),
    SessionEnd,
    SubagentStart,
    /// The user typed something. If it was `/name …`, this is that name.
    Prompt {
        command: Option<String>,
    },
    /// The user typed `/name args`.
    Expansion {
        name: String,
        args: String,
    },
    BeforeTool,
    AfterTool(ToolRun),
    /// What a command in the background has printed. Its script is not known.
    LateResult(ToolRun),
    /// The agent is about to ask the user something.
    BeforeDialog(Dialog),
    /// The user's answer to each question of a dialog.
    Answers {
        call_id: String,
        answers: Vec<(String, String)>,
    },
    /// The option that the user has chosen by typing, where a question can only be shown.
    Choice {
        call_id: String,
        option: usize,
    },
    Stop(Stop),
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StartSource {
    StartupOrResume,
    /// The context was compacted or cleared, and has lost what we injected.
    Emptied,
    /// A new session with a copy of another's context.
    Fork,
}

pub struct Stop {
    /// The agent is stopping after a Stop hook sent it back.
    pub is_continuation: bool,
    pub closing_message: Option<String>,
    pub has_background_tasks: bool,
    /// A person is there, even if the host would show them no dialog.
    pub is_attended: bool,
}

pub struct Dialog {
    pub call_id: String,
    /// The text of each question, in order.
    pub questions: Vec<String>,
    /// The whole call in the host's own form. Only its adapter reads it.
    pub input: String,
}

/// Takes the place of one of a dialog's questions, so that none of the agent's wording is left.
pub struct NewQuestion {
    pub index: usize,
    pub header: String,
    pub text: String,
    pub choices: Vec<Choice>,
}

pub struct Choice {
    pub label: String,
    pub description: String,
}

/// There is no way to say "allow": no hook of ours widens what the agent may do.
pub enum Reply {
    Silent,
    /// Plain text for the agent, in answer to a prompt.
    Print(String),
    /// Sends the agent back from a Stop.
    SendBack(String),
    /// Text for the agent, and a line for the user. Either may be empty.
    Tell {
        agent: String,
        user: String,
    },
    /// Refuses the call. `user` is a line for the user, or empty.
    Deny {
        reason: String,
        user: String,
    },
    /// Has the user confirm the call.
    Confirm(String),
    Rewrite(Vec<NewQuestion>),
}

/// A reply as the process gives it.
#[derive(Default)]
pub struct Output {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: u8,
}

impl Output {
    pub fn printed(stdout: String) -> Self {
        Self {
            stdout,
            ..Self::default()
        }
    }
}

impl Reply {
    pub fn context(agent: String) -> Self {
        Self::Tell {
            agent,
            user: String::new(),
        }
    }

    pub fn notice(user: String) -> Self {
        Self::Tell {
            agent: String::new(),
            user,
        }
    }
}
