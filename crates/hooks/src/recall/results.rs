//! Answers a failure at once with the lesson that knows its error.

use super::{MOST_QUOTED, Recalled, quote_lessons};
use lessonbook_book::store::log::or_logged;
use lessonbook_book::{ErrorTriggers, Lesson, LessonSet, LessonUse, Session, Usage};
use lessonbook_core::detect::Failure;
use lessonbook_core::event::{Outcome, ToolRun};

use lessonbook_core::text;

/// The lessons that know the error in a result.
pub fn after_result(session: &Session, run: &ToolRun, failure: Option<&Failure>) -> Option<String> {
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
