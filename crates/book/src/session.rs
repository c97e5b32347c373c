//! A session, as one hook call sees it.

use crate::Book;
use anyhow::{Context, Result};
use lessonbook_core::hook::HookCall;
use lessonbook_store::{Places, StateFolder, notices};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// As long as hosts keep a session's transcript.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub struct Session<'a> {
    pub book: Book,
    pub call: &'a HookCall,
}

impl Session<'_> {
    pub fn places(&self) -> &Places {
        &self.book.places
    }

    /// A call without an id has no state, since it could be any session's.
    pub fn id(&self) -> Result<&str> {
        let id = self.call.session_id.as_deref();
        id.context("the hook's input has no session_id")
    }

    pub fn state(&self) -> Result<StateFolder> {
        Ok(self.places().session_state(self.id()?))
    }

    /// What a relative path of the call starts from.
    pub fn cwd(&self) -> &Path {
        let cwd = self.call.cwd.as_deref();
        cwd.unwrap_or(&self.places().project.root)
    }

    pub fn transcript(&self) -> Option<PathBuf> {
        let given = self.call.transcript_path.as_deref()?;
        self.book.host.find_transcript(given)
    }

    /// Removes the state of the sessions that have long been idle. It looks once a day.
    pub fn prune_old_ones(&self) -> Result<()> {
        self.places().remove_learned_triggers();
        if notices::take_turn(self.places(), "prune", notices::DAILY)? {
            self.places().all_session_states().prune(KEPT_FOR);
        }
        Ok(())
    }
}
