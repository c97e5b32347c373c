//! Whether one tool result is a failure, and of what kind.

use super::output::{echoes_failed_status, without_task_prefixes};
use super::rules::{Rule, TABLE};
use super::scene::Scene;
use super::task::Task;
use crate::detect::observation::id_of;
use crate::detect::rule_fields::Class;
use crate::detect::{FindingKind, UserPatterns};
use crate::event::{Outcome, Tool, ToolRun};
use crate::shell::{Command, parse};
use lessonbook_text::{PhraseTable, Redacted, ends, printable};

/// How much of each end of an output is read. Tools print their errors first or last.
const WINDOW: usize = 3000;

pub struct Failure {
    pub(super) rule: &'static Rule,
    pub(super) fingerprint: String,
    pub(super) former_ids: Vec<String>,
    /// The line that says what went wrong.
    pub(super) message: Redacted,
    /// The simple command that failed.
    pub(super) culprit: Command,
    /// The word of it that the shell complained of.
    pub(super) subject: Option<String>,
    /// The exit status itself said so, as against the output alone.
    pub(super) flagged: bool,
    pub(super) output: String,
}

/// A shell call's simple commands. An MCP call counts as one, with its input for an argument.
pub fn commands_of(tool: &Tool) -> Vec<Command> {
    if let Tool::Mcp { name, input } = tool {
        return vec![Command {
            words: vec![name.clone(), input.clone()],
            ..Command::default()
        }];
    }
    tool.script()
        .map_or_else(Vec::new, |(script, dialect)| parse(script, dialect))
}

impl Failure {
    pub fn of(run: &ToolRun, patterns: &UserPatterns) -> Option<Self> {
        Self::by_rules(&TABLE, run, patterns)
    }

    pub(super) fn by_rules(
        rules: &PhraseTable<Rule>,
        run: &ToolRun,
        patterns: &UserPatterns,
    ) -> Option<Self> {
        let script = match &run.tool {
            Tool::Shell { command, .. } => command,
            Tool::Mcp { input, .. } => input,
            _ => return None,
        };
        if !matches!(
            run.outcome,
            Outcome::Ok | Outcome::Failed | Outcome::TimedOut
        ) {
            return None;
        }
        let could_hide_a_status = script.contains(['|', ';', '\n', '(', '`']);
        if run.outcome == Outcome::Ok && !could_hide_a_status && patterns.traps.is_empty() {
            return None;
        }
        let output = printable(&ends(&run.output, WINDOW));
        let lower = without_task_prefixes(&output.to_ascii_lowercase());
        let flagged = run.outcome != Outcome::Ok || echoes_failed_status(script, &lower);
        let hits = rules.hits(&lower);
        let users_line = patterns
            .traps
            .iter()
            .find_map(|pattern| pattern.find(&output));
        if !flagged && hits.is_empty() && users_line.is_none() {
            return None;
        }
        let commands = commands_of(&run.tool);
        if patterns.ignores(script)
            || patterns.ignores(&output)
            || commands.iter().any(|c| Task::of(c) == Task::Ours)
        {
            return None;
        }
        let scene = Scene {
            script,
            commands: &commands,
            output: &output,
            flagged,
            outcome: run.outcome,
        };
        let reading = match users_line {
            Some(at) => scene.by_users_pattern(at),
            None => scene.by_rule(&hits),
        }?;
        Some(Self {
            rule: reading.rule,
            fingerprint: reading.fingerprint(),
            former_ids: if users_line.is_some() {
                Vec::new()
            } else {
                scene.former_ids(hits)
            },
            message: reading.message,
            culprit: reading.culprit.clone(),
            subject: reading.subject,
            flagged,
            output,
        })
    }

    /// The id of its finding.
    pub fn id(&self) -> String {
        id_of(FindingKind::Mistake, &self.fingerprint)
    }

    pub fn is_noise(&self) -> bool {
        self.rule.class == Class::Noise
    }

    /// Whether a result only shows what is in files, so that error text in it is content.
    pub fn is_only_a_view(run: &ToolRun) -> bool {
        let commands = commands_of(&run.tool);
        let prints_its_own = |command: &Command| {
            ["echo", "printf", "exit", "cd"].contains(&command.core().program().as_str())
        };
        commands
            .iter()
            .all(|command| matches!(Task::of(command), Task::Look | Task::Ours))
            && commands
                .iter()
                .any(|command| !command.reads_pipe && !prints_its_own(command))
    }
}
