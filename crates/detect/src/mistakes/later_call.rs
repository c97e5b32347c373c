//! A call that follows a failure, and how it compares with the one that failed.

use super::evidence::quoted_call;
use super::failure::{Failure, commands_of, script_of};
use super::task::{Task, does_work};
use crate::NextCall;
use crate::files::is_source_file;
use lessonbook_core::event::{Outcome, Tool, ToolRun};
use lessonbook_shell::Command;
use lessonbook_text::{Redacted, stable_hash};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;

/// Enough to tell two commands apart, and few enough to save at every Stop.
const MOST_WORDS: usize = 12;
/// A script with more commands is a program of its own, not another try.
const MOST_COMMANDS: usize = 20;
const LONGEST_FILE_NAME: usize = 60;
/// These skip a check rather than pass it, and no later session should be shown the way.
const BYPASSES: [&str; 8] = [
    "--no-verify",
    "--no-gpg-sign",
    "--insecure",
    "--admin",
    "-DskipTests",
    "core.hooksPath=/dev/null",
    "HUSKY=0",
    "LEFTHOOK=0",
];

/// A result, read once for all the failures that it follows.
pub struct LaterCall<'a> {
    pub run: &'a ToolRun,
    pub failure: Option<&'a Failure>,
    pub script: Option<&'a str>,
    pub commands: Vec<(Task, Command)>,
    quote: OnceCell<Redacted>,
}

/// A command as hashes, since redaction can miss a password.
#[derive(Debug, Serialize, Deserialize)]
pub struct Shape {
    pub source: u64,
    /// In words, with its wrappers and assignments.
    pub length: usize,
    pub program: u64,
    /// The arguments, and the program without the digits of a version.
    pub core: u64,
    words: Vec<u16>,
}

impl<'a> LaterCall<'a> {
    /// `None` if it tells nothing about an earlier failure.
    pub fn new(run: &'a ToolRun, failure: Option<&'a Failure>) -> Option<Self> {
        let script = script_of(&run.tool);
        let is_known = failure.is_some() || run.outcome == Outcome::Ok;
        let is_a_bypass = |script: &str| BYPASSES.iter().any(|bypass| script.contains(bypass));
        if !is_known || script.is_some_and(is_a_bypass) {
            return None;
        }
        let commands = commands_of(&run.tool).into_iter().take(MOST_COMMANDS);
        let with_task = |command| (Task::of(&command), command);
        Some(Self {
            run,
            failure,
            script,
            commands: commands.map(with_task).collect(),
            quote: OnceCell::new(),
        })
    }

    pub fn does_work(&self) -> bool {
        matches!(self.run.tool, Tool::Edit { .. })
            || self.has(|task| !matches!(task, Task::Look | Task::Ours))
    }

    /// Whether it may be a missing step: it does more than look or check.
    pub fn is_a_step(&self) -> bool {
        self.does_work() && !self.has(|task| matches!(task, Task::Test | Task::Lint | Task::Commit))
    }

    pub fn edits_code(&self) -> bool {
        match &self.run.tool {
            Tool::Edit { path, role, .. } => is_source_file(path, *role),
            // A here-document is how files get written from the shell.
            Tool::Shell { command, .. } => {
                (command.contains("<<") && !command.contains("git "))
                    || self.has(|task| task == Task::Rewrite)
            }
            // A subagent's own calls are read only after those of the main transcript.
            tool => *tool == Tool::Agent,
        }
    }

    pub fn quoted(&self) -> NextCall {
        NextCall {
            text: self.quote.get_or_init(|| self.text()).clone(),
            failed: self.failure.is_some(),
        }
    }

    fn text(&self) -> Redacted {
        if let Tool::Edit { path, .. } = &self.run.tool {
            let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
            Redacted::line(&format!("(an edit of {name})"), LONGEST_FILE_NAME)
        } else {
            let all = self.commands.iter().map(|(_, command)| command);
            let commands: Vec<&Command> = all.filter(|command| does_work(command)).collect();
            quoted_call(self.script.unwrap_or_default(), &commands)
        }
    }

    fn has(&self, is_wanted: fn(Task) -> bool) -> bool {
        self.commands.iter().any(|(task, _)| is_wanted(*task))
    }
}

impl Shape {
    pub fn of(command: &Command) -> Self {
        let core = command.core();
        let program = core.program();
        let arguments = core.args().join(" ");
        let line = format!("{program} {arguments}");
        let words = line.split(|c: char| !c.is_alphanumeric());
        let words = words.filter(|word| !word.is_empty()).take(MOST_WORDS);
        Self {
            source: stable_hash(command.source.clone() + &line),
            length: command.env.len() + command.words.len(),
            program: stable_hash(program.as_bytes()),
            core: stable_hash([program.trim_end_matches(char::is_numeric), &arguments].concat()),
            words: words.map(|word| stable_hash(word) as u16).collect(),
        }
    }

    /// It has half of the other's words, and more than the program's name if there is more.
    pub fn is_like(&self, old: &Self) -> bool {
        let kept = old.words.iter().filter(|word| self.words.contains(word));
        let has_its_program = self.program == old.program && old.words.len() > 1;
        let fewest = if has_its_program { 2 } else { 1 };
        kept.count() >= old.words.len().div_ceil(2).max(fewest)
    }
}
