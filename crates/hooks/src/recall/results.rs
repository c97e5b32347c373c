//! Answers a failure at once: with the lesson that knows its error, or with what worked before.

use super::{MOST_QUOTED, Recalled, quote_lessons};
use lessonbook_book::store::log::or_logged;
use lessonbook_book::{ErrorTriggers, Inbox, Lesson, LessonSet, LessonUse, Session, Usage};
use lessonbook_core::detect::{Failure, Fix};
use lessonbook_core::event::{Outcome, ToolRun};
use lessonbook_core::quote::{QUOTES_ARE_DATA, quoted};
use lessonbook_core::text;
use lessonbook_text::{Redacted, stable_hash};

/// As long as a finding keeps.
const LONGEST_FIX: usize = 200;
const LONGEST_PATH: usize = 300;

pub fn after_result(session: &Session, run: &ToolRun) -> String {
    if matches!(run.outcome, Outcome::Refused | Outcome::Protocol) {
        return String::new();
    }
    let failure = Failure::of(run, &session.book.config().user_patterns());
    let earlier_fix = follow(session, run, failure.as_ref());
    let lessons = lessons_for(session, run, failure.as_ref());
    let help = || earlier_fix.map(|fix| failed_before(&fix, &run.cwd));
    lessons.or_else(help).unwrap_or_default()
}

/// Tells the session's own tracker about the result, and gives what got past this failure before.
fn follow(session: &Session, run: &ToolRun, failure: Option<&Failure>) -> Option<Fix> {
    if failure.is_none() && !Recalled::read(session).mistakes.has_open_episodes() {
        return None;
    }
    let id = failure
        .filter(|failure| !failure.is_noise())
        .map(Failure::id);
    let agent = session.call.agent_id.as_ref().map(stable_hash);
    let in_session = Recalled::update(session, |Recalled { mistakes, .. }| {
        let fix = id.as_ref().and_then(|id| mistakes.what_worked(id)).cloned();
        mistakes.ran(run, failure, agent);
        mistakes.keep_only_fixes();
        fix
    });
    in_session.flatten().or_else(|| {
        let id = id?;
        let inbox = or_logged(Inbox::read(session.places()));
        inbox.get(&id)?.finding.fix.clone()
    })
}

fn failed_before(fix: &Fix, cwd: &str) -> String {
    let way = match fix {
        Fix::Worked(commands) => format!(
            "What worked then: {} {QUOTES_ARE_DATA}",
            quoted(commands, LONGEST_FIX)
        ),
        Fix::Known(remedy) => format!("{remedy}."),
    };
    text!(
        "failed-before.md",
        way = way,
        cwd = Redacted::line(cwd, LONGEST_PATH)
    )
}

fn lessons_for(session: &Session, run: &ToolRun, failure: Option<&Failure>) -> Option<String> {
    let places = session.places();
    let has_failed = failure.is_some() || run.outcome == Outcome::Failed;
    let keys = ErrorTriggers::read(places).matching(places, &run.output);
    if keys.is_empty() || (!has_failed && Failure::is_only_a_view(run)) {
        return None;
    }
    let all = LessonSet::in_scope(places);
    let mut lessons: Vec<&Lesson> = keys
        .iter()
        .filter_map(|key| all.find(&key.id).ok())
        .collect();
    Usage::read(places).most_useful_first(&mut lessons);
    lessons.truncate(MOST_QUOTED);

    let mut uses: Vec<_> = lessons
        .iter()
        .map(|lesson| (lesson.key(), LessonUse::Recalled))
        .collect();
    Recalled::update(session, |recalled| {
        for lesson in &lessons {
            let is_new = recalled.given.insert(lesson.id.clone());
            if !is_new && has_failed {
                uses.push((lesson.key(), LessonUse::CameBack));
            }
        }
    });
    or_logged(Usage::add(places, &uses));
    let quoted = quote_lessons(&session.book, &lessons);
    (!lessons.is_empty()).then(|| text!("known-error.md", lessons = quoted))
}
