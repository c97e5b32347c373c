//! Tool calls and how they ended. Hook calls and transcripts describe them alike.

use crate::json::Lazy;
use crate::question::OUR_TAG;
use lessonbook_text::{Redacted, ends};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Tool {
    Shell {
        command: String,
        powershell: bool,
        background: bool,
    },
    /// `text` is what was written, for Markdown files only.
    Edit {
        path: String,
        text: String,
    },
    Plan {
        text: String,
    },
    Question {
        ours: bool,
    },
    Skill {
        name: String,
    },
    Agent,
    /// `input` is JSON.
    Mcp {
        name: String,
        input: String,
    },
    /// Reads, searches and everything else that changes no file.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// Not flagged as an error. A pipe may still have hidden one.
    Ok,
    Failed,
    TimedOut,
    /// Still running.
    Backgrounded,
    /// Stopped by the user, a permission rule or a hook.
    Refused,
    /// The host's own complaint about the call, or a cancelled call. The tool never ran.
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
    /// The shell's directory when the call was made.
    pub cwd: String,
    /// The same after it. Another call in the same batch may have moved the shell first.
    pub cwd_after: String,
    /// It exited 1, which the host takes for an answer from `grep`, `diff` or `test` and does not flag.
    pub answered_no: bool,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Input<'a> {
    #[serde(borrow)]
    command: Lazy<'a>,
    run_in_background: Lazy<'a>,
    #[serde(alias = "notebook_path")]
    file_path: Lazy<'a>,
    #[serde(alias = "content", alias = "edits")]
    new_string: Lazy<'a>,
    plan: Lazy<'a>,
    skill: Lazy<'a>,
    questions: Lazy<'a>,
}

const REFUSALS: [&str; 7] = [
    "The user doesn't want to",
    "Permission to use",
    "Permission for this",
    "Claude requested permissions",
    "PreToolUse:",
    "User rejected",
    "This command requires approval",
];
const PROTOCOL_ERRORS: [&str; 5] = [
    "<tool_use_error>",
    "InputValidationError",
    "Sibling tool call",
    "Cancelled:",
    "No such tool",
];

impl Tool {
    pub(crate) fn new(name: &str, json: Lazy) -> Self {
        let input = || json.parse::<Input>().unwrap_or_default();
        let text = |value: Lazy| value.text().unwrap_or_default();
        // Editors that speak ACP offer the built-in tools again under this prefix.
        match name.strip_prefix("mcp__acp__").unwrap_or(name) {
            shell @ ("Bash" | "PowerShell") => {
                let input = input();
                let background = input.run_in_background.is_true();
                Self::Shell {
                    command: text(input.command),
                    powershell: shell == "PowerShell",
                    background,
                }
            }
            "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => {
                let input = input();
                let path = text(input.file_path);
                let edits = || {
                    input
                        .new_string
                        .items()
                        .iter()
                        .map(|edit| text(edit.get("new_string")) + "\n")
                        .collect()
                };
                let text = if path.ends_with(".md") {
                    input.new_string.text().unwrap_or_else(edits)
                } else {
                    String::new()
                };
                Self::Edit { path, text }
            }
            "ExitPlanMode" => Self::Plan {
                text: text(input().plan),
            },
            "AskUserQuestion" => Self::Question {
                ours: input().questions.raw().contains(OUR_TAG),
            },
            "Skill" => Self::Skill {
                name: text(input().skill).trim_start_matches('/').to_owned(),
            },
            "Task" | "Agent" => Self::Agent,
            mcp if mcp.starts_with("mcp__") => Self::Mcp {
                name: mcp.to_owned(),
                input: json.raw().to_owned(),
            },
            _ => Self::Other,
        }
    }

    /// A short copy without secrets, fit to be saved while its result is awaited.
    pub(crate) fn redacted(self) -> Self {
        let short = |text: String| Redacted::new(&ends(&text, 600)).to_string();
        match self {
            Self::Shell {
                command,
                powershell,
                background,
            } => Self::Shell {
                command: short(command),
                powershell,
                background,
            },
            Self::Edit { path, text } => Self::Edit {
                path,
                text: short(text),
            },
            Self::Plan { text } => Self::Plan { text: short(text) },
            Self::Mcp { name, input } => Self::Mcp {
                name,
                input: short(input),
            },
            other => other,
        }
    }
}

impl ToolRun {
    pub fn new(tool: Tool, is_error: bool, mut output: String, cwd: String) -> Self {
        let starts = |prefixes: &[&str]| {
            let text = output.trim_start_matches("Error: ");
            prefixes.iter().any(|prefix| text.starts_with(prefix))
        };
        let says = |words: &str| output[..output.floor_char_boundary(400)].contains(words);
        let outcome = match is_error {
            true if starts(&REFUSALS) || says("[Request interrupted by user") => Outcome::Refused,
            true if starts(&PROTOCOL_ERRORS) => Outcome::Protocol,
            _ if starts(&["Timed out.", "Command did not complete within"]) => Outcome::TimedOut,
            true if says("Command timed out after") => Outcome::TimedOut,
            true => Outcome::Failed,
            false if output.contains("Command running in background with ID") => {
                Outcome::Backgrounded
            }
            false if starts(&["Failed with exit code", "Exited with code"]) && !says("code 0") => {
                Outcome::Failed
            }
            false => Outcome::Ok,
        };
        let saved = starts(&["<persisted-output>"])
            .then(|| output.split_once("saved to: ")?.1.lines().next());
        let full_output = saved.flatten().map(PathBuf::from);
        if let Some(note) = output.rfind("Shell cwd was reset to ") {
            output.truncate(note);
        }
        Self {
            tool,
            outcome,
            output,
            full_output,
            cwd_after: cwd.clone(),
            cwd,
            answered_no: false,
        }
    }
}
