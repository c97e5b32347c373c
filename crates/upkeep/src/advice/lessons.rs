//! Which entries to replace, promote or retire, going by what they have done.

use super::{Health, MOST_LISTED, Topic};
use lessonbook_book::{Book, Counts, Lesson, LessonSet, Usage};
use lessonbook_format::{Gist, Likeness, TriggerKind};
use lessonbook_store::today;
use lessonbook_text::{clip, listed};

/// Every session is given them all, and more than this crowd out the other lessons.
const MOST_REPEATED_MISTAKES: usize = 20;
const QUIET_AFTER_DAYS: i64 = 183;
/// Comparing every pair of more entries than this would slow the first prompt.
const MOST_COMPARED: usize = 200;
/// With the offer to make room, a few suggestions are enough.
const MOST_SUGGESTIONS: usize = 3;
const LONGEST_TITLE: usize = 50;

/// One override may be an exception. Two, if they are half of the stops, show a bad trigger.
const OVERRIDES_OF_A_BAD_LESSON: u32 = 2;
/// An error that keeps coming after its lesson was shown is not cured by that lesson.
const RETURNS_OF_A_BAD_LESSON: u32 = 3;
/// A stop that was obeyed this often, without exception, is a rule.
const STOPS_OF_A_GUARD: u32 = 5;
/// A trap that is met this often is worth its room in every session.
const OCCURRENCES_TO_PROMOTE: u32 = 3;
const RECALLS_TO_PROMOTE: u32 = 5;

impl Health {
    pub(super) fn check_counts(&mut self, book: &Book, all: &LessonSet) {
        let usage = Usage::read(&book.places);
        for lessons in all.by_file() {
            let path = &lessons[0].file.path;
            if let Some(text) = on_a_full_file(book, lessons, &usage) {
                self.advise(Topic::Warning, "full", path, text);
                continue;
            }
            for lesson in lessons {
                if let Some(text) = suggestion_with_title(lesson, &usage) {
                    self.advise(Topic::Warning, &lesson.id, path, text);
                }
            }
        }
    }
}

/// What to take out of the repeated mistakes, if there are too many.
pub fn pruning(book: &Book) -> Option<String> {
    let all = LessonSet::of_files(&book.places, |file| file.kind.keeps_a_count());
    let usage = Usage::read(&book.places);
    all.by_file()
        .find_map(|lessons| on_a_full_file(book, lessons, &usage))
}

/// How far the lessons of one file are over its limit.
pub fn excess_in(book: &Book, lessons: &[Lesson]) -> usize {
    let limit = lessons[0].file.limit(book).unwrap_or(usize::MAX);
    taking_room(lessons).len().saturating_sub(limit)
}

/// What the counts say about one lesson, if they say anything, and the command for it.
pub fn suggestion_for(lesson: &Lesson, counts: &Counts) -> Option<String> {
    let Lesson { id, file, entry } = lesson;
    let (denied, overridden, came_back) = (counts.denied, counts.overridden, counts.came_back);
    if entry.is_promoted() || entry.is_guard() {
        return None;
    }
    if overridden >= OVERRIDES_OF_A_BAD_LESSON && 2 * overridden >= denied {
        return Some(format!(
            "narrow or replace it, as Claude went on from {overridden} of its {denied} stops \
             (`lessonbook edit {id} --on-command …`)"
        ));
    }
    if came_back >= RETURNS_OF_A_BAD_LESSON {
        return Some(format!(
            "reword or replace it, as its error came back {came_back} times after it was shown \
             (`lessonbook edit {id} --{} …`)",
            file.kind.spec().advice
        ));
    }
    // A write that was stopped only to bring its lesson is meant to be made again.
    let triggers = entry.written_triggers();
    let forbids = triggers.can_stop_a_call() && triggers.get(TriggerKind::OnFile).is_empty();
    if denied >= STOPS_OF_A_GUARD && overridden == 0 && forbids {
        return Some(format!(
            "make it a guard, as Claude complied with all {denied} of its stops \
             (`lessonbook promote {id} --to guard`)"
        ));
    }
    if file.is_local() || entry.source().is_some() {
        return None;
    }
    let written = entry.occurrences().map(|seen| seen.count);
    let occurrences = written.unwrap_or(counts.repeated + 1);
    let has_helped = counts.recalled >= RECALLS_TO_PROMOTE && came_back == 0;
    (occurrences >= OCCURRENCES_TO_PROMOTE || has_helped).then(|| {
        format!(
            "promote it, as its trap was met {} times (`lessonbook promote {id} --to {}`)",
            occurrences.max(counts.recalled),
            lesson.natural_promotion()
        )
    })
}

/// `lessons` are in their file's order, which for repeated mistakes is newest first.
fn on_a_full_file(book: &Book, lessons: &[Lesson], usage: &Usage) -> Option<String> {
    let (file, count) = (&lessons[0].file, lessons.len());
    let excess = excess_in(book, lessons);
    let needs_pruning = file.kind.keeps_a_count() && count > MOST_REPEATED_MISTAKES;
    if excess == 0 && !needs_pruning {
        return None;
    }
    let least_used = usage.least_used(&taking_room(lessons)).into_iter();
    let mut steps = Vec::from_iter(retire("the least used", least_used.take(excess)));
    let suggestions = lessons
        .iter()
        .filter_map(|lesson| suggestion_with_title(lesson, usage));
    steps.extend(suggestions.take(MOST_SUGGESTIONS));
    if needs_pruning {
        let quiet = lessons.iter().rev().filter(|it| is_quiet(it, usage));
        steps.extend(retire("those promoted or quiet for 6 months", quiet));
        let doubles = doubles(lessons).into_iter();
        steps.extend(retire("those that nearly repeat a newer one", doubles));
    }
    if steps.is_empty() {
        steps.push("look through `lessonbook list` for some to promote or retire".to_owned());
    }
    let place = book.places.show(&file.path);
    Some(format!("{place} has {count} entries: {}", steps.join("; ")))
}

/// Those that are much like one above them.
fn doubles(lessons: &[Lesson]) -> Vec<&Lesson> {
    let mut above = Vec::new();
    let mut doubles = Vec::new();
    for lesson in lessons.iter().take(MOST_COMPARED) {
        let gist = lesson.entry.gist();
        let repeats =
            |other: &Gist| matches!(other.likeness(&gist), Some(Likeness::Near | Likeness::Same));
        if above.iter().any(repeats) {
            doubles.push(lesson);
        }
        above.push(gist);
    }
    doubles
}

fn is_quiet(lesson: &Lesson, usage: &Usage) -> bool {
    let entry = &lesson.entry;
    let written = entry.occurrences().map(|seen| seen.last).or(entry.date());
    let last = written.max(usage.of(lesson).last_met);
    entry.is_promoted() || last.is_some_and(|last| (today() - last).num_days() >= QUIET_AFTER_DAYS)
}

fn taking_room(lessons: &[Lesson]) -> Vec<&Lesson> {
    Vec::from_iter(lessons.iter().filter(|lesson| !lesson.entry.is_promoted()))
}

fn suggestion_with_title(lesson: &Lesson, usage: &Usage) -> Option<String> {
    let suggestion = suggestion_for(lesson, &usage.of(lesson))?;
    Some(format!("{}: {suggestion}", quoted_title(lesson)))
}

fn retire<'a>(which: &str, lessons: impl Iterator<Item = &'a Lesson>) -> Option<String> {
    let how = |old: &Lesson| format!("{} (`lessonbook retire {}`)", quoted_title(old), old.id);
    let each = Vec::from_iter(lessons.map(how));
    (!each.is_empty()).then(|| format!("retire {which}, {}", listed(&each, MOST_LISTED)))
}

fn quoted_title(lesson: &Lesson) -> String {
    format!("\"{}\"", clip(&lesson.title(), LONGEST_TITLE))
}
