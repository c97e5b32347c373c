//! When we last said something that must not be said often.

use crate::{Book, today};
use chrono::NaiveDate;
use lessonbook_store::{StoreError, Stored};
use lessonbook_text::short_id;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const FORGOTTEN_AFTER_DAYS: i64 = 30;

#[derive(Default, Serialize, Deserialize)]
struct Notices(BTreeMap<String, NaiveDate>);

impl Stored for Notices {
    const NAME: &'static str = "notices.json";
}

impl Notices {
    fn is_due(&self, subject: &str, days: i64) -> bool {
        self.0
            .get(&short_id(&[subject], 16))
            .is_none_or(|last| (today() - *last).num_days().abs() >= days)
    }
}

impl Book {
    pub fn is_due(&self, subject: &str, days: i64) -> bool {
        self.places
            .state()
            .read::<Notices>()
            .is_ok_and(|notices| notices.is_due(subject, days))
    }

    /// True at most once in `days` for one subject, however many sessions ask.
    pub fn take_turn(&self, subject: &str, days: i64) -> Result<bool, StoreError> {
        if !self.is_due(subject, days) {
            return Ok(false);
        }
        self.places.state().update(|notices: &mut Notices| {
            let is_due = notices.is_due(subject, days);
            notices
                .0
                .retain(|_, last| (today() - *last).num_days() < FORGOTTEN_AFTER_DAYS);
            notices.0.insert(short_id(&[subject], 16), today());
            is_due
        })
    }
}
