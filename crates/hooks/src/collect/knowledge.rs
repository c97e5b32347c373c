//! knowledge-collector: one ask in a session that did implementation work.

use super::asks::{Asks, Occasion};
use super::verdict::{Filter, Verdict};
use super::{Collector, LazyInbox, prompts};
use lessonbook_book::{Book, BookError, InboxItem, Records, notices};
use lessonbook_core::detect::{Finding, Implementation};

pub fn judge(
    book: &Book,
    asks: &mut Asks,
    work: &Implementation,
    occasion: &Occasion,
    inbox: LazyInbox,
) -> Result<Verdict, BookError> {
    let mut verdict = Verdict::default();
    let decisions: Vec<&Finding> = work
        .decisions()
        .filter(|decision| !asks.closed.contains(&decision.id))
        .collect();
    if !work.is_enough(decisions.first().copied(), |_| false) {
        return Ok(verdict.stop(
            Filter::Implementation,
            "no two files, three edits, or edit with a decision",
        ));
    }
    verdict.pass(Filter::Implementation, "source files were edited");
    if let Some(reason) = occasion.reason_for_silence() {
        return Ok(verdict.stop(Filter::Timing, reason));
    }
    if asks.knowledge_asked || (asks.blind_ask_is_spent && decisions.is_empty()) {
        return Ok(verdict.stop(Filter::Timing, "the session has had its ask"));
    }

    let mut decision = None;
    if decisions.is_empty() {
        verdict.pass(Filter::AlreadyRecorded, "there is no decision to quote");
    } else {
        let records = Records::read(&book.places)?;
        for found in decisions {
            let was_asked = inbox.get(&found.id).is_some_and(InboxItem::was_ever_asked);
            if was_asked || records.of(found, inbox).is_some() {
                asks.closed.push(found.id.clone());
            } else {
                decision = decision.or(Some(found));
            }
        }
        if decision.is_none() {
            asks.blind_ask_is_spent = true;
            let why = "every decision of the session is recorded, declined or was asked about";
            return Ok(verdict.stop(Filter::AlreadyRecorded, why));
        }
        verdict.pass(Filter::AlreadyRecorded, "a decision is not recorded yet");
    }

    if !work.is_enough(decision, |edit| inbox.edit_was_asked_about(edit)) {
        let why = "these edits are a copy of another session's, which has had its ask";
        return Ok(verdict.stop(Filter::Timing, why));
    }
    if let Some(reason) = asks.reason_to_wait(Collector::Knowledge, occasion) {
        return Ok(verdict.stop(Filter::Timing, format!("it waits, as {reason}")));
    }
    let subject = format!("knowledge {}", book.places.project.key());
    if decision.is_none()
        && occasion.counts_against_the_day
        && !notices::take_turn(&book.places, &subject, notices::DAILY)?
    {
        asks.blind_ask_is_spent = true;
        let why = "the project has had today's ask with nothing to quote";
        return Ok(verdict.stop(Filter::Timing, why));
    }
    asks.knowledge_asked = true;
    Ok(verdict.ask(prompts::knowledge(book, decision, work.skill())))
}
