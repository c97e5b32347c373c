//! The two collectors. They share one scan of a session: whichever gets its lock first reads the
//! new lines for both.

mod asks;
mod gotchas;
mod knowledge;
mod prompts;
mod replay;
mod verdict;

pub(crate) use prompts::evidence_lines;
pub(crate) use replay::replay_one_stop;
pub use replay::{Fate, Replayed, replay};

use crate::recall::Recalled;
use asks::{Asks, Occasion};
use lessonbook_book::scan::{Closing, Scan};
use lessonbook_book::store::log::or_logged;
use lessonbook_book::store::{Locked, Places, Stored};
use lessonbook_book::{BookError, Declined, Inbox, Session, refused};
use lessonbook_core::detect::{Finding, Worth};
use lessonbook_core::hook::{Reply, Stop};
use lessonbook_core::names::{GOTCHAS_COLLECTOR, KNOWLEDGE_COLLECTOR};
use serde::{Deserialize, Serialize};
use std::cell::LazyCell;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Collector {
    Gotchas,
    Knowledge,
}

#[derive(Default, Serialize, Deserialize)]
struct Collected {
    scan: Scan,
    asks: Asks,
}

impl Stored for Collected {
    const NAME: &'static str = "scan.json";
    // The inbox knows what was asked too, so losing this costs only a second reading.
    const IS_HOT: bool = true;
}

/// The inbox, read only if a collector gets as far as needing it.
type LazyInbox<'a> = &'a dyn std::ops::Deref<Target = Inbox>;

pub(crate) fn at_stop(
    session: &Session,
    stop: &Stop,
    collector: Collector,
) -> Result<Reply, BookError> {
    let book = &session.book;
    let session_id = session.id()?;
    let mut state = scan_new_lines(session)?;
    let Collected { scan, asks } = &mut *state;
    let occasion = Occasion {
        can_be_answered: session.call.can_be_answered,
        is_continuation: stop.is_continuation,
        has_background_tasks: stop.has_background_tasks,
        closing: match &stop.closing_message {
            Some(message) => Closing::of(message, book.config()),
            None => scan.closing,
        },
        in_loop: lessonbook_guardrails::covers_turn(session, scan.turn_line),
        counts_against_the_day: true,
    };
    let inbox = LazyCell::new(|| or_logged(Inbox::read(&book.places)));
    let work = scan.detector.implementation();
    let was_given = |id: &str| Recalled::read(session).given.contains(id);
    let verdict = match collector {
        Collector::Gotchas => gotchas::judge(book, asks, &occasion, &inbox, &was_given)?,
        Collector::Knowledge => knowledge::judge(book, asks, work, &occasion, &inbox)?,
    };
    let last_edit = work
        .last_edit()
        .filter(|_| collector == Collector::Knowledge);

    // If "already asked" cannot be saved, nothing is asked.
    state.save()?;
    let Some(ask) = verdict.ask else {
        return Ok(Reply::Silent);
    };
    Inbox::update(&book.places, |inbox| {
        for id in &ask.findings {
            if let Some(item) = inbox.get_mut(id) {
                item.mark_asked(session_id);
            }
        }
        inbox.offered_to_replace.extend(ask.lessons_to_replace);
        inbox.mark_edits_asked_about(last_edit);
    })?;
    Ok(session.send_back(ask.prompt))
}

/// Puts what has happened since the last Stop into the inbox, and asks nothing.
pub(crate) fn catch_up(session: &Session) -> Result<(), BookError> {
    // A session that ends before its first prompt has no transcript.
    if session.transcript().is_none() {
        return Ok(());
    }
    let mut state = scan_new_lines(session)?;
    state.asks.pending.clear();
    Ok(state.save()?)
}

/// Declines a finding for good, and takes its evidence out of all our state.
pub fn decline(places: &Places, id: &str) -> Result<(), BookError> {
    let inbox = Inbox::read(places)?;
    let sessions = inbox.get(id).map(|item| item.session_states(places));
    Declined::add(places, id)?;
    // Every update leaves out what is declined.
    Inbox::update(places, |_| ())?;
    for state in sessions.unwrap_or_default() {
        state.update(|collected: &mut Collected| {
            collected.scan.detector.forget(id);
            collected.asks.pending.retain(|finding| finding.id != id);
        })?;
        state.update(|recalled: &mut Recalled| recalled.mistakes.forget(id))?;
    }
    Ok(())
}

fn scan_new_lines(session: &Session) -> Result<Locked<Collected>, BookError> {
    let session_id = session.id()?;
    let Some(path) = session.transcript() else {
        return match &session.call.transcript_path {
            Some(given) => refused(format!("there is no transcript at {}", given.display())),
            None => refused("the hook's input has no transcript_path"),
        };
    };
    let mut state: Locked<Collected> = session.state()?.lock()?;
    let reports = state.scan.read(&session.book, &path)?;
    state.record(session.places(), session_id, &path, reports)?;
    Ok(state)
}

impl Collected {
    fn record(
        &mut self,
        places: &Places,
        session_id: &str,
        transcript: &std::path::Path,
        reports: Vec<Finding>,
    ) -> Result<(), BookError> {
        // Most turns find nothing, or only ordinary iteration, and need not open the inbox.
        let matters =
            |report: &Finding| report.worth > Worth::Skip || self.asks.has_reported(&report.id);
        if !reports.iter().any(matters) {
            return Ok(());
        }
        let declined = Declined::read(places)?;
        Inbox::update(places, |inbox| {
            inbox.note_transcript(places, session_id, transcript);
            for report in reports {
                if declined.has(&report) {
                    self.scan.detector.forget(&report.id);
                } else {
                    let (finding, novelty) = inbox.record(session_id, report);
                    self.asks.note(finding, novelty);
                }
            }
        })?;
        Ok(())
    }
}

impl Collector {
    pub fn program(self) -> &'static str {
        match self {
            Self::Gotchas => GOTCHAS_COLLECTOR,
            Self::Knowledge => KNOWLEDGE_COLLECTOR,
        }
    }
}
