//! Gives the agent whole files: with a skill, and at the start of a session or subagent.

use super::Recalled;
use lessonbook_book::store::Places;
use lessonbook_book::store::log::{self, or_logged};
use lessonbook_book::{BookError, Lesson, LessonFile, LessonSet, LessonUse, Session};
use lessonbook_book::{SkillFolder, Usage};
use lessonbook_core::lesson::Scope;
use lessonbook_core::quote::length;
use lessonbook_core::text;
use lessonbook_text::{clip, keep_last, stable_hash};

/// Each subagent adds a few, and the state is written on every turn.
const MOST_LOADED: usize = 200;
/// Left free under the host's limit, for the lines between our texts.
const MARGIN: usize = 100;
/// The line on what was left out takes at most this, or a third of a small budget.
const LONGEST_NOTE: usize = 400;
/// What stands round a file's name, and between it and an entry.
const ROUND_A_PLACE: usize = "\n\nFrom :".len();
const ROUND_AN_ENTRY: usize = ROUND_A_PLACE + 2;

/// `taken` is how much of the host's limit something else has used.
pub fn at_start(session: &Session, taken: usize) -> String {
    let used = Recalled::read(session).used_skills;
    let is_wanted = |file: &LessonFile| match &file.skill {
        Some(skill) => skill.is_catch_all() || used.contains(skill),
        None => file.kind.keeps_a_count(),
    };
    load(session, is_wanted, taken + MARGIN)
}

/// The context has lost what it was given.
pub fn forget_loaded(session: &Session) {
    Recalled::update(session, |recalled| recalled.loaded.clear());
}

pub fn note_skill(session: &Session, name: &str) -> Result<(), BookError> {
    note_used(session, &folders_of(session.places(), name))
}

pub fn with_skill(session: &Session, name: &str) -> String {
    let skills = folders_of(session.places(), name);
    if skills.is_empty() {
        return String::new();
    }
    or_logged(note_used(session, &skills));
    let is_wanted = |file: &LessonFile| {
        file.skill
            .as_ref()
            .is_some_and(|skill| skills.contains(skill))
    };
    load(session, is_wanted, 0)
}

fn note_used(session: &Session, skills: &[SkillFolder]) -> Result<(), BookError> {
    if !skills.is_empty() {
        session.state()?.update(|recalled: &mut Recalled| {
            recalled.used_skills.extend(skills.iter().cloned())
        })?;
    }
    Ok(())
}

/// A project may keep lessons of its own for a personal skill, in a folder of the same name.
fn folders_of(places: &Places, name: &str) -> Vec<SkillFolder> {
    let Some(found) = places.agent.find_skill(places, name) else {
        return Vec::new();
    };
    let in_project = SkillFolder::new(Scope::Project, found.name());
    let is_only_lessons =
        |skill: &SkillFolder| *skill != found && places.agent.skill_file(places, skill).is_none();
    let mut folders = Vec::from_iter(in_project.filter(is_only_lessons));
    folders.push(found);
    folders
}

/// The wanted files that this agent's context does not hold yet.
fn load(session: &Session, is_wanted: impl Fn(&LessonFile) -> bool, taken: usize) -> String {
    let places = session.places();
    let key = |file: &LessonFile| {
        stable_hash(format!(
            "{:?}{}",
            session.call.agent_id,
            file.path.display()
        ))
    };
    let loaded = Recalled::read(session).loaded;
    let all = LessonSet::of_files(places, |file| {
        is_wanted(file) && !loaded.contains(&key(file))
    });
    for problem in &all.problems {
        log::record("recall", &problem.text);
    }
    let mut lessons: Vec<&Lesson> = all
        .lessons
        .iter()
        .filter(|lesson| !lesson.entry.is_promoted())
        .collect();
    if lessons.is_empty() {
        return String::new();
    }
    Usage::read(places).most_useful_first(&mut lessons);
    let room = places.agent.facts().context_limit.saturating_sub(taken);
    let budget = session.book.config().recall_budget.min(room);
    let (text, given) = within_budget(places, &lessons, budget);

    Recalled::update(session, |recalled| {
        recalled
            .loaded
            .extend(all.by_file().map(|lessons| key(&lessons[0].file)));
        keep_last(&mut recalled.loaded, MOST_LOADED);
        recalled
            .given
            .extend(given.iter().map(|lesson| lesson.id.clone()));
    });
    let uses: Vec<_> = given
        .iter()
        .map(|lesson| (lesson.key(), LessonUse::Loaded))
        .collect();
    or_logged(Usage::add(places, &uses));
    text
}

/// As many of `lessons` as fit, in their order under their files' names, and a line on the rest.
fn within_budget<'a>(
    places: &Places,
    lessons: &[&'a Lesson],
    budget: usize,
) -> (String, Vec<&'a Lesson>) {
    let mut text = text!("lessons.md");
    let place_of = |lesson: &Lesson| places.show(&lesson.file.path);
    let size_of =
        |lesson: &&Lesson| length(&lesson.entry.text) + length(&place_of(lesson)) + ROUND_AN_ENTRY;
    let mut room = budget.saturating_sub(length(&text));
    if lessons.iter().map(size_of).sum::<usize>() > room {
        room = room.saturating_sub(LONGEST_NOTE.min(budget / 3));
    }

    let mut given = Vec::new();
    let mut files: Vec<(String, String)> = Vec::new();
    let mut left_out: Vec<(String, usize)> = Vec::new();
    for lesson in lessons {
        let place = place_of(lesson);
        let entry = format!("\n{}", lesson.text());
        let mut cost = length(&entry);
        if files.iter().all(|(known, _)| *known != place) {
            cost += length(&place) + ROUND_A_PLACE;
        }
        if cost <= room {
            room -= cost;
            given.push(*lesson);
            *under(&mut files, place) += &entry;
        } else {
            *under(&mut left_out, place) += 1;
        }
    }

    for (place, entries) in files {
        text += &format!("\n\nFrom {place}:{entries}");
    }
    if !left_out.is_empty() {
        let each: Vec<String> = left_out
            .iter()
            .map(|(place, count)| format!("{count} in {place}"))
            .collect();
        let note = format!(
            "\n\nLeft out for space, to read if needed: {}.",
            each.join(", ")
        );
        text += &clip(&note, budget.saturating_sub(length(&text)));
    }
    (text, given)
}

/// The value for `place`, in a list that keeps the order in which places first came.
fn under<T: Default>(list: &mut Vec<(String, T)>, place: String) -> &mut T {
    let index = list.iter().position(|(known, _)| *known == place);
    let index = index.unwrap_or_else(|| {
        list.push((place, T::default()));
        list.len() - 1
    });
    &mut list[index].1
}
