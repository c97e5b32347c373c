//! What the agent's context has lost or inherited without a hook saying so.

use super::{Recalled, note_skill};
use anyhow::Result;
use lessonbook_book::Session;
use lessonbook_core::event::{Event, EventKind, Tool};
use lessonbook_host::Cursor;
use lessonbook_store::StateFile;
use lessonbook_store::log::or_logged;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::Path;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct History {
    rewinds: Cursor,
    /// The session is a fork, and the skills that its parent used have not been looked up yet.
    has_unread_past: bool,
}

const HISTORY: StateFile<History> = StateFile::named("history.json");

/// A fork's transcript is not written yet when it starts.
pub fn note_fork(session: &Session) -> Result<()> {
    let state = session.state()?;
    Ok(state.update(HISTORY, |history| history.has_unread_past = true)?)
}

/// The main context has lost the lessons that it was given.
pub fn forget_context(session: &Session) {
    Recalled::update(session, |recalled| {
        recalled.loaded.clear();
        recalled.told.forget();
    });
}

/// It reads the transcript's new lines, so it is called only where a lesson is about to come.
pub fn catch_up(session: &Session) {
    if let Some(transcript) = session.transcript() {
        or_logged(read(session, &transcript));
    }
}

fn read(session: &Session, transcript: &Path) -> Result<()> {
    let host = session.book.host;
    // Held to the end, so that no parallel call records a stop which this one then forgets.
    let mut history = session.state()?.lock(HISTORY)?;
    let was_rewound = host.was_rewound(transcript, &mut history.rewinds);
    if was_rewound.unwrap_or(false) {
        forget_context(session);
    }
    if std::mem::take(&mut history.has_unread_past) {
        for name in skills_used_in(session, transcript) {
            note_skill(session, &name)?;
        }
    }
    Ok(history.save()?)
}

fn skills_used_in(session: &Session, transcript: &Path) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut visit = |event: Event| {
        names.extend(event.skill.map(|skill| skill.name));
        if let EventKind::Ran(run) = event.kind
            && let Tool::Skill { name } = run.tool
        {
            names.insert(name);
        }
    };
    let host = session.book.host;
    host.read(transcript, &mut Cursor::default(), &mut visit)
        .ok();
    names
}
