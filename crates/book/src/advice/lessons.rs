//! Which entries to replace, promote or retire, going by what they have done.

use super::{Advice, listed};
use crate::{Book, Counts, Lesson, Shelf, Usage, today};
use lessonbook_lessons::{LessonKind, Likeness};
use lessonbook_text::clip;

const MOST_REPEATED_MISTAKES: usize = 20;
const QUIET_AFTER_DAYS: i64 = 183;

pub fn check(book: &Book, shelf: &Shelf) -> Vec<Advice> {
    let usage = book.usage();
    let mut advice = Vec::new();
    for lessons in shelf.by_file() {
        let file = &lessons[0].file;
        let (count, excess) = (lessons.len(), excess_in(book, lessons));
        let steps = match file.kind {
            _ if excess > 0 => make_room(lessons, excess, &usage),
            LessonKind::Lesson if count > MOST_REPEATED_MISTAKES => prune(lessons, &usage),
            _ => {
                let own = lessons.iter().filter_map(|lesson| {
                    Some((lesson, suggestion_for(lesson, &usage.of(lesson))?))
                });
                advice.extend(own.map(|(lesson, step)| {
                    Advice::new(&lesson.id, &file.path, format!("{}: {step}", named(lesson)))
                }));
                continue;
            }
        };
        advice.push(Advice::new(
            "full",
            &file.path,
            format!(
                "{} has {count} entries: {steps}",
                book.places.show(&file.path)
            ),
        ));
    }
    advice
}

fn named(lesson: &Lesson) -> String {
    format!("\"{}\"", clip(&lesson.title(), 50))
}

/// What the counts say about one lesson, if they say anything, and the command for it.
pub fn suggestion_for(lesson: &Lesson, counts: &Counts) -> Option<String> {
    let (id, kind, entry) = (&lesson.id, lesson.file.kind, &lesson.entry);
    let mend = if kind.belongs_to_a_skill() {
        format!("`lessonbook add {} --replace {id} …`", kind.name())
    } else {
        format!("edit it, or `lessonbook retire {id}`")
    };
    let occurrences = entry
        .occurrences()
        .map_or(counts.repeated + 1, |seen| seen.count);
    Some(match () {
        () if entry.is_promoted() || entry.is_guard() => return None,
        () if counts.overridden >= 2 && 2 * counts.overridden >= counts.denied => {
            format!(
                "replace it, as {} of its {} denials were overridden ({mend})",
                counts.overridden, counts.denied
            )
        }
        () if counts.came_back >= 3 => {
            format!(
                "replace it, as its error came back {} times after it was shown ({mend})",
                counts.came_back
            )
        }
        () if counts.denied >= 5 && counts.overridden == 0 => {
            format!(
                "make it a guard, as none of its {} denials was overridden (`lessonbook promote {id} --to guard`)",
                counts.denied
            )
        }
        () if occurrences >= 3 || (counts.recalled >= 5 && counts.came_back == 0) => {
            let (times, to) = (
                occurrences.max(counts.recalled),
                lesson.natural_promotion().name(),
            );
            format!(
                "promote it, as its trap was met {times} times (`lessonbook promote {id} --to {to}`)"
            )
        }
        () => return None,
    })
}

fn retire(lesson: &Lesson) -> String {
    format!("{} (`lessonbook retire {}`)", named(lesson), lesson.id)
}

fn suggestions(lessons: &[Lesson], usage: &Usage) -> Vec<String> {
    lessons
        .iter()
        .filter_map(|lesson| {
            Some(format!(
                "{}: {}",
                named(lesson),
                suggestion_for(lesson, &usage.of(lesson))?
            ))
        })
        .take(3)
        .collect()
}

/// How far the lessons of one file are over its limit.
pub fn excess_in(book: &Book, lessons: &[Lesson]) -> usize {
    let taking_room = lessons.iter().filter(|lesson| !lesson.entry.is_promoted());
    let limit = book.limit_of(&lessons[0].file).unwrap_or(usize::MAX);
    taking_room.count().saturating_sub(limit)
}

fn make_room(lessons: &[Lesson], excess: usize, usage: &Usage) -> String {
    let taking_room: Vec<&Lesson> = lessons
        .iter()
        .filter(|lesson| !lesson.entry.is_promoted())
        .collect();
    let least_used = usage.least_used(&taking_room).into_iter().take(excess);
    let least_used: Vec<String> = least_used.map(retire).collect();
    let mut steps = suggestions(lessons, usage);
    if least_used.is_empty() {
        steps.push("look through `lessonbook list` for some to promote or retire".to_owned());
    } else {
        steps.insert(0, format!("retire the least used, {}", listed(&least_used)));
    }
    steps.join("; ")
}

fn prune(lessons: &[Lesson], usage: &Usage) -> String {
    const MOST_COMPARED: usize = 200;
    let is_quiet = |lesson: &&Lesson| {
        let last = lesson
            .entry
            .occurrences()
            .map(|seen| seen.last)
            .or(lesson.entry.date())
            .max(usage.of(lesson).last_met);
        lesson.entry.is_promoted()
            || last.is_some_and(|last| (today() - last).num_days() >= QUIET_AFTER_DAYS)
    };
    let quiet: Vec<String> = lessons.iter().rev().filter(is_quiet).map(retire).collect();
    let gists: Vec<_> = lessons
        .iter()
        .take(MOST_COMPARED)
        .map(|lesson| lesson.entry.gist())
        .collect();
    let repeats_newer = |index: &usize| {
        gists[..*index].iter().any(|newer| {
            newer
                .likeness(&gists[*index])
                .is_some_and(|likeness| likeness != Likeness::Conflict)
        })
    };
    let doubles: Vec<String> = (0..gists.len())
        .filter(repeats_newer)
        .map(|index| retire(&lessons[index]))
        .collect();
    let mut steps = suggestions(lessons, usage);
    steps.extend((!quiet.is_empty()).then(|| {
        format!(
            "retire those promoted or quiet for 6 months, {}",
            listed(&quiet)
        )
    }));
    steps.extend((!doubles.is_empty()).then(|| {
        format!(
            "retire those that nearly repeat a newer one, {}",
            listed(&doubles)
        )
    }));
    if steps.is_empty() {
        "look through `lessonbook list` for some to retire".to_owned()
    } else {
        steps.join("; ")
    }
}
