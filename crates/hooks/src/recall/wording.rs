//! What the agent and the user are told of a decision.

use super::quote_lessons;
use lessonbook_book::{Lesson, LessonSet, Session};
use lessonbook_core::hook::Reply;
use lessonbook_core::text;
use lessonbook_decide::{Effect, Ruling, Sifted};
use lessonbook_format::without_comments;
use lessonbook_store::log::or_logged;
use lessonbook_text::{Redacted, clip, one_line};
use std::cell::LazyCell;

/// With the host's words before them, these two then take three rows of 80 columns at most.
const LONGEST_TITLE: usize = 70;
const LONGEST_FACT_ON_SCREEN: usize = 70;
const LONGEST_FACT: usize = 300;
/// The host shows ten rows of a reason.
const LONGEST_ADVICE: usize = 300;

/// `None` if there is nothing to say, or the lessons have just been taken out of their files.
pub fn before_a_call(session: &Session, sifted: &Sifted) -> Option<Reply> {
    let lists = [&sifted.stops, &sifted.asks, &sifted.gives];
    let rulings = lists.into_iter().find(|rulings| !rulings.is_empty())?;
    let (lessons, quoted) = quote(session, rulings)?;
    let mut title = title_of(&lessons[0]);
    let Ruling { fact, effect, .. } = &rulings[0];
    if !fact.is_empty() {
        title += &format!(" ({})", Redacted::line(fact, LONGEST_FACT_ON_SCREEN));
    }
    let mut user = String::new();
    let reason = match effect {
        Effect::Ask => return Some(question(session, &title, &lessons)),
        _ if sifted.stops.is_empty() => {
            let lessons = quote_lessons(&session.book, &lessons);
            return Some(Reply::context(text!("about-a-file.md", lessons = lessons)));
        }
        Effect::Refuse => {
            user = first_guard_notice(session, &lessons).unwrap_or_default();
            text!("guard.md", title = title, lessons = quoted)
        }
        Effect::Question | Effect::Report => {
            text!("stop-question.md", title = title, lessons = quoted)
        }
        Effect::Introduce | Effect::Give => text!("stop-write.md", title = title, lessons = quoted),
        Effect::Pause => text!("stop.md", title = title, lessons = quoted),
    };
    Some(Reply::Deny { reason, user })
}

pub fn at_finish(session: &Session, stops: &[Ruling]) -> Option<String> {
    let (_, quoted) = quote(session, stops)?;
    Some(text!("stop-finish.md", lessons = quoted))
}

/// The lessons, if there are any, and a text that has the facts and then the lessons.
fn quote(session: &Session, rulings: &[Ruling]) -> Option<(Vec<Lesson>, String)> {
    let all = LazyCell::new(|| LessonSet::in_scope(session.places()));
    let mut lessons = Vec::new();
    let mut text = String::new();
    for Ruling { id, fact, .. } in rulings {
        let Ok(lesson) = all.find(id) else { continue };
        if !fact.is_empty() {
            let fact = Redacted::line(fact, LONGEST_FACT);
            text += &format!("Fact for \"{}\": {fact}.\n", title_of(lesson));
        }
        lessons.push(lesson.clone());
    }
    lessons.first()?;
    text += &quote_lessons(&session.book, &lessons);
    Some((lessons, text))
}

/// It is the user who reads it. Where nobody can answer, the agent gets it as the call's error.
fn question(session: &Session, title: &str, lessons: &[Lesson]) -> Reply {
    let mut lines = vec![text!("ask-first.md", title = title, id = lessons[0].id)];
    let advice = lessons[0].as_given().advice();
    lines.extend(advice.map(|advice| clip(&one_line(&advice), LONGEST_ADVICE)));
    lines.extend(first_guard_notice(session, lessons));
    Reply::Confirm(lines.join("\n"))
}

fn title_of(lesson: &Lesson) -> String {
    clip(&one_line(&without_comments(&lesson.title())), LONGEST_TITLE)
}

/// A clone brings its guards along, and the user may not know that it has any.
fn first_guard_notice(session: &Session, lessons: &[Lesson]) -> Option<String> {
    let is_shared = |lesson: &&Lesson| lesson.entry.is_guard() && !lesson.key().is_personal;
    let id = &lessons.iter().find(is_shared)?.id;
    let state = session.places().project_state();
    (*session.call.can_be_answered && or_logged(state.claim("guards"))).then(|| {
        format!("Lessonbook: this repository's lessons have guards. See `lessonbook show {id}`.")
    })
}
