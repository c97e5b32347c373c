//! A call of an agent's tool, as lessons see it.

use crate::adapter::Adapter;
use crate::patch;
use lessonbook_core::call::{Act, ToolCall};
use lessonbook_core::event::{Dialect, FileRole, Outcome, Tool, ToolRun};
use lessonbook_host::json::{Lazy, Object};
use lessonbook_text::short_id;

pub const DIALOG: &str = "AskUserQuestion";
/// These change no file, or only by calls that have hooks of their own.
const HARMLESS: [&str; 6] = [
    DIALOG,
    "Agent",
    "Task",
    "TodoWrite",
    "WebFetch",
    "WebSearch",
];

pub fn call(agent: &Adapter, input: &Object) -> Option<ToolCall> {
    let own_name = input.get("tool_name").text()?;
    let known = agent.tools.iter().find(|(own, _)| *own == own_name);
    let mcp = input.get("mcp_context").object();
    let name = match (known, mcp.get("server_name").text()) {
        (Some((_, name)), _) => (*name).to_owned(),
        (_, Some(server)) => format!("mcp__{server}__{}", mcp.get("tool_name").name()),
        _ => own_name,
    };
    let arguments = input.get("tool_input");
    // It pairs a call with its result.
    let id = input.get("tool_use_id").text();
    let id = id.unwrap_or_else(|| short_id(&[arguments.raw()], 16));
    let mut call = lessonbook_host::tool::call(&id, &name, arguments);
    call.act = match call.act {
        Act::Run(script, _) if patch::is_all_of(&script) => Act::Write(patch::edits(&script)),
        Act::Run(script, _) if cfg!(windows) => Act::Run(script, Dialect::PowerShell),
        Act::Write(edits) if name == "Edit" && edits[0].path.is_empty() => {
            Act::Write(patch::edits(&patch_in(arguments)))
        }
        Act::Other if !HARMLESS.contains(&name.as_str()) => Act::Foreign,
        act => act,
    };
    Some(call)
}

fn patch_in(arguments: Lazy) -> String {
    let field = arguments
        .object()
        .first_of(&["command", "patchText", "input"]);
    arguments.text().or(field.text()).unwrap_or_default()
}

/// The folder that a command is to run in, if the call names one.
pub fn folder(input: &Object) -> Option<String> {
    let arguments = input.get("tool_input").object();
    let folder = arguments.first_of(&["workdir", "dir_path"]).text();
    folder.filter(|_| arguments.get("command").is_present())
}

pub fn run(call: &ToolCall, outcome: Outcome, output: String, cwd: String) -> ToolRun {
    let (name, input) = (call.name.clone(), call.arguments.clone());
    let tool = match &call.act {
        Act::Run(command, dialect) => Tool::Shell {
            command: command.clone(),
            powershell: *dialect == Dialect::PowerShell,
            background: false,
        },
        Act::Write(edits) if !edits.is_empty() => Tool::Edit {
            path: edits[0].path.clone(),
            text: String::new(),
            role: FileRole::Ordinary,
        },
        Act::UseSkill(name) => Tool::Skill { name: name.clone() },
        Act::Foreign => Tool::Foreign { name, input },
        _ => Tool::Other,
    };
    ToolRun::new(tool, outcome, output, cwd)
}
