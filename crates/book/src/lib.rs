//! One user's lessons and their counts, as seen from one project through one host.

mod counts;
pub mod destination;
pub mod lessons;
mod session;
mod view;

pub use counts::{Counts, LessonKey, LessonUse, Usage};
pub use lessons::{Lesson, LessonFile, LessonSet};
pub use session::Session;

use lessonbook_core::hook::HookCall;
use lessonbook_host::Host;
use lessonbook_store::{Config, Places, Project, SkillPlaces, StateFolder, StoreError, log};
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// Where everything is, the settings and the host. Code that needs only paths takes `Places`.
#[derive(Clone)]
pub struct Book {
    pub places: Places,
    pub host: &'static dyn Host,
    /// The session that is working on it, if one is.
    session_id: Option<String>,
    config: Arc<OnceLock<Config>>,
}

impl Book {
    /// For a command in `cwd`, or else in this process's own directory.
    pub fn open(host: &'static dyn Host, cwd: Option<&Path>) -> Result<Self, StoreError> {
        Ok(Self::at(host, view::of_a_command(host, cwd)?))
    }

    /// For the session that a hook is called in.
    pub fn for_call(host: &'static dyn Host, call: &HookCall) -> Result<Self, StoreError> {
        Ok(Self {
            session_id: call.session_id.clone(),
            ..Self::at(host, view::of_a_hook(host, call)?)
        })
    }

    /// The same user's book in another project.
    pub fn of_project(&self, project: Project) -> Self {
        let mut places = self.places.clone();
        if project.root != places.project.root {
            places.skills = SkillPlaces::default();
        }
        Self::at(self.host, Places { project, ..places })
    }

    pub fn at(host: &'static dyn Host, places: Places) -> Self {
        Self {
            places,
            host,
            session_id: host.current_session(),
            config: Arc::default(),
        }
    }

    /// The agent knows a lesson that it has just written, and needs no introduction to it.
    pub fn note_written(&self, lesson_id: &str) {
        if let Some(state) = self.session_state() {
            log::or_logged(state.claim(&format!("wrote-{lesson_id}")));
        }
    }

    pub fn was_written_in_this_session(&self, lesson_id: &str) -> bool {
        let state = self.session_state();
        state.is_some_and(|state| state.path().join(format!("wrote-{lesson_id}")).exists())
    }

    fn session_state(&self) -> Option<StateFolder> {
        Some(self.places.session_state(self.session_id.as_ref()?))
    }

    /// Read when first wanted, since most hook calls never want it.
    pub fn config(&self) -> &Config {
        self.config.get_or_init(|| Config::load(&self.places))
    }
}
