//! What the host sees in one session. It is worked out when the session starts and when a skill
//! is named, so that a tool call only has to read it.

use lessonbook_core::call::Act;
use lessonbook_core::hook::{Hook, HookCall};
use lessonbook_host::Host;
use lessonbook_store::{
    Places, SkillPlaces, StateFile, StoreError, config_folder, log, session_state,
};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

#[derive(Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
struct View {
    /// Where the host was started. It tells its hooks, but not the commands that the agent runs.
    launch: Option<PathBuf>,
    /// `None` until they have been looked for.
    skills: Option<SkillPlaces>,
}

const VIEW: StateFile<View> = StateFile::named("view.json");

/// One that the agent runs gets its session's project.
pub fn of_a_command(host: &dyn Host, cwd: Option<&Path>) -> Result<Places, StoreError> {
    let session = host.current_session();
    let (mut places, _) = as_seen_by(host.launch_folder(None), session.as_deref(), cwd)?;
    places.add_packages();
    Ok(places)
}

pub fn of_a_hook(host: &dyn Host, call: &HookCall) -> Result<Places, StoreError> {
    let session = call.session_id.as_deref();
    let launch = host.launch_folder(Some(call));
    let (mut places, stored) = as_seen_by(launch.clone(), session, call.cwd.as_deref())?;
    let is_new = stored.skills.is_none();
    match &call.hook {
        Hook::SessionStart(_) => places.add_packages(),
        Hook::Prompt { .. } | Hook::SubagentStart if is_new => places.add_packages(),
        _ if let Some(name) = skill_named_in(call) => {
            if is_new {
                places.add_packages();
            }
            let given = call.transcript_path.as_deref();
            let transcript = given.and_then(|given| host.find_transcript(given));
            places.skills = host.places_with_skill(&places, name, transcript.as_deref());
        }
        _ => return Ok(places),
    }
    let view = View {
        launch: launch.or(stored.launch.clone()),
        skills: Some(places.skills.clone()),
    };
    if let Some(session) = session.filter(|_| view != stored) {
        // Without state, the hook must still give its lessons.
        let state = places.session_state(session);
        state.update(VIEW, |old| *old = view).ok();
    }
    Ok(places)
}

fn skill_named_in(call: &HookCall) -> Option<&str> {
    match (&call.hook, call.tool.as_ref().map(|tool| &tool.act)) {
        (Hook::Expansion { name, .. }, _) | (_, Some(Act::UseSkill(name))) => Some(name),
        _ => None,
    }
}

fn as_seen_by(
    launch: Option<PathBuf>,
    session: Option<&str>,
    cwd: Option<&Path>,
) -> Result<(Places, View), StoreError> {
    log::open();
    let config = config_folder()?;
    let view = session.and_then(|id| session_state(&config, id).read(VIEW).ok());
    let view: View = view.unwrap_or_default();
    let launch = launch.or(view.launch.clone());
    let mut places = Places::new(config, launch.as_deref(), cwd)?;
    places.skills = view.skills.clone().unwrap_or_default();
    Ok((places, view))
}
