//! What happened in a session.

mod tool;

pub use tool::{Dialect, FileRole, Outcome, Tool, ToolRun, mcp_server};

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub at: Position,
    /// Tells subagents apart. `None` in the main conversation.
    pub agent: Option<u64>,
    pub skill: Option<Skill>,
    pub kind: EventKind,
}

impl Event {
    /// Roughly how much memory it takes.
    pub fn size(&self) -> usize {
        let text = match &self.kind {
            EventKind::Typed(Typed { text, .. }) | EventKind::Said(text) => text.len(),
            EventKind::Ran(ToolRun {
                tool:
                    Tool::Shell { command: text, .. }
                    | Tool::Edit { text, .. }
                    | Tool::Foreign { input: text, .. },
                output,
                ..
            }) => text.len() + output.len(),
            _ => 0,
        };
        size_of::<Self>() + text
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// 1-based.
    pub line: u64,
    /// The same in every copy of this record, as in a forked session.
    pub record: Option<u64>,
    /// RFC 3339 in UTC, or empty.
    pub time: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skill {
    /// `name`, or `plugin:name`.
    pub name: String,
    /// Where its SKILL.md is, if the transcript said.
    pub dir: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum EventKind {
    /// The user starts a turn, so the one before has ended.
    Turn,
    Typed(Typed),
    Interrupted,
    /// The agent's words to the user.
    Said(String),
    /// The text of a question with which the agent proposed a change to the lessons.
    Proposed(String),
    /// The rest of the turn is a skill of ours that looks back at past work.
    Retrospective,
    Ran(ToolRun),
}

/// The user's own words, without anything that the host put around them.
#[derive(Debug, Clone, PartialEq)]
pub struct Typed {
    pub text: String,
    /// They were given with the refusal of a tool call.
    pub with_a_refusal: bool,
}

impl EventKind {
    pub fn typed(text: String) -> Self {
        Self::Typed(Typed {
            text,
            with_a_refusal: false,
        })
    }
}
