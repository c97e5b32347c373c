//! Whether one tool result is a failure, and of what kind.

use super::fingerprint::{lint_code, stable_words};
use super::rules::{
    self, COMMIT_HOOK, Class, Identity, Rule, TABLE, TIMED_OUT, UNEXPLAINED, USERS_PATTERN,
};
use super::task::Task;
use crate::UserPatterns;
use crate::finding::{Kind, id_of};
use lessonbook_host::{Outcome, Tool, ToolRun};
use lessonbook_shell::{Command, Dialect, parse};
use lessonbook_text::{Hit, Redacted, ends, has_any, printable};

/// How much of each end of an output is read.
const WINDOW: usize = 3000;

pub struct Failure {
    pub(super) rule: &'static Rule,
    pub(super) fingerprint: String,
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
    match tool {
        Tool::Shell {
            command,
            powershell,
            ..
        } => parse(
            command,
            if *powershell {
                Dialect::PowerShell
            } else {
                Dialect::Posix
            },
        ),
        Tool::Mcp { name, input } => vec![Command {
            words: vec![name.clone(), input.clone()],
            ..Command::default()
        }],
        _ => Vec::new(),
    }
}

impl Failure {
    pub fn of(run: &ToolRun, patterns: &UserPatterns) -> Option<Self> {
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
        let hits = TABLE.hits(&lower);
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
        let message = Redacted::line(&reading.line, 200);
        let fingerprint = reading.fingerprint(&message);
        let Reading {
            rule,
            culprit,
            subject,
            ..
        } = reading;
        Some(Self {
            rule,
            fingerprint,
            message,
            culprit: culprit.clone(),
            subject,
            flagged,
            output,
        })
    }

    /// The id of its finding.
    pub fn id(&self) -> String {
        id_of(Kind::Mistake, &self.fingerprint)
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

struct Scene<'a> {
    script: &'a str,
    commands: &'a [Command],
    output: &'a str,
    flagged: bool,
    outcome: Outcome,
}

struct Reading<'a> {
    rule: &'static Rule,
    line: String,
    culprit: &'a Command,
    subject: Option<String>,
}

impl<'a> Scene<'a> {
    /// The commands that do something, and whose failure this result could be.
    fn suspects(&self) -> Vec<&'a Command> {
        let is_suspect = |command: &&Command| {
            Task::of(command) != Task::Look && (self.flagged || command.status_hidden)
        };
        self.commands.iter().filter(is_suspect).collect()
    }

    fn culprit(&self, line: &str) -> Option<&'a Command> {
        let (suspects, line) = (self.suspects(), line.to_ascii_lowercase());
        let rank = |command: &&Command| {
            let (task, core) = (Task::of(command), command.core());
            let is_named = has_any(&line, &[&core.program()])
                || core
                    .args()
                    .iter()
                    .any(|arg| arg.starts_with("--") && line.contains(arg));
            (
                task == Task::Commit,
                is_named,
                task.is_check(),
                task != Task::Setup,
                !command.reads_pipe,
            )
        };
        suspects.into_iter().max_by_key(rank)
    }

    fn by_users_pattern(&self, at: usize) -> Option<Reading<'a>> {
        let start = self.output[..at]
            .rfind('\n')
            .map_or(0, |newline| newline + 1);
        let line = self.output[start..].lines().next()?;
        let culprit = self.culprit(line).or_else(|| {
            self.commands
                .iter()
                .find(|command| Task::of(command) != Task::Look)
        })?;
        Some(Reading {
            rule: rules::named(USERS_PATTERN)?,
            line: line.to_owned(),
            culprit,
            subject: None,
        })
    }

    fn by_rule(&self, hits: &[Hit<Rule>]) -> Option<Reading<'a>> {
        let known = hits
            .iter()
            .filter(|hit| hit.rule.name != UNEXPLAINED)
            .find_map(|hit| self.read(hit));
        let generic = || {
            hits.iter()
                .filter(|hit| hit.rule.name == UNEXPLAINED)
                .find_map(|hit| self.read(hit))
        };
        let mut reading = match known {
            Some(reading) if reading.rule.name != COMMIT_HOOK => reading,
            Some(hook) => Reading {
                line: generic().map_or(hook.line, |other| other.line),
                ..hook
            },
            None if self.outcome == Outcome::TimedOut => Reading {
                rule: rules::named(TIMED_OUT)?,
                line: "timed out".to_owned(),
                culprit: self.culprit("")?,
                subject: None,
            },
            None => generic().or_else(|| self.unexplained())?,
        };
        // A commit runs the repository's hooks, so whatever fails inside it is theirs.
        let is_gits_own = reading.line.starts_with("fatal:") || reading.line.contains("pathspec");
        let is_inner = matches!(reading.rule.class, Class::Code | Class::Convention)
            || reading.rule.name == UNEXPLAINED;
        let has_no_other_check = !self
            .commands
            .iter()
            .any(|command| Task::of(command).is_check());
        if Task::of(reading.culprit) == Task::Commit
            && is_inner
            && !is_gits_own
            && has_no_other_check
        {
            reading.rule = rules::named(COMMIT_HOOK)?;
        }
        Some(reading)
    }

    fn read(&self, hit: &Hit<Rule>) -> Option<Reading<'a>> {
        let (rule, line) = (hit.rule, self.output[hit.line.clone()].trim());
        if rule.from_shell {
            if let Some((culprit, subject)) = self.named_by_shell(line, hit.phrase) {
                let core = culprit.core();
                let is_probe =
                    culprit.may_fail || core.has_arg("--version") || core.operands() == ["version"];
                let is_noise = is_probe && rule.identity == Identity::Subject;
                return (!is_noise).then(|| Reading {
                    rule,
                    line: line.to_owned(),
                    culprit,
                    subject: Some(subject),
                });
            }
            // It may come from a script that the command ran.
            self.flagged.then_some(())?;
        }
        let culprit = self.culprit(line)?;
        let fits = match rule.class {
            Class::Convention => Task::of(culprit) != Task::Test || rule.identity == Identity::Rule,
            Class::Code | Class::Noise | Class::Harm => true,
            // A passing run may well log the errors that it tests for.
            _ => self.flagged || !self.reports_a_pass(),
        };
        let line = if line.starts_with("Traceback") {
            self.exception().unwrap_or(line)
        } else {
            line
        };
        fits.then(|| Reading {
            rule,
            line: line.to_owned(),
            culprit,
            subject: None,
        })
    }

    /// The command that a shell's message is about, and the word of it that the message repeats.
    fn named_by_shell(&self, line: &str, phrase: &str) -> Option<(&'a Command, String)> {
        const SHELLS: [&str; 6] = ["bash", "zsh", "sh", "fish", "line", "eval"];
        // Output of a search starts with a file name; a shell starts with its own name or the command's.
        let words = line
            .split_whitespace()
            .map(|word| word.trim_matches(|c| ":'\"`‘’“”,".contains(c)));
        let is_new = |word: &&str| {
            !word.is_empty()
                && !phrase.contains(&word.to_ascii_lowercase())
                && !SHELLS.contains(word)
        };
        words
            .filter(|word| is_new(word) || phrase.starts_with(&format!("^{word}:")))
            .find_map(|word| {
                let runs_it = |command: &&Command| {
                    command
                        .layers()
                        .chain([command.core()])
                        .any(|layer| layer.typed_program() == word)
                };
                let is_odd = word.contains(|c: char| !c.is_alphanumeric()) && !word.contains(':');
                let holds_it = |command: &&Command| {
                    let is_place = command.changes_dir_to() == Some(word) && phrase.contains("cd:");
                    is_place
                        || (is_odd
                            && !phrase.contains("command")
                            && command.words.iter().any(|typed| typed.contains(word)))
                };
                let assigns_it = self
                    .script
                    .contains(&format!("{word}="))
                    .then(|| self.commands.first())
                    .flatten();
                let command = self
                    .commands
                    .iter()
                    .find(runs_it)
                    .or_else(|| self.commands.iter().find(holds_it))
                    .or(assigns_it)?;
                Some((command, word.to_owned()))
            })
    }

    /// A bad exit status with no known wording: the last line is the likeliest to say why.
    fn unexplained(&self) -> Option<Reading<'a>> {
        const TELLING: [&str; 12] = [
            "error",
            "failed",
            "cannot",
            "could not",
            "not found",
            "invalid",
            "denied",
            "missing",
            "must",
            "required",
            "exists",
            "no such",
        ];
        let has_the_status = |command: &&Command| !command.status_hidden && !command.reads_pipe;
        let shown = self.commands.iter().rfind(has_the_status);
        let is_a_look = self.outcome == Outcome::Failed
            && shown.is_some_and(|last| {
                Task::of(last) == Task::Look && last.changes_dir_to().is_none()
            });
        let culprit = self
            .culprit("")
            .filter(|culprit| self.flagged && !culprit.may_fail)?;
        let text = Redacted::new(self.output);
        let is_status = |line: &&str| line.to_ascii_lowercase().starts_with("exit");
        let lines: Vec<&str> = text
            .lines()
            .filter(|line| line.contains(char::is_alphabetic) && !is_status(line))
            .collect();
        let telling = lines
            .iter()
            .rev()
            .take(12)
            .rfind(|line| has_any(&line.to_ascii_lowercase(), &TELLING));
        let is_checked = Task::of(culprit).is_check() || Task::of(culprit) == Task::Commit;
        if is_a_look && (!is_checked || culprit.status_hidden) {
            return None;
        }
        let line = telling
            .or(lines.last())
            .copied()
            .or(is_checked.then_some("it exited non-zero"))?;
        Some(Reading {
            rule: rules::named(UNEXPLAINED)?,
            line: line.to_owned(),
            culprit,
            subject: None,
        })
    }

    fn exception(&self) -> Option<&'a str> {
        self.output
            .lines()
            .skip_while(|line| !line.starts_with("Traceback"))
            .skip(1)
            .find(|line| !line.starts_with(' '))
    }

    fn reports_a_pass(&self) -> bool {
        let lower = self.output.to_ascii_lowercase();
        has_any(
            &lower,
            &[
                "№ passed",
                "№ pass$",
                "№ passing",
                "^ok",
                "^pass$",
                "build successful",
                "build success",
            ],
        ) && !has_any(
            &lower,
            &[
                "№ failed",
                "№ fail$",
                "№ failing",
                "^fail",
                "№ error",
                "№ errors",
            ],
        )
    }
}

impl Reading<'_> {
    fn fingerprint(&self, message: &str) -> String {
        let program = self.culprit.core().program();
        // The tools of one MCP server fail alike.
        let program = program
            .rsplit_once("__")
            .filter(|_| program.starts_with("mcp__"))
            .map_or(&*program, |(server, _)| server);
        let detail = match self.rule.identity {
            Identity::Rule => String::new(),
            Identity::Subject => self
                .subject
                .clone()
                .unwrap_or_else(|| stable_words(message)),
            Identity::Message if self.rule.class == Class::Convention => {
                lint_code(message).map_or_else(|| stable_words(message), str::to_owned)
            }
            Identity::Message => stable_words(message),
            Identity::ProgramAndMessage if self.rule.name == TIMED_OUT => {
                format!(
                    "{program} {}",
                    stable_words(self.culprit.core().operands().first().unwrap_or(&""))
                )
            }
            Identity::ProgramAndMessage => format!("{program} {}", stable_words(message)),
        };
        format!("{} {detail}", self.rule.name)
    }
}

/// Blanks the `[task]` that task runners put before each line, so that phrases anchored to a line's start still match.
fn without_task_prefixes(lower: &str) -> String {
    let blanked = lower.split_inclusive('\n').map(|line| {
        let tag = line
            .strip_prefix('[')
            .and_then(|rest| rest.split_once("] "))
            .map(|(tag, _)| tag);
        match tag.filter(|tag| tag.len() < 30 && *tag != "error") {
            Some(tag) => (tag.len() + 2, &line[tag.len() + 2..]),
            None => (0, line),
        }
    });
    blanked.fold(
        String::with_capacity(lower.len()),
        |mut text, (blanks, rest)| {
            text.extend(std::iter::repeat_n(' ', blanks));
            text + rest
        },
    )
}

/// `cmd; echo "exit: $?"` succeeds, and prints the status that matters.
fn echoes_failed_status(script: &str, lower: &str) -> bool {
    (script.contains("$?") || script.contains("$LASTEXITCODE"))
        && has_any(
            lower,
            &[
                "^exit: №$",
                "^exit=№$",
                "^exit №$",
                "^exit code: №$",
                "^exit code №$",
                "^exit_code=№$",
                "^rc=№$",
                "^status: №$",
            ],
        )
}
