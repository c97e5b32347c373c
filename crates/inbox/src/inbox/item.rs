//! One finding, with every session that it was seen in.

use chrono::NaiveDate;
use lessonbook_book::Lesson;
use lessonbook_detect::{Finding, FindingKind, Worth, Written};
use lessonbook_store::{Places, StateFolder};
use lessonbook_text::{Terms, short_id};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;

/// More sessions than this tell nothing new, and the inbox must stay small.
const MOST_SIGHTINGS: usize = 200;
/// People never word a correction twice alike, so two that are this similar are the same one.
const SAME_CORRECTION: f64 = 0.7;
const SESSION_KEY_DIGITS: usize = 10;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct InboxItem {
    pub finding: Finding,
    pub(super) sightings: Vec<Sighting>,
    /// The ids of the lessons saved from it.
    pub saved_as: BTreeSet<String>,
    /// The file names of the memory notes saved from it.
    #[serde(default)]
    notes: BTreeSet<String>,
    /// Something was saved or written down about it, and it has not struck in a later session.
    is_settled: bool,
    /// The file and line of a rule that it broke. Only `Inbox::waiting` looks for one.
    #[serde(skip)]
    pub broken_rule: Option<String>,
    /// Of the evidence as it was first compared.
    #[serde(skip)]
    terms: OnceCell<Terms>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Sighting {
    /// The start of the hash that names the session's state.
    pub session: String,
    pub date: Option<NaiveDate>,
    pub strikes: u32,
    pub records: Vec<u64>,
    was_asked: bool,
}

impl InboxItem {
    pub(super) fn new(session: &str, finding: Finding) -> Self {
        Self {
            sightings: vec![Sighting::new(session, &finding)],
            is_settled: finding.written != Written::No,
            finding,
            saved_as: BTreeSet::new(),
            notes: BTreeSet::new(),
            broken_rule: None,
            terms: OnceCell::new(),
        }
    }

    pub fn sessions(&self) -> usize {
        self.sightings.len()
    }

    pub fn strikes(&self) -> u32 {
        self.sightings.iter().map(|sighting| sighting.strikes).sum()
    }

    pub fn first_seen(&self) -> Option<NaiveDate> {
        self.sightings.iter().filter_map(|seen| seen.date).min()
    }

    pub fn last_seen(&self) -> Option<NaiveDate> {
        self.sightings.iter().filter_map(|seen| seen.date).max()
    }

    pub fn is_strong(&self) -> bool {
        self.finding.worth == Worth::Ask || self.sessions() > 1 || self.broken_rule.is_some()
    }

    pub fn was_seen_in(&self, session_id: &str) -> bool {
        self.sighting_in(&session_key(session_id)).is_some()
    }

    /// The state of the sessions that it was seen in.
    pub fn session_states(&self, places: &Places) -> Vec<StateFolder> {
        let mut folders = places.all_session_states().children();
        folders.retain(|folder| {
            let name = folder.path().file_name().unwrap_or_default();
            let mut keys = self.session_keys();
            keys.any(|key| name.to_string_lossy().starts_with(key))
        });
        folders
    }

    pub fn mark_asked(&mut self, session_id: &str) {
        let session = session_key(session_id);
        for seen in &mut self.sightings {
            seen.was_asked |= seen.session == session;
        }
    }

    pub fn mark_saved(&mut self, lesson_id: String) {
        self.is_settled = true;
        self.saved_as.insert(lesson_id);
    }

    pub fn mark_remembered(&mut self, note: String) {
        self.is_settled = true;
        self.notes.insert(note);
    }

    /// An instruction file turned out to say it.
    pub fn mark_written(&mut self) {
        self.is_settled = true;
        self.finding.written = Written::Yes;
    }

    /// Whether a memory note that was saved from it is still there.
    pub(crate) fn is_remembered_in(&self, memory: &Path) -> bool {
        self.notes.iter().any(|note| memory.join(note).exists())
    }

    /// Whether it has come back since `lesson`, which keeps a count, last counted it.
    pub(super) fn waits_to_be_counted_in(&self, lesson: &Lesson) -> bool {
        let Some(seen) = lesson.entry.occurrences() else {
            return false;
        };
        let is_behind = (seen.count as usize) < self.sessions();
        !self.is_settled && is_behind && Some(seen.last) <= self.last_seen()
    }

    /// Whether a rule that says it was not written only in answer to it.
    pub(super) fn outlived_its_rule(&self) -> bool {
        !self.is_settled && (self.finding.written == Written::No || self.sessions() > 1)
    }

    pub(super) fn is_correction_like(&self, terms: &Terms) -> bool {
        let own = || self.terms.get_or_init(|| Terms::of(&self.finding.evidence));
        self.finding.kind == FindingKind::Correction && terms.similarity(own()) >= SAME_CORRECTION
    }

    /// Whether another session has this very record, since a fork copies the history.
    pub(super) fn is_copied_by(&self, session: &str, report: &Finding) -> bool {
        let mut known = self.sightings.iter().flat_map(|seen| &seen.records);
        self.sighting_in(session).is_none() && known.any(|it| Some(it) == report.records.last())
    }

    /// Whether nothing but this session's earlier report speaks for it.
    pub(super) fn rests_only_on(&self, session: &str) -> bool {
        let is_only_this = |seen: &Sighting| seen.session == session && !seen.was_asked;
        self.sightings.iter().all(is_only_this) && !self.finding.got_past
    }

    pub(super) fn add_sighting(&mut self, session: &str, report: &Finding) {
        let mut sighting = Sighting::new(session, report);
        sighting.was_asked = self.was_asked_in(session);
        // Past sessions are mined in no order.
        let is_latest = sighting.date >= self.last_seen();
        if let Some(index) = self.sighting_in(session) {
            self.sightings[index] = sighting;
        } else if self.sessions() < MOST_SIGHTINGS {
            self.sightings.push(sighting);
            self.is_settled &= !is_latest;
        }
        self.is_settled |= is_latest && report.written != Written::No;

        let written = self.finding.written.max(report.written);
        if how_much_it_tells(report) > how_much_it_tells(&self.finding) {
            self.finding = report.clone();
        }
        self.finding.written = written;
    }

    pub(super) fn session_keys(&self) -> impl Iterator<Item = &String> {
        self.sightings.iter().map(|seen| &seen.session)
    }

    pub(super) fn was_asked_in(&self, session: &str) -> bool {
        self.sighting_in(session)
            .is_some_and(|index| self.sightings[index].was_asked)
    }

    fn sighting_in(&self, session: &str) -> Option<usize> {
        self.sightings
            .iter()
            .position(|seen| seen.session == session)
    }
}

impl Sighting {
    fn new(session: &str, finding: &Finding) -> Self {
        let date = finding.at.time.split('T').next();
        Self {
            session: session.to_owned(),
            date: date.and_then(|date| date.parse().ok()),
            strikes: finding.strikes,
            records: finding.records.clone(),
            was_asked: false,
        }
    }
}

fn how_much_it_tells(finding: &Finding) -> (Worth, bool, &str) {
    (finding.worth, finding.got_past, &finding.at.time)
}

/// What the inbox calls a session. Its private functions take this as `session`.
pub(super) fn session_key(session_id: &str) -> String {
    short_id(&[session_id], SESSION_KEY_DIGITS)
}
