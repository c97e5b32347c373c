//! What a session has been asked and may still be asked. These rules keep the collectors from
//! nagging.

use super::Collector;
use lessonbook_book::Novelty;
use lessonbook_book::scan::Closing;
use lessonbook_core::detect::{Finding, FindingKind, Worth};
use lessonbook_text::keep_last;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// An agent that ends every turn with a question would otherwise never be asked.
const MOST_WAITS: u8 = 2;
/// These two keep the state small, since it is saved at every Stop.
const MOST_PENDING: usize = 12;
const MOST_REMEMBERED: usize = 64;

pub struct Occasion {
    pub can_be_answered: bool,
    pub is_continuation: bool,
    pub has_background_tasks: bool,
    pub closing: Closing,
    pub in_loop: bool,
    /// A knowledge ask with nothing to quote uses up the project's one for the day, but a replay's
    /// does not.
    pub counts_against_the_day: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Asks {
    /// Mistakes and corrections worth asking about at the next chance.
    pub pending: Vec<Finding>,
    /// Ids that this session has put into the inbox.
    reported: Vec<String>,
    /// Ids that are not to be asked about in this session, or not again.
    pub closed: Vec<String>,
    pub gotcha_asks: u8,
    pub knowledge_asked: bool,
    /// The project's knowledge ask with nothing to quote went to another session.
    pub blind_ask_is_spent: bool,
    gotcha_waits: u8,
    knowledge_waits: u8,
}

impl Occasion {
    /// Why nothing is asked now, nor kept for a later Stop.
    pub fn reason_for_silence(&self) -> Option<&'static str> {
        if !self.can_be_answered {
            return Some("nobody is there to answer");
        }
        self.in_loop.then_some("a guardrails loop is running")
    }
}

impl Asks {
    pub fn has_reported(&self, id: &str) -> bool {
        self.reported.iter().any(|old| old == id)
    }

    pub fn note(&mut self, finding: Finding, novelty: Novelty) {
        // A pending finding with a fix outlasts a later, weaker report of it.
        let is_weaker = finding.worth == Worth::Queue;
        self.pending
            .retain(|old| old.id != finding.id || (is_weaker && old.fix.is_some()));
        if finding.worth > Worth::Skip && !self.has_reported(&finding.id) {
            self.reported.push(finding.id.clone());
            keep_last(&mut self.reported, MOST_REMEMBERED);
        }
        let is_new = matches!(novelty, Novelty::First | Novelty::Recurring)
            && !self.closed.contains(&finding.id);
        if !is_new && finding.kind == FindingKind::Decision {
            self.closed.push(finding.id);
        } else if is_new && finding.worth == Worth::Ask {
            // Strongest first, and among equals the latest.
            self.pending.insert(0, finding);
            self.pending.sort_by_key(|old| {
                let has_a_way = old.fix.is_some() || old.kind != FindingKind::Mistake;
                Reverse((old.harmful, has_a_way, old.strikes > 1))
            });
            self.pending.truncate(MOST_PENDING);
        }
    }

    /// Why the ask waits for the next Stop, if it does.
    pub fn reason_to_wait(
        &mut self,
        collector: Collector,
        occasion: &Occasion,
    ) -> Option<&'static str> {
        if occasion.is_continuation {
            return Some("Claude is already answering a Stop hook");
        }
        let waits = match collector {
            Collector::Gotchas => &mut self.gotcha_waits,
            Collector::Knowledge => &mut self.knowledge_waits,
        };
        let reason = if *waits >= MOST_WAITS {
            None
        } else if occasion.has_background_tasks {
            Some("background tasks are running")
        } else if occasion.closing.asks_the_user {
            Some("the closing message asks the user a question")
        } else {
            None
        };
        *waits = if reason.is_some() { *waits + 1 } else { 0 };
        reason
    }
}
