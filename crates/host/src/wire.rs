//! What the hosts' hook JSON has in common. Every field of an input is optional.

use crate::json::{Lazy, Object};
use lessonbook_core::hook::{Dialog, Hook, HookCall, Output, StartSource};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::LazyLock;

/// A call that lacks what only its adapter can tell: the tool, who is there, and the hook.
pub fn call(input: &Object, usual_event: &str) -> HookCall {
    let filled = |value: Lazy| value.text().filter(|text| !text.is_empty());
    HookCall {
        session_id: filled(input.get("session_id")),
        transcript_path: filled(input.get("transcript_path")).map(PathBuf::from),
        cwd: filled(input.get("cwd")).map(PathBuf::from),
        prompt_id: filled(input.first_of(&["prompt_id", "turn_id"])),
        agent_id: filled(input.get("agent_id")),
        agent_kind: filled(input.get("agent_type")),
        event_name: filled(input.get("hook_event_name")).unwrap_or(usual_event.to_owned()),
        tool: None,
        can_be_answered: LazyLock::new(Box::new(|| false)),
        hook: Hook::Other,
    }
}

pub fn session_start(input: &Object) -> Hook {
    Hook::SessionStart(match input.get("source").name() {
        "compact" | "clear" => StartSource::Emptied,
        "fork" => StartSource::Fork,
        _ => StartSource::StartupOrResume,
    })
}

pub fn before_dialog(input: &Object, questions: Vec<String>) -> Hook {
    Hook::BeforeDialog(Dialog {
        call_id: input.get("tool_use_id").text_or_empty(),
        questions,
        input: input.get("tool_input").raw().to_owned(),
    })
}

/// A reply whose `fields` are those of one event.
pub fn for_event(event: &str, mut fields: Value) -> Value {
    fields["hookEventName"] = json!(event);
    json!({"hookSpecificOutput": fields})
}

pub fn permission(decision: &str, reason: &str) -> Value {
    json!({"permissionDecision": decision, "permissionDecisionReason": reason})
}

/// `reply` with a line for the user. It may be null, and the line empty.
pub fn output(mut reply: Value, for_user: &str) -> Output {
    if !for_user.is_empty() {
        reply["systemMessage"] = json!(for_user);
    }
    match reply {
        Value::Null => Output::default(),
        reply => Output::printed(format!("{reply}\n")),
    }
}
