//! What is already written that a draft repeats, resembles or contradicts.

use crate::Review;
use lessonbook_book::{Book, Lesson, LessonSet};
use lessonbook_format::{Gist, LessonKind, Likeness};
use lessonbook_inbox::InboxItem;
use lessonbook_store::Places;
use lessonbook_text::{Redacted, prose};

/// Enough to tell it from the draft, and little enough to show beside it.
const LONGEST_TEXT: usize = 200;

pub struct Rival {
    /// Its file and line.
    pub place: String,
    pub text: Redacted,
    /// `None` for a passage of an instruction file.
    pub lesson: Option<Lesson>,
}

pub fn closest(book: &Book, review: &Review, lessons: &LessonSet) -> Option<(Likeness, Rival)> {
    let draft = &review.draft;
    let gist = Gist::of(draft);
    let replaced = review.replaces.as_ref().map(|old| &old.id);
    let mut rivals = Vec::new();
    for lesson in &lessons.lessons {
        if Some(&lesson.id) != replaced
            && let Some(likeness) = likeness_to(lesson, review, &gist)
        {
            rivals.push((likeness, of_lesson(&book.places, lesson)));
        }
    }
    // A loop is given only its signs as constraints, so no instruction can stand in for one.
    // A draft with a source is meant to repeat its rule.
    if draft.kind() != LessonKind::Sign && draft.source().is_none() {
        let passages = lessonbook_instructions::read(book).into_iter();
        let alike = passages.filter_map(|passage| of_passage(&gist, passage.place, &passage.text));
        // Triggers are what a written rule lacks.
        let has_triggers = !draft.asked_triggers().is_empty();
        rivals
            .extend(alike.filter(|(likeness, _)| *likeness == Likeness::Conflict || !has_triggers));
    }
    rivals.into_iter().max_by_key(|(likeness, rival)| {
        let kind = rival.lesson.as_ref().map(|lesson| lesson.file.kind);
        (*likeness, kind.map(|kind| kind == draft.kind()))
    })
}

fn likeness_to(lesson: &Lesson, review: &Review, gist: &Gist) -> Option<Likeness> {
    let theirs = lesson.entry.gist();
    let likeness = gist.likeness(&theirs);
    if likeness == Some(Likeness::Conflict) {
        return likeness;
    }
    let was_saved = |item: &InboxItem| item.saved_as.contains(&lesson.id);
    match (review.draft.kind(), lesson.file.kind) {
        (LessonKind::RepeatedMistake, LessonKind::RepeatedMistake)
            if gist.has_title_of(&theirs) || review.item.as_ref().is_some_and(was_saved) =>
        {
            Some(Likeness::Same)
        }
        (ours, theirs) if ours == theirs => likeness,
        // A sign binds only in a loop and a repeated mistake is counted, so neither repeats a
        // lesson of another kind.
        (LessonKind::Sign | LessonKind::RepeatedMistake, _) | (_, LessonKind::Sign) => None,
        _ => likeness,
    }
}

fn of_lesson(places: &Places, lesson: &Lesson) -> Rival {
    let entry = &lesson.entry;
    let text = match entry.advice() {
        Some(advice) => format!("{}: {advice}", entry.title),
        None => entry.prose(),
    };
    Rival {
        place: lesson.place(places),
        text: Redacted::line(&text, LONGEST_TEXT),
        lesson: Some(lesson.clone()),
    }
}

fn of_passage(gist: &Gist, place: String, text: &str) -> Option<(Likeness, Rival)> {
    let sentences = prose::sentences(text).into_iter().chain([text]);
    let (likeness, sentence) = sentences
        .filter_map(|sentence| Some((gist.likeness(&Gist::new(sentence, sentence))?, sentence)))
        .max()?;
    let rival = Rival {
        place,
        text: Redacted::line(sentence, LONGEST_TEXT),
        lesson: None,
    };
    Some((likeness, rival))
}
