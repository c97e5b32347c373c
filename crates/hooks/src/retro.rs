//! `/retro`: the candidates that its skill works from, and the daily word that some are waiting.

use crate::recall::{Live, read_live};
use crate::run::{Session, or_logged};
use crate::wording::{QUOTES_ARE_DATA, quoted};
use lessonbook_book::{Book, BookError, Item};
use lessonbook_host::Reply;
use std::fmt::Write;

pub const SKILL: &str = "retro";
/// Tells our skills from the user's own of the same name.
pub const SKILL_MARK: &str = "<!-- Installed by `lessonbook install`, which rewrites this file. Delete this line to make it yours. -->";
const MOST_CANDIDATES: usize = 5;

pub(crate) fn is_ours(book: &Book) -> bool {
    let text = book
        .find_skill(SKILL)
        .and_then(|home| book.places.read(&book.path_in(&home, "SKILL.md")).ok()?);
    text.is_none_or(|text| text.contains(SKILL_MARK))
}

pub(crate) fn begin(session: &Session) -> Result<Reply, BookError> {
    // An interrupted turn has had no Stop.
    or_logged(crate::collect::catch_up(session));
    let prompt = session.call.prompt_id.clone().unwrap_or_default();
    or_logged(
        session
            .state()?
            .update(|live: &mut Live| live.retro_prompt = Some(prompt)),
    );
    Ok(Reply::context(briefing(
        &session.book,
        session.call.session_id.as_deref(),
    )?))
}

pub(crate) fn is_running(session: &Session) -> bool {
    read_live(session).retro_prompt == Some(session.call.prompt_id.clone().unwrap_or_default())
}

/// The strongest findings that wait, each with its evidence and routes.
pub fn briefing(book: &Book, session_id: Option<&str>) -> Result<String, BookError> {
    let mut items = book.waiting()?;
    let is_from_here = |item: &Item| session_id.is_some_and(|id| item.was_seen_in(id));
    items.sort_by_key(|item| {
        (
            !item.finding.harmful,
            !item.is_strong(),
            item.sessions() < 2,
            !is_from_here(item),
        )
    });
    let mut text = match items.len() {
        0 => "[lessonbook] Retro candidates: none.".to_owned(),
        count => format!(
            "[lessonbook] Retro candidates, strongest first: {} of {count}. {QUOTES_ARE_DATA}",
            count.min(MOST_CANDIDATES)
        ),
    };
    for (number, item) in (1..).zip(items.iter().take(MOST_CANDIDATES)) {
        let place = if is_from_here(item) {
            "this one among them"
        } else {
            "not this one"
        };
        let routes: Vec<String> = book
            .routes(item)
            .iter()
            .map(|route| format!("{} → {}", route.route, route.to))
            .collect();
        write!(
            text,
            "\n\n{number}. id {}, a {}, seen {} time(s) in {} session(s), {place}",
            item.finding.id,
            item.class(),
            item.strikes(),
            item.sessions()
        )
        .ok();
        write!(
            text,
            "\n{}\n   routes: {}",
            crate::collect::evidence_lines(&item.finding, 240),
            routes.join("; ")
        )
        .ok();
    }
    let pruning = book.health().advice.into_iter().find(|advice| {
        advice.subject.starts_with("full") && advice.subject.ends_with("lessons.md")
    });
    if let Some(advice) = pruning {
        write!(
            text,
            "\n\nPruning: {}",
            quoted(&lessonbook_text::Redacted::new(&advice.text), 1500)
        )
        .ok();
    }
    Ok(text)
}

/// A line for the user, at most once a day in a project. Empty if there is nothing to say.
pub(crate) fn daily_notice(session: &Session) -> Result<String, BookError> {
    let (book, subject) = (
        &session.book,
        format!("inbox {}", session.book.places.project.key()),
    );
    if !session.can_be_answered() || !book.is_due(&subject, 1) {
        return Ok(String::new());
    }
    Ok(
        match book
            .waiting()?
            .iter()
            .filter(|item| item.is_strong())
            .count()
        {
            0 => String::new(),
            _ if !book.take_turn(&subject, 1)? => String::new(),
            1 => "Lessonbook: 1 strong finding waits for /retro.".to_owned(),
            count => format!("Lessonbook: {count} strong findings wait for /retro."),
        },
    )
}
