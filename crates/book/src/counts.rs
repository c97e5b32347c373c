//! What each lesson has done. It is kept in our state, so that a session never dirties a checkout.

use crate::Lesson;
use chrono::{Datelike, NaiveDate};
use lessonbook_format::Scope;
use lessonbook_store::{Places, StateFile, StateFolder, StoreError, today};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The width of the trend that `stats` shows.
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
pub enum LessonUse {
    /// Given with its skill or at the start of a session.
    Loaded,
    /// Given because its error appeared.
    Recalled,
    Denied,
    /// The denied command was run all the same.
    Overridden,
    /// Its error appeared after the agent had been given it.
    CameBack,
    /// It was proposed again.
    Repeated,
}

/// The counts of one lesson.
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

/// The counts of all lessons in scope.
pub struct Usage {
    project: BTreeMap<String, Counts>,
    personal: BTreeMap<String, Counts>,
}

const USAGE: StateFile<BTreeMap<String, Counts>> = StateFile::named("usage.json");

impl Usage {
    pub fn read(places: &Places) -> Self {
        Self {
            project: places.project_state().read(USAGE).unwrap_or_default(),
            personal: places.state().read(USAGE).unwrap_or_default(),
        }
    }

    pub fn add(places: &Places, uses: &[(LessonKey, LessonUse)]) -> Result<(), StoreError> {
        let (personal, project): (Vec<_>, Vec<_>) =
            uses.iter().partition(|(key, _)| key.is_personal);
        for uses in [project, personal] {
            if let Some((first, _)) = uses.first() {
                first.folder(places).update(USAGE, |file| {
                    for (key, what) in &uses {
                        file.entry(key.id.clone()).or_default().add(*what);
                    }
                })?;
            }
        }
        Ok(())
    }

    /// Copies a lesson's counts to its new key. They stay under the old one for other branches
    /// and for an `undo`.
    pub fn carry_over(places: &Places, old: &LessonKey, new: &LessonKey) -> Result<(), StoreError> {
        let file = old.folder(places).read(USAGE)?;
        let counts = file.get(&old.id).cloned().unwrap_or_default();
        new.folder(places).update(USAGE, |file| {
            file.insert(new.id.clone(), counts);
        })
    }

    pub fn of(&self, lesson: &Lesson) -> Counts {
        let file = match lesson.file.scope() {
            Scope::User => &self.personal,
            Scope::Project => &self.project,
        };
        file.get(&lesson.id).cloned().unwrap_or_default()
    }

    /// Guards, then the lessons whose trap is met most, then the newest.
    pub fn most_useful_first(&self, lessons: &mut [&Lesson]) {
        lessons.sort_by_cached_key(|lesson| {
            let (entry, counts) = (&lesson.entry, self.of(lesson));
            let occurrences = entry.occurrences().map_or(0, |seen| seen.count);
            let met = counts.met().saturating_add(occurrences.saturating_sub(1));
            let held = met.saturating_sub(counts.overridden);
            let latest = counts.last_met.max(entry.date());
            Reverse((entry.is_guard(), held, latest, entry.line))
        });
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
}

impl LessonKey {
    fn folder(&self, places: &Places) -> StateFolder {
        if self.is_personal {
            places.state()
        } else {
            places.project_state()
        }
    }
}

impl Counts {
    pub fn shown(&self) -> u32 {
        self.loaded + self.recalled + self.denied
    }

    /// How many of its stops the agent did not go on from.
    pub fn complied(&self) -> u32 {
        self.denied.saturating_sub(self.overridden)
    }

    /// How often its trap was met.
    pub fn met(&self) -> u32 {
        self.recalled + self.denied + self.repeated
    }

    /// How often its trap was met in each of the last weeks, oldest first.
    pub fn trend(&self) -> Vec<u32> {
        let now = week(today());
        let met_in = |week| self.weeks.get(&week).copied().unwrap_or(0);
        (now + 1 - WEEKS_KEPT..=now).map(met_in).collect()
    }

    fn add(&mut self, what: LessonUse) {
        let met_before = self.met();
        match what {
            LessonUse::Loaded => self.loaded += 1,
            LessonUse::Recalled => self.recalled += 1,
            LessonUse::Denied => self.denied += 1,
            LessonUse::Overridden => self.overridden += 1,
            LessonUse::CameBack => self.came_back += 1,
            LessonUse::Repeated => self.repeated += 1,
        }
        if self.met() > met_before {
            let today = today();
            self.last_met = Some(today);
            *self.weeks.entry(week(today)).or_default() += 1;
            self.weeks.retain(|old, _| *old > week(today) - WEEKS_KEPT);
        }
    }
}

/// Weeks start on Monday.
fn week(date: NaiveDate) -> i32 {
    (date.num_days_from_ce() - 1) / 7
}
