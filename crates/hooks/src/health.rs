//! memory-health-check: four lines, once a session.

use anyhow::Result;
use lessonbook_book::Session;
use lessonbook_core::hook::{Hook, Reply};
use lessonbook_core::text;
use lessonbook_store::log::or_logged;
use lessonbook_store::notices;
use lessonbook_text::Redacted;
use lessonbook_upkeep::advice::{Advice, Health, Topic};

/// More at once would be a chore. The rest comes in the next session.
const MOST_ADVICE: usize = 4;
/// Enough for a file's name and five entries with their commands.
const LONGEST_ADVICE: usize = 900;

pub fn once_a_session(session: &Session) -> Result<Reply> {
    // A host with events of its own may not take plain text.
    if matches!(session.call.hook, Hook::Other) || !session.state()?.claim("health")? {
        return Ok(Reply::Silent);
    }
    or_logged(session.prune_old_ones());
    let health = Health::of(&session.book);
    let mut lines = Vec::from_iter(health.lines.into_iter().map(|line| line.text));

    let (warnings, remarks): (Vec<_>, Vec<_>) = health
        .advice
        .into_iter()
        .partition(|advice| advice.topic != Topic::Remark);
    let mut offers = due(session, &warnings);
    if !offers.is_empty() {
        offers.extend(due(session, &remarks));
        lines.push(text!(
            "health-offer.md",
            offers = offers.join(" | "),
            question_tool = session.book.host.facts().question_tool
        ));
    }
    let lines = lines.join("\n[HEALTH] ");
    Ok(Reply::Print(format!("[HEALTH] {lines}")))
}

/// The advice that has not been offered this week.
fn due(session: &Session, advice: &[Advice]) -> Vec<String> {
    let take_turn = |key: &str| notices::take_turn(session.places(), key, notices::WEEKLY);
    let is_due =
        |advice: &&Advice| *session.call.can_be_answered && or_logged(take_turn(&advice.key));
    let due = advice.iter().filter(is_due).take(MOST_ADVICE);
    due.map(|advice| Redacted::line(&advice.text, LONGEST_ADVICE).to_string())
        .collect()
}
