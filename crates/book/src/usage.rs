//! What each lesson has done. Counts live in our state, so that using a lesson never dirties a checkout.

use crate::{Book, Lesson, today};
use chrono::{Datelike, NaiveDate};
use lessonbook_store::{Folder, StoreError, Stored};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const WEEKS_KEPT: i32 = 8;
/// Two working weeks give a trap a fair chance to be met.
const DAYS_TO_BE_COUNTED: i64 = 14;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LessonKey {
    pub id: String,
    /// A personal lesson is counted across projects.
    pub is_personal: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Given with its skill or at the start of a session.
    Loaded,
    /// Given because its error appeared.
    Recalled,
    Denied,
    /// The denied command was run all the same.
    Overridden,
    /// Its error appeared after Claude had been given it.
    CameBack,
    /// It was proposed again.
    Repeated,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    pub loaded: u32,
    pub recalled: u32,
    pub denied: u32,
    pub overridden: u32,
    pub came_back: u32,
    pub repeated: u32,
    /// When its trap was last met.
    pub last_met: Option<NaiveDate>,
    /// How often its trap was met, by week number.
    weeks: BTreeMap<i32, u32>,
}

#[derive(Default, Serialize, Deserialize)]
struct UsageFile(BTreeMap<String, Counts>);

impl Stored for UsageFile {
    const NAME: &'static str = "usage.json";
}

/// The counts of all lessons in scope.
pub struct Usage([UsageFile; 2]);

fn week(date: NaiveDate) -> i32 {
    (date.num_days_from_ce() - 1) / 7
}

impl Counts {
    pub fn shown(&self) -> u32 {
        self.loaded + self.recalled + self.denied
    }

    /// How often its trap was met.
    pub fn met(&self) -> u32 {
        self.recalled + self.denied + self.repeated
    }

    /// How often its trap was met in each of the last weeks, oldest first.
    pub fn trend(&self) -> Vec<u32> {
        let now = week(today());
        (now + 1 - WEEKS_KEPT..=now)
            .map(|week| self.weeks.get(&week).copied().unwrap_or(0))
            .collect()
    }

    fn add(&mut self, what: Use, today: NaiveDate) {
        *match what {
            Use::Loaded => &mut self.loaded,
            Use::Recalled => &mut self.recalled,
            Use::Denied => &mut self.denied,
            Use::Overridden => &mut self.overridden,
            Use::CameBack => &mut self.came_back,
            Use::Repeated => &mut self.repeated,
        } += 1;
        if matches!(what, Use::Recalled | Use::Denied | Use::Repeated) {
            self.last_met = Some(today);
            *self.weeks.entry(week(today)).or_default() += 1;
            self.weeks.retain(|old, _| *old > week(today) - WEEKS_KEPT);
        }
    }
}

impl Usage {
    pub fn of(&self, lesson: &Lesson) -> Counts {
        self.0[usize::from(lesson.key().is_personal)]
            .0
            .get(&lesson.id)
            .cloned()
            .unwrap_or_default()
    }

    /// The lessons that the counts show to be less used than others, the least first. A guard is
    /// never among them, nor a lesson that is too new to have been counted.
    pub fn least_used<'a>(&self, lessons: &[&'a Lesson]) -> Vec<&'a Lesson> {
        let met = |lesson: &Lesson| self.of(lesson).met();
        let most = lessons.iter().map(|lesson| met(lesson)).max().unwrap_or(0);
        let is_new = |date: NaiveDate| (today() - date).num_days() < DAYS_TO_BE_COUNTED;
        let mut lessons = lessons.to_vec();
        lessons.retain(|lesson| {
            met(lesson) < most
                && !lesson.entry.is_guard()
                && !lesson.entry.date().is_some_and(is_new)
        });
        self.most_useful_first(&mut lessons);
        lessons.reverse();
        lessons
    }

    /// Guards, then the lessons whose trap is met most, then the newest.
    pub fn most_useful_first(&self, lessons: &mut [&Lesson]) {
        lessons.sort_by_cached_key(|lesson| {
            let counts = self.of(lesson);
            let occurrences = lesson
                .entry
                .occurrences()
                .map_or(0, |seen| seen.count.saturating_sub(1));
            let held = (counts.met().saturating_add(occurrences)).saturating_sub(counts.overridden);
            std::cmp::Reverse((
                lesson.entry.is_guard(),
                held,
                counts.last_met.max(lesson.entry.date()),
                lesson.entry.line,
            ))
        });
    }
}

impl Book {
    fn usage_folders(&self) -> [Folder; 2] {
        [self.places.project_state(), self.places.state()]
    }

    pub fn usage(&self) -> Usage {
        Usage(
            self.usage_folders()
                .map(|folder| folder.read().unwrap_or_default()),
        )
    }

    pub fn count(&self, uses: &[(LessonKey, Use)]) -> Result<(), StoreError> {
        for (folder, is_personal) in self.usage_folders().into_iter().zip([false, true]) {
            let own: Vec<_> = uses
                .iter()
                .filter(|(key, _)| key.is_personal == is_personal)
                .collect();
            if !own.is_empty() {
                let today = today();
                folder.update(|file: &mut UsageFile| {
                    own.iter().for_each(|(key, what)| {
                        file.0.entry(key.id.clone()).or_default().add(*what, today)
                    })
                })?;
            }
        }
        Ok(())
    }
}
