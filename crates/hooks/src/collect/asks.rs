//! What a session has been asked and may still be asked. These are the rules that keep the collectors from nagging.

use super::Collector;
use lessonbook_book::Standing;
use lessonbook_detect::{Finding, Kind, Worth};
use lessonbook_store::Config;
use lessonbook_text::{keep_last, prose};
use serde::{Deserialize, Serialize};

pub const MOST_GOTCHA_ASKS: u8 = 3;
const MOST_WAITS: u8 = 2;
const MOST_PENDING: usize = 12;
const MOST_REMEMBERED: usize = 64;

/// What matters in Claude's closing message.
#[derive(Debug, Default, Clone, Copy, Serialize, Deserialize)]
pub struct Closing {
    pub has_marker: bool,
    pub asks_the_user: bool,
}

impl Closing {
    pub fn of(message: &str, config: &Config) -> Self {
        let lines: Vec<&str> = prose::unfenced_lines(message)
            .filter(|line| !line.trim().is_empty())
            .collect();
        // A question may be followed by the list of its answers.
        let is_item = |line: &&&str| {
            line.trim_start()
                .starts_with(|c: char| c.is_ascii_digit() || c == '-')
        };
        let endings = lines
            .last()
            .into_iter()
            .chain(lines.iter().rev().find(|line| !is_item(line)));
        Self {
            has_marker: lines.iter().any(|line| config.is_success_marker(line)),
            asks_the_user: endings.into_iter().any(|line| prose::is_question(line)),
        }
    }
}

pub struct Occasion {
    pub can_be_answered: bool,
    pub is_continuation: bool,
    pub has_background_tasks: bool,
    pub closing: Closing,
    pub in_loop: bool,
    /// A knowledge ask with nothing to quote uses up the project's one for the day. A replay's does not.
    pub counts_against_the_day: bool,
}

impl Occasion {
    /// Why nothing is asked now, nor kept for a later Stop.
    pub fn reason_for_silence(&self) -> Option<&'static str> {
        match self {
            Self {
                can_be_answered: false,
                ..
            } => Some("nobody is there to answer"),
            Self { in_loop: true, .. } => Some("a guardrails loop is running"),
            _ => None,
        }
    }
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

impl Asks {
    pub fn has_reported(&self, id: &str) -> bool {
        self.reported.iter().any(|old| old == id)
    }

    pub fn note(&mut self, mut finding: Finding, standing: Standing) {
        self.pending.retain(|old| {
            old.id != finding.id || (finding.worth == Worth::Queue && old.fix.is_some())
        });
        if finding.worth > Worth::Skip && !self.has_reported(&finding.id) {
            self.reported.push(finding.id.clone());
            keep_last(&mut self.reported, MOST_REMEMBERED);
        }
        if standing == Standing::Recurring
            && finding.worth == Worth::Queue
            && finding.kind != Kind::Decision
        {
            (finding.worth, finding.why) =
                (Worth::Ask, "it has come back in another session".to_owned());
        }
        let is_new = matches!(standing, Standing::First | Standing::Recurring)
            && !self.closed.contains(&finding.id);
        if !is_new && finding.kind == Kind::Decision {
            self.closed.push(finding.id);
        } else if is_new
            && finding.worth == Worth::Ask
            && self.pending.iter().all(|old| old.id != finding.id)
        {
            // Strongest first, and among equals the latest.
            self.pending.insert(0, finding);
            self.pending.sort_by_key(|old| {
                (
                    !old.harmful,
                    old.fix.is_none() && old.kind == Kind::Mistake,
                    old.strikes < 2,
                )
            });
            self.pending.truncate(MOST_PENDING);
        }
    }

    pub fn leave_to_inbox(&mut self) {
        self.pending.clear();
    }

    /// Why the ask waits for the next Stop, if it does.
    pub fn reason_to_wait(
        &mut self,
        collector: Collector,
        occasion: &Occasion,
    ) -> Option<&'static str> {
        let waits = if collector == Collector::Gotchas {
            &mut self.gotcha_waits
        } else {
            &mut self.knowledge_waits
        };
        let reason = match occasion {
            Occasion {
                is_continuation: true,
                ..
            } => return Some("Claude is already answering a Stop hook"),
            _ if *waits >= MOST_WAITS => None,
            Occasion {
                has_background_tasks: true,
                ..
            } => Some("background tasks are running"),
            Occasion {
                closing:
                    Closing {
                        asks_the_user: true,
                        ..
                    },
                ..
            } => Some("the closing message asks the user a question"),
            _ => None,
        };
        *waits = if reason.is_some() { *waits + 1 } else { 0 };
        reason
    }
}
