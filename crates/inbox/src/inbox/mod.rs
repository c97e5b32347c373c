//! A project's findings, across its sessions and worktrees.

mod context;
mod declined;
mod item;
mod rank;
mod restore;
mod transcript;

pub use context::Context;
pub use declined::Declined;
pub use item::InboxItem;
pub use rank::rank;

use crate::recorded::Retired;
use crate::{Recorded, Records};
use item::session_key;
use lessonbook_book::Book;
use lessonbook_detect::{Finding, FindingKind, Worth, upgrade};
use lessonbook_store::{Places, StateFile, StoreError};
use lessonbook_text::Terms;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use transcript::TranscriptPlace;

/// Far more than anyone reads, and still quick to rewrite at a Stop.
const MOST_ITEMS: usize = 300;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Inbox {
    /// The main checkout.
    pub project: PathBuf,
    items: Vec<InboxItem>,
    /// Where the transcripts of the findings are, by session.
    transcripts: BTreeMap<String, TranscriptPlace>,
    /// The sessions of each dismissed finding, in which `restore` looks for it.
    dismissed: BTreeMap<String, Vec<String>>,
}

pub const INBOX: StateFile<Inbox> = StateFile::named("inbox.json").upgraded_by(upgrade);

impl Inbox {
    pub fn read(places: &Places) -> Result<Self, StoreError> {
        places.project_state().read(INBOX)
    }

    pub fn update<R>(
        places: &Places,
        change: impl FnOnce(&mut Self) -> R,
    ) -> Result<R, StoreError> {
        let declined = Declined::read(places)?;
        places.project_state().update(INBOX, |inbox| {
            // JSON can hold only a path that is Unicode.
            inbox.project = places.project.main.to_string_lossy().into_owned().into();
            let result = change(inbox);
            inbox.drop_declined(&declined);
            if inbox.items.len() > MOST_ITEMS {
                inbox.items = rank(std::mem::take(&mut inbox.items), None);
                inbox.items.truncate(MOST_ITEMS);
            }
            inbox.drop_unused_transcripts();
            result
        })
    }

    pub fn get(&self, id: &str) -> Option<&InboxItem> {
        self.items.iter().find(|item| item.finding.id == id)
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut InboxItem> {
        self.items.iter_mut().find(|item| item.finding.id == id)
    }

    /// Takes in a session's report of a finding. A second, equal report changes nothing.
    ///
    /// Returns the finding with the id and the worth that it has in this project, which nothing
    /// changes afterwards. One that the user has been asked about in this session is only queued.
    pub fn record(&mut self, session_id: &str, report: Finding) -> Finding {
        self.record_in(&session_key(session_id), report)
    }

    fn record_in(&mut self, session: &str, report: Finding) -> Finding {
        let Some(index) = self.position_of(&report) else {
            if report.worth > Worth::Skip {
                self.items.push(InboxItem::new(session, report.clone()));
            }
            return report;
        };
        let item = &mut self.items[index];
        let mut finding = Finding {
            id: item.finding.id.clone(),
            ..report
        };
        if item.is_copied_by(session, &finding) {
            finding.worth = finding.worth.min(Worth::Queue);
        } else if finding.worth > Worth::Skip {
            item.add_sighting(session, &finding);
            if item.was_asked_in(session) {
                finding.worth = Worth::Queue;
            } else if item.sessions() > 1 && finding.worth == Worth::Queue {
                finding = finding.judged(Worth::Ask, "it has come back in another session");
            }
        } else if item.rests_only_on(session) {
            // What looked like a lesson has turned out to be ordinary work.
            self.items.remove(index);
        }
        finding
    }

    /// Remembers where a session's transcript is, for as long as a finding comes from it.
    pub fn note_transcript(&mut self, book: &Book, session_id: &str, path: &Path) {
        if let Some(place) = TranscriptPlace::of(book, path) {
            self.transcripts.insert(session_key(session_id), place);
        }
    }

    /// Links a lesson's findings to its new id too.
    pub fn carry_over(places: &Places, old: &str, new: &str) -> Result<(), StoreError> {
        if !places.project_state().has(INBOX) {
            return Ok(());
        }
        Self::update(places, |inbox| {
            for item in &mut inbox.items {
                if item.saved_as.contains(old) {
                    item.saved_as.insert(new.to_owned());
                }
            }
        })
    }

    fn drop_declined(&mut self, declined: &Declined) {
        for item in self
            .items
            .extract_if(.., |item| declined.has_id(&item.finding.id))
        {
            let sessions = item.session_keys().cloned().collect();
            self.dismissed.entry(item.finding.id).or_insert(sessions);
        }
    }

    fn drop_unused_transcripts(&mut self) {
        let mut used: BTreeSet<&String> = self.dismissed.values().flatten().collect();
        used.extend(self.items.iter().flat_map(InboxItem::session_keys));
        self.transcripts.retain(|session, _| used.contains(session));
    }

    fn position_of(&self, finding: &Finding) -> Option<usize> {
        let has_its_id = |item: &InboxItem| finding.id == item.finding.id;
        let by_id = self.items.iter().position(has_its_id);
        if by_id.is_some() || finding.kind != FindingKind::Correction {
            return by_id;
        }
        let terms = Terms::of(&finding.evidence);
        self.items
            .iter()
            .position(|item| item.is_correction_like(&terms))
    }

    /// The findings that are not recorded, or that broke a written rule, ranked.
    pub fn waiting(&self, book: &Book) -> Result<Vec<InboxItem>, StoreError> {
        let places = &book.places;
        if self.items.is_empty() {
            return Ok(Vec::new());
        }
        let records = Records::read(book)?;
        let retired = Retired::read(places);
        let mut items = self.items.clone();
        items.retain_mut(|item| match records.of(&item.finding, self) {
            None => !retired.cover(item),
            Some(Recorded::Lesson(lesson)) => item.waits_to_be_counted_in(lesson),
            Some(Recorded::Instruction(Some(place))) => {
                item.broken_rule = Some(place.to_owned());
                item.outlived_its_rule() && !retired.cover(item)
            }
            Some(_) => false,
        });
        Ok(rank(items, None))
    }
}
