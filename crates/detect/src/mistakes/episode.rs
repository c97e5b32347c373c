//! A failure that is being followed, up to a call that tries the same thing and does not fail so,
//! and what it is worth.

use super::failure::Failure;
use super::later_call::{LaterCall, Shape};
use super::rules::{self, Class, MISSING_COMMAND, TIMED_OUT};
use super::task::Task;
use crate::{Cause, Finding, Worth};
use lessonbook_text::stable_hash;
use serde::{Deserialize, Serialize};

/// After this many calls, a success is no longer taken for the answer to a failure.
const PATIENCE: u32 = 12;
/// So many calls are quoted, and then only the one that gets past the failure.
const MOST_QUOTED: usize = 3;

const GOT_PAST: &str = "a later call got past it";
const ROUTINE: &str = "a retry or an edit of the code ended it";
const EXPECTED: &str = "it was written to fail";

#[derive(Debug, Serialize, Deserialize)]
pub struct Episode {
    pub finding: Finding,
    pub agent: Option<u64>,
    pub has_news: bool,
    class: Class,
    is_flagged: bool,
    is_expected: bool,
    task: Task,
    script: u64,
    command: Shape,
    pub since: Since,
}

/// What has happened since it last struck.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Since {
    pub calls: u32,
    edited_code: bool,
    took_a_step: bool,
    /// It went away by itself, or as ordinary work on the code went on.
    ended_as_routine: bool,
}

/// How the call that got past a failure differed from the one that failed.
enum Retry {
    SameScript,
    /// The same command, in another script.
    SameCommand,
    /// The same, but for a number in the name: `python` after `python3`.
    OtherVersion,
    /// The same program and arguments, started in another way, as by `npx`.
    OtherLauncher,
    Other,
}

impl Episode {
    pub fn new(failure: &Failure, finding: Finding, agent: Option<u64>, is_expected: bool) -> Self {
        Self {
            finding,
            agent,
            has_news: true,
            class: failure.class,
            is_flagged: failure.is_flagged,
            is_expected,
            task: Task::of(&failure.culprit),
            script: stable_hash(&failure.script),
            command: Shape::of(&failure.culprit),
            since: Since::default(),
        }
    }

    /// Waits afresh for a call that gets past `failure`, which is the same as before.
    pub fn start_again(&mut self, failure: &Failure) {
        self.finding.next.clear();
        self.task = Task::of(&failure.culprit);
        self.script = stable_hash(&failure.script);
        self.command = Shape::of(&failure.culprit);
        self.since = Since::default();
        self.has_news = true;
    }

    pub fn follow(&mut self, call: &LaterCall) {
        self.since.calls += u32::from(call.script.is_some());
        let retry = self.retry_in(call);
        if retry.is_some() || (call.does_work() && self.finding.next.len() < MOST_QUOTED) {
            self.finding.next.push(call.quoted());
            self.finding.next.dedup();
        }
        if let Some(retry) = retry {
            self.get_past(retry);
        } else if call.failure.is_none() {
            self.since.edited_code |= call.edits_code();
            self.since.took_a_step |= call.is_a_step();
        }
    }

    pub fn is_over(&self) -> bool {
        self.finding.got_past || self.since.calls > PATIENCE || self.class == Class::Noise
    }

    fn retry_in(&self, call: &LaterCall) -> Option<Retry> {
        let is_about_code = self.class.is_about_code();
        // A try that gets as far as the errors of the code is past whatever kept it from starting.
        let fails_further_on = |failure: &Failure| failure.is_about_code() && !is_about_code;
        // A later command of the script can hide that it failed again, in words that no rule knows.
        let has_the_error = call.run.output.contains(self.finding.headline());
        if has_the_error || !call.failure.is_none_or(fails_further_on) {
            return None;
        }
        if stable_hash(call.script?) == self.script {
            return Some(Retry::SameScript);
        }
        let mut commands = call.commands.iter();
        commands.find_map(|(task, command)| self.retry_by(*task, &Shape::of(command)))
    }

    fn retry_by(&self, task: Task, new: &Shape) -> Option<Retry> {
        let old = &self.command;
        if new.source == old.source {
            Some(Retry::SameCommand)
        } else if new.core == old.core && new.program != old.program {
            Some(Retry::OtherVersion)
        } else if new.core == old.core && new.length > old.length {
            Some(Retry::OtherLauncher)
        } else {
            let has_its_aim = match self.task {
                Task::Look => new.is_like(old),
                Task::Other | Task::Setup | Task::Rewrite => task != Task::Look && new.is_like(old),
                _ => task == self.task || (task == Task::Other && new.is_like(old)),
            };
            // A narrower check can pass while the one that failed still would not.
            let may_be_narrower = self.class.is_about_code() && !self.since.took_a_step;
            (has_its_aim && !may_be_narrower).then_some(Retry::Other)
        }
    }

    fn get_past(&mut self, retry: Retry) {
        let is_about_code = self.class.is_about_code();
        self.finding.got_past = true;
        self.since.ended_as_routine = match retry {
            Retry::SameScript if !self.since.took_a_step => true,
            Retry::SameCommand if is_about_code && !self.since.took_a_step => true,
            _ => is_about_code && self.since.edited_code,
        };
        self.finding.cause = match retry {
            Retry::OtherVersion => Cause::Machine,
            // A tool that the project's own runner supplies is no matter of the machine's.
            Retry::OtherLauncher if self.finding.rule == MISSING_COMMAND => Cause::Work,
            _ => self.finding.cause,
        };
    }

    /// The finding, where no later call is waited for any longer.
    pub fn end(self) -> Finding {
        let (worth, why) = self.worth();
        self.finding.judged(worth, why)
    }

    /// The finding as it stands. The next turn may still get past it.
    pub fn at_end_of_turn(&self) -> Finding {
        let still_fails = (self.task.is_check() || self.task == Task::Commit)
            && self.agent.is_none()
            && !self.since.edited_code
            && self.finding.rule != TIMED_OUT;
        let (worth, why) = match self.worth() {
            (worth, why) if worth == Worth::Ask || !still_fails => (worth, why),
            _ if self.is_expected && self.class.is_about_code() => (Worth::Skip, EXPECTED),
            _ => (Worth::Ask, "it still fails as the turn ends"),
        };
        self.finding.clone().judged(worth, why)
    }

    fn worth(&self) -> (Worth, &'static str) {
        let asks_at_once = rules::named(&self.finding.rule).is_some_and(|rule| rule.asks_at_once);
        let got_past = self.finding.got_past;
        match self.class {
            Class::Noise => (Worth::Skip, "such a failure is no lesson"),
            Class::Harm => (Worth::Ask, "it did harm"),
            _ if asks_at_once => (Worth::Ask, "its wording shows a trap"),
            _ if self.since.ended_as_routine => (Worth::Skip, ROUTINE),
            Class::Code if !got_past => (Worth::Skip, "ordinary iteration on the code"),
            _ if self.finding.strikes > 1 => (Worth::Ask, "it struck again and again"),
            _ if !got_past => (Worth::Queue, "no later call got past it"),
            Class::Unclear if !self.is_flagged => (Worth::Queue, GOT_PAST),
            _ => (Worth::Ask, GOT_PAST),
        }
    }
}
