//! Failures of commands and other tools, each followed until a later call gets past it.

mod episode;
mod evidence;
mod failure;
mod fingerprint;
mod later_call;
mod output;
#[cfg(test)]
mod rule_tests;
mod rules;
mod scene;
mod shell_message;
mod task;
mod turn;

pub use failure::Failure;
pub use task::does_work;

use crate::files::is_instruction_file;
use crate::{Finding, Written};
use episode::Episode;
use later_call::LaterCall;
use lessonbook_core::event::{Event, EventKind, Outcome, Tool, ToolRun};
use lessonbook_text::{Terms, keep_last, prose};
use serde::{Deserialize, Serialize};
use std::cell::LazyCell;
use turn::Turn;

/// These two keep the state small, since it is saved at every Stop.
const MOST_OPEN: usize = 8;
const MOST_REMEMBERED: usize = 64;
/// A note with no more of an error's terms than this may quote words that many errors have.
const SHARE_BY_CHANCE: f64 = 0.5;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Mistakes {
    turn: Turn,
    open: Vec<Episode>,
    /// Findings that have ended since the last Stop.
    closed: Vec<Finding>,
    /// How often each ended finding struck.
    strikes: Vec<(String, u32)>,
    /// The ids of the latest failures that are no evidence, since our own stop came before them.
    #[serde(default)]
    pub caused_by_us: Vec<String>,
}

impl Mistakes {
    pub fn observe(&mut self, event: &Event, failure: Option<&Failure>) {
        match &event.kind {
            EventKind::Turn => self.turn = Turn::default(),
            EventKind::Said(text) => self.hear(text, event),
            EventKind::Ran(run) => self.follow(run, failure, event),
            _ => {}
        }
    }

    /// Whether a later call could still get past a failure.
    pub fn is_following(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn forget(&mut self, id: &str) {
        self.open.retain(|episode| episode.finding.id != id);
        self.closed.retain(|finding| finding.id != id);
    }

    /// The findings that are new or have changed since the last time.
    pub fn stop(&mut self) -> Vec<Finding> {
        let mut findings = std::mem::take(&mut self.closed);
        for episode in self.open.iter_mut().filter(|episode| episode.has_news) {
            episode.has_news = false;
            episode.at_end_of_turn().add_to(&mut findings);
        }
        findings
    }

    fn hear(&mut self, words: &str, event: &Event) {
        for episode in self.open.iter_mut().filter(|old| old.agent == event.agent) {
            if episode.since.calls == 0 && episode.finding.said.is_none() {
                episode.finding.keep_said(words);
            }
        }
    }

    fn follow(&mut self, run: &ToolRun, failure: Option<&Failure>, event: &Event) {
        if let (Tool::Edit { path, text, role }, Outcome::Ok) = (&run.tool, run.outcome) {
            if is_instruction_file(path, *role) {
                return self.wrote_down(text);
            }
            self.turn.edited(path, *role, &run.cwd);
        }
        let id = failure.map(Failure::id);
        if let Some(id) = &id {
            self.caused_by_us.retain(|old| old != id);
            if run.follows_our_stop {
                self.caused_by_us.push(id.clone());
                return keep_last(&mut self.caused_by_us, MOST_OPEN);
            }
        }
        let is_edit = matches!(run.tool, Tool::Edit { .. });
        let call = LazyCell::new(|| LaterCall::new(run, failure));
        let mut new_failure = failure;
        let mut open = std::mem::take(&mut self.open);
        for episode in &mut open {
            if episode.agent != event.agent && !is_edit {
                continue;
            }
            if let Some(failure) = new_failure
                && id.as_ref() == Some(&episode.finding.id)
            {
                // Running a failing check again, to see more of its output or after an edit, is
                // not falling into it again.
                if !failure.is_about_code() {
                    episode.finding.strike_again(&event.at);
                }
                episode.start_again(failure);
                new_failure = None;
            } else if let Some(call) = &*call {
                episode.follow(call);
            }
        }
        open.extend(new_failure.map(|failure| self.begin(failure, event)));
        for episode in open.extract_if(.., |episode| episode.is_over()) {
            self.close(episode.end());
        }
        if open.len() > MOST_OPEN {
            self.close(open.remove(0).end());
        }
        self.open = open;
    }

    fn begin(&self, failure: &Failure, event: &Event) -> Episode {
        let mut finding = failure.finding().seen_at(&event.at, event.skill.as_ref());
        let earlier = self.strikes.iter().find(|(id, _)| *id == finding.id);
        if !failure.is_about_code() {
            finding.strikes += earlier.map_or(0, |(_, strikes)| *strikes);
        }
        Episode::new(failure, finding, event.agent, self.turn.expects_failure())
    }

    fn close(&mut self, finding: Finding) {
        self.strikes.retain(|(id, _)| *id != finding.id);
        self.strikes.push((finding.id.clone(), finding.strikes));
        keep_last(&mut self.strikes, MOST_REMEMBERED);
        finding.add_to(&mut self.closed);
    }

    /// A note that names what failed, or quotes its error, may be the agent's own lesson about it.
    fn wrote_down(&mut self, note: &str) {
        let (terms, note) = (Terms::of(note), prose::fold(note));
        let open = self.open.iter_mut().map(|episode| &mut episode.finding);
        for finding in open.chain(&mut self.closed) {
            let is_in_note = |part: &String| note.contains(part);
            let has_the_error = finding.quotes_of_error().iter().any(is_in_note)
                && Terms::of(finding.headline()).share_in(&terms) > SHARE_BY_CHANCE;
            let command = finding.command.as_deref().map(prose::fold);
            if has_the_error || command.as_ref().is_some_and(is_in_note) {
                finding.written = Written::Perhaps;
            }
        }
    }
}
