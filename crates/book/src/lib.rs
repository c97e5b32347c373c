//! The lessons in scope, the inbox, and every change to them. Hooks and commands both work through this crate.

mod action;
pub mod advice;
mod covering;
mod error;
mod home;
mod inbox;
mod notices;
mod review;
mod rival;
mod routes;
mod shelf;
mod triggers;
mod usage;
mod worktree;

pub use action::{Action, Done, LessonRef};
pub use covering::{Recorded, Records};
pub use error::{BookError, refused};
pub use home::{GENERAL_LESSONS, Home, PROJECT_LESSONS};
pub use inbox::{Declined, Inbox, Item, Standing};
pub use review::{Review, Save};
pub use rival::Rival;
pub use routes::Route;
pub use shelf::{Lesson, LessonFile, Shelf};
pub use triggers::{CommandTriggers, ErrorTriggers, TriggerLine};
pub use usage::{Counts, LessonKey, Usage, Use};

use chrono::NaiveDate;
use lessonbook_detect::{Pattern, UserPatterns};
use lessonbook_store::{Config, Places, StoreError};
use std::path::Path;
use std::sync::OnceLock;

/// One user's lessons, as seen from one project.
pub struct Book {
    pub places: Places,
    config: OnceLock<Config>,
}

impl Book {
    /// For the project around `cwd`, or else around this process's own directory.
    pub fn open(cwd: Option<&Path>) -> Result<Self, StoreError> {
        Places::find(cwd).map(Self::at)
    }

    pub fn at(places: Places) -> Self {
        Self {
            places,
            config: OnceLock::new(),
        }
    }

    /// Read when first wanted, since most hook calls never want it.
    pub fn config(&self) -> &Config {
        self.config.get_or_init(|| Config::load(&self.places))
    }

    pub fn patterns(&self) -> UserPatterns {
        let compiled =
            |sources: &[String]| sources.iter().map(|source| Pattern::new(source)).collect();
        let Config {
            trap_patterns,
            correction_patterns,
            ignore_patterns,
            ..
        } = self.config();
        UserPatterns {
            traps: compiled(trap_patterns),
            corrections: compiled(correction_patterns),
            ignore: compiled(ignore_patterns),
        }
    }
}

pub fn today() -> NaiveDate {
    chrono::Local::now().date_naive()
}
