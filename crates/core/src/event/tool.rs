//! Tool calls and how they ended. Hook calls and transcripts describe them alike.

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Tool {
    Shell {
        command: String,
        powershell: bool,
        background: bool,
    },
    Edit {
        path: String,
        /// What was written, for Markdown files only.
        text: String,
        #[serde(default)]
        role: FileRole,
    },
    Question {
        ours: bool,
    },
    Skill {
        name: String,
    },
    Agent,
    /// An MCP server's, or one of the host's own that reaches beyond the project's files.
    #[serde(alias = "Mcp", alias = "Builtin")]
    Foreign {
        /// For a server's it is `mcp__SERVER__TOOL`, as lessons name it too.
        name: String,
        /// JSON.
        input: String,
    },
    /// Reads, searches and everything else that changes no file.
    Other,
}

/// The language of a script.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// sh, bash and zsh. The simple commands of fish read the same.
    Posix,
    PowerShell,
}

/// What a file is to the host.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileRole {
    /// The host gives it to the agent in later sessions.
    Instructions,
    /// One of the agent's throwaway files.
    Scratch,
    #[default]
    Ordinary,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// Not flagged as an error. A pipe may still have hidden one.
    Ok,
    Failed,
    TimedOut,
    /// Still running.
    Backgrounded,
    /// Stopped by the user, a permission rule or another tool's hook.
    Refused,
    /// The host's own complaint about the call, a cancelled call, or a stop of ours. The tool never
    /// ran.
    Protocol,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolRun {
    pub tool: Tool,
    pub outcome: Outcome,
    /// For shell commands and failures.
    pub output: String,
    /// The file with all of an output that was too long for the transcript.
    pub full_output: Option<PathBuf>,
    /// The host left part of the output out of `output`.
    pub is_cut: bool,
    /// The shell's directory when the call was made.
    pub cwd: String,
    /// The same after it. Another call in the same batch may have moved the shell first.
    pub cwd_after: String,
    /// It exited 1, which the host takes for an answer from `grep` or `diff` and does not flag.
    pub answered_no: bool,
    /// We stopped an earlier call of the same batch, on which this one may have relied.
    pub follows_our_stop: bool,
}

impl Tool {
    pub fn is_mcp(&self) -> bool {
        matches!(self, Self::Foreign { name, .. } if mcp_server(name).is_some())
    }

    /// The script of a shell call, and its language.
    pub fn script(&self) -> Option<(&str, Dialect)> {
        match self {
            Self::Shell {
                command,
                powershell: true,
                ..
            } => Some((command, Dialect::PowerShell)),
            Self::Shell { command, .. } => Some((command, Dialect::Posix)),
            _ => None,
        }
    }
}

impl ToolRun {
    pub fn new(tool: Tool, outcome: Outcome, output: String, cwd: String) -> Self {
        Self {
            tool,
            outcome,
            output,
            full_output: None,
            is_cut: false,
            cwd_after: cwd.clone(),
            cwd,
            answered_no: false,
            follows_our_stop: false,
        }
    }
}

/// The part of an MCP tool's name that names its server. `None` for any other name.
pub fn mcp_server(tool: &str) -> Option<&str> {
    let (server, _) = tool.rsplit_once("__")?;
    tool.starts_with("mcp__").then_some(server)
}
