//! The two collectors: the backstop for what the agent has not proposed by itself. They share one
//! scan of a session, and whichever gets its lock first reads the new lines for both.

mod asks;
mod collected;
mod filters;
mod occasion;
mod prompts;
mod replay;

pub use collected::decline;
pub(crate) use collected::{catch_up, needs_no_hint, note_proposal};
pub(crate) use prompts::{evidence_lines, next_calls};
pub(crate) use replay::replay_one_stop;
pub use replay::{Replayed, replay};

use crate::floor::{self, FromTranscript, Speaker};
use anyhow::Result;
use asks::Asks;
use collected::Collected;
use filters::Verdict;
use lessonbook_book::Session;
use lessonbook_core::hook::{Reply, Stop};
use lessonbook_core::names::{GOTCHAS_COLLECTOR, KNOWLEDGE_COLLECTOR};
use lessonbook_inbox::Inbox;
use lessonbook_inbox::scan::Closing;
use lessonbook_store::notices::{self, DAILY};
use occasion::Occasion;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Collector {
    Gotchas,
    Knowledge,
}

pub(crate) fn at_stop(session: &Session, stop: &Stop, collector: Collector) -> Result<Reply> {
    let book = &session.book;
    let mut state = Collected::with_new_lines(session)?;
    let Collected { scan, asks } = &mut *state;
    let occasion = Occasion {
        book,
        session: Some(session),
        scan,
        is_continuation: stop.is_continuation,
        has_background_tasks: stop.has_background_tasks,
        closing: match &stop.closing_message {
            Some(message) => Closing::of(message, book.config()),
            None => scan.closing,
        },
    };
    let ask = match collector.judge(asks, &occasion)? {
        Verdict::Ask(ask) if collector.has_the_floor(session, asks, &occasion)? => ask,
        _ => {
            state.save()?;
            return Ok(Reply::Silent);
        }
    };
    match collector {
        Collector::Gotchas => asks.note_ask(&ask.findings),
        Collector::Knowledge => asks.knowledge_asked = true,
    }
    // If "already asked" cannot be saved, nothing is asked.
    state.save()?;
    // Another session may just have taken the day's turn.
    if collector == Collector::Knowledge
        && !notices::take_turn(&book.places, &filters::look_back(book), DAILY)?
    {
        return Ok(Reply::Silent);
    }
    let session_id = session.id()?;
    Inbox::update(&book.places, |inbox| {
        for id in &ask.findings {
            if let Some(item) = inbox.get_mut(id) {
                item.mark_asked(session_id);
            }
        }
    })?;
    Ok(Reply::SendBack(ask.prompt))
}

impl Collector {
    fn judge(self, asks: &mut Asks, occasion: &Occasion) -> Result<Verdict> {
        match self {
            Self::Gotchas => filters::gotchas(asks, occasion),
            Self::Knowledge => filters::knowledge(asks, occasion),
        }
    }

    fn has_the_floor(self, session: &Session, asks: &Asks, occasion: &Occasion) -> Result<bool> {
        let (speaker, gotchas_would_ask) = match self {
            Self::Gotchas => (Speaker::Gotchas, false),
            Self::Knowledge => {
                let gotchas = filters::gotchas(&mut asks.clone(), occasion)?;
                (Speaker::Knowledge, matches!(gotchas, Verdict::Ask(_)))
            }
        };
        let known = FromTranscript {
            turn: Some(occasion.scan.worked_turn_line),
            gotchas_would_ask,
        };
        Ok(floor::settle(session, speaker, known)? == speaker)
    }

    pub fn program(self) -> &'static str {
        match self {
            Self::Gotchas => GOTCHAS_COLLECTOR,
            Self::Knowledge => KNOWLEDGE_COLLECTOR,
        }
    }
}
