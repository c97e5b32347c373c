//! How many more dialogs a session may have that the user did not ask for.

use anyhow::Result;
use lessonbook_book::Session;
use lessonbook_store::StateFile;
use lessonbook_store::log::or_logged;
use serde::{Deserialize, Serialize};

/// One Skip is about that lesson. Two in a row are about being interrupted.
const MOST_SKIPS: usize = 2;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Budget {
    pub dialogs: usize,
    /// The dialogs among them that ended in a Save, which cost nothing.
    pub saves: usize,
    pub skips_in_a_row: usize,
    /// The user asked for a changed draft, so the next dialog is theirs.
    pub expects_a_new_draft: bool,
    /// The user's settings deny the dialog's tool.
    pub lacks_dialogs: bool,
    pub brief: Brief,
    /// The prompts that last ran `/retro` and `/enforce-rules`.
    pub retro_prompt: Option<String>,
    pub enforce_prompt: Option<String>,
}

/// What the agent's context says about proposing.
#[derive(Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Brief {
    #[default]
    NotGiven,
    /// A compaction dropped it during a loop, where it is not given.
    Owed,
    Given,
    /// It has been told to propose only on request.
    OnRequest,
}

const BUDGET: StateFile<Budget> = StateFile::named("budget.json");

impl Budget {
    pub fn read(session: &Session) -> Self {
        or_logged(session.state().and_then(|state| Ok(state.read(BUDGET)?)))
    }

    pub fn update<R>(session: &Session, change: impl FnOnce(&mut Self) -> R) -> Result<R> {
        Ok(session.state()?.update(BUDGET, change)?)
    }

    /// Whether this turn runs a skill of ours, whose dialogs the user asked for.
    pub fn is_in_a_review(&self, session: &Session) -> bool {
        [&self.retro_prompt, &self.enforce_prompt].contains(&&this_prompt(session))
    }

    /// Why the agent is no longer prompted to propose, if that is so.
    pub fn reason_to_stop(&self, session: &Session) -> Option<&'static str> {
        if self.lacks_dialogs {
            Some("the dialog is not available")
        } else if self.dialogs.saturating_sub(self.saves) >= session.book.config().asks_per_session
        {
            Some("the session has had its dialogs")
        } else if self.skips_in_a_row >= MOST_SKIPS {
            Some("the user skipped two in a row")
        } else {
            None
        }
    }
}

/// Always `Some`, so that a host that gives no id has one long prompt.
pub fn this_prompt(session: &Session) -> Option<String> {
    Some(session.call.prompt_id.clone().unwrap_or_default())
}
