//! One user's lessons, inbox and counts, as seen from one project. Hooks and commands both work
//! through this crate.

mod action;
pub mod advice;
pub mod agent;
mod counts;
pub mod destination;
mod error;
mod inbox;
pub mod lessons;
pub mod notices;
mod read_ahead;
mod recorded;
mod review;
mod rival;
mod routes;
pub mod scan;
mod session;
pub mod setup;
mod skill_folder;
pub mod store;
pub mod team;
pub mod triggers;

pub use action::{Action, LessonRef, follow_undo, migrate};
pub use counts::{Counts, LessonKey, LessonUse, Usage};
pub use error::{BookError, refused};
pub use inbox::{Context, Declined, Inbox, InboxItem, Novelty, rank};
pub use lessons::{Lesson, LessonFile, LessonSet};
pub use recorded::{Recorded, Records};
pub use review::{Review, Save};
pub use rival::Rival;
pub use routes::Route;
pub use session::Session;
pub use skill_folder::SkillFolder;

use agent::Agent;
use chrono::NaiveDate;
use lessonbook_core::hook::HookCall;
use std::path::Path;
use std::sync::OnceLock;
use store::{Config, Places, Project, StoreError};

/// Where everything is, and the settings. `LessonSet`, `Inbox` and `Usage` are read from it.
pub struct Book {
    pub places: Places,
    config: OnceLock<Config>,
}

impl Book {
    /// For a command in `cwd`, or else in this process's own directory.
    pub fn open(agent: &'static dyn Agent, cwd: Option<&Path>) -> Result<Self, StoreError> {
        Places::find(agent, cwd).map(Self::at)
    }

    /// For the session that a hook is called in.
    pub fn for_call(agent: &'static dyn Agent, call: &HookCall) -> Result<Self, StoreError> {
        Places::for_call(agent, call).map(Self::at)
    }

    /// The same user's book in another project.
    pub fn of_project(&self, project: Project) -> Self {
        Self::at(self.places.for_project(project))
    }

    fn at(places: Places) -> Self {
        Self {
            places,
            config: OnceLock::new(),
        }
    }

    pub fn agent(&self) -> &'static dyn Agent {
        self.places.agent
    }

    /// Read when first wanted, since most hook calls never want it.
    pub fn config(&self) -> &Config {
        self.config.get_or_init(|| Config::load(&self.places))
    }
}

pub fn today() -> NaiveDate {
    chrono::Local::now().date_naive()
}
