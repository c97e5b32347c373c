//! Gives the agent whole files: with a skill, and at the start of a session or subagent.

use super::Recalled;
use super::pieces::{self, Given};
use anyhow::Result;
use lessonbook_book::lessons::without_promoted;
use lessonbook_book::{LessonFile, LessonSet, LessonUse, Session, Usage};
use lessonbook_core::hook::Hook;
use lessonbook_format::Scope;
use lessonbook_instructions::{export, source};
use lessonbook_store::log::or_logged;
use lessonbook_store::{Places, Project, SkillFolder, log, skills};
use lessonbook_text::{keep_last, stable_hash};
use std::collections::BTreeSet;

/// Each subagent adds a few, and the state is written on every turn.
const MOST_LOADED: usize = 200;
/// Left free under the host's limit, for the lines between our texts.
const MARGIN: usize = 100;

/// `taken` is how much of the host's limit something else has used.
pub fn at_start(session: &Session, taken: usize) -> Given {
    let preloaded = preloaded(session);
    or_logged(note_used(session, &preloaded));
    let mut used = Recalled::read(session).used_skills;
    used.extend(preloaded);
    let is_wanted = |file: &LessonFile| match &file.skill {
        Some(skill) => {
            skill.is_catch_all()
                || is_packages_catch_all(session.places(), skill)
                || used.contains(skill)
        }
        None => file.kind.keeps_a_count(),
    };
    load(session, is_wanted, taken + MARGIN)
}

/// A package that was a project of its own has brought its lessons along. They hold inside it.
fn is_packages_catch_all(places: &Places, skill: &SkillFolder) -> bool {
    let Project { root, start, .. } = &places.project;
    skill.own_name() == SkillFolder::catch_all(Scope::Project).name()
        && !skill.package().is_empty()
        && start.starts_with(root.join(skill.package()))
}

pub fn note_skill(session: &Session, name: &str) -> Result<()> {
    note_used(session, &folders_of(session.places(), name))
}

pub fn with_skill(session: &Session, name: &str) -> String {
    let skills = folders_of(session.places(), name);
    if skills.is_empty() {
        return String::new();
    }
    or_logged(note_used(session, &skills));
    let is_wanted = |file: &LessonFile| file.skill.iter().any(|skill| skills.contains(skill));
    load(session, is_wanted, 0).text
}

fn note_used(session: &Session, skills: &[SkillFolder]) -> Result<()> {
    if !skills.is_empty() {
        let add = |recalled: &mut Recalled| recalled.used_skills.extend(skills.to_vec());
        session.state()?.update(super::RECALLED, add)?;
    }
    Ok(())
}

/// Besides the skill's own folder, one that holds lessons alone may bear its name: in the project
/// for a personal or a package's skill, and among the personal ones for a name with a colon.
fn folders_of(places: &Places, name: &str) -> Vec<SkillFolder> {
    let Some(found) = skills::find(places, name) else {
        return Vec::new();
    };
    let in_project = SkillFolder::new(Scope::Project, found.own_name());
    let personal = SkillFolder::new(Scope::User, name).filter(SkillFolder::is_of_a_plugin);
    let is_only_lessons =
        |skill: &SkillFolder| *skill != found && skills::file(places, skill).is_none();
    let others = in_project.into_iter().chain(personal);
    let mut folders = Vec::from_iter(others.filter(is_only_lessons));
    folders.push(found);
    folders
}

/// The skills that a subagent's definition loads for it.
fn preloaded(session: &Session) -> Vec<SkillFolder> {
    let places = session.places();
    let (Hook::SubagentStart, Some(kind)) = (&session.call.hook, &session.call.agent_kind) else {
        return Vec::new();
    };
    let names = session.book.host.skills_of_subagent(places, kind);
    let folders = names.iter().flat_map(|name| folders_of(places, name));
    folders.collect()
}

/// The wanted files that this agent's context does not hold yet.
fn load(session: &Session, is_wanted: impl Fn(&LessonFile) -> bool, taken: usize) -> Given {
    let places = session.places();
    let (agent, prompt) = (&session.call.agent_id, &session.call.prompt_id);
    let key = |file: &LessonFile| stable_hash(format!("{agent:?}{}", file.path.display()));
    let recalled = Recalled::read(session);
    // A typed skill comes before the transcript shows whether a rewind has dropped its lessons.
    let is_typed = matches!(session.call.hook, Hook::Expansion { .. });
    let could_be_lost = is_typed && *prompt != recalled.loaded_at_prompt;
    let mut files = LessonFile::in_scope(places);
    let is_held = |file: &LessonFile| !could_be_lost && recalled.loaded.contains(&key(file));
    files.retain(|file| is_wanted(file) && !is_held(file));
    let mut all = LessonSet::of(places, &files);
    for problem in &all.problems {
        log::record("recall", &problem.text);
    }
    let mut held: BTreeSet<String> = all.lessons.iter().map(|it| it.id.clone()).collect();
    without_promoted(places, &files, &mut all.lessons);
    // Not every kind of subagent is given the instructions.
    if agent.is_some() {
        held.clear();
    } else if !all.lessons.is_empty() {
        source::drop_those_loaded(&session.book, &mut all.lessons);
        let exported = export::Loaded::read(&session.book);
        all.lessons.retain(|lesson| !exported.holds(lesson));
    }
    // That leaves the lessons which the agent has from its instructions.
    for lesson in &all.lessons {
        held.remove(&lesson.id);
    }
    let pieces = pieces::of(places, &files, &all);
    if pieces.is_empty() && held.is_empty() {
        return Given::default();
    }
    let facts = session.book.host.facts();
    let room = facts.context_limit.saturating_sub(taken);
    let budget = session.book.config().recall_budget.min(room);
    let given = pieces::within_budget(&pieces, budget, facts);

    Recalled::update(session, |recalled| {
        recalled.loaded.extend(files.iter().map(key));
        keep_last(&mut recalled.loaded, MOST_LOADED);
        recalled.loaded_at_prompt.clone_from(prompt);
        for id in given.in_full.iter().map(|key| &key.id).chain(&held) {
            recalled.note_given(session, id);
        }
    });
    let uses = given
        .in_full
        .iter()
        .map(|it| (it.clone(), LessonUse::Loaded));
    or_logged(Usage::add(places, &Vec::from_iter(uses)));
    given
}
