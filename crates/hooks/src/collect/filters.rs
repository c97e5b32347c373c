//! What each collector decides at one Stop, and why.

use super::asks::Asks;
use super::occasion::Occasion;
use super::prompts::{self, Ask};
use crate::budget::Brief;
use anyhow::Result;
use lessonbook_book::Book;
use lessonbook_detect::{Finding, Written};
use lessonbook_inbox::{Inbox, Records};
use lessonbook_store::log::or_logged;
use lessonbook_store::notices::{self, DAILY};

pub const SUCCESS_SKIP: &str = "success-skip";
const FAILURE_DETECT: &str = "failure-detect";
const ALREADY_RECORDED: &str = "already-recorded";
const IMPLEMENTATION: &str = "implementation";
const TIMING: &str = "timing";

/// Each collector's filters, in the order in which they are applied.
pub const OF_GOTCHAS: &[&str] = &[SUCCESS_SKIP, FAILURE_DETECT, ALREADY_RECORDED, TIMING];
pub const OF_KNOWLEDGE: &[&str] = &[IMPLEMENTATION, TIMING];

pub const WRITTEN_IN_ANSWER: &str = "Claude wrote to its instructions in answer";

pub enum Verdict {
    Ask(Ask),
    /// By this filter, for this reason.
    Stopped(&'static str, String),
}

pub fn gotchas(asks: &mut Asks, occasion: &Occasion) -> Result<Verdict> {
    let book = occasion.book;
    let mut pending = std::mem::take(&mut asks.pending);
    let proposed_at = asks.proposed_at.take();
    if occasion.closing.has_marker {
        return stopped(SUCCESS_SKIP, "the closing message has a completion marker");
    }
    if pending.is_empty() {
        return stopped(FAILURE_DETECT, "no finding is worth asking about");
    }

    let reasons = drop_recorded(book, &mut pending)?;
    if pending.is_empty() {
        return stopped(ALREADY_RECORDED, &reasons.join("; "));
    }

    if let Some(reason) = occasion.silence() {
        return stopped(TIMING, reason);
    }
    // A wake-up costs a turn even if no dialog follows, and only a Save earns it back.
    if asks.gotcha_asks.saturating_sub(occasion.budget().saves) >= book.config().asks_per_session {
        return stopped(TIMING, "the session has had its asks");
    }
    // A subagent's finding has a line of another transcript, so in this turn lines do not count.
    let is_judged = |finding: &mut Finding| {
        proposed_at.is_some_and(|line| line >= occasion.scan.turn_line || line >= finding.at.line)
    };
    for finding in pending.extract_if(.., is_judged) {
        asks.close(&finding.id);
    }
    if pending.is_empty() {
        return stopped(TIMING, "Claude has proposed a lesson in this turn");
    }
    asks.pending = pending;
    match occasion.reason_to_wait(&mut asks.gotcha_waits) {
        Some(reason) => stopped(TIMING, reason),
        None => Ok(Verdict::Ask(prompts::gotchas(book, &asks.pending))),
    }
}

/// Only the agent can tell whether a design was chosen, so it is asked to look back over its work.
pub fn knowledge(asks: &mut Asks, occasion: &Occasion) -> Result<Verdict> {
    let book = occasion.book;
    let work = &occasion.scan.detector.implementation;
    if !work.is_enough() {
        return stopped(IMPLEMENTATION, "fewer than two source files or three edits");
    }
    if asks.knowledge_asked {
        return stopped(TIMING, "the session has had its look back");
    }
    if !work.is_substantial() && occasion.budget().brief != Brief::NotGiven {
        return stopped(TIMING, "the brief asks for decisions in work of this size");
    }
    if let Some(reason) = occasion.silence() {
        return stopped(TIMING, reason);
    }
    // A replay leaves the day's other sessions out.
    if occasion.session.is_some() && !notices::is_due(&book.places, &look_back(book), DAILY) {
        return stopped(TIMING, "the project has had today's look back");
    }
    match occasion.reason_to_wait(&mut asks.knowledge_waits) {
        Some(reason) => stopped(TIMING, reason),
        None => Ok(Verdict::Ask(prompts::knowledge(book, work.skill.as_ref()))),
    }
}

/// Its name among the daily notices.
pub fn look_back(book: &Book) -> String {
    format!("knowledge {}", book.places.project.key())
}

/// Returns why each was dropped.
fn drop_recorded(book: &Book, findings: &mut Vec<Finding>) -> Result<Vec<String>> {
    let records = Records::read(book)?;
    let inbox = or_logged(Inbox::read(&book.places));
    let mut reasons = Vec::new();
    findings.retain(|finding| {
        match records.of(finding, &inbox) {
            Some(recorded) => reasons.push(recorded.reason()),
            None if finding.written == Written::No => return true,
            None => reasons.push(WRITTEN_IN_ANSWER.to_owned()),
        }
        false
    });
    Ok(reasons)
}

fn stopped(filter: &'static str, why: &str) -> Result<Verdict> {
    Ok(Verdict::Stopped(filter, why.to_owned()))
}
