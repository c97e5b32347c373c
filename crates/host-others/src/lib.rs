//! Codex, Copilot CLI, Gemini CLI and OpenCode. Each is described by one file in `agents`, and the
//! other modules serve them all.

mod adapter;
mod agents {
    pub mod codex;
    pub mod copilot;
    pub mod gemini;
    pub mod opencode;
}
mod call;
mod parent;
mod patch;
mod reply;
mod setup;
mod tool;
mod typed;

pub use adapter::Adapter;
pub use agents::{codex::CODEX, copilot::COPILOT, gemini::GEMINI, opencode::OPENCODE};

use lessonbook_core::hook::{Hook, HookCall, Output, Reply};
use lessonbook_format::Scope;
use lessonbook_host::{Facts, Host, Instructions, Memory, Protocol, Setup, Skills, Transcripts};
use lessonbook_store::Places;
use std::path::PathBuf;

/// Codex cuts its instructions here, so the end of a longer file may not be loaded.
const LARGEST_INSTRUCTIONS: u64 = 32 * 1024;

impl Host for Adapter {
    fn facts(&self) -> &'static Facts {
        self.facts
    }

    fn rows_for_a_question(&self) -> usize {
        (self.dialogs.rows)()
    }

    /// The user's registration answers before a project's, and that before one of Claude Code's.
    fn is_spare_call(&self, places: &Places) -> bool {
        let has = |flag: &str| std::env::args_os().any(|argument| argument == flag);
        if has("--agent") {
            return has("--project") && self.is_registered(places, Scope::User);
        }
        self.is_set_up(places)
    }
}

impl Protocol for Adapter {
    fn parse_call(&self, input: &[u8], _usual_event: &str) -> serde_json::Result<HookCall> {
        Ok(call::of(self, &serde_json::from_slice(input)?))
    }

    fn output(&self, call: &HookCall, reply: Reply) -> Output {
        reply::output(self, call, reply)
    }

    /// A tool's call may name another folder.
    fn launch_folder(&self, call: Option<&HookCall>) -> Option<PathBuf> {
        let call = call.filter(|call| matches!(call.hook, Hook::SessionStart(_)))?;
        call.cwd.clone()
    }
}

impl Transcripts for Adapter {}
impl Skills for Adapter {}
impl Memory for Adapter {}

impl Instructions for Adapter {
    fn instruction_files(&self, places: &Places) -> Vec<PathBuf> {
        let first_found = |names: &&[&str]| {
            let mut paths = names.iter().map(|name| places.project.root.join(name));
            paths.find(|path| path.is_file())
        };
        let is_whole = |path: &PathBuf| {
            path.metadata()
                .is_ok_and(|file| file.len() <= LARGEST_INSTRUCTIONS)
        };
        let files = self.files.instructions.iter();
        files.filter_map(first_found).filter(is_whole).collect()
    }

    fn instructions_to_add_to(&self, places: &Places, scope: Scope) -> (PathBuf, &'static str) {
        let folder = match scope {
            Scope::Project => places.project.root.clone(),
            Scope::User => self.own_folder(places),
        };
        (folder.join(self.facts.instructions_file), "")
    }
}
