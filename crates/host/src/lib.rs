//! All that Lessonbook needs to know of a coding agent. An adapter implements these traits, and
//! no other crate knows the agent's formats, names or paths. A method that has a body says what
//! holds for a host with no transcripts, memory or skills that we read.

mod agent;
pub mod dialog;
pub mod json;
pub mod process;
pub mod tool;
pub mod wire;

pub use agent::Agent;

use lessonbook_core::call::Step;
use lessonbook_core::event::Event;
use lessonbook_core::hook::{HookCall, Output, Reply};
use lessonbook_core::quote;
use lessonbook_format::Scope;
use lessonbook_store::{Changes, Places, SkillPlaces, StoreError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use strum::Display;

pub trait Host: Protocol + Transcripts + Skills + Instructions + Memory + Sync {
    fn facts(&self) -> &'static Facts;
    /// False if the user's settings take away the tool that asks a question.
    fn can_show_dialogs(&self, _places: &Places) -> bool {
        true
    }
    /// How many rows of a question it shows, if that can be fewer than the screen has room for.
    fn rows_for_a_question(&self) -> usize {
        usize::MAX
    }
    /// True if this hook is registered in two ways, and the other one answers.
    fn is_spare_call(&self, places: &Places) -> bool;
}

/// Names for our messages, and the host's limits.
pub struct Facts {
    pub agent: Agent,
    pub product: &'static str,
    /// The file of standing instructions.
    pub instructions_file: &'static str,
    /// The tool that asks the user a question. Empty if a hook can rewrite none.
    pub question_tool: &'static str,
    /// The most text that a hook can give the agent at once, as `length` counts it.
    pub context_limit: usize,
    /// Otherwise it counts UTF-16 units.
    pub counts_bytes: bool,
    /// How much of the memory index is loaded.
    pub memory_lines: usize,
    pub memory_characters: usize,
    /// A made-up session in which `npm install` fails and `pnpm install` works.
    pub sample_transcript: &'static [u8],
}

impl Facts {
    pub fn length(&self, text: &str) -> usize {
        if self.counts_bytes {
            text.len()
        } else {
            quote::length(text)
        }
    }
}

/// How hooks are called, and how they answer.
pub trait Protocol {
    /// `usual_event` stands in where the input names none.
    fn parse_call(&self, input: &[u8], usual_event: &str) -> serde_json::Result<HookCall>;
    fn output(&self, call: &HookCall, reply: Reply) -> Output;
    /// Where the host was started, if it says.
    fn launch_folder(&self, call: Option<&HookCall>) -> Option<PathBuf>;
    /// Whether the hook's call is known to come from the same message as the call with that id.
    fn is_in_one_message_with(&self, _hook: &HookCall, _earlier_call: &str) -> bool {
        false
    }
    /// The session whose shell started this process, if one did.
    fn current_session(&self) -> Option<String> {
        None
    }
    /// Whether the user has taken the conversation back since `cursor`, which it moves on.
    fn was_rewound(&self, _transcript: &Path, _cursor: &mut Cursor) -> io::Result<bool> {
        Ok(false)
    }
}

/// How far a transcript has been read. Only the adapter knows what is in it.
#[derive(Default, Serialize, Deserialize)]
pub struct Cursor(Option<Box<RawValue>>);

impl Cursor {
    /// `None` if it is damaged.
    pub fn load<T: DeserializeOwned + Default>(&self) -> Option<T> {
        match &self.0 {
            Some(json) => serde_json::from_str(json.get()).ok(),
            None => Some(T::default()),
        }
    }

    pub fn save(&mut self, progress: &impl Serialize) -> io::Result<()> {
        self.0 = Some(serde_json::value::to_raw_value(progress)?);
        Ok(())
    }
}

/// The same for each subagent, by the number that its events carry.
pub type SubagentCursors = BTreeMap<u64, Cursor>;

pub type Visit<'a> = &'a mut dyn FnMut(Event);

/// What the host has written down of its sessions.
pub trait Transcripts {
    /// The transcript that a hook call means by `given`, if there is one.
    fn find_transcript(&self, _given: &Path) -> Option<PathBuf> {
        None
    }
    /// Whether `path` is still the file that `cursor` read, and has not shrunk or been rewritten.
    fn continues(&self, _path: &Path, _cursor: &Cursor) -> io::Result<bool> {
        Ok(false)
    }
    /// Visits the events after `cursor`, and moves it past them.
    fn read(&self, _path: &Path, _cursor: &mut Cursor, _visit: Visit) -> io::Result<()> {
        Ok(())
    }
    fn read_subagents(&self, _main: &Path, _cursors: &mut SubagentCursors, _visit: Visit) {}
    /// Whether any line that `cursor` has passed was a record of a transcript.
    fn has_records(&self, _cursor: &Cursor) -> bool {
        false
    }
    /// Visits the events of a whole transcript that is in memory.
    fn read_bytes(&self, _transcript: &[u8], _visit: Visit) {}
    /// A whole past session, with its subagents' steps among its own in the order of time.
    fn steps(&self, _main: &Path) -> io::Result<Vec<Step>> {
        Ok(Vec::new())
    }
    /// The folder that holds the transcripts of all projects.
    fn transcripts_folder(&self, _places: &Places) -> PathBuf {
        PathBuf::new()
    }
    /// The main transcripts at or under `path`.
    fn transcripts_in(&self, _path: &Path) -> Vec<PathBuf> {
        Vec::new()
    }
    /// The folder that a past session worked in. For a worktree that is gone, its repository.
    fn folder_of_session(&self, _transcript: &Path) -> Option<PathBuf> {
        None
    }
}

/// Which skills the host loads.
pub trait Skills {
    /// The places known so far, and the one from which the host has taken the skill `name`.
    fn places_with_skill(
        &self,
        places: &Places,
        _name: &str,
        _transcript: Option<&Path>,
    ) -> SkillPlaces {
        places.skills.clone()
    }
    /// The names of the skills that a subagent of this kind starts with.
    fn skills_of_subagent(&self, _places: &Places, _kind: &str) -> Vec<String> {
        Vec::new()
    }
    /// Which of our skills `/typed_name` runs. The user's own of the same name is none.
    fn our_skill(&self, _places: &Places, _typed_name: &str) -> Option<OurSkill> {
        None
    }
    /// The name under which that skill can be typed here, without the slash. Empty if the host
    /// has none.
    fn command_of(&self, _places: &Places, _skill: OurSkill) -> String {
        String::new()
    }
}

/// The files that the agent is given as standing instructions.
pub trait Instructions {
    fn instruction_files(&self, places: &Places) -> Vec<PathBuf>;
    /// The longest of the main instruction files, and its lines with those that it imports.
    fn longest_instructions(&self, _places: &Places) -> (PathBuf, usize) {
        (PathBuf::new(), 0)
    }
    /// The instruction file that takes a promoted lesson, and what a new one must start with.
    fn instructions_to_add_to(&self, places: &Places, scope: Scope) -> (PathBuf, &'static str);
}

/// The notes that the agent keeps for itself.
pub trait Memory {
    /// False if the user has turned the host's memory off.
    fn loads_memory(&self, _places: &Places) -> bool {
        false
    }
    fn memory_folder(&self, _places: &Places) -> PathBuf {
        PathBuf::new()
    }
    /// As `memory_folder`, unless we may not write there.
    fn writable_memory_folder(&self, _places: &Places) -> Result<PathBuf, StoreError> {
        Err(StoreError::Host(
            "this agent loads no memory note; save it as a gotcha",
        ))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OurSkill {
    Retro,
    Enforce,
    Loop,
}

/// Every adapter. Claude Code's comes first, and is the one that commands use.
pub type Adapters = &'static [&'static dyn Setup];

/// Registering with the host. It is apart from `Host`, so that collectors do not carry its code.
pub trait Setup: Host {
    /// The place that an installation of this scope belongs to.
    fn site(&self, places: &Places, scope: Scope) -> PathBuf;
    /// Whether the user seems to have this agent.
    fn is_on_this_machine(&self, places: &Places) -> bool;
    /// Whether any hook of ours is registered, for the user or for this project.
    fn is_set_up(&self, places: &Places) -> bool;
    /// Plans an installation whose executables are in `folder`, or with none, its removal. Returns
    /// what the user should be told afterwards.
    fn plan(
        &self,
        places: &Places,
        scope: Scope,
        folder: Option<&Path>,
        changes: &mut Changes,
    ) -> anyhow::Result<Vec<String>>;
    /// What `doctor` says of the installation.
    fn check(&self, places: &Places) -> Report;
}

pub type Report = Vec<(Status, String)>;

#[derive(Clone, Copy, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Ok,
    Note,
    Problem,
}
