//! When we last said something that must not be said often.

use crate::{Places, StateFile, StoreError, today};
use chrono::NaiveDate;
use lessonbook_text::short_id;
use std::collections::BTreeMap;

pub const DAILY: i64 = 1;
pub const WEEKLY: i64 = 7;
/// Longer than any interval.
const FORGOTTEN_AFTER_DAYS: i64 = 30;

/// By the hash of the subject.
const NOTICES: StateFile<BTreeMap<String, NaiveDate>> = StateFile::named("notices.json");

pub fn is_due(places: &Places, subject: &str, days: i64) -> bool {
    let notices = places.state().read(NOTICES);
    notices.is_ok_and(|notices| is_over(notices.get(&key_of(subject)), days))
}

/// True at most once in `days` for one subject, however many sessions ask.
pub fn take_turn(places: &Places, subject: &str, days: i64) -> Result<bool, StoreError> {
    if !is_due(places, subject, days) {
        return Ok(false);
    }
    places.state().update(NOTICES, |notices| {
        notices.retain(|_, last| (today() - *last).num_days() < FORGOTTEN_AFTER_DAYS);
        is_over(notices.insert(key_of(subject), today()).as_ref(), days)
    })
}

fn is_over(last: Option<&NaiveDate>, days: i64) -> bool {
    // The clock may have been set back.
    last.is_none_or(|last| (today() - *last).num_days().abs() >= days)
}

fn key_of(subject: &str) -> String {
    short_id(&[subject], 16)
}
