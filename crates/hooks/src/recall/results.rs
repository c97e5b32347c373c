//! Answers a failure at once: with the lesson that knows its error, or with what worked the last time.

use super::{quote_lessons, read_live, update_live};
use crate::run::{Session, or_logged};
use crate::wording::{QUOTES_ARE_DATA, quoted};
use lessonbook_book::{Lesson, Use};
use lessonbook_detect::{Failure, Fix};
use lessonbook_host::{Outcome, ToolRun};
use lessonbook_text::{Redacted, stable_hash};

const MOST_LESSONS: usize = 3;

pub fn after_result(session: &Session, run: &ToolRun) -> String {
    if matches!(run.outcome, Outcome::Refused | Outcome::Protocol) {
        return String::new();
    }
    let failure = Failure::of(run, &session.book.patterns());
    let earlier_fix = follow(session, run, failure.as_ref());
    let has_failed = failure.is_some() || run.outcome == Outcome::Failed;
    let help = || {
        let way = match earlier_fix? {
            Fix::Worked(commands) => format!(
                "What worked then: {} {QUOTES_ARE_DATA}",
                quoted(&commands, 200)
            ),
            Fix::Known(remedy) => format!("{remedy}."),
        };
        Some(format!(
            "[lessonbook] This failure has happened before. {way} The current directory is {}",
            Redacted::line(&run.cwd, 300)
        ))
    };
    lessons_for(session, run, has_failed)
        .or_else(help)
        .unwrap_or_default()
}

/// Tells the session's own tracker about the result, and gives what got past this failure before.
fn follow(session: &Session, run: &ToolRun, failure: Option<&Failure>) -> Option<Fix> {
    if failure.is_none() && !read_live(session).mistakes.has_open_episodes() {
        return None;
    }
    let id = failure
        .filter(|failure| !failure.is_noise())
        .map(Failure::id);
    let agent = session.call.agent_id.as_ref().map(stable_hash);
    let in_session = update_live(session, |live| {
        let fix = id
            .as_ref()
            .and_then(|id| live.mistakes.what_worked(id).cloned());
        live.mistakes.ran(run, failure, agent);
        live.mistakes.keep_only_fixes();
        fix
    });
    in_session.flatten().or_else(|| {
        or_logged(session.book.inbox())
            .get(&id?)?
            .finding
            .fix
            .clone()
    })
}

fn lessons_for(session: &Session, run: &ToolRun, has_failed: bool) -> Option<String> {
    let book = &session.book;
    let keys = book.error_triggers().matching(&book.places, &run.output);
    if keys.is_empty() || (!has_failed && Failure::is_only_a_view(run)) {
        return None;
    }
    let shelf = book.shelf();
    let mut lessons: Vec<&Lesson> = keys
        .iter()
        .filter_map(|key| shelf.find(&key.id).ok())
        .collect();
    book.usage().most_useful_first(&mut lessons);
    lessons.truncate(MOST_LESSONS);
    let came_back = update_live(session, |live| {
        let known = lessons
            .iter()
            .filter(|lesson| !live.given.insert(lesson.id.clone()) && has_failed);
        known
            .map(|lesson| (lesson.key(), Use::CameBack))
            .collect::<Vec<_>>()
    });
    let recalled = lessons.iter().map(|lesson| (lesson.key(), Use::Recalled));
    or_logged(
        book.count(
            &recalled
                .chain(came_back.unwrap_or_default())
                .collect::<Vec<_>>(),
        ),
    );
    (!lessons.is_empty()).then(|| {
        format!(
            "[lessonbook] A recorded lesson knows this error.\n{}",
            quote_lessons(session, &lessons)
        )
    })
}
