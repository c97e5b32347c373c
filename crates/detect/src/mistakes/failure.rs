//! Whether one tool result is a failure, and of what kind.

use super::evidence::{quoted_call, telling_lines};
use super::fingerprint::fingerprint;
use super::rules::{Class, Rule, TABLE, UNEXPLAINED};
use super::scene::Scene;
use super::task::{Task, does_work};
use crate::finding::id_of;
use crate::{Cause, Finding, FindingKind, UserPatterns};
use lessonbook_core::event::{Outcome, Tool, ToolRun};
use lessonbook_shell::{Command, parse};
use lessonbook_text::{Redacted, ends, printable};

/// How much of each end of an output is read. Tools print their errors first or last.
const WINDOW: usize = 3000;

pub struct Failure {
    pub(super) rule: &'static Rule,
    pub(super) class: Class,
    cause: Cause,
    fingerprint: String,
    /// The line that says what went wrong.
    pub(super) message: Redacted,
    /// The simple command that is likeliest to have failed.
    pub(super) culprit: Command,
    /// The exit status itself said so, as against the output alone.
    pub(super) is_flagged: bool,
    pub(super) script: String,
    pub(super) output: String,
}

impl Failure {
    pub fn of(run: &ToolRun, patterns: &UserPatterns) -> Option<Self> {
        let script = script_of(&run.tool)?;
        let is_flagged = matches!(run.outcome, Outcome::Failed | Outcome::TimedOut);
        let could_be_hidden =
            script.contains(['|', ';', '\n', '(', '`']) || !patterns.traps.is_empty();
        if !(is_flagged || (run.outcome == Outcome::Ok && could_be_hidden)) {
            return None;
        }
        let output = printable(&ends(&run.output, WINDOW));
        let hits = TABLE.hits(&output.to_ascii_lowercase());
        let users_match = patterns.traps.iter().find_map(|trap| trap.find(&output));
        if !is_flagged && hits.is_empty() && users_match.is_none() {
            return None;
        }
        let commands = commands_of(&run.tool);
        let is_ours = commands.iter().any(|it| Task::of(it) == Task::Ours);
        if is_ours || patterns.ignores(script) || patterns.ignores(&output) {
            return None;
        }
        let scene = Scene {
            script,
            commands: &commands,
            output: &output,
            outcome: run.outcome,
        };
        let reading = match users_match {
            Some(at) => scene.by_users_pattern(at)?,
            None => scene.explain(&hits)?,
        };
        let rule = reading.rule;
        let is_a_failed_check = rule.name == UNEXPLAINED && Task::of(reading.culprit).is_check();
        let (class, cause) = if reading.is_the_shells_own() {
            (rule.class, Cause::Machine)
        } else if is_a_failed_check {
            (Class::Code, rule.cause)
        } else {
            (rule.class, rule.cause)
        };
        Some(Self {
            rule,
            class,
            cause,
            fingerprint: fingerprint(&reading),
            culprit: reading.culprit.clone(),
            message: reading.message,
            is_flagged,
            script: script.to_owned(),
            output,
        })
    }

    /// What it says by itself, before anything has followed.
    pub(super) fn finding(&self) -> Finding {
        let (kind, rule) = (FindingKind::Mistake, self.rule.name);
        Finding {
            command: Some(quoted_call(&self.script, &[&self.culprit])),
            cause: self.cause,
            harmful: self.class == Class::Harm,
            ..Finding::new(kind, rule, &self.fingerprint, telling_lines(self))
        }
    }

    /// The id of its finding.
    pub fn id(&self) -> String {
        id_of(FindingKind::Mistake, &self.fingerprint)
    }

    pub fn is_noise(&self) -> bool {
        self.class == Class::Noise
    }

    /// Whether it is of the kind that comes and goes while code is being written.
    pub fn is_about_code(&self) -> bool {
        self.class.is_about_code()
    }

    /// Whether a result only shows what is in files, so that error text in it is content.
    pub fn is_only_a_view(run: &ToolRun) -> bool {
        let commands = commands_of(&run.tool);
        let shows_files = |command: &Command| {
            let program = command.core().program();
            !command.reads_pipe && !["echo", "printf", "exit", "cd"].contains(&program.as_ref())
        };
        !commands.iter().any(does_work) && commands.iter().any(shows_files)
    }
}

/// A shell call's script, or another call's input. `None` for a tool whose failures are routine.
pub fn script_of(tool: &Tool) -> Option<&str> {
    match tool {
        Tool::Shell { command: text, .. }
        | Tool::Foreign { input: text, .. }
        | Tool::Skill { name: text } => Some(text),
        Tool::Agent => Some(""),
        _ => None,
    }
}

/// A shell call's simple commands. Any other call counts as one, with its input for an argument.
pub fn commands_of(tool: &Tool) -> Vec<Command> {
    let words = match tool {
        Tool::Foreign { name, input } => vec![name.clone(), input.clone()],
        Tool::Skill { name } => vec!["skill".to_owned(), name.clone()],
        Tool::Agent => vec!["subagent".to_owned()],
        _ => {
            let script = tool.script();
            return script.map_or_else(Vec::new, |(script, dialect)| parse(script, dialect));
        }
    };
    vec![Command::default().with_words(words)]
}
