//! What the host sees in one session. It is worked out when the session starts and when a skill
//! is named, so that a tool call only has to read it.

use super::{Places, StoreError, Stored};
use crate::agent::Agent;
use lessonbook_core::event::{Tool, ToolRun};
use lessonbook_core::hook::{Hook, HookCall};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The folders with skills of their own, besides the user's and the project's top.
#[derive(Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkillPlaces {
    /// From the project's root, with `/`. Of two that have the same skill, the first wins.
    pub packages: Vec<String>,
    /// Folders outside the project. Their lessons are read, and never written.
    pub added: Vec<PathBuf>,
}

#[derive(Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
struct View {
    /// Where the host was started. It tells its hooks, but not the commands that the agent runs.
    launch: Option<PathBuf>,
    /// `None` until they have been looked for.
    skills: Option<SkillPlaces>,
}

impl Stored for View {
    const NAME: &'static str = "view.json";
}

impl Places {
    /// For a command in `cwd`, or else in this process's own directory. One that the agent runs
    /// gets its session's project.
    pub fn find(agent: &'static dyn Agent, cwd: Option<&Path>) -> Result<Self, StoreError> {
        let session = agent.current_session();
        let (mut places, _) = Self::as_seen_by(agent, session.as_deref(), cwd)?;
        places.add_packages();
        Ok(places)
    }

    /// This checkout alone, as a pull request shows it. It reads no state, and `config` is used
    /// only to record a change.
    pub fn of_this_checkout(
        agent: &'static dyn Agent,
        config: PathBuf,
    ) -> Result<Self, StoreError> {
        let mut places = Self::new(agent, config, None, None)?;
        places.project.main.clone_from(&places.project.root);
        places.add_packages();
        Ok(places)
    }

    pub fn for_call(agent: &'static dyn Agent, call: &HookCall) -> Result<Self, StoreError> {
        let session = call.session_id.as_deref();
        let (mut places, stored) = Self::as_seen_by(agent, session, call.cwd.as_deref())?;
        let is_new = stored.skills.is_none();
        match &call.hook {
            Hook::SessionStart(_) => places.add_packages(),
            Hook::Prompt { .. } | Hook::SubagentStart if is_new => places.add_packages(),
            Hook::Expansion { name, .. }
            | Hook::BeforeTool(Tool::Skill { name })
            | Hook::AfterTool(ToolRun {
                tool: Tool::Skill { name },
                ..
            }) => {
                if is_new {
                    places.add_packages();
                }
                places.look_for_skill(name, call);
            }
            _ => return Ok(places),
        }
        let view = View {
            launch: agent.launch_folder().or(stored.launch.clone()),
            skills: Some(places.skills.clone()),
        };
        if let Some(session) = session.filter(|_| view != stored) {
            // Without state, the hook must still give its lessons.
            let state = places.session_state(session);
            state.update(|old: &mut View| *old = view).ok();
        }
        Ok(places)
    }

    fn as_seen_by(
        agent: &'static dyn Agent,
        session: Option<&str>,
        cwd: Option<&Path>,
    ) -> Result<(Self, View), StoreError> {
        super::log::open(agent);
        let config = agent.config_folder()?;
        let view = session.and_then(|id| super::places::session_state(&config, id).read().ok());
        let view: View = view.unwrap_or_default();
        let launch = agent.launch_folder().or(view.launch.clone());
        let mut places = Self::new(agent, config, launch.as_deref(), cwd)?;
        places.skills = view.skills.clone().unwrap_or_default();
        Ok((places, view))
    }

    fn add_packages(&mut self) {
        for package in self.agent.packages_with_skills(self) {
            if !self.skills.packages.contains(&package) {
                self.skills.packages.push(package);
            }
        }
    }

    fn look_for_skill(&mut self, name: &str, call: &HookCall) {
        let given = call.transcript_path.as_deref();
        let transcript = given.and_then(|given| self.agent.find_transcript(given));
        self.skills = self
            .agent
            .places_with_skill(self, name, transcript.as_deref());
    }
}
