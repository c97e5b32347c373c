//! Brings lessons back when they matter. The lesson files alone are enough: state only keeps us
//! from repeating ourselves.

mod calls;
mod finish;
mod history;
mod loading;
mod pieces;
mod results;
mod rulings;
mod wording;

pub use calls::before_call;
pub use finish::{at_finish, before_turn};
pub use history::{catch_up, forget_context, note_fork};
pub use loading::{at_start, note_skill, with_skill};
pub use results::{after_result, note_call};

use anyhow::Result;
use lessonbook_book::{Book, Lesson, Session};
use lessonbook_decide::Told;
use lessonbook_store::log::or_logged;
use lessonbook_store::{SkillFolder, StateFile};
use lessonbook_text::clip;
use lessonbook_triggers::Journal;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// More lessons at one call would bury the one that matters.
const MOST_QUOTED: usize = 3;

/// What the hooks have seen and said in a session as it runs.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recalled {
    used_skills: BTreeSet<SkillFolder>,
    /// Hashes of an agent and a file that its context holds.
    loaded: Vec<u64>,
    /// The prompt under which files were last given.
    loaded_at_prompt: Option<String>,
    /// The ids of the lessons that the agent has been shown.
    pub given: BTreeSet<String>,
    /// Of the main agent.
    #[serde(flatten)]
    told: Told,
    /// By the id of a subagent, whose context is its own.
    #[serde(rename = "subagents_warned")]
    subagents_told: BTreeMap<String, Told>,
}

const RECALLED: StateFile<Recalled> = StateFile::named("live.json").hot();

impl Recalled {
    pub fn read(session: &Session) -> Self {
        let read = || session.state().ok()?.read(RECALLED).ok();
        read().unwrap_or_default()
    }

    /// The context of the agent that is calling has the whole lesson.
    fn note_given(&mut self, session: &Session, id: &str) {
        self.given.insert(id.to_owned());
        self.told(session).note_given(id);
    }

    fn told(&mut self, session: &Session) -> &mut Told {
        match &session.call.agent_id {
            Some(id) => self.subagents_told.entry(id.clone()).or_default(),
            None => &mut self.told,
        }
    }

    /// `None` if the change could not be saved.
    pub fn update<R>(session: &Session, change: impl FnOnce(&mut Self) -> R) -> Option<R> {
        let updated = || -> Result<R> { Ok(session.state()?.update(RECALLED, change)?) };
        or_logged(updated().map(Some))
    }
}

fn journal<'a>(session: &'a Session) -> Option<Journal<'a>> {
    Some(Journal::of(session.places(), session.state().ok()?))
}

/// The first few lessons whole, each with its place, and the titles of the rest, within the budget.
fn quote_lessons(book: &Book, lessons: &[Lesson]) -> String {
    let (whole, rest) = lessons.split_at(lessons.len().min(MOST_QUOTED));
    let mut parts = Vec::new();
    for lesson in whole {
        let place = book.places.show(&lesson.file.path);
        let (id, text) = (&lesson.id, lesson.text());
        parts.push(format!("From {place} (id {id}):\n{text}"));
    }
    if !rest.is_empty() {
        let named = |lesson: &Lesson| format!("\n- {} (id {})", lesson.title(), lesson.id);
        let titles: String = rest.iter().map(named).collect();
        parts.push(format!(
            "These apply too; `lessonbook show ID` prints one:{titles}"
        ));
    }
    // A character may count as two of the host's units.
    let each = book.config().recall_budget / 2 / parts.len().max(1);
    let parts: Vec<String> = parts.iter().map(|part| clip(part, each)).collect();
    parts.join("\n")
}
