//! Knows a draft again that the user answered with Never, though the agent words it anew.

use lessonbook_format::Draft;
use lessonbook_inbox::Declined;
use lessonbook_store::{Places, StateFile, StoreError};
use lessonbook_text::Terms;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A wrong match withholds a proposal that the user can still ask for, so these may be lower than
/// for a rival: two rewordings of one lesson share about half of their terms.
const SAME_TITLE: f64 = 0.75;
const SAME_LESSON: f64 = 0.6;

/// The terms of a draft, without its sentences.
#[derive(Clone, Serialize, Deserialize)]
pub struct Outline {
    title: Terms,
    whole: Terms,
}

/// By the id that was declined.
const REFUSED_DRAFTS: StateFile<BTreeMap<String, Outline>> =
    StateFile::named("refused-drafts.json");

impl Outline {
    pub fn of(draft: &Draft) -> Self {
        Self {
            title: Terms::of(draft.title()),
            whole: Terms::of(&format!("{}\n{}", draft.title(), draft.advice())),
        }
    }

    pub fn remember(&self, places: &Places, declined_id: &str) -> Result<(), StoreError> {
        places.project_state().update(REFUSED_DRAFTS, |drafts| {
            drafts.insert(declined_id.to_owned(), self.clone());
        })
    }

    /// Restoring a declined id takes back its draft too.
    pub fn was_refused(&self, places: &Places, declined: &Declined) -> Result<bool, StoreError> {
        let drafts = places.project_state().read(REFUSED_DRAFTS)?;
        Ok(drafts
            .iter()
            .any(|(id, old)| declined.has_id(id) && self.is_like(old)))
    }

    fn is_like(&self, other: &Self) -> bool {
        self.title.similarity(&other.title) >= SAME_TITLE
            || self.whole.similarity(&other.whole) >= SAME_LESSON
    }
}
