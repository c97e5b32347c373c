//! The findings that the user never wants to hear of again.

use lessonbook_store::{Places, StateFile, StoreError};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Their ids. They are kept apart, so that no limit or fault of the inbox can bring one back.
#[derive(Default, Serialize, Deserialize)]
pub struct Declined(BTreeSet<String>);

const DECLINED: StateFile<Declined> = StateFile::named("declined.json");

impl Declined {
    pub fn read(places: &Places) -> Result<Self, StoreError> {
        places.project_state().read(DECLINED)
    }

    pub fn add(places: &Places, id: &str) -> Result<(), StoreError> {
        places.project_state().update(DECLINED, |declined| {
            declined.0.insert(id.to_owned());
        })
    }

    pub(super) fn remove(places: &Places, id: &str) -> Result<(), StoreError> {
        places.project_state().update(DECLINED, |declined| {
            declined.0.remove(id);
        })
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.0.contains(id)
    }
}
