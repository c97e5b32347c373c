//! A failure, what changed after it, and whether the same aim then succeeded.

use super::attempt::{Attempt, Change, as_typed};
use super::failure::Failure;
use super::fingerprint::stable_text;
use super::rules;
use super::task::Task;
use super::trigger::command_trigger;
use super::verdict::{self, Verdict};
use crate::detect::observation::{Observation, Origin};
use crate::detect::rule_fields::{Class, FixedBy, Role};
use crate::detect::{Cause, Finding, FindingKind, Fix, Worth};
use crate::shell::Command;
use lessonbook_text::{Redacted, keep_last, stable_hash};
use serde::{Deserialize, Serialize};

/// The latest steps are the likeliest to have helped, and more would bury the fix.
const MOST_STEPS: usize = 3;
/// An error makes its suggestion early. Later quoted text is mostly source code.
const MOST_SUGGESTIONS: usize = 4;
/// Each has to fit its line of a lesson.
const LONGEST_TRIGGER: usize = 60;
const LONGEST_FIX: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Edited {
    Nothing,
    Settings,
    Code,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Episode {
    #[serde(rename = "finding")]
    pub seen: Observation,
    pub class: Class,
    pub agent: Option<u64>,
    pub attempt: Attempt,
    /// It was written to fail, or is what the user reported.
    pub expected: bool,
    /// The agent has said what it had wrong.
    pub explained: bool,
    pub flagged: bool,
    /// Since the latest strike.
    pub edited: Edited,
    pub calls_since: u32,
    pub has_news: bool,
    /// The commands that prepared something since the latest strike.
    steps: Vec<Redacted>,
    /// The programs that the error told the agent to run.
    suggested: Vec<u64>,
}

impl Episode {
    pub fn new(failure: &Failure, attempt: Attempt, origin: &Origin) -> Self {
        let rule = failure.rule;
        let evidence = failure.message.clone();
        let seen = Observation {
            former_ids: failure.former_ids.clone(),
            command: Some(as_typed(&failure.culprit)),
            cause: rule.cause,
            harmful: rule.class == Class::Harm,
            fix: rule.remedy.map(|remedy| Fix::Known(remedy.to_owned())),
            on_error: stable_text(&failure.message).map(|text| Redacted::new(&text)),
            on_command: command_trigger(failure).map(|text| Redacted::line(&text, LONGEST_TRIGGER)),
            ..Observation::new(
                FindingKind::Mistake,
                rule.name,
                &failure.fingerprint,
                evidence,
                origin,
            )
        };
        let quoted = failure
            .output
            .split('`')
            .skip(1)
            .step_by(2)
            .filter(|span| span.contains(' '));
        Self {
            seen,
            class: if attempt.task.is_check() && rule.role == Role::Fallback {
                Class::Code
            } else {
                rule.class
            },
            agent: origin.agent,
            attempt,
            expected: false,
            explained: false,
            flagged: failure.flagged,
            edited: Edited::Nothing,
            calls_since: 0,
            has_news: true,
            steps: Vec::new(),
            suggested: quoted
                .take(MOST_SUGGESTIONS)
                .map(|span| first_two_words(span.split_whitespace()))
                .collect(),
        }
    }

    pub fn role(&self) -> Role {
        rules::named(&self.seen.rule).map_or(Role::Ordinary, |rule| rule.role)
    }

    fn fixed_by(&self) -> FixedBy {
        rules::named(&self.seen.rule).map_or(FixedBy::KnownStep, |rule| rule.fixed_by)
    }

    pub fn has_steps(&self) -> bool {
        !self.steps.is_empty()
    }

    pub fn is_about_code(&self) -> bool {
        matches!(self.class, Class::Code | Class::Convention)
    }

    /// False where nothing that comes next could change the verdict.
    pub fn needs_following(&self) -> bool {
        self.class != Class::Noise && !self.has_remedy()
    }

    pub fn is_retried_by(&self, attempt: &Attempt) -> bool {
        attempt.has_aim_of(&self.attempt, self.class)
    }

    pub fn suggested(&self, command: &Command) -> bool {
        let core = command.core();
        self.suggested.contains(&first_two_words(
            [core.typed_program()].into_iter().chain(core.operands()),
        ))
    }

    pub fn strike_again(&mut self, failure: &Failure, attempt: Attempt, origin: &Origin) {
        // Running a failing check again, to see more of its output or after an edit, is not falling
        // into it again.
        if !self.is_about_code() {
            self.seen.strike_again(&origin.at);
        }
        self.attempt = attempt;
        self.flagged |= failure.flagged;
        self.edited = Edited::Nothing;
        self.calls_since = 0;
        self.has_news = true;
    }

    pub fn note_step(&mut self, step: &Attempt, command: &Command) {
        let prepares = match step.task {
            _ if self.suggested(command) => true,
            _ if self.fixed_by() == FixedBy::Directory => false,
            Task::Other => self.fixed_by() == FixedBy::AnyStep,
            Task::Build => self.class != Class::Convention,
            task => matches!(task, Task::Install | Task::Setup),
        };
        if step.task == Task::Rewrite {
            self.edited = Edited::Code;
        } else if prepares && !self.steps.contains(&as_typed(command)) {
            self.steps.push(as_typed(command));
            keep_last(&mut self.steps, MOST_STEPS);
        }
    }

    /// Whether this successful try at the same aim shows that the failure is over. A narrower check
    /// does not.
    pub fn is_settled_by(&self, success: &Attempt) -> bool {
        let change = success.change_from(&self.attempt);
        let is_other_check = matches!(change, Change::Operands | Change::Directory);
        let is_other_repository =
            self.role() == Role::CommitHook && change == Change::Directory && self.steps.is_empty();
        let changed_nothing = self.edited == Edited::Nothing && self.steps.is_empty();
        !(is_other_repository || (self.is_about_code() && is_other_check && changed_nothing))
    }

    /// `fix` is `None` where the way round must not be recommended.
    pub fn settle(mut self, success: &Attempt, fix: Option<String>) -> Finding {
        let change = success.change_from(&self.attempt);
        let has_steps = !self.steps.is_empty();
        let did_nothing = change == Change::Nothing && !has_steps;
        let Verdict { worth, why } = verdict::after_success(&self, change);
        if let Some(fix) = fix
            .filter(|fix| worth > Worth::Skip && !did_nothing && self.is_explained_by(success, fix))
        {
            let commands: Vec<&str> = self
                .steps
                .iter()
                .map(Redacted::as_str)
                .chain([fix.as_str()])
                .collect();
            self.seen.fix = Some(Fix::Worked(Redacted::line(
                &commands.join("; "),
                LONGEST_FIX,
            )));
        }
        if has_steps || change == Change::Directory || did_nothing {
            self.seen.on_command = None;
        }
        // A tool that the project's own runner supplies is the project's matter, not the machine's.
        if self.seen.cause == Cause::Machine
            && self.seen.on_command.is_some()
            && success.is_run_by_runner_of(&self.attempt)
        {
            self.seen.cause = Cause::Work;
        }
        self.seen.judged(worth, why)
    }

    /// Whether the command that succeeded shows the way round, as against only showing that the
    /// failure is over.
    fn is_explained_by(&self, success: &Attempt, as_shown: &str) -> bool {
        if self.fixed_by() == FixedBy::Directory {
            return success.change_from(&self.attempt) == Change::Directory;
        }
        let looks_the_same =
            self.steps.is_empty() && self.seen.command.as_deref() == Some(as_shown);
        !(looks_the_same || self.is_about_code() && success.is_another_linter_than(&self.attempt))
    }

    /// The finding, where no success is waited for any longer.
    pub fn give_up(self) -> Finding {
        let Verdict { worth, why } = verdict::without_success(&self);
        self.seen.judged(worth, why)
    }

    /// The finding as it stands. The next turn may still settle it.
    pub fn at_end_of_turn(&self) -> Finding {
        let Verdict { worth, why } = verdict::at_end_of_turn(self);
        self.seen.clone().judged(worth, why)
    }

    pub fn has_remedy(&self) -> bool {
        self.class == Class::Trap && matches!(self.seen.fix, Some(Fix::Known(_)))
    }
}

fn first_two_words<'a>(words: impl Iterator<Item = &'a str>) -> u64 {
    stable_hash(words.take(2).collect::<Vec<_>>().join(" "))
}
