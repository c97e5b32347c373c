//! Stops a command that a lesson names: once a session, or every time for a guard.

use super::{quote_lessons, read_live, update_live};
use crate::run::{Session, or_logged};
use lessonbook_book::{Lesson, TriggerLine, Use};
use lessonbook_host::Reply;
use lessonbook_shell::{Dialect, Trigger, parse};

/// The denial of `script`, if a lesson names it.
pub fn before_command(session: &Session, script: &str, dialect: Dialect) -> Option<Reply> {
    let book = &session.book;
    let triggers = book.command_triggers();
    // A trigger gives its paths from the project's root or from `~`.
    let portable = book.places.portable(script);
    let mut matched = triggers.that_could_match(script);
    if matched.is_empty() {
        return None;
    }
    let used = read_live(session).used_skills;
    let mut commands = parse(script, dialect);
    if portable != script {
        commands.extend(parse(&portable, dialect));
    }
    // Our own command is the way to retire a guard, so no guard may stand before it.
    commands.retain(|command| command.core().program() != "lessonbook");
    let applies = |trigger: &TriggerLine| {
        trigger.personal_skill.is_none_or(|skill| {
            used.iter()
                .any(|home| home.is_personal() && home.name() == skill)
        })
    };
    matched.retain(|trigger| {
        applies(trigger)
            && Trigger::new(trigger.text).is_some_and(|trigger| trigger.matches(&commands))
    });
    matched.dedup_by(|a, b| a.lesson == b.lesson);
    if matched.is_empty() {
        return None;
    }

    let is_guarded = matched.iter().any(|trigger| trigger.is_guard);
    let uses = update_live(session, |live| {
        let denies = |trigger: &&TriggerLine| {
            trigger.is_guard || !live.denied.contains_key(&trigger.lesson.id)
        };
        let denying: Vec<_> = matched
            .iter()
            .filter(denies)
            .map(|trigger| (trigger.lesson.clone(), Use::Denied))
            .collect();
        if denying.is_empty() {
            let is_first = |trigger: &&TriggerLine| {
                live.denied.insert(trigger.lesson.id.clone(), true) == Some(false)
            };
            return matched
                .iter()
                .filter(is_first)
                .map(|trigger| (trigger.lesson.clone(), Use::Overridden))
                .collect();
        }
        live.denied
            .extend(denying.iter().map(|(lesson, _)| (lesson.id.clone(), false)));
        live.given
            .extend(denying.iter().map(|(lesson, _)| lesson.id.clone()));
        denying
    });
    // A denial that cannot be remembered would come every time, which only a guard's may.
    let guards = || {
        matched
            .iter()
            .filter(|trigger| trigger.is_guard)
            .map(|trigger| (trigger.lesson.clone(), Use::Denied))
            .collect()
    };
    let uses: Vec<_> = uses.unwrap_or_else(guards);
    or_logged(book.count(&uses));
    uses.iter().find(|(_, what)| *what == Use::Denied)?;

    let shelf = book.shelf();
    let lessons: Vec<&Lesson> = uses
        .iter()
        .filter_map(|(lesson, _)| shelf.find(&lesson.id).ok())
        .take(3)
        .collect();
    let ending = if is_guarded {
        "This is a guard: the command is always denied. Do as the lesson says, or tell the user why you cannot."
    } else {
        "Do as the lesson says. If it does not apply here, run the same command again and it will go through."
    };
    let reason = format!(
        "[lessonbook] The command was not run, because a recorded lesson names it.\n{}\n{ending}",
        quote_lessons(session, &lessons)
    );
    Some(Reply::Deny {
        reason,
        user: first_guard_notice(session, &lessons).unwrap_or_default(),
    })
}

/// A clone brings its guards along, and the user may not know that it has any.
fn first_guard_notice(session: &Session, lessons: &[&Lesson]) -> Option<String> {
    let places = &session.book.places;
    let guard = lessons
        .iter()
        .find(|lesson| lesson.entry.is_guard() && !lesson.key().is_personal)?;
    let is_first = session.can_be_answered() && or_logged(places.project_state().claim("guards"));
    is_first.then(|| {
        format!(
            "Lessonbook: this repository's lessons have guards. See `lessonbook show {}`.",
            guard.id
        )
    })
}
