//! The order in which findings are shown, to the user and to a retrospective.

use super::InboxItem;
use chrono::NaiveDate;
use lessonbook_detect::FindingKind;
use lessonbook_store::today;
use std::borrow::Borrow;
use std::collections::VecDeque;

/// A session counts half as much for each month of its age, so that a trap that was met eight
/// times last spring comes after one that was met this week.
const HALF_LIFE_DAYS: f64 = 30.0;
/// A session without a date comes after the dated ones that still matter.
const AGE_WITHOUT_A_DATE: i64 = 365;
/// More strikes in one session are retries, and never cost as much as a second session.
const MOST_FOR_RETRIES: f64 = 0.5;
const WEIGHT_OF_STRONG: f64 = 4.0;
/// Harm outweighs a habit of a dozen sessions.
const WEIGHT_OF_HARM: f64 = 16.0;
/// The agent still remembers this session, and a way past a failure is half of a lesson. Neither
/// outweighs a second session.
const WEIGHT_OF_THIS_SESSION: f64 = 1.5;
const WEIGHT_OF_A_WAY_PAST: f64 = 1.2;
/// Failures repeat and corrections seldom do, so by weight alone no correction would be seen.
const MOST_OF_A_KIND_IN_A_ROW: usize = 2;

/// What broke a written rule comes first, then what is still happening, with the kinds mixed.
/// `session_id` is the session that is asking, if one is.
pub fn rank<T: Borrow<InboxItem>>(items: Vec<T>, session_id: Option<&str>) -> Vec<T> {
    let today = today();
    let weighed = |item: T| (weight(item.borrow(), today, session_id), item);
    let mut all: Vec<(f64, T)> = items.into_iter().map(weighed).collect();
    all.sort_by(|(a_weight, a), (b_weight, b)| {
        let by_id = || a.borrow().finding.id.cmp(&b.borrow().finding.id);
        b_weight.total_cmp(a_weight).then_with(by_id)
    });

    let mut rest: VecDeque<T> = all.into_iter().map(|(_, item)| item).collect();
    let mut ranked = Vec::new();
    while !rest.is_empty() {
        let other_kind = kind_to_break(&ranked).and_then(|kind| {
            let mut items = rest.iter().map(Borrow::borrow);
            items.position(|item| item.finding.kind != kind && item.is_strong())
        });
        ranked.extend(rest.remove(other_kind.unwrap_or(0)));
    }
    ranked.sort_by_key(|item| item.borrow().broken_rule.is_none());
    ranked
}

fn weight(item: &InboxItem, today: NaiveDate, session_id: Option<&str>) -> f64 {
    let mut weight = 0.0;
    for seen in &item.sightings {
        let age = seen.date.map(|date| (today - date).num_days().max(0));
        let half_lives = age.unwrap_or(AGE_WITHOUT_A_DATE) as f64 / HALF_LIFE_DAYS;
        let retries = MOST_FOR_RETRIES * (1.0 - 1.0 / f64::from(seen.strikes.max(1)));
        weight += (1.0 + retries) * 0.5_f64.powf(half_lives);
    }
    let is_from_here = session_id.is_some_and(|id| item.was_seen_in(id));
    for (applies, factor) in [
        (item.is_strong(), WEIGHT_OF_STRONG),
        (item.finding.harmful, WEIGHT_OF_HARM),
        (is_from_here, WEIGHT_OF_THIS_SESSION),
        (item.finding.got_past, WEIGHT_OF_A_WAY_PAST),
    ] {
        if applies {
            weight *= factor;
        }
    }
    weight
}

/// The kind of the last findings, once there are enough of it in a row.
fn kind_to_break<T: Borrow<InboxItem>>(ranked: &[T]) -> Option<FindingKind> {
    let last = ranked.last_chunk::<MOST_OF_A_KIND_IN_A_ROW>()?;
    let kinds = last.each_ref().map(|item| item.borrow().finding.kind);
    kinds
        .iter()
        .all(|kind| *kind == kinds[0])
        .then_some(kinds[0])
}
