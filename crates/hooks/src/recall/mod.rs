//! Brings lessons back when they matter. The lesson files alone are enough: state only keeps us from repeating ourselves.

mod commands;
mod loading;
mod results;

pub use commands::before_command;
pub use loading::{at_start, note_skill, with_skill};
pub use results::after_result;

use crate::run::{Session, or_logged};
use lessonbook_book::{BookError, Home, Lesson};
use lessonbook_detect::Mistakes;
use lessonbook_store::Stored;

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// What the hooks have seen and said in a session as it runs.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Live {
    used_skills: BTreeSet<Home>,
    /// Hashes of an agent and a file that its context holds.
    loaded: Vec<u64>,
    /// The ids of the lessons that Claude has been shown.
    pub given: BTreeSet<String>,
    /// The ids of the lessons that have denied a command, and whether it was then run all the same.
    denied: BTreeMap<String, bool>,
    /// Follows results as they come, since the transcript lags behind them.
    pub mistakes: Mistakes,
    /// The prompt that started a retrospective.
    pub retro_prompt: Option<String>,
}

impl Stored for Live {
    const NAME: &'static str = "live.json";
    const IS_HOT: bool = true;
}

/// `None` if the change could not be saved.
fn update_live<R>(session: &Session, change: impl FnOnce(&mut Live) -> R) -> Option<R> {
    let updated = || Ok::<_, BookError>(Some(session.state()?.update(change)?));
    or_logged(updated())
}

pub fn read_live(session: &Session) -> Live {
    session
        .state()
        .ok()
        .and_then(|state| state.read().ok())
        .unwrap_or_default()
}

/// A few lessons, each with its place, within the budget.
fn quote_lessons(session: &Session, lessons: &[&Lesson]) -> String {
    // A character may count as two of the host's units.
    let each = session.book.config().recall_budget / 2 / lessons.len().max(1);
    let quote = |lesson: &&Lesson| {
        let text = format!(
            "From {} (id {}):\n{}",
            session.book.places.show(&lesson.file.path),
            lesson.id,
            lesson.text()
        );
        lessonbook_text::clip(&text, each)
    };
    lessons.iter().map(quote).collect::<Vec<_>>().join("\n")
}
