//! Failures of commands and MCP tools, followed until they are overcome or left.

mod attempt;
mod episode;
mod failure;
mod fingerprint;
mod good_runs;
mod output;
#[cfg(test)]
mod rule_tests;
mod rules;
mod scene;
mod shell_message;
mod task;
mod trigger;
mod turn;
mod verdict;

pub use failure::Failure;
pub use fingerprint::quotable_words;
pub use rules::{RULES, named as rule_named};

use crate::detect::files::{is_instruction_file, is_settings_file, is_source_file};
use crate::detect::observation::Origin;
use crate::detect::rule_fields::{Class, FixedBy, Role};
use crate::detect::{Finding, Fix, UserPatterns, Worth, Written};
use crate::event::{Event, EventKind, FileRole, Outcome, Tool, ToolRun};
use crate::shell::Command;
pub use attempt::bypasses_a_check;
use attempt::{Attempt, Change, as_typed};
use episode::{Edited, Episode};
use good_runs::GoodRuns;
use lessonbook_text::{Redacted, Terms, keep_last};
use serde::{Deserialize, Serialize};
use std::cell::LazyCell;
use turn::Turn;

/// After this many commands, a success is no longer taken for the answer to a failure.
const PATIENCE: u32 = 12;
/// A check is run again only after the work that should mend it.
const PATIENCE_WITH_A_CHECK: u32 = 3 * PATIENCE;
/// After more commands than this, what the agent says is about something else.
const EXPLAINED_WITHIN: u32 = 2;
/// These two keep the state small, since it is saved at every Stop.
const MOST_OPEN: usize = 8;
const MOST_REMEMBERED: usize = 64;
/// A script with more commands is a program of its own, not another try.
const MOST_COMMANDS: usize = 12;
/// A lesson may take a few lines, but a long text has most words by chance.
const LINES_OF_A_LESSON: usize = 3;
/// The share of an error's or a fix's terms in a passage that quotes it, give or take a path.
const QUOTED_SHARE: f64 = 0.8;

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Mistakes {
    turn: Turn,
    open: Vec<Episode>,
    /// Findings that have ended since the last Stop.
    closed: Vec<Finding>,
    /// How often each ended finding struck.
    strikes: Vec<(String, u32)>,
    good_runs: GoodRuns,
}

impl Mistakes {
    pub fn observe(&mut self, event: &Event, patterns: &UserPatterns) {
        match &event.kind {
            EventKind::Turn => self.turn = Turn::default(),
            EventKind::Typed(typed) => self.turn.user_said(&typed.text),
            EventKind::Answered(answer) => self.turn.user_said(&answer.chosen),
            EventKind::Said(text) => {
                for episode in self
                    .open
                    .iter_mut()
                    .filter(|episode| episode.agent == event.agent)
                {
                    episode.expected |= episode.is_about_code() && turn::says_meant_to_fail(text);
                    episode.explained |=
                        episode.calls_since <= EXPLAINED_WITHIN && turn::explains_a_trap(text);
                }
            }
            EventKind::Ran(run) => match (&run.tool, run.outcome) {
                (Tool::Edit { path, text, role }, Outcome::Ok) => {
                    self.edited(path, text, *role, run)
                }
                (Tool::Agent, Outcome::Ok) => self.mark_edited(Edited::Code),
                _ => self.follow(run, Failure::of(run, patterns).as_ref(), &Origin::of(event)),
            },
            _ => {}
        }
    }

    pub fn forget(&mut self, id: &str) {
        self.open.retain(|episode| episode.seen.id != id);
        self.closed.retain(|finding| finding.id != id);
    }

    pub fn has_open_episodes(&self) -> bool {
        !self.open.is_empty()
    }

    /// Takes a result as it happens, before it has a place in a transcript.
    pub fn ran(&mut self, run: &ToolRun, failure: Option<&Failure>, agent: Option<u64>) {
        self.follow(
            run,
            failure,
            &Origin {
                agent,
                ..Origin::default()
            },
        );
    }

    fn follow(&mut self, run: &ToolRun, failure: Option<&Failure>, origin: &Origin) {
        match (failure, &run.tool) {
            (Some(failure), _) => self.failed(failure, run, origin),
            (None, Tool::Shell { .. } | Tool::Mcp { .. }) if run.outcome == Outcome::Ok => {
                self.succeeded(run, origin)
            }
            _ => return,
        }
        for episode in &mut self.open {
            if episode.agent == origin.agent {
                episode.calls_since += 1;
            }
        }
        let excess = self.open.len().saturating_sub(MOST_OPEN);
        let is_stale = |episode: &mut Episode| {
            let is_check = episode.attempt.task.is_check();
            episode.calls_since
                > if is_check {
                    PATIENCE_WITH_A_CHECK
                } else {
                    PATIENCE
                }
        };
        let mut given_up: Vec<Episode> = self.open.drain(..excess).collect();
        given_up.extend(self.open.extract_if(.., is_stale));
        for episode in given_up {
            self.close(episode.give_up());
        }
    }

    /// Marks the findings whose error or fix the agent has written into its instructions.
    fn wrote_down(&mut self, text: &str) {
        let lines: Vec<&str> = text.lines().collect();
        let passages = LazyCell::new(|| {
            let passages = lines.windows(lines.len().clamp(1, LINES_OF_A_LESSON));
            passages
                .map(|near| Terms::of(&near.join(" ")))
                .collect::<Vec<_>>()
        });
        let is_quoted = |part: &Redacted| {
            let terms = Terms::of(part);
            passages
                .iter()
                .any(|passage| terms.share_in(passage) >= QUOTED_SHARE)
        };
        for Episode { seen, .. } in &mut self.open {
            if is_quoted(&seen.evidence) || seen.on_error.as_ref().is_some_and(is_quoted) {
                seen.written = Written::Yes;
            }
        }
        for finding in &mut self.closed {
            if is_quoted(&finding.evidence)
                || finding.what_worked().is_some_and(is_quoted)
                || finding.on_error.as_ref().is_some_and(is_quoted)
            {
                finding.written = Written::Yes;
            }
        }
    }

    fn edited(&mut self, path: &str, text: &str, role: FileRole, run: &ToolRun) {
        if is_instruction_file(path, role) {
            self.wrote_down(text);
        } else if is_source_file(path, role) {
            self.turn.edited(path, &run.cwd);
            self.mark_edited(if is_settings_file(path) {
                Edited::Settings
            } else {
                Edited::Code
            });
        } else {
            self.mark_edited(Edited::Settings);
        }
    }

    fn mark_edited(&mut self, edited: Edited) {
        for episode in &mut self.open {
            episode.edited = episode.edited.max(edited);
        }
    }

    fn failed(&mut self, failure: &Failure, run: &ToolRun, origin: &Origin) {
        let id = failure.id();
        let attempt = Attempt::new(&failure.culprit, &run.cwd);
        let is_ours = |old: &Episode| old.agent == origin.agent;
        if let Some(same) = self
            .open
            .iter_mut()
            .find(|old| is_ours(old) && old.seen.id == id)
        {
            return same.strike_again(failure, attempt, origin);
        }
        // The remedy that an error suggests may fail in its turn, and so may a guess at one. That
        // is still the first trap.
        let is_a_guess = |old: &Episode| {
            let is_varied =
                old.is_retried_by(&attempt) && attempt.change_from(&old.attempt) == Change::Options;
            failure.rule.role == Role::Fallback && old.class == Class::Trap && is_varied
        };
        let is_first = |old: &&mut Episode| {
            is_ours(old)
                && !old.is_about_code()
                && (old.suggested(&failure.culprit) || is_a_guess(old))
        };
        if let Some(first) = self.open.iter_mut().find(is_first) {
            first.calls_since = 0;
            return;
        }
        let mut episode = Episode::new(failure, attempt.clone(), origin);
        episode.expected = self.turn.expects_failure();
        episode.seen.strikes += self
            .strikes
            .iter()
            .find(|(old, _)| *old == id)
            .map_or(0, |(_, strikes)| *strikes);
        let has_started = failure.rule.fixed_by == FixedBy::AnyStep;
        if episode.is_about_code() || has_started {
            let is_over = |old: &mut Episode| {
                is_ours(old)
                    && old.is_retried_by(&attempt)
                    && (!has_started || old.seen.on_command.is_some())
            };
            let earlier: Vec<Episode> = self.open.extract_if(.., is_over).collect();
            for old in earlier {
                episode.expected |= old.expected && old.is_about_code();
                // Getting as far as the program's own errors is getting past a trap.
                let got_past =
                    !old.is_about_code() && attempt.change_from(&old.attempt) != Change::Nothing;
                let finding = if got_past {
                    self.settled(old, &attempt, &failure.culprit)
                } else {
                    old.give_up()
                };
                self.close(finding);
            }
        }
        if episode.needs_following() {
            self.open.push(episode)
        } else {
            self.close(episode.give_up())
        }
    }

    fn succeeded(&mut self, run: &ToolRun, origin: &Origin) {
        if let Tool::Shell { command, .. } = &run.tool {
            self.good_runs.add(command);
        }
        if self.open.iter().all(|old| old.agent != origin.agent) {
            return;
        }
        let commands = failure::commands_of(&run.tool);
        if writes_files(&run.tool, &commands) {
            for episode in self.open.iter_mut().filter(|old| old.is_about_code()) {
                episode.edited = Edited::Code;
            }
        }
        let does_work =
            |command: &&Command| !command.reads_pipe && command.changes_dir_to().is_none();
        for command in commands.iter().filter(does_work).take(MOST_COMMANDS) {
            let attempt = Attempt::new(command, &run.cwd);
            let is_answered = |old: &mut Episode| {
                old.agent == origin.agent
                    && old.is_retried_by(&attempt)
                    && old.is_settled_by(&attempt)
            };
            for old in self.open.extract_if(.., is_answered).collect::<Vec<_>>() {
                let finding = self.settled(old, &attempt, command);
                self.close(finding);
            }
            for old in self.open.iter_mut().filter(|old| old.agent == origin.agent) {
                old.note_step(&attempt, command);
            }
        }
    }

    fn settled(&self, episode: Episode, success: &Attempt, command: &Command) -> Finding {
        let moved = success.change_from(&episode.attempt) == Change::Directory;
        let fix = match command.dir.as_deref().filter(|_| moved) {
            Some(dir) => format!("cd {dir} && {}", as_typed(command)),
            None if moved => format!("{} (from another directory)", as_typed(command)),
            None => as_typed(command).to_string(),
        };
        let may_recommend = self.turn.user_chose_bypass || !bypasses_a_check(command);
        episode.settle(success, may_recommend.then_some(fix))
    }

    fn close(&mut self, finding: Finding) {
        self.strikes.retain(|(id, _)| *id != finding.id);
        self.strikes.push((finding.id.clone(), finding.strikes));
        keep_last(&mut self.strikes, MOST_REMEMBERED);
        add_or_absorb(&mut self.closed, finding);
    }

    /// What got past this finding earlier, if that is known.
    pub fn what_worked(&self, id: &str) -> Option<&Fix> {
        let closed = self.closed.iter().map(|old| (&old.id, &old.fix));
        let open = self.open.iter().map(|old| (&old.seen.id, &old.seen.fix));
        closed
            .chain(open)
            .filter(|(old, _)| *old == id)
            .find_map(|(_, fix)| fix.as_ref())
    }

    /// Drops what `what_worked` has no use for. For a follower that never calls `stop`.
    pub fn keep_only_fixes(&mut self) {
        self.closed.retain(|finding| finding.fix.is_some());
        keep_last(&mut self.closed, MOST_OPEN);
        self.good_runs = GoodRuns::default();
    }

    pub fn stop(&mut self) -> Vec<Finding> {
        let mut findings = std::mem::take(&mut self.closed);
        for episode in self.open.iter_mut().filter(|episode| episode.has_news) {
            episode.has_news = false;
            add_or_absorb(&mut findings, episode.at_end_of_turn());
        }
        for finding in &mut findings {
            if finding.worth > Worth::Skip && !self.good_runs.allow_trigger_of(finding) {
                finding.on_command = None;
            }
        }
        findings
    }
}

/// A here-document is how files get written from the shell, unless it holds a message.
fn writes_files(tool: &Tool, commands: &[Command]) -> bool {
    let takes_a_message =
        |command: &Command| ["git", "gh"].contains(&command.core().program().as_str());
    matches!(tool, Tool::Shell { command, .. } if command.contains("<<"))
        && !commands.iter().any(takes_a_message)
}

fn add_or_absorb(findings: &mut Vec<Finding>, finding: Finding) {
    match findings.iter_mut().find(|old| old.id == finding.id) {
        Some(old) => old.absorb(finding),
        None => findings.push(finding),
    }
}
