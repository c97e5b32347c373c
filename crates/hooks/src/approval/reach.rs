//! What a lesson will stop: in plain words, and counted on recent sessions.

use super::compose::Composer;
use super::question::Question;
use super::wording;
use anyhow::{Result, bail};
use lessonbook_audit::{Audit, Stop, sessions_of};
use lessonbook_format::TriggerKind::{OnFile, OnFinish, OnRead, UnlessMatch};
use lessonbook_format::{Role, Triggers};
use lessonbook_store::StateFile;
use lessonbook_text::{clip, stable_hash};
use std::collections::BTreeSet;
use std::fs::Metadata;
use std::time::Instant;

const MOST_SESSIONS: usize = 20;
/// One longer than this would take up most of the time by itself.
const LONGEST_TRANSCRIPT: u64 = 32 << 20;
/// Fewer say little of what work is ordinary.
const FEWEST_TO_JUDGE_BY: usize = 4;
const MOST_EXAMPLES: usize = 3;
const LONGEST_EXAMPLE: usize = 100;

/// Hashes of the triggers whose examples the agent has been shown.
const SENT_BACK: StateFile<BTreeSet<u64>> = StateFile::named("sent-back.json");

impl Composer<'_> {
    /// Adds a paragraph, if there is anything to say. Triggers that are the agent's own idea are
    /// sent back once if they look wrong.
    pub fn show_reach(
        &self,
        question: &mut Question,
        triggers: &Triggers,
        is_the_users: bool,
    ) -> Result<()> {
        let has = |kind| !triggers.get(kind).is_empty();
        let mut audit = Audit::default();
        let mut replays = Vec::new();
        if audit.add_draft("", triggers.clone()) {
            replays = self.replay_others(&audit);
        }
        let stops = Vec::from_iter(replays.iter().filter_map(|stops| stops.first()));

        let mut doubt = too_many(&stops, replays.len());
        if has(OnFile) && has(UnlessMatch) {
            doubt = self.unexcused(&audit).or(doubt);
        }
        let key = stable_hash(format!("{:?}", triggers.lines()));
        let is_new = |sent: &mut BTreeSet<u64>| sent.insert(key);
        if !is_the_users
            && let Some(doubt) = doubt
            && self.session.state()?.update(SENT_BACK, is_new)?
        {
            bail!(doubt);
        }

        let mut sentences = Vec::new();
        if triggers.has(Role::Condition) || has(OnRead) || has(OnFinish) {
            sentences.extend(triggers.in_plain_words(question.language()));
        }
        if !replays.is_empty() {
            let [stopped, sessions] = [stops.len(), replays.len()].map(|it| it.to_string());
            sentences.push(question.words(wording::WOULD_HAVE_STOPPED, &[&stopped, &sessions]));
        }
        if !sentences.is_empty() {
            question.add_line(&sentences.join(" "));
        }
        Ok(())
    }

    /// The stops in each recent session that there is time for.
    fn replay_others(&self, audit: &Audit) -> Vec<Vec<Stop>> {
        let this_one = self.session.transcript();
        let is_short = |file: Metadata| file.len() <= LONGEST_TRANSCRIPT;
        sessions_of(self.book)
            .iter()
            .take_while(|_| Instant::now() < self.end_of_replays)
            .filter(|path| Some(*path) != this_one.as_ref())
            .filter(|path| path.metadata().is_ok_and(is_short))
            .filter_map(|path| audit.stops_in(self.book, path).ok()?)
            .take(MOST_SESSIONS)
            .collect()
    }

    /// An excuse on the line above is easily taken to count.
    fn unexcused(&self, audit: &Audit) -> Option<String> {
        let transcript = self.session.transcript()?;
        let fact = audit.stops_in(self.book, &transcript).ok()??.pop()?.fact;
        Some(format!(
            "each added line is tested alone, so it would have stopped a write of this \
             session: {fact}. If that write kept the rule, give on-file with no pattern. If it \
             broke it, send the draft again unchanged"
        ))
    }
}

/// Only the agent can tell whether stops in most sessions are ordinary work, or a rule that is
/// broken all the time. `stops` has the first of each session.
fn too_many(stops: &[&Stop], sessions: usize) -> Option<String> {
    let stopped = stops.len();
    if sessions < FEWEST_TO_JUDGE_BY || stopped * 2 <= sessions {
        return None;
    }
    let examples = stops.iter().take(MOST_EXAMPLES).map(|stop| {
        let [what, fact] = [&stop.what, &stop.fact].map(|it| clip(it, LONGEST_EXAMPLE));
        format!("[{what}] {fact}").trim_end().to_owned()
    });
    let examples = Vec::from_iter(examples).join("; ");
    Some(format!(
        "it would have stopped {stopped} of the last {sessions} sessions, as at {examples}. If \
         that was ordinary work, narrow it. If it broke the lesson, send it again unchanged"
    ))
}
