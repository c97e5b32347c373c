//! A failure, what changed after it, and whether the same aim then succeeded.

use super::attempt::{Attempt, Change, as_typed};
use super::diagnosis::Failure;
use super::fingerprint::stable_text;
use super::rules::{self, COMMIT_HOOK, Class, Identity, LOST_DIRECTORY};
use super::task::Task;
use crate::finding::{Cause, Finding, Fix, Kind, Worth};
use lessonbook_host::Event;
use lessonbook_shell::Command;
use lessonbook_text::{Redacted, keep_last, stable_hash};
use serde::{Deserialize, Serialize};

const MOST_STEPS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Edited {
    Nothing,
    Settings,
    Code,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Episode {
    pub finding: Finding,
    pub class: Class,
    pub agent: Option<u64>,
    pub attempt: Attempt,
    /// It was written to fail, or is what the user reported.
    pub expected: bool,
    /// Claude has said what it had wrong.
    pub explained: bool,
    pub flagged: bool,
    /// Since the latest strike.
    pub edited: Edited,
    pub calls_since: u32,
    pub has_news: bool,
    /// The commands that prepared something since the latest strike.
    steps: Vec<Redacted>,
    /// The programs that the error told Claude to run.
    suggested: Vec<u64>,
}

impl Episode {
    pub fn new(failure: &Failure, attempt: Attempt, event: &Event) -> Self {
        let rule = failure.rule;
        let mut finding = Finding::new(
            Kind::Mistake,
            rule.name,
            &failure.fingerprint,
            failure.message.clone(),
            event,
        );
        finding.command = Some(as_typed(&failure.culprit));
        finding.cause = rule.cause;
        finding.harmful = rule.class == Class::Harm;
        finding.fix = rule.remedy.map(|remedy| Fix::Known(remedy.to_owned()));
        finding.on_error = stable_text(&failure.message).map(|text| Redacted::new(&text));
        finding.on_command = command_trigger(failure).map(|words| Redacted::line(&words, 60));
        let quoted = failure
            .output
            .split('`')
            .skip(1)
            .step_by(2)
            .filter(|span| span.contains(' '));
        Self {
            finding,
            class: if attempt.task.is_check() && rule.name == rules::UNEXPLAINED {
                Class::Code
            } else {
                rule.class
            },
            agent: event.agent,
            attempt,
            expected: false,
            explained: false,
            flagged: failure.flagged,
            edited: Edited::Nothing,
            calls_since: 0,
            has_news: true,
            steps: Vec::new(),
            suggested: quoted
                .take(4)
                .map(|span| first_two_words(span.split_whitespace()))
                .collect(),
        }
    }

    pub fn is_about_code(&self) -> bool {
        matches!(self.class, Class::Code | Class::Convention)
    }

    /// False where nothing that comes next could change the verdict.
    pub fn needs_following(&self) -> bool {
        self.class != Class::Noise && !self.has_remedy()
    }

    pub fn is_retried_by(&self, attempt: &Attempt) -> bool {
        attempt.has_aim_of(&self.attempt, self.class == Class::Unclear)
    }

    pub fn suggested(&self, command: &Command) -> bool {
        let core = command.core();
        self.suggested.contains(&first_two_words(
            [core.typed_program()].into_iter().chain(core.operands()),
        ))
    }

    pub fn strike_again(&mut self, attempt: Attempt, flagged: bool, event: &Event) {
        // Running a failing check again, to see more of its output or after an edit, is not falling into it again.
        if !self.is_about_code() {
            self.finding.strike_again(&event.at);
        }
        (self.attempt, self.flagged, self.edited) =
            (attempt, self.flagged || flagged, Edited::Nothing);
        (self.calls_since, self.has_news) = (0, true);
    }

    pub fn note_step(&mut self, step: &Attempt, command: &Command) {
        let prepares = match step.task {
            _ if self.suggested(command) => true,
            _ if self.finding.rule == LOST_DIRECTORY => false,
            Task::Other => self.finding.rule == rules::MISSING_STEP,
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

    /// Whether this successful try at the same aim shows that the failure is over. A narrower check does not.
    pub fn is_settled_by(&self, success: &Attempt) -> bool {
        let change = success.change_from(&self.attempt);
        let is_other_check = matches!(change, Change::Operands | Change::Directory);
        let is_other_repository = self.finding.rule == COMMIT_HOOK
            && change == Change::Directory
            && self.steps.is_empty();
        let changed_nothing = self.edited == Edited::Nothing && self.steps.is_empty();
        !(is_other_repository || (self.is_about_code() && is_other_check && changed_nothing))
    }

    /// `fix` is `None` where the way round must not be recommended.
    pub fn settle(mut self, success: &Attempt, fix: Option<String>) -> Finding {
        let change = success.change_from(&self.attempt);
        let has_steps = !self.steps.is_empty();
        let did_nothing = change == Change::Nothing && !has_steps;
        let changed_the_way = has_steps
            || matches!(
                change,
                Change::Launcher | Change::Directory | Change::Options
            );
        let (worth, why) = match self.class {
            Class::Noise | Class::Harm => self.unsettled_worth(),
            _ if did_nothing && self.edited == Edited::Nothing => {
                (Worth::Skip, "a retry just worked")
            }
            _ if change == Change::Spelling => (Worth::Skip, "a typo"),
            Class::Convention if self.finding.strikes > 1 => {
                (Worth::Ask, "the same rule was broken again")
            }
            Class::Convention if has_steps && self.edited != Edited::Code => {
                (Worth::Ask, "it passed after another step")
            }
            Class::Convention => (Worth::Queue, "the code was changed to satisfy it"),
            Class::Code
                if self.edited == Edited::Code
                    || self.expected && self.edited != Edited::Nothing =>
            {
                (Worth::Skip, "ordinary iteration on the code")
            }
            Class::Code if has_steps || change == Change::Launcher => {
                (Worth::Ask, "it passed with no change to the code")
            }
            Class::Code
                if self.edited == Edited::Nothing
                    && change == Change::Options
                    && !self.expected =>
            {
                (Worth::Queue, "it passed with other options")
            }
            Class::Code => (Worth::Skip, "ordinary iteration on the code"),
            _ if self.finding.rule == COMMIT_HOOK => (Worth::Ask, "it was worked round"),
            _ if did_nothing && self.edited == Edited::Code => {
                (Worth::Skip, "ordinary iteration on the code")
            }
            Class::Trap | Class::Usage => (Worth::Ask, "it was worked round"),
            Class::Unclear if self.finding.strikes > 1 => {
                (Worth::Ask, "it struck again, then was worked round")
            }
            Class::Unclear if self.explained => (
                Worth::Ask,
                "Claude said what it had wrong, and worked round it",
            ),
            Class::Unclear if self.edited == Edited::Code => {
                (Worth::Skip, "ordinary iteration on the code")
            }
            Class::Unclear
                if changed_the_way && self.flagged && self.finding.rule == rules::UNEXPLAINED =>
            {
                (Worth::Ask, "it was worked round")
            }
            Class::Unclear => (Worth::Queue, "another try worked"),
        };
        self.finding.judge(worth, why);
        if let Some(fix) = fix
            .filter(|fix| worth > Worth::Skip && !did_nothing && self.is_explained_by(success, fix))
        {
            let commands: Vec<&str> = self
                .steps
                .iter()
                .map(Redacted::as_str)
                .chain([fix.as_str()])
                .collect();
            self.finding.fix = Some(Fix::Worked(Redacted::line(&commands.join("; "), 200)));
        }
        if has_steps || change == Change::Directory || did_nothing {
            self.finding.on_command = None;
        }
        // A tool that the project's own runner supplies is the project's matter, not the machine's.
        if self.finding.cause == Cause::Machine
            && self.finding.on_command.is_some()
            && success.is_run_by_runner_of(&self.attempt)
        {
            self.finding.cause = Cause::Work;
        }
        self.finding
    }

    /// Whether the command that succeeded shows the way round, as against only showing that the failure is over.
    fn is_explained_by(&self, success: &Attempt, as_shown: &str) -> bool {
        if self.finding.rule == LOST_DIRECTORY {
            return success.change_from(&self.attempt) == Change::Directory;
        }
        let looks_the_same =
            self.steps.is_empty() && self.finding.command.as_deref() == Some(as_shown);
        !(looks_the_same || self.is_about_code() && success.is_another_linter_than(&self.attempt))
    }

    /// The finding as it stands with no success seen.
    pub fn report(&self, turn_is_ending: bool) -> Finding {
        let is_gate = self.attempt.task.is_check() || self.attempt.task == Task::Commit;
        let still_fails =
            turn_is_ending && is_gate && self.agent.is_none() && self.edited == Edited::Nothing;
        let (worth, why) = match self.unsettled_worth() {
            (Worth::Ask, why) => (Worth::Ask, why),
            (worth, why) if !still_fails => (worth, why),
            _ if self.expected && self.is_about_code() => (
                Worth::Skip,
                "it was written to fail, or is what the user reported",
            ),
            _ if self.finding.rule == rules::TIMED_OUT => (Worth::Queue, "no way round was seen"),
            _ => (Worth::Ask, "it still fails as the turn ends"),
        };
        let mut finding = self.finding.clone();
        finding.judge(worth, why);
        finding
    }

    fn unsettled_worth(&self) -> (Worth, &'static str) {
        match (self.class, self.finding.strikes) {
            (Class::Noise, _) => (
                Worth::Skip,
                rules::named(&self.finding.rule).map_or("", |rule| rule.reason),
            ),
            (Class::Harm, _) => (Worth::Ask, "it did harm"),
            _ if self.has_remedy() => (Worth::Ask, "the way round is known"),
            (Class::Code, _) => (Worth::Skip, "ordinary iteration on the code"),
            (Class::Trap | Class::Usage | Class::Convention | Class::Unclear, 2..) => {
                (Worth::Ask, "it struck again and again")
            }
            (Class::Trap | Class::Usage, _) if self.explained => {
                (Worth::Ask, "Claude said what it had wrong")
            }
            _ => (Worth::Queue, "no way round was seen"),
        }
    }

    fn has_remedy(&self) -> bool {
        self.class == Class::Trap && matches!(self.finding.fix, Some(Fix::Known(_)))
    }
}

fn first_two_words<'a>(words: impl Iterator<Item = &'a str>) -> u64 {
    stable_hash(words.take(2).collect::<Vec<_>>().join(" "))
}

/// The leading words of the failed command, as far as the word that the error objects to.
fn command_trigger(failure: &Failure) -> Option<String> {
    let (rule, words) = (failure.rule, &failure.culprit.words);
    if !rule.blames_command || words[0].starts_with("mcp__") {
        return None;
    }
    if rule.identity == Identity::Subject {
        return failure.subject.clone();
    }
    let is_plain = |word: &&String| {
        !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
    };
    let leading: Vec<&String> = words
        .iter()
        .take(4)
        .take_while(|word| is_plain(word) && !word.starts_with('-'))
        .collect();
    let is_quoted = |word: &str| {
        failure
            .message
            .split(|c: char| c.is_whitespace() || "'\"`‘’,=".contains(c))
            .any(|said| said.trim_end_matches([':', '.']) == word)
    };
    let join = |words: &[&String]| {
        words
            .iter()
            .map(|word| word.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    };
    if rule.name == "wrong-arguments" {
        let options = words
            .iter()
            .filter(|word| word.starts_with('-'))
            .filter_map(|word| word.split('=').next());
        let option = options
            .into_iter()
            .find(|option| is_quoted(option) || is_quoted(option.trim_start_matches('-')))?;
        return (!leading.is_empty())
            .then(|| format!("{} {option}", join(&leading[..leading.len().min(3)])));
    }
    let objected_to = leading
        .iter()
        .skip(1)
        .position(|word| is_quoted(word))
        .map(|at| at + 2);
    let length = if rule.name == "wrong-package-manager" {
        Some(2)
    } else {
        objected_to
    }?;
    leading.get(..length).map(join)
}
