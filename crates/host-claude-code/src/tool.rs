//! Claude Code's tools, and the ways in which it words their results.

use crate::json::{Lazy, Object};
use crate::{FACTS, layout};
use lessonbook_core::event::{Outcome, Tool, ToolRun, mcp_server};
use lessonbook_core::names::TAG;
use lessonbook_host::tool::plain_name;
use lessonbook_text::{Redacted, ends};
use std::path::PathBuf;

/// The host's own words open a result. Further down, the same words are the tool's.
const OPENING_BYTES: usize = 400;
/// Of each end of a call that is saved while its result is awaited.
const KEPT_BYTES: usize = 600;

const CWD_NOTE: &str = "Shell cwd was reset to ";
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

/// The host's tools that reach beyond the project's files, and so can meet a trap as commands do.
const BUILTINS: [&str; 7] = [
    "WebFetch",
    "WebSearch",
    "EnterWorktree",
    "ExitWorktree",
    "LSP",
    "ListMcpResourcesTool",
    "ReadMcpResourceTool",
];

pub fn named(name: &str, json: Lazy) -> Tool {
    match plain_name(name) {
        shell @ ("Bash" | "PowerShell") => {
            let input = json.object();
            Tool::Shell {
                command: input.get("command").text_or_empty(),
                powershell: shell == "PowerShell",
                background: input.get("run_in_background").is_true(),
            }
        }
        "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => edit(&json.object()),
        "Skill" => {
            let typed = json.get("skill").text_or_empty();
            let name = typed.trim_start_matches('/').to_owned();
            Tool::Skill { name }
        }
        "Task" | "Agent" => Tool::Agent,
        question if question == FACTS.question_tool => Tool::Question {
            ours: json.get("questions").raw().contains(TAG),
        },
        name if mcp_server(name).is_some() || BUILTINS.contains(&name) => Tool::Foreign {
            name: name.to_owned(),
            input: json.raw().to_owned(),
        },
        _ => Tool::Other,
    }
}

/// A call that the host did not flag as an error.
pub fn finished(tool: Tool, output: String, cwd: String) -> ToolRun {
    let outcome = if has_timed_out(&output) {
        Outcome::TimedOut
    } else if output.contains("Command running in background with ID") {
        Outcome::Backgrounded
    } else if starts(&output, &["Failed with exit code", "Exited with code"])
        && !opens_with_talk_of(&output, "code 0")
    {
        Outcome::Failed
    } else {
        Outcome::Ok
    };
    run(tool, outcome, output, cwd)
}

/// A call that the host flagged as an error.
pub fn flagged(tool: Tool, output: String, cwd: String) -> ToolRun {
    let outcome = if starts(&output, &REFUSALS)
        || opens_with_talk_of(&output, "[Request interrupted by user")
    {
        Outcome::Refused
    } else if starts(&output, &PROTOCOL_ERRORS) {
        Outcome::Protocol
    } else if has_timed_out(&output) || opens_with_talk_of(&output, "Command timed out after") {
        Outcome::TimedOut
    } else {
        Outcome::Failed
    };
    run(tool, outcome, output, cwd)
}

/// Whether a flagged result is a stop by one of our hooks. Older hosts give only the reason.
pub fn is_our_stop(output: &str) -> bool {
    starts(output, &["PreToolUse:", TAG]) && output.contains(TAG)
}

/// Each question of a dialog's result with its answer, in order.
pub fn answers(result: Lazy) -> Vec<(String, String)> {
    let Object(answers) = result.get("answers").object();
    let answers = answers.iter();
    Vec::from_iter(answers.map(|(asked, it)| (asked.to_string(), it.text_or_empty())))
}

/// Makes it short and free of secrets, fit to be saved while its result is awaited.
pub fn redact(tool: &mut Tool) {
    if let Tool::Shell { command: text, .. }
    | Tool::Edit { text, .. }
    | Tool::Foreign { input: text, .. } = tool
    {
        *text = Redacted::new(&ends(text, KEPT_BYTES)).to_string();
    }
}

fn edit(input: &Object) -> Tool {
    let path = input
        .first_of(&["notebook_path", "file_path"])
        .text_or_empty();
    // What is written is most of an edit's input, and is wanted only for some files.
    let text = if path.ends_with(".md") {
        written_by(input)
    } else {
        String::new()
    };
    Tool::Edit {
        role: layout::role_of(&path),
        path,
        text,
    }
}

fn written_by(input: &Object) -> String {
    let written = input.first_of(&["new_string", "content", "edits"]);
    let line = |edit: Lazy| edit.get("new_string").text_or_empty() + "\n";
    let of_edits = || written.items().into_iter().map(line).collect();
    written.text().unwrap_or_else(of_edits)
}

fn run(tool: Tool, outcome: Outcome, mut output: String, cwd: String) -> ToolRun {
    let mut full_output = None;
    if starts(&output, &["<persisted-output>"])
        && let Some((_, rest)) = output.split_once("saved to: ")
    {
        full_output = rest.lines().next().map(PathBuf::from);
    }
    // `contains` is many times faster than `rfind`, and the note is rare.
    if output.contains(CWD_NOTE)
        && let Some(note) = output.rfind(CWD_NOTE)
    {
        output.truncate(note);
    }
    ToolRun {
        is_cut: full_output.is_some() || output.contains(" truncated] ..."),
        full_output,
        ..ToolRun::new(tool, outcome, output, cwd)
    }
}

fn has_timed_out(output: &str) -> bool {
    starts(output, &["Timed out.", "Command did not complete within"])
}

fn starts(output: &str, prefixes: &[&str]) -> bool {
    let text = output.trim_start_matches("Error: ");
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

fn opens_with_talk_of(output: &str, words: &str) -> bool {
    output[..output.floor_char_boundary(OPENING_BYTES)].contains(words)
}
