//! Everything that is known about Claude Code's JSON. Other crates see only the types made from it.

mod call;
mod event;
pub mod inert;
mod json;
pub mod layout;
mod question;
mod reply;
pub mod settings;
mod tool;
pub mod transcript;

pub use call::{Hook, HookCall, StartSource, Stop, ToolCall, is_attended};
pub use event::{Answer, Event, Position, Skill, Typed, Via, What};
pub use question::{Choice, Dialog, OUR_TAG};
pub use reply::{CONTEXT_LIMIT, Output, Reply};
pub use tool::{Outcome, Tool, ToolRun};
