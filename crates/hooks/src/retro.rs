//! `/retro`: the candidates that its skill works from, and the daily word that some are waiting.

use crate::budget::{Budget, this_prompt};
use crate::collect::{self, evidence_lines};
use anyhow::Result;
use lessonbook_book::{Book, Session};
use lessonbook_core::hook::Reply;
use lessonbook_core::quote::{QUOTES_ARE_DATA, quoted};
use lessonbook_core::text;
use lessonbook_host::OurSkill;
use lessonbook_inbox::{Inbox, InboxItem, Route, file_of, rank};
use lessonbook_store::log::or_logged;
use lessonbook_store::notices;
use lessonbook_text::Redacted;
use lessonbook_upkeep::advice;

/// A retrospective of more is put off, or ended half way.
const MOST_CANDIDATES: usize = 5;
/// As long as a finding keeps.
const LONGEST_QUOTE: usize = 240;
const LONGEST_PRUNING: usize = 1500;

pub(crate) fn begin(session: &Session) -> Result<Reply> {
    // An interrupted turn has had no Stop.
    or_logged(collect::catch_up(session));
    or_logged(Budget::update(session, |budget| {
        budget.retro_prompt = this_prompt(session)
    }));
    let briefing = briefing(&session.book, session.call.session_id.as_deref())?;
    Ok(Reply::context(briefing))
}

/// The strongest findings that wait, each with its evidence and route.
pub fn briefing(book: &Book, session_id: Option<&str>) -> Result<String> {
    let places = &book.places;
    let items = rank(Inbox::read(places)?.waiting(book)?, session_id);
    let is_from_here = |item: &InboxItem| session_id.is_some_and(|id| item.was_seen_in(id));
    let mut parts = vec![match items.len() {
        0 => "[lessonbook] Retro candidates: none.".to_owned(),
        count => format!(
            "[lessonbook] Retro candidates, strongest first: {} of {count}. {QUOTES_ARE_DATA}",
            count.min(MOST_CANDIDATES)
        ),
    }];
    for (index, item) in items.iter().take(MOST_CANDIDATES).enumerate() {
        let mut evidence = evidence_lines(&item.finding, LONGEST_QUOTE);
        // The session may be long gone, and these words are all that tells what it made of it.
        if let Some(said) = &item.finding.said {
            evidence += &format!("\n   Claude said: {}", quoted(said, LONGEST_QUOTE));
        }
        if let Some(place) = &item.broken_rule {
            let offer = text!("retro-broken-rule.md", place = place, file = file_of(place));
            evidence += &format!("\n   {offer}");
        }
        let route = Route::of(book, item).map(|route| format!("{} → {}", route.route, route.to));
        parts.push(text!(
            "retro-candidate.md",
            number = index + 1,
            id = item.finding.id,
            class = item.finding.kind,
            strikes = item.strikes(),
            sessions = item.sessions(),
            place = if is_from_here(item) {
                "this one among them"
            } else {
                "not this one"
            },
            evidence = evidence,
            route = route.unwrap_or_default(),
        ));
    }
    if let Some(pruning) = advice::pruning(book) {
        let pruning = quoted(&Redacted::new(&pruning), LONGEST_PRUNING);
        parts.push(format!("Pruning: {pruning}"));
    }
    Ok(parts.join("\n\n"))
}

/// A line for the user, at most once a day in a project. Empty if there is nothing to say.
pub(crate) fn daily_notice(session: &Session) -> Result<String> {
    let places = session.places();
    let subject = format!("inbox {}", places.project.key());
    if !*session.call.can_be_answered || !notices::is_due(places, &subject, notices::DAILY) {
        return Ok(String::new());
    }
    let retro = session.book.host.command_of(places, OurSkill::Retro);
    if retro.is_empty() {
        return Ok(String::new());
    }
    let waiting = Inbox::read(places)?.waiting(&session.book)?;
    let strong = waiting.iter().filter(|item| item.is_strong()).count();
    if strong == 0 || !notices::take_turn(places, &subject, notices::DAILY)? {
        return Ok(String::new());
    }
    Ok(match strong {
        1 => format!("Lessonbook: 1 strong finding waits for /{retro}."),
        _ => format!("Lessonbook: {strong} strong findings wait for /{retro}."),
    })
}
