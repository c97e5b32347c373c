//! The Stop at which a collector decides.

use crate::budget::Budget;
use lessonbook_book::{Book, Session};
use lessonbook_inbox::scan::{Closing, Scan};

/// An agent that ends every turn with a question would otherwise never be asked.
const MOST_WAITS: u8 = 2;

pub struct Occasion<'a> {
    pub book: &'a Book,
    /// `None` in a replay, where someone is always at the keyboard.
    pub session: Option<&'a Session<'a>>,
    pub scan: &'a Scan,
    pub is_continuation: bool,
    pub has_background_tasks: bool,
    pub closing: Closing,
}

impl Occasion<'_> {
    /// Why nothing is asked now, nor kept for a later Stop.
    pub fn silence(&self) -> Option<&'static str> {
        let session = self.session?;
        if !*session.call.can_be_answered {
            return Some("nobody is there to answer");
        }
        if lessonbook_guardrails::covers_turn(session, self.scan.turn_line) {
            return Some("a guardrails loop is running");
        }
        let mut budget = Budget::read(session);
        // With only the three hooks registered, no start of the session has looked.
        budget.lacks_dialogs = !session.book.host.can_show_dialogs(session.places());
        budget.reason_to_stop(session)
    }

    pub fn budget(&self) -> Budget {
        self.session.map(Budget::read).unwrap_or_default()
    }

    /// Why the ask waits for the next Stop, if it does. `waits` counts how often it has.
    pub fn reason_to_wait(&self, waits: &mut u8) -> Option<&'static str> {
        if self.is_continuation {
            return Some("it waits, as Claude is already answering a Stop hook");
        }
        let reason = if *waits >= MOST_WAITS {
            None
        } else if self.has_background_tasks {
            Some("it waits, as background tasks are running")
        } else if self.closing.asks_the_user {
            Some("it waits, as the closing message asks the user a question")
        } else {
            None
        };
        *waits = if reason.is_some() { *waits + 1 } else { 0 };
        reason
    }
}
