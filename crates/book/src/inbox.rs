//! A project's findings, across its sessions and worktrees.

use crate::covering::Retired;
use crate::{Book, BookError, Recorded};
use chrono::NaiveDate;
use lessonbook_detect::{Finding, Kind, Worth, Written};
use lessonbook_store::{Folder, Places, StoreError, Stored};
use lessonbook_text::{Terms, keep_last, short_id};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const MOST_ITEMS: usize = 300;
const MOST_SIGHTINGS: usize = 200;
const MOST_EDITS: usize = 100;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Inbox {
    /// The main checkout.
    pub project: PathBuf,
    items: Vec<Item>,
    /// The last edit of each session that has had its knowledge ask.
    edits_asked_about: Vec<u64>,
    /// Lessons whose replacement has been offered.
    pub offered_to_replace: BTreeSet<String>,
}

impl Stored for Inbox {
    const NAME: &'static str = "inbox.json";
}

/// The findings that the user never wants to hear of again. They are kept apart, so that no limit or fault of the
/// inbox can bring one back.
#[derive(Default, Serialize, Deserialize)]
pub struct Declined(pub BTreeSet<String>);

impl Declined {
    pub fn has(&self, finding: &Finding) -> bool {
        finding.ids().any(|id| self.0.contains(id))
    }
}

impl Stored for Declined {
    const NAME: &'static str = "declined.json";
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Item {
    pub finding: Finding,
    sightings: Vec<Sighting>,
    /// The ids of the lessons saved from it.
    pub saved_as: Vec<String>,
    /// The file names of the memory notes saved from it.
    #[serde(default)]
    notes: Vec<String>,
    /// Something was saved from it, and it has not struck in a new session since.
    is_settled: bool,
    /// Of the evidence as it was first compared.
    #[serde(skip)]
    terms: OnceCell<Terms>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Sighting {
    session: String,
    date: Option<NaiveDate>,
    strikes: u32,
    records: Vec<u64>,
    was_asked: bool,
}

/// What the inbox knows of a finding that a session reports.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// Another session has this very record: the history was copied by a fork.
    Copied,
    AskedInThisSession,
    First,
    Recurring,
}

fn session_key(session_id: &str) -> String {
    short_id(&[session_id], 10)
}

impl Item {
    /// Whether a memory note that was saved from it is still there.
    pub(crate) fn is_remembered_in(&self, memory: &Path) -> bool {
        self.notes.iter().any(|note| memory.join(note).exists())
    }

    pub fn sessions(&self) -> usize {
        self.sightings.len()
    }

    /// The state of the sessions that it was seen in.
    pub fn session_states(&self, places: &Places) -> Vec<Folder> {
        let mut folders = places.state().child("sessions").children();
        folders.retain(|folder| {
            let name = folder
                .path()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy();
            self.sightings
                .iter()
                .any(|seen| name.starts_with(&seen.session))
        });
        folders
    }

    pub fn strikes(&self) -> u32 {
        self.sightings.iter().map(|sighting| sighting.strikes).sum()
    }

    pub fn first_seen(&self) -> Option<NaiveDate> {
        self.sightings
            .iter()
            .filter_map(|sighting| sighting.date)
            .min()
    }

    pub fn last_seen(&self) -> Option<NaiveDate> {
        self.sightings
            .iter()
            .filter_map(|sighting| sighting.date)
            .max()
    }

    pub fn was_seen_in(&self, session_id: &str) -> bool {
        self.sightings
            .iter()
            .any(|sighting| sighting.session == session_key(session_id))
    }

    pub fn is_strong(&self) -> bool {
        self.finding.worth == Worth::Ask
            || (self.sessions() > 1 && self.finding.kind != Kind::Decision)
    }

    /// Greater is stronger.
    pub fn strength(&self) -> impl Ord + use<> {
        let Finding {
            harmful,
            worth,
            fix,
            id,
            ..
        } = &self.finding;
        (
            *harmful,
            self.is_strong(),
            self.sessions(),
            *worth,
            self.strikes(),
            fix.is_some(),
            self.last_seen(),
            id.clone(),
        )
    }

    /// People never word a correction twice alike, so its fingerprint alone is not enough.
    fn is_correction_like(&self, terms: &Terms) -> bool {
        self.finding.kind == Kind::Correction
            && terms.similarity(self.terms.get_or_init(|| Terms::of(&self.finding.evidence))) >= 0.7
    }
}

impl Inbox {
    pub fn get(&self, id: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.finding.id == id)
    }

    fn get_mut(&mut self, id: &str) -> Option<&mut Item> {
        self.items.iter_mut().find(|item| item.finding.id == id)
    }

    /// Takes in a session's report of a finding, which gets the id that it is known by. A second, equal report changes nothing.
    pub fn record(&mut self, session_id: &str, finding: &mut Finding) -> Standing {
        let session = session_key(session_id);
        let by_id = self
            .items
            .iter()
            .position(|item| finding.ids().any(|id| id == item.finding.id));
        let index = by_id.or_else(|| {
            let terms = (finding.kind == Kind::Correction).then(|| Terms::of(&finding.evidence))?;
            self.items
                .iter()
                .position(|item| item.is_correction_like(&terms))
        });
        let date = finding.at.time.get(..10).and_then(|date| date.parse().ok());
        let sighting = Sighting {
            session,
            date,
            strikes: finding.strikes,
            records: finding.records.clone(),
            was_asked: false,
        };
        let Some(index) = index else {
            if finding.worth > Worth::Skip {
                self.items.push(Item {
                    finding: finding.clone(),
                    sightings: vec![sighting],
                    saved_as: Vec::new(),
                    notes: Vec::new(),
                    is_settled: false,
                    terms: OnceCell::new(),
                });
            }
            return Standing::First;
        };
        let item = &mut self.items[index];
        finding.id.clone_from(&item.finding.id);
        let own = item
            .sightings
            .iter()
            .position(|old| old.session == sighting.session);
        let is_copy = |old: &Sighting| {
            old.session != sighting.session
                && finding
                    .records
                    .last()
                    .is_some_and(|last| old.records.contains(last))
        };
        if own.is_none() && item.sightings.iter().any(is_copy) {
            return Standing::Copied;
        }
        let was_asked = own.is_some_and(|own| item.sightings[own].was_asked);
        if finding.worth == Worth::Skip {
            // What looked like a lesson has turned out to be ordinary work.
            if own.is_some() && item.sessions() == 1 && item.finding.fix.is_none() && !was_asked {
                self.items.remove(index);
            }
            return Standing::First;
        }
        match own {
            Some(own) => {
                item.sightings[own] = Sighting {
                    was_asked,
                    ..sighting
                }
            }
            None if item.sessions() < MOST_SIGHTINGS => {
                item.sightings.push(sighting);
                item.is_settled = false;
            }
            None => {}
        }
        let tells_more = |a: &Finding, b: &Finding| {
            (a.worth, a.what_worked().is_some(), &a.at.time)
                > (b.worth, b.what_worked().is_some(), &b.at.time)
        };
        let written = item.finding.written.max(finding.written);
        if tells_more(finding, &item.finding) {
            item.finding = finding.clone();
        }
        item.finding.written = written;
        match (was_asked, item.sessions()) {
            (true, _) => Standing::AskedInThisSession,
            (false, 1) => Standing::First,
            (false, _) => Standing::Recurring,
        }
    }

    /// Keeps the strongest findings, and the newest among equals.
    pub fn trim(&mut self) {
        if self.items.len() > MOST_ITEMS {
            self.items.sort_by_cached_key(|item| {
                std::cmp::Reverse((
                    item.is_strong(),
                    item.sessions().min(3),
                    item.last_seen(),
                    item.strength(),
                ))
            });
            self.items.truncate(MOST_ITEMS);
        }
    }

    pub fn mark_asked(&mut self, session_id: &str, id: &str) {
        let sightings = self
            .get_mut(id)
            .into_iter()
            .flat_map(|item| &mut item.sightings);
        sightings
            .filter(|sighting| sighting.session == session_key(session_id))
            .for_each(|sighting| sighting.was_asked = true);
    }

    /// The finding, asked about in this session, that a draft without an id is plainly about.
    pub fn asked_about(&self, session_id: &str, draft_text: &str) -> Option<&Finding> {
        let (session, terms) = (session_key(session_id), Terms::of(draft_text));
        let asked = self.items.iter().filter(|item| {
            item.sightings
                .iter()
                .any(|seen| seen.was_asked && seen.session == session)
        });
        let share = |finding: &Finding| Terms::of(&finding.summary()).share_in(&terms);
        asked
            .map(|item| &item.finding)
            .filter(|finding| share(finding) >= 0.5)
            .max_by(|a, b| share(a).total_cmp(&share(b)))
    }

    pub fn was_asked_anywhere(&self, id: &str) -> bool {
        self.get(id)
            .is_some_and(|item| item.sightings.iter().any(|sighting| sighting.was_asked))
    }

    pub(crate) fn mark_saved(&mut self, id: &str, lesson_id: String) {
        if let Some(item) = self.get_mut(id) {
            item.is_settled = true;
            if !item.saved_as.contains(&lesson_id) {
                item.saved_as.push(lesson_id);
            }
        }
    }

    pub(crate) fn mark_remembered(&mut self, id: &str, note: String) {
        if let Some(item) = self.get_mut(id).filter(|item| !item.notes.contains(&note)) {
            item.notes.push(note);
        }
    }

    /// An instruction file turned out to say it.
    pub(crate) fn mark_written(&mut self, id: &str) {
        if let Some(item) = self.get_mut(id) {
            item.finding.written = Written::Yes;
        }
    }

    pub fn mark_edits_asked_about(&mut self, last_edit: Option<u64>) {
        self.edits_asked_about.extend(last_edit);
        keep_last(&mut self.edits_asked_about, MOST_EDITS);
    }

    pub fn edit_was_asked_about(&self, edit: u64) -> bool {
        self.edits_asked_about.contains(&edit)
    }
}

impl Book {
    pub fn inbox(&self) -> Result<Inbox, StoreError> {
        self.places.project_state().read()
    }

    pub fn update_inbox<R>(&self, change: impl FnOnce(&mut Inbox) -> R) -> Result<R, StoreError> {
        let declined = self.declined()?;
        self.places.project_state().update(|inbox: &mut Inbox| {
            inbox.project = self
                .places
                .project
                .main
                .to_string_lossy()
                .into_owned()
                .into();
            let result = change(inbox);
            inbox.items.retain(|item| !declined.has(&item.finding));
            inbox.trim();
            result
        })
    }

    pub fn declined(&self) -> Result<Declined, StoreError> {
        self.places.project_state().read()
    }

    pub fn decline(&self, id: &str) -> Result<(), StoreError> {
        self.places
            .project_state()
            .update(|declined: &mut Declined| declined.0.extend([id.to_owned()]))
    }

    /// The findings that are not recorded and not declined, strongest first. One that has come back since it went into
    /// tasks/lessons.md waits too, to be counted there.
    pub fn waiting(&self) -> Result<Vec<Item>, BookError> {
        self.waiting_in(&self.inbox()?)
    }

    pub fn waiting_in(&self, inbox: &Inbox) -> Result<Vec<Item>, BookError> {
        if inbox.items.is_empty() {
            return Ok(Vec::new());
        }
        let records = self.records()?;
        let retired = Retired::read(self);
        let is_waiting = |item: &Item| match records.of(&item.finding, inbox) {
            None => !retired.cover(item),
            Some(Recorded::Lesson(lesson)) => {
                !item.is_settled
                    && lesson.entry.occurrences().is_some_and(|seen| {
                        Some(seen.last) <= item.last_seen()
                            && (seen.count as usize) < item.sessions()
                    })
            }
            Some(_) => false,
        };
        let mut items: Vec<Item> = inbox
            .items
            .iter()
            .filter(|item| is_waiting(item))
            .cloned()
            .collect();
        items.sort_by_cached_key(|item| std::cmp::Reverse(item.strength()));
        Ok(items)
    }
}
