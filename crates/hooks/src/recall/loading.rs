//! Gives Claude whole files: with a skill, and at the start of a session or subagent.

use super::{Live, read_live, update_live};
use crate::run::{Session, or_logged};
use crate::wording::length;
use lessonbook_book::{BookError, Home, Lesson, LessonFile, Use};
use lessonbook_host::{CONTEXT_LIMIT, StartSource};
use lessonbook_lessons::LessonKind;
use lessonbook_text::{keep_last, stable_hash};

const MOST_LOADED: usize = 200;
const OPENING: &str =
    "[lessonbook] Lessons recorded for this work. Keep to them. You need not read these files.";

/// `taken` is how much of the host's limit something else has used.
pub fn at_start(session: &Session, source: StartSource, taken: usize) -> String {
    if source == StartSource::Emptied {
        update_live(session, |live| live.loaded.clear());
    }
    let used = read_live(session).used_skills;
    let is_wanted = |file: &LessonFile| {
        file.kind == LessonKind::Lesson
            || file
                .home
                .as_ref()
                .is_some_and(|home| home.is_default() || used.contains(home))
    };
    let text = load(
        session,
        is_wanted,
        CONTEXT_LIMIT.saturating_sub(taken + 100),
    );
    // A fork has its parent's context, with these lessons in it.
    if source == StartSource::Fork {
        String::new()
    } else {
        text
    }
}

pub fn note_skill(session: &Session, name: &str) -> Result<(), BookError> {
    note_used(session, &homes_of(session, name))
}

fn note_used(session: &Session, homes: &[Home]) -> Result<(), BookError> {
    if !homes.is_empty() {
        session
            .state()?
            .update(|live: &mut Live| live.used_skills.extend(homes.iter().cloned()))?;
    }
    Ok(())
}

pub fn with_skill(session: &Session, name: &str) -> String {
    let homes = homes_of(session, name);
    or_logged(note_used(session, &homes));
    if homes.is_empty() {
        return String::new();
    }
    load(
        session,
        |file| file.home.as_ref().is_some_and(|home| homes.contains(home)),
        CONTEXT_LIMIT,
    )
}

/// A project may keep lessons of its own for a personal skill, in a folder of the same name.
fn homes_of(session: &Session, name: &str) -> Vec<Home> {
    let Some(found) = session.book.find_skill(name) else {
        return Vec::new();
    };
    let in_project = Home::new(lessonbook_lessons::Scope::Project, found.name());
    in_project
        .filter(|home| *home != found && !session.book.path_in(home, "SKILL.md").exists())
        .into_iter()
        .chain([found])
        .collect()
}

/// The wanted files that this agent's context does not hold yet.
fn load(session: &Session, is_wanted: impl Fn(&LessonFile) -> bool, room: usize) -> String {
    let book = &session.book;
    let key = |file: &LessonFile| {
        stable_hash(format!(
            "{:?}{}",
            session.call.agent_id,
            file.path.display()
        ))
    };
    let loaded = read_live(session).loaded;
    let shelf = book.shelf_of(|file| is_wanted(file) && !loaded.contains(&key(file)));
    shelf
        .problems
        .iter()
        .for_each(|(_, problem)| lessonbook_store::log::record("recall", problem));
    let mut lessons: Vec<&Lesson> = shelf
        .lessons
        .iter()
        .filter(|lesson| !lesson.entry.is_promoted())
        .collect();
    if lessons.is_empty() {
        return String::new();
    }
    book.usage().most_useful_first(&mut lessons);
    let (text, given) = within_budget(session, &lessons, book.config().recall_budget.min(room));
    update_live(session, |live| {
        live.loaded
            .extend(shelf.by_file().map(|lessons| key(&lessons[0].file)));
        keep_last(&mut live.loaded, MOST_LOADED);
        live.given
            .extend(given.iter().map(|lesson| lesson.id.clone()));
    });
    or_logged(
        book.count(
            &given
                .iter()
                .map(|lesson| (lesson.key(), Use::Loaded))
                .collect::<Vec<_>>(),
        ),
    );
    text
}

/// As many of `lessons` as fit, in their order under their files' names, and a line on the rest.
fn within_budget<'a>(
    session: &Session,
    lessons: &[&'a Lesson],
    budget: usize,
) -> (String, Vec<&'a Lesson>) {
    let place = |lesson: &Lesson| session.book.places.show(&lesson.file.path);
    let note_room = (budget / 3).min(400);
    let whole: usize = lessons
        .iter()
        .map(|lesson| length(&lesson.entry.text) + length(&place(lesson)) + 10)
        .sum();
    let mut room = budget.saturating_sub(
        OPENING.len()
            + if whole + OPENING.len() > budget {
                note_room
            } else {
                0
            },
    );
    let (mut files, mut given, mut left_out) = (
        Vec::<(String, String)>::new(),
        Vec::new(),
        Vec::<(String, usize)>::new(),
    );
    for lesson in lessons {
        let (place, fits) = (place(lesson), length(&lesson.entry.text) < room);
        let text = if fits {
            format!("\n{}", lesson.text())
        } else {
            String::new()
        };
        let known = files.iter().position(|(known, _)| *known == place);
        let cost = length(&text) + known.map_or(length(&place) + 8, |_| 0);
        if fits && cost <= room {
            room -= cost;
            given.push(*lesson);
            match known {
                Some(index) => files[index].1 += &text,
                None => files.push((place, text)),
            }
        } else {
            match left_out.iter_mut().find(|(known, _)| *known == place) {
                Some((_, count)) => *count += 1,
                None => left_out.push((place, 1)),
            }
        }
    }
    let mut text = files
        .iter()
        .fold(OPENING.to_owned(), |text, (place, entries)| {
            format!("{text}\n\nFrom {place}:{entries}")
        });
    if !left_out.is_empty() {
        let each: Vec<String> = left_out
            .iter()
            .map(|(place, count)| format!("{count} in {place}"))
            .collect();
        let note = format!(
            "\n\nLeft out for space, to read if needed: {}.",
            each.join(", ")
        );
        text += &lessonbook_text::clip(&note, budget.saturating_sub(length(&text)));
    }
    (text, given)
}
