//! The JSON that a hook gets on stdin.

use crate::json::{Lazy, Object};
use crate::transcript::Notification;
use crate::{FACTS, tool};
use lessonbook_core::call::ToolCall;
use lessonbook_core::event::{Outcome, Tool, ToolRun};
use lessonbook_core::hook::{Hook, HookCall, Stop};
use lessonbook_host::{dialog, wire};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

/// The tools with which Claude looks at what a background task has printed.
const SHOW_A_TASK: [&str; 2] = ["TaskOutput", "BashOutput"];
const UNKNOWN_COMMAND: Tool = Tool::Shell {
    command: String::new(),
    powershell: false,
    background: true,
};

pub fn of(input: &Object, usual_event: &str) -> HookCall {
    let mut call = wire::call(input, usual_event);
    call.tool = input.get("tool_name").text().map(|name| {
        let id = input.get("tool_use_id").name();
        ToolCall {
            duration: input.get("duration_ms").parse().map(Duration::from_millis),
            ..lessonbook_host::tool::call(id, &name, input.get("tool_input"))
        }
    });
    // That permission mode denies every dialog.
    if input.get("permission_mode").name() != "dontAsk" {
        call.can_be_answered = LazyLock::new(Box::new(is_attended));
    }
    call.hook = hook(input, &call.event_name).unwrap_or(Hook::Other);
    call
}

fn hook(input: &Object, event_name: &str) -> Option<Hook> {
    let text = |key| input.get(key).text_or_empty();
    let (name, arguments) = (input.get("tool_name").name(), input.get("tool_input"));
    let is_question = name == FACTS.question_tool;
    let prompt = input.get("prompt").name();
    Some(match event_name {
        "SessionStart" => wire::session_start(input),
        "SessionEnd" => Hook::SessionEnd,
        "SubagentStart" => Hook::SubagentStart,
        // A background task's end comes as a prompt too, and so does our own wake-up.
        "UserPromptSubmit" if Notification::of(prompt).is_some() => {
            Hook::LateResult(end_of_a_command(&text("prompt"), text("cwd"))?)
        }
        "UserPromptSubmit" => {
            let first_word = prompt.split([' ', '\\']).next()?;
            let command = first_word.strip_prefix('/').map(str::to_owned);
            Hook::Prompt { command }
        }
        "UserPromptExpansion" => Hook::Expansion {
            name: text("command_name"),
            args: text("command_args"),
        },
        "PreToolUse" if is_question => wire::before_dialog(input, dialog::questions(arguments)),
        "PreToolUse" => Hook::BeforeTool,
        "PostToolUse" if is_question => Hook::Answers {
            call_id: text("tool_use_id"),
            answers: tool::answers(input.get("tool_response")),
        },
        "PostToolUse" if SHOW_A_TASK.contains(&name) => Hook::LateResult(output_of_a_task(input)?),
        "PostToolUse" => Hook::AfterTool(finished(tool::named(name, arguments), input)),
        "PostToolUseFailure" if !input.get("is_interrupt").is_true() => {
            let tool = tool::named(name, arguments);
            Hook::AfterTool(tool::flagged(tool, text("error"), text("cwd")))
        }
        "Stop" => Hook::Stop(Stop {
            is_continuation: input.get("stop_hook_active").is_true(),
            closing_message: input.get("last_assistant_message").text(),
            is_attended: is_attended(),
            has_background_tasks: !input.get("background_tasks").items().is_empty(),
        }),
        _ => return None,
    })
}

fn finished(tool: Tool, input: &Object) -> ToolRun {
    let response = input.get("tool_response");
    let shell = response.object();
    let streams = [shell.get("stdout"), shell.get("stderr")].into_iter();
    let streams = Vec::from_iter(streams.filter_map(Lazy::text));
    let output = match streams[..] {
        [] if tool.is_mcp() => text_of_mcp(response),
        [] => response.content_text(),
        _ => streams.join("\n"),
    };
    let mut run = tool::finished(tool, output, input.get("cwd").text_or_empty());
    if shell.get("timedOutAfterMs").is_present() {
        run.outcome = Outcome::TimedOut;
    } else if shell.get("backgroundTaskId").is_present() {
        run.outcome = Outcome::Backgrounded;
    }
    let saved = shell.get("persistedOutputPath").text();
    run.full_output = saved.map(PathBuf::from).or(run.full_output);
    run
}

fn end_of_a_command(prompt: &str, cwd: String) -> Option<ToolRun> {
    // A subagent's report may well quote an error that it has got past.
    let is_a_command = prompt.contains("<summary>Background command");
    let notification = Notification::of(prompt).filter(|_| is_a_command)?;
    notification.run(UNKNOWN_COMMAND, cwd)
}

fn output_of_a_task(input: &Object) -> Option<ToolRun> {
    let task = input.get("tool_response").get("task");
    let mut run = finished(UNKNOWN_COMMAND, input);
    if task.is_present() {
        let is_a_command = task.get("task_type").name() == "local_bash";
        run.output = task.get("output").text().filter(|_| is_a_command)?;
    }
    Some(run)
}

/// A server answers with text blocks, with an object that holds them, or with data of its own.
fn text_of_mcp(response: Lazy) -> String {
    let texts = [response, response.get("content")].map(Lazy::content_text);
    let text = texts.into_iter().find(|text| !text.is_empty());
    text.unwrap_or_else(|| response.raw().to_owned())
}

/// Whether a person is there to answer a dialog, going by the hook's environment.
fn is_attended() -> bool {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let entrypoint = variable("CLAUDE_CODE_ENTRYPOINT").unwrap_or_default();
    // A `--bg` session is marked as unattended, although the user can attach to it and type.
    if entrypoint == "cli" && variable("CLAUDE_JOB_DIR").is_some() {
        return true;
    }
    match variable("CLAUDE_CODE_SESSION_ATTENDED") {
        Some(attended) => attended != "0",
        None => !entrypoint.starts_with("sdk-"),
    }
}
