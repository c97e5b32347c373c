//! Failures of commands and MCP tools, followed until they are overcome or left.

mod attempt;
mod diagnosis;
mod episode;
mod fingerprint;
mod rules;
mod task;
mod turn;

pub use diagnosis::Failure;
pub use fingerprint::quotable_words;
pub use rules::RULES;

use crate::UserPatterns;
use crate::files::{is_instruction_file, is_settings_file, is_source_file};
use crate::finding::{Finding, Worth, Written};
use attempt::{Attempt, Change, as_typed, bypasses_a_check};
use episode::{Edited, Episode};
use lessonbook_host::{Event, Outcome, Tool, ToolRun, What};
use lessonbook_shell::{Command, Dialect, Trigger, parse};
use lessonbook_text::{Redacted, Terms, keep_last, stable_hash};
use serde::{Deserialize, Serialize};
use std::cell::LazyCell;
use turn::Turn;

/// After this many commands, a success is no longer taken for the answer to a failure.
const PATIENCE: u32 = 12;
const MOST_OPEN: usize = 8;
const MOST_REMEMBERED: usize = 64;

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Mistakes {
    turn: Turn,
    open: Vec<Episode>,
    /// Findings that have ended since the last Stop.
    closed: Vec<Finding>,
    /// How often each ended finding struck.
    strikes: Vec<(String, u32)>,
    /// The hashes of the plain words of recent commands that succeeded.
    good_runs: Vec<Vec<u16>>,
}

impl Mistakes {
    pub fn observe(&mut self, event: &Event, patterns: &UserPatterns) {
        match &event.what {
            What::Turn => self.turn = Turn::default(),
            What::Typed(typed) => self.turn.user_said(&typed.text),
            What::Answered(answer) => self.turn.user_said(&answer.chosen),
            What::Said(text) => {
                for episode in self
                    .open
                    .iter_mut()
                    .filter(|episode| episode.agent == event.agent)
                {
                    episode.expected |= episode.is_about_code() && turn::says_meant_to_fail(text);
                    episode.explained |= episode.calls_since <= 2 && turn::explains_a_trap(text);
                }
            }
            What::Ran(run) => match (&run.tool, run.outcome) {
                (Tool::Edit { path, text }, Outcome::Ok) => self.edited(path, text, run),
                (Tool::Agent, Outcome::Ok) => self.mark_edited(Edited::Code),
                _ => self.ran(run, Failure::of(run, patterns).as_ref(), event),
            },
            _ => {}
        }
    }

    pub fn has_open_episodes(&self) -> bool {
        !self.open.is_empty()
    }

    /// Takes a result whose diagnosis the caller already has.
    pub fn ran(&mut self, run: &ToolRun, failure: Option<&Failure>, event: &Event) {
        match (failure, &run.tool) {
            (Some(failure), _) => self.failed(failure, run, event),
            (None, Tool::Shell { .. } | Tool::Mcp { .. }) if run.outcome == Outcome::Ok => {
                self.succeeded(run, event)
            }
            _ => return,
        }
        self.open
            .iter_mut()
            .filter(|episode| episode.agent == event.agent)
            .for_each(|episode| episode.calls_since += 1);
        let excess = self.open.len().saturating_sub(MOST_OPEN);
        let is_stale = |episode: &mut Episode| {
            episode.calls_since
                > PATIENCE
                    * if episode.attempt.task.is_check() {
                        3
                    } else {
                        1
                    }
        };
        let mut given_up: Vec<Episode> = self.open.drain(..excess).collect();
        given_up.extend(self.open.extract_if(.., is_stale));
        given_up
            .iter()
            .for_each(|episode| self.close(episode.report(false)));
    }

    fn edited(&mut self, path: &str, text: &str, run: &ToolRun) {
        if is_instruction_file(path) {
            // A lesson may take a few lines, but a long text has most words by chance.
            let lines: Vec<&str> = text.lines().collect();
            let passages = LazyCell::new(|| {
                lines
                    .windows(lines.len().clamp(1, 3))
                    .map(|near| Terms::of(&near.join(" ")))
                    .collect::<Vec<_>>()
            });
            let findings = self
                .open
                .iter_mut()
                .map(|episode| &mut episode.finding)
                .chain(&mut self.closed);
            for finding in findings {
                let is_there = |part: Option<&Redacted>| {
                    part.map(|part| Terms::of(part)).is_some_and(|part| {
                        passages.iter().any(|passage| part.share_in(passage) >= 0.8)
                    })
                };
                if is_there(Some(&finding.evidence))
                    || is_there(finding.what_worked())
                    || is_there(finding.on_error.as_ref())
                {
                    finding.written = Written::Yes;
                }
            }
        } else if is_source_file(path) {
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
        self.open
            .iter_mut()
            .for_each(|episode| episode.edited = episode.edited.max(edited));
    }

    fn failed(&mut self, failure: &Failure, run: &ToolRun, event: &Event) {
        let (id, attempt) = (failure.id(), Attempt::new(&failure.culprit, &run.cwd));
        let mut episode = Episode::new(failure, attempt.clone(), event);
        let is_ours = |old: &Episode| old.agent == event.agent;
        if let Some(same) = self
            .open
            .iter_mut()
            .find(|old| is_ours(old) && old.finding.id == id)
        {
            return same.strike_again(attempt, failure.flagged, event);
        }
        // The remedy that an error suggests may fail in its turn, and so may a guess at one. That is still the first trap.
        let is_a_guess = |old: &Episode| {
            let is_varied =
                old.is_retried_by(&attempt) && attempt.change_from(&old.attempt) == Change::Options;
            failure.rule.name == rules::UNEXPLAINED && old.class == rules::Class::Trap && is_varied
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
        episode.expected = self.turn.expects_failure();
        episode.finding.strikes += self
            .strikes
            .iter()
            .find(|(old, _)| *old == id)
            .map_or(0, |(_, strikes)| *strikes);
        let has_started = failure.rule.name == rules::MISSING_STEP;
        if episode.is_about_code() || has_started {
            let is_over = |old: &mut Episode| {
                is_ours(old)
                    && old.is_retried_by(&attempt)
                    && (!has_started || old.finding.on_command.is_some())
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
                    old.report(false)
                };
                self.close(finding);
            }
        }
        if episode.needs_following() {
            self.open.push(episode)
        } else {
            self.close(episode.report(false))
        }
    }

    fn succeeded(&mut self, run: &ToolRun, event: &Event) {
        let is_ours = |episode: &Episode| episode.agent == event.agent;
        if self.open.iter().any(is_ours) {
            let commands = diagnosis::commands_of(&run.tool);
            // A here-document is how files get written without the Edit tool, unless it is a message.
            let is_message =
                |command: &Command| ["git", "gh"].contains(&command.core().program().as_str());
            if matches!(&run.tool, Tool::Shell { command, .. } if command.contains("<<"))
                && !commands.iter().any(is_message)
            {
                self.open
                    .iter_mut()
                    .filter(|episode| episode.is_about_code())
                    .for_each(|episode| episode.edited = Edited::Code);
            }
            for command in commands
                .iter()
                .filter(|command| !command.reads_pipe && command.changes_dir_to().is_none())
                .take(12)
            {
                let attempt = Attempt::new(command, &run.cwd);
                let is_answered = |old: &mut Episode| {
                    is_ours(old) && old.is_retried_by(&attempt) && old.is_settled_by(&attempt)
                };
                for old in self.open.extract_if(.., is_answered).collect::<Vec<_>>() {
                    let finding = self.settled(old, &attempt, command);
                    self.close(finding);
                }
                self.open
                    .iter_mut()
                    .filter(|old| is_ours(old))
                    .for_each(|old| old.note_step(&attempt, command));
            }
        }
        if let Tool::Shell { command, .. } = &run.tool {
            let words = plain_words(&command[..command.floor_char_boundary(200)]);
            self.good_runs.retain(|old| *old != words);
            self.good_runs.push(words);
            keep_last(&mut self.good_runs, MOST_REMEMBERED);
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
    pub fn what_worked(&self, id: &str) -> Option<&Finding> {
        let findings = self
            .closed
            .iter()
            .chain(self.open.iter().map(|episode| &episode.finding));
        findings
            .into_iter()
            .find(|finding| finding.id == id && finding.fix.is_some())
    }

    /// Drops what `what_worked` has no use for. For a follower that never calls `stop`.
    pub fn keep_only_fixes(&mut self) {
        self.closed.retain(|finding| finding.fix.is_some());
        keep_last(&mut self.closed, MOST_OPEN);
        self.good_runs.clear();
    }

    pub fn stop(&mut self) -> Vec<Finding> {
        let mut findings = std::mem::take(&mut self.closed);
        for episode in self.open.iter_mut().filter(|episode| episode.has_news) {
            episode.has_news = false;
            add_or_absorb(&mut findings, episode.report(true));
        }
        for finding in findings
            .iter_mut()
            .filter(|finding| finding.worth > Worth::Skip)
        {
            finding.on_command = finding
                .on_command
                .take()
                .filter(|trigger| self.is_safe_trigger(trigger, finding));
        }
        findings
    }

    /// A trigger must not stop the fix, nor a command that has worked.
    fn is_safe_trigger(&self, trigger: &str, finding: &Finding) -> bool {
        let words = plain_words(trigger);
        let spares = |fix: &Redacted| {
            Trigger::new(trigger)
                .is_some_and(|trigger| !trigger.matches(&parse(fix, Dialect::Posix)))
        };
        finding.what_worked().is_some_and(spares)
            && !self.good_runs.iter().any(|run| {
                run.windows(words.len().max(1))
                    .any(|window| window == words)
            })
    }
}

fn plain_words(script: &str) -> Vec<u16> {
    let words = script.split(|c: char| c.is_whitespace() || ";&|()".contains(c));
    let is_plain = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '-')
            && !word.contains(['/', '.', '='])
    };
    words
        .filter(is_plain)
        .take(10)
        .map(|word| stable_hash(word) as u16)
        .collect()
}

fn add_or_absorb(findings: &mut Vec<Finding>, finding: Finding) {
    match findings.iter_mut().find(|old| old.id == finding.id) {
        Some(old) => old.absorb(finding),
        None => findings.push(finding),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::shell_run;

    #[test]
    fn every_rule_matches_its_examples_and_not_its_counterexamples() {
        let rule_of = |(command, output): &(&str, &str)| {
            Failure::of(&shell_run(command, output), &UserPatterns::default())
                .map(|failure| failure.rule.name)
        };
        for rule in RULES
            .iter()
            .filter(|rule| rule.name != rules::USERS_PATTERN)
        {
            assert!(
                !rule.matches.is_empty() && !rule.rejects.is_empty(),
                "{} lacks examples",
                rule.name
            );
            rule.matches
                .iter()
                .for_each(|example| assert_eq!(rule_of(example), Some(rule.name), "{example:?}"));
            rule.rejects
                .iter()
                .for_each(|example| assert_ne!(rule_of(example), Some(rule.name), "{example:?}"));
            rule.phrases
                .iter()
                .for_each(|phrase| assert_eq!(*phrase, phrase.to_ascii_lowercase()));
        }
    }
}
