//! How Claude Code calls a hook, and how it takes the answer.

mod call;
mod reply;

use crate::ClaudeCode;
use crate::transcript::{batch, rewind};
use lessonbook_core::hook::{HookCall, Output, Reply};
use lessonbook_host::{Cursor, Protocol};
use lessonbook_store::path_variable;
use std::io;
use std::path::{Path, PathBuf};

impl Protocol for ClaudeCode {
    fn parse_call(&self, input: &[u8], usual_event: &str) -> serde_json::Result<HookCall> {
        Ok(call::of(&serde_json::from_slice(input)?, usual_event))
    }

    fn output(&self, call: &HookCall, reply: Reply) -> Output {
        reply::output(call, reply)
    }

    fn launch_folder(&self, _call: Option<&HookCall>) -> Option<PathBuf> {
        path_variable("CLAUDE_PROJECT_DIR")
    }

    fn was_rewound(&self, transcript: &Path, cursor: &mut Cursor) -> io::Result<bool> {
        rewind::happened(transcript, cursor)
    }

    fn is_in_one_message_with(&self, hook: &HookCall, earlier_call: &str) -> bool {
        batch::share_a_message(hook, earlier_call).unwrap_or(false)
    }

    fn current_session(&self) -> Option<String> {
        std::env::var("CLAUDE_CODE_SESSION_ID").ok()
    }
}
