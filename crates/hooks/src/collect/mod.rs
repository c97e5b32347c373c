//! The two collectors. They share one scan of a session: whichever gets its lock first reads the new lines for both.

mod asks;
mod gotchas;
mod knowledge;
mod prompts;
mod replay;
mod scan;

pub use prompts::evidence_lines;
pub(crate) use replay::replay_one_stop;
pub use replay::{Replayed, replay};
pub use scan::findings_in;

use crate::recall::read_live;
use crate::run::{Session, or_logged};
use asks::{Asks, Occasion};
use lessonbook_book::{Book, BookError, Declined, Inbox};
use lessonbook_host::{Reply, Stop};
use lessonbook_store::{Locked, Stored};
use scan::Scan;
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

/// What a collector decided at one Stop.
#[derive(Default)]
struct Verdict {
    /// Each filter that was reached, and what it said.
    filters: Vec<(&'static str, String)>,
    prompt: Option<String>,
    /// The ids of the findings in the prompt.
    asked: Vec<String>,
    /// The lessons that the prompt offers to replace.
    offered_to_replace: Vec<String>,
}

impl Verdict {
    fn passed(&mut self, filter: &'static str, why: impl Into<String>) {
        self.filters
            .push((filter, format!("passed: {}", why.into())));
    }

    fn stopped(mut self, filter: &'static str, why: impl Into<String>) -> Result<Self, BookError> {
        self.filters
            .push((filter, format!("stopped: {}", why.into())));
        Ok(self)
    }
}

/// The inbox, read only if a collector gets as far as needing it.
type LazyInbox<'a> = &'a dyn std::ops::Deref<Target = Inbox>;

pub(crate) fn at_stop(
    session: &Session,
    stop: &Stop,
    collector: Collector,
) -> Result<Reply, BookError> {
    let (book, session_id) = (&session.book, session.id()?);
    let mut state = scan_new_lines(session)?;
    let Collected { scan, asks } = &mut *state;
    let occasion = Occasion {
        can_be_answered: session.can_be_answered(),
        is_continuation: stop.is_continuation,
        has_background_tasks: stop.has_background_tasks,
        closing: stop
            .closing_message
            .as_deref()
            .map_or(scan.closing, |message| {
                asks::Closing::of(message, book.config())
            }),
        in_loop: crate::guardrails::covers_turn(session, scan.turn_line),
        counts_against_the_day: true,
    };
    let inbox = LazyCell::new(|| or_logged(book.inbox()));
    let was_given = |id: &str| read_live(session).given.contains(id);
    let verdict = match collector {
        Collector::Gotchas => gotchas::judge(book, asks, &occasion, &inbox, &was_given),
        Collector::Knowledge => knowledge::judge(
            book,
            asks,
            scan.detector.implementation(),
            &occasion,
            &inbox,
        ),
    }?;
    let last_edit = scan
        .detector
        .implementation()
        .last_edit()
        .filter(|_| collector == Collector::Knowledge);
    // If "already asked" cannot be saved, nothing is asked.
    state.save()?;
    let Some(prompt) = verdict.prompt else {
        return Ok(Reply::Silent);
    };
    book.update_inbox(|inbox| {
        verdict
            .asked
            .iter()
            .for_each(|id| inbox.mark_asked(session_id, id));
        inbox.offered_to_replace.extend(verdict.offered_to_replace);
        inbox.mark_edits_asked_about(last_edit);
    })?;
    Ok(session.send_back(prompt))
}

/// Puts what has happened since the last Stop into the inbox, and asks nothing.
pub(crate) fn catch_up(session: &Session) -> Result<(), BookError> {
    // A session that ends before its first prompt has no transcript.
    if session.transcript().is_none() {
        return Ok(());
    }
    let mut state = scan_new_lines(session)?;
    state.asks.leave_to_inbox();
    Ok(state.save()?)
}

fn scan_new_lines(session: &Session) -> Result<Locked<Collected>, BookError> {
    let (book, session_id) = (&session.book, session.id()?);
    let given = session.call.transcript_path.as_deref();
    let path = session.transcript().ok_or_else(|| {
        BookError::Refused(given.map_or(
            "the hook's input has no transcript_path".to_owned(),
            |path| format!("there is no transcript at {}", path.display()),
        ))
    })?;
    let mut state: Locked<Collected> = session.state()?.lock()?;
    let findings = state.scan.read(&path, book)?;
    let declined = if findings.is_empty() {
        Declined::default()
    } else {
        book.declined()?
    };
    let (unwanted, findings): (Vec<_>, Vec<_>) = findings
        .into_iter()
        .partition(|finding| declined.has(finding));
    for finding in unwanted {
        state.scan.detector.forget(&finding.id);
    }
    note_findings(book, session_id, findings, &mut state.asks)?;
    Ok(state)
}

fn note_findings(
    book: &Book,
    session_id: &str,
    findings: Vec<lessonbook_detect::Finding>,
    asks: &mut Asks,
) -> Result<(), BookError> {
    // Most turns find nothing, or only ordinary iteration, and need not open the inbox.
    if findings.iter().any(|finding| {
        finding.worth > lessonbook_detect::Worth::Skip || asks.has_reported(&finding.id)
    }) {
        book.update_inbox(|inbox| {
            for mut finding in findings {
                let standing = inbox.record(session_id, &mut finding);
                asks.note(finding, standing);
            }
        })?;
    }
    Ok(())
}

/// Declines a finding for good, and takes its evidence out of all our state.
pub fn decline(book: &Book, id: &str) -> Result<(), BookError> {
    let sessions = book
        .inbox()?
        .get(id)
        .map(|item| item.session_states(&book.places));
    book.decline(id)?;
    book.update_inbox(|_| ())?;
    for state in sessions.unwrap_or_default() {
        state.update(|collected: &mut Collected| {
            collected.scan.detector.forget(id);
            collected.asks.pending.retain(|finding| finding.id != id);
        })?;
        state.update(|live: &mut crate::recall::Live| live.mistakes.forget(id))?;
    }
    Ok(())
}
