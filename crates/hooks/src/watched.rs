//! A session's failures as the hooks are told of them, since the transcript lags behind.

use anyhow::Result;
use lessonbook_book::Session;
use lessonbook_core::event::{Event, EventKind, Position, ToolRun};
use lessonbook_detect::{Failure, Finding, Mistakes, Worth};
use lessonbook_store::StateFile;
use lessonbook_text::{keep_last, stable_hash};
use serde::{Deserialize, Serialize};

/// This keeps the state small, since it is read at every result.
const MOST_GOT_PAST: usize = 8;

#[derive(Default, Serialize, Deserialize)]
pub struct Watched {
    mistakes: Mistakes,
    pub got_past: Vec<Finding>,
}

pub const WATCHED: StateFile<Watched> = StateFile::named("watched.json").hot();

impl Watched {
    /// Returns the findings that this result has made or changed.
    pub fn note(
        session: &Session,
        run: &ToolRun,
        failure: Option<&Failure>,
    ) -> Result<Vec<Finding>> {
        let state = session.state()?;
        if failure.is_none() && !state.has(WATCHED) {
            return Ok(Vec::new());
        }
        Ok(state.update(WATCHED, |watched| {
            if failure.is_none() && !watched.mistakes.is_following() {
                return Vec::new();
            }
            let event = Event {
                at: Position::default(),
                agent: session.call.agent_id.as_ref().map(stable_hash),
                skill: None,
                kind: EventKind::Ran(run.clone()),
            };
            watched.mistakes.observe(&event, failure);
            let mut news = watched.mistakes.stop();
            news.retain(|finding| finding.worth > Worth::Skip);
            let got_past = news.iter().filter(|finding| finding.got_past);
            watched.got_past.extend(got_past.cloned());
            keep_last(&mut watched.got_past, MOST_GOT_PAST);
            news
        })?)
    }

    pub fn forget(&mut self, id: &str) {
        self.mistakes.forget(id);
        self.got_past.retain(|finding| finding.id != id);
    }
}
