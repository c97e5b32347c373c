//! What a session has been asked and may still be asked. These rules keep the collectors from
//! nagging.

use lessonbook_detect::{Cause, Finding, FindingKind, Worth};
use lessonbook_format::{Draft, LessonKind, Proposal};
use lessonbook_inbox::Inbox;
use lessonbook_inbox::scan::Scan;
use lessonbook_text::{Terms, keep_last};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// These two keep the state small, since it is saved at every Stop.
const MOST_PENDING: usize = 12;
const MOST_REMEMBERED: usize = 64;
/// A draft with this share of a finding's terms is about that finding.
const SHARE_OF_A_FINDING: f64 = 0.5;

#[derive(Default, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Asks {
    /// Mistakes and corrections worth asking about at the next chance.
    pub pending: Vec<Finding>,
    /// Ids that this session has put into the inbox.
    reported: Vec<String>,
    /// Ids that are not to be asked about in this session, or not again.
    pub closed: BTreeSet<String>,
    pub gotcha_asks: usize,
    /// The session has had its look back, or needs none.
    pub knowledge_asked: bool,
    /// The line at which the agent last proposed a lesson that fits no finding by id or words. It
    /// may be about any of that turn's, in another language for instance.
    pub proposed_at: Option<u64>,
    pub gotcha_waits: u8,
    pub knowledge_waits: u8,
}

impl Asks {
    pub fn has_reported(&self, id: &str) -> bool {
        self.reported.iter().any(|old| old == id)
    }

    pub fn close(&mut self, id: &str) {
        self.pending.retain(|finding| finding.id != id);
        self.closed.insert(id.to_owned());
    }

    pub fn note(&mut self, finding: Finding) {
        // A pending finding that was got past outlasts a later, weaker report of it.
        let is_weaker = finding.worth == Worth::Queue;
        self.pending
            .retain(|old| old.id != finding.id || (is_weaker && old.got_past));
        if finding.worth > Worth::Skip && !self.has_reported(&finding.id) {
            self.reported.push(finding.id.clone());
            keep_last(&mut self.reported, MOST_REMEMBERED);
        }
        if finding.worth == Worth::Ask && !self.closed.contains(&finding.id) {
            // Strongest first, and among equals the latest.
            self.pending.insert(0, finding);
            self.pending.sort_by_key(|old| {
                let has_a_way = old.got_past || old.kind != FindingKind::Mistake;
                // A trap of the machine is met in every project.
                let is_everywhere = old.cause == Cause::Machine;
                Reverse((old.harmful, has_a_way || is_everywhere, old.strikes > 1))
            });
            self.pending.truncate(MOST_PENDING);
        }
    }

    /// Takes the proposals that the scan has read. With only the three hooks, no other hook has.
    pub fn note_proposals_in(&mut self, scan: &mut Scan, inbox: &Inbox) {
        for (line, text) in std::mem::take(&mut scan.proposals) {
            if let Some(Ok(Proposal::Add(draft))) = Proposal::parse(&text) {
                self.note_proposal(&draft, line, inbox);
            }
        }
    }

    /// Returns the id of the draft's finding, if that is known.
    pub fn note_proposal(&mut self, draft: &Draft, line: u64, inbox: &Inbox) -> Option<String> {
        let named = draft.get("finding").map(str::to_owned);
        let finding = named.or_else(|| self.finding_in_words_of(draft, inbox));
        if draft.kind() == LessonKind::Knowledge {
            self.knowledge_asked = true;
        }
        match &finding {
            Some(id) => self.close(id),
            None if draft.kind() == LessonKind::Knowledge => {}
            None => self.proposed_at = self.proposed_at.max(Some(line)),
        }
        finding
    }

    fn finding_in_words_of(&self, draft: &Draft, inbox: &Inbox) -> Option<String> {
        let fields = draft.kind().all_fields();
        let words: Vec<&str> = fields.filter_map(|name| draft.get(name)).collect();
        let terms = Terms::of(&words.join("\n"));
        let share = |finding: &Finding| Terms::of(&finding.summary()).share_in(&terms);
        let in_inbox = self.reported.iter().filter_map(|id| inbox.get(id));
        in_inbox
            .map(|item| &item.finding)
            .chain(&self.pending)
            .filter(|finding| share(finding) >= SHARE_OF_A_FINDING)
            .max_by(|a, b| share(a).total_cmp(&share(b)))
            .map(|finding| finding.id.clone())
    }

    /// What the ask had no room for is left to the inbox.
    pub fn note_ask(&mut self, ids: &[String]) {
        self.gotcha_asks += 1;
        self.pending.clear();
        for id in ids {
            self.close(id);
        }
    }
}
