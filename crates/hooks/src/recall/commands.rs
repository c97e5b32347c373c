//! Stops a command that a lesson names: once a session, or every time for a guard.

use super::{MOST_QUOTED, Recalled, quote_lessons};
use lessonbook_book::store::log::or_logged;
use lessonbook_book::{CommandTriggers, Lesson, LessonKey, LessonSet, LessonUse, Session};
use lessonbook_book::{TriggerLine, Usage};
use lessonbook_core::hook::Reply;
use lessonbook_core::names::CLI;
use lessonbook_core::shell::{CommandPattern, Dialect, parse};
use lessonbook_core::text;

/// The denial of `script`, if a lesson names it.
pub fn before_command(session: &Session, script: &str, dialect: Dialect) -> Option<Reply> {
    let places = session.places();
    let triggers = CommandTriggers::read(places);
    let matched = matching(session, &triggers, script, dialect);
    if matched.is_empty() {
        return None;
    }
    // A denial that cannot be remembered would come every time, which only a guard's may.
    let only_guards = || denials(matched.iter().filter(|trigger| trigger.is_guard));
    let uses = Recalled::update(session, |recalled| recalled.deny_or_let_pass(&matched));
    let uses = uses.unwrap_or_else(only_guards);
    or_logged(Usage::add(places, &uses));
    if !uses.iter().any(|(_, what)| *what == LessonUse::Denied) {
        return None;
    }

    let all = LessonSet::in_scope(places);
    let lessons = uses.iter().filter_map(|(key, _)| all.find(&key.id).ok());
    let lessons: Vec<&Lesson> = lessons.take(MOST_QUOTED).collect();
    let quoted = quote_lessons(&session.book, &lessons);
    let reason = if matched.iter().any(|trigger| trigger.is_guard) {
        text!("guard.md", lessons = quoted)
    } else {
        text!("stop.md", lessons = quoted)
    };
    let user = first_guard_notice(session, &lessons).unwrap_or_default();
    Some(Reply::Deny { reason, user })
}

/// One trigger for each lesson that names the script.
fn matching<'a>(
    session: &Session,
    triggers: &'a CommandTriggers,
    script: &str,
    dialect: Dialect,
) -> Vec<TriggerLine<'a>> {
    let mut matched = triggers.that_could_match(script);
    if matched.is_empty() {
        return matched;
    }
    let mut commands = parse(script, dialect);
    // A trigger gives its paths from the project's root or from `~`.
    let portable = session.places().portable(script);
    if portable != script {
        commands.extend(parse(&portable, dialect));
    }
    // Our own command is the way to retire a guard, so no guard may stand before it.
    commands.retain(|command| command.core().program() != CLI);

    let used = Recalled::read(session).used_skills;
    let was_used = |name| {
        used.iter()
            .any(|skill| skill.is_personal() && skill.name() == name)
    };
    matched.retain(|trigger| {
        let pattern = CommandPattern::new(trigger.text);
        trigger.personal_skill.is_none_or(was_used)
            && pattern.is_some_and(|pattern| pattern.matches(&commands))
    });
    matched.dedup_by(|a, b| a.lesson == b.lesson);
    matched
}

impl Recalled {
    /// Either denials, or else the overrides that have not been counted yet.
    fn deny_or_let_pass(&mut self, matched: &[TriggerLine]) -> Vec<(LessonKey, LessonUse)> {
        let denies = |trigger: &&TriggerLine| {
            trigger.is_guard || !self.denied.contains_key(&trigger.lesson.id)
        };
        let denials = denials(matched.iter().filter(denies));
        for (lesson, _) in &denials {
            self.denied.insert(lesson.id.clone(), false);
            self.given.insert(lesson.id.clone());
        }
        if !denials.is_empty() {
            return denials;
        }
        let mut overrides = Vec::new();
        for TriggerLine { lesson, .. } in matched {
            if self.denied.insert(lesson.id.clone(), true) == Some(false) {
                overrides.push((lesson.clone(), LessonUse::Overridden));
            }
        }
        overrides
    }
}

fn denials<'a>(triggers: impl Iterator<Item = &'a TriggerLine<'a>>) -> Vec<(LessonKey, LessonUse)> {
    triggers
        .map(|trigger| (trigger.lesson.clone(), LessonUse::Denied))
        .collect()
}

/// A clone brings its guards along, and the user may not know that it has any.
fn first_guard_notice(session: &Session, lessons: &[&Lesson]) -> Option<String> {
    let guard = lessons
        .iter()
        .find(|lesson| lesson.entry.is_guard() && !lesson.key().is_personal)?;
    let state = session.places().project_state();
    let is_first = session.call.can_be_answered && or_logged(state.claim("guards"));
    is_first.then(|| {
        format!(
            "Lessonbook: this repository's lessons have guards. See `lessonbook show {}`.",
            guard.id
        )
    })
}
