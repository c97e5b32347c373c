//! What has been read of a session, and what has been done about it.

use super::asks::Asks;
use crate::watched::WATCHED;
use anyhow::{Result, bail};
use lessonbook_book::{Book, Session};
use lessonbook_detect::{Finding, Worth, upgrade};
use lessonbook_format::Draft;
use lessonbook_inbox::scan::Scan;
use lessonbook_inbox::{Declined, Inbox};
use lessonbook_store::{Locked, Places, StateFile};
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Collected {
    pub scan: Scan,
    pub asks: Asks,
}

/// The inbox knows what was asked too, so losing this costs only a second reading.
const COLLECTED: StateFile<Collected> = StateFile::named("scan.json").hot().upgraded_by(upgrade);

/// Puts what has happened since the last Stop into the inbox, and asks nothing.
pub(crate) fn catch_up(session: &Session) -> Result<()> {
    // A session that ends before its first prompt has no transcript.
    if session.transcript().is_none() {
        return Ok(());
    }
    let mut state = Collected::with_new_lines(session)?;
    state.asks.pending.clear();
    Ok(state.save()?)
}

/// Keeps the collectors from asking about what a draft says. Returns the id of its finding, if it
/// names one or is plainly about one. That finding is in the inbox by then.
pub(crate) fn note_proposal(session: &Session, draft: &Draft) -> Result<Option<String>> {
    let mut state = match session.transcript() {
        Some(_) => Collected::with_new_lines(session)?,
        None => session.state()?.lock(COLLECTED)?,
    };
    let inbox = Inbox::read(session.places())?;
    let line = state.scan.last_line;
    let finding = state.asks.note_proposal(draft, line, &inbox);
    state.save()?;
    Ok(finding)
}

/// Whether the finding has been asked about or proposed in this session, or is our own doing.
pub(crate) fn needs_no_hint(session: &Session, id: &str) -> Result<bool> {
    let Collected { mut scan, asks } = session.state()?.read(COLLECTED)?;
    // Only the transcript tells which calls were made together. The turn is not over, so what is
    // read here is not kept.
    if let Some(path) = session.transcript() {
        scan.read(&session.book, &path)?;
    }
    Ok(asks.closed.contains(id) || scan.detector.is_our_doing(id))
}

/// Declines a finding for good, and takes its evidence out of all our state.
pub fn decline(places: &Places, id: &str) -> Result<()> {
    let inbox = Inbox::read(places)?;
    let sessions = inbox.get(id).map(|item| item.session_states(places));
    Declined::add(places, id)?;
    // Every update leaves out what is declined.
    Inbox::update(places, |_| ())?;
    for state in sessions.unwrap_or_default() {
        state.update(COLLECTED, |collected| {
            collected.scan.detector.forget(id);
            collected.asks.pending.retain(|finding| finding.id != id);
        })?;
        state.update(WATCHED, |watched| watched.forget(id))?;
    }
    Ok(())
}

impl Collected {
    pub fn with_new_lines(session: &Session) -> Result<Locked<Self>> {
        let session_id = session.id()?;
        let Some(path) = session.transcript() else {
            match &session.call.transcript_path {
                Some(given) => bail!("there is no transcript at {}", given.display()),
                None => bail!("the hook's input has no transcript_path"),
            }
        };
        let mut state = session.state()?.lock(COLLECTED)?;
        let reports = state.scan.read(&session.book, &path)?;
        state.record(&session.book, session_id, &path, reports)?;
        let Self { scan, asks } = &mut *state;
        if !scan.proposals.is_empty() {
            asks.note_proposals_in(scan, &Inbox::read(session.places())?);
        }
        Ok(state)
    }

    fn record(
        &mut self,
        book: &Book,
        session_id: &str,
        transcript: &Path,
        reports: Vec<Finding>,
    ) -> Result<()> {
        let places = &book.places;
        // Most turns find nothing, or only ordinary iteration, and need not open the inbox.
        let matters =
            |report: &Finding| report.worth > Worth::Skip || self.asks.has_reported(&report.id);
        if !reports.iter().any(matters) {
            return Ok(());
        }
        let declined = Declined::read(places)?;
        Inbox::update(places, |inbox| {
            inbox.note_transcript(book, session_id, transcript);
            for report in reports {
                if declined.has_id(&report.id) {
                    self.scan.detector.forget(&report.id);
                } else {
                    self.asks.note(inbox.record(session_id, report));
                }
            }
        })?;
        Ok(())
    }
}
