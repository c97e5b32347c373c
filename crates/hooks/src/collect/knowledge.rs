//! knowledge-collector: one ask in a session that did implementation work.

use super::asks::{Asks, Occasion};
use super::gotchas::{ALREADY_RECORDED, TIMING};
use super::{Collector, LazyInbox, Verdict, prompts};
use lessonbook_book::{Book, BookError};
use lessonbook_detect::{Finding, Implementation};

const IMPLEMENTATION: &str = "implementation";

pub fn judge(
    book: &Book,
    asks: &mut Asks,
    work: &Implementation,
    occasion: &Occasion,
    inbox: LazyInbox,
) -> Result<Verdict, BookError> {
    let mut verdict = Verdict::default();
    let candidates: Vec<&Finding> = work
        .decisions()
        .filter(|decision| !asks.closed.contains(&decision.id))
        .collect();
    if !work.is_enough(!candidates.is_empty(), |_| false) {
        return verdict.stopped(
            IMPLEMENTATION,
            "no two files, three edits, or edit with a decision",
        );
    }
    verdict.passed(IMPLEMENTATION, "source files were edited");
    let is_spent = asks.knowledge_asked || (asks.blind_ask_is_spent && candidates.is_empty());
    if let Some(reason) = occasion
        .reason_for_silence()
        .or(is_spent.then_some("the session has had its ask"))
    {
        return verdict.stopped(TIMING, reason);
    }

    let mut evidence = None;
    if !candidates.is_empty() {
        let records = book.records()?;
        let is_known = |decision: &&Finding| {
            records.of(decision, inbox).is_some() || inbox.was_asked_anywhere(&decision.id)
        };
        let (known, new): (Vec<&Finding>, Vec<&Finding>) =
            candidates.into_iter().partition(is_known);
        asks.closed
            .extend(known.iter().map(|decision| decision.id.clone()));
        evidence = new.first().copied();
        if evidence.is_none() {
            asks.blind_ask_is_spent = true;
            return verdict.stopped(
                ALREADY_RECORDED,
                "every decision of the session is recorded, declined or was asked about",
            );
        }
    }
    verdict.passed(
        ALREADY_RECORDED,
        if evidence.is_some() {
            "a decision is not recorded yet"
        } else {
            "there is no decision to quote"
        },
    );
    if !work.is_enough(evidence.is_some(), |edit| inbox.edit_was_asked_about(edit)) {
        return verdict.stopped(
            TIMING,
            "these edits are a copy of another session's, which has had its ask",
        );
    }
    if let Some(reason) = asks.reason_to_wait(Collector::Knowledge, occasion) {
        return verdict.stopped(TIMING, format!("it waits, as {reason}"));
    }
    if evidence.is_none()
        && occasion.counts_against_the_day
        && !book.take_turn(&format!("knowledge {}", book.places.project.key()), 1)?
    {
        asks.blind_ask_is_spent = true;
        return verdict.stopped(
            TIMING,
            "the project has had today's ask with nothing to quote",
        );
    }
    asks.knowledge_asked = true;
    verdict
        .asked
        .extend(evidence.map(|decision| decision.id.clone()));
    Ok(Verdict {
        prompt: Some(prompts::knowledge(book, evidence, work.skill())),
        ..verdict
    })
}
