//! memory-health-check: four lines, once a session.

use crate::run::{Session, or_logged};
use lessonbook_book::BookError;
use lessonbook_host::Reply;
use lessonbook_text::Redacted;

const MOST_ADVICE: usize = 4;
const DAYS_BETWEEN_OFFERS: i64 = 7;

pub fn once_a_session(session: &Session) -> Result<Reply, BookError> {
    if !session.state()?.claim("health")? {
        return Ok(Reply::Silent);
    }
    let book = &session.book;
    or_logged(crate::prune_old_sessions(book));
    let health = book.health();
    let mut lines = health.lines.to_vec();
    let is_due = |subject: &str| {
        session.can_be_answered() && or_logged(book.take_turn(subject, DAYS_BETWEEN_OFFERS))
    };
    let due = |is_warning: bool| {
        let due = health
            .advice
            .iter()
            .filter(|advice| advice.is_warning == is_warning && is_due(&advice.subject));
        due.take(MOST_ADVICE)
            .map(|advice| Redacted::line(&advice.text, 900).to_string())
            .collect::<Vec<_>>()
    };
    let mut offers = due(true);
    if !offers.is_empty() {
        offers.extend(due(false));
        lines.push(format!(
            "After the user's own request is done, offer this once, and change nothing unless they agree: {}. To retire or promote, call AskUserQuestion (with a header and two options) with the question `[lessonbook retire ID]`, or `[lessonbook promote ID]` and a line `to: skill`, `claude-md` or `guard`.",
            offers.join(" | ")
        ));
    }
    Ok(Reply::Print(
        lines
            .iter()
            .map(|line| format!("[HEALTH] {line}"))
            .collect::<Vec<_>>()
            .join("\n"),
    ))
}
