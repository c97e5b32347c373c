//! Shell scripts as the simple commands that they run, and the triggers that match them. Nothing
//! here runs one.

mod arguments;
mod command;
mod files;
mod git;
mod invocation;
mod parse;
mod pattern;
mod scan;
mod script;
mod script_pattern;
mod spelling;
mod text;
mod variables;

pub use arguments::is_among;
pub use command::Command;
pub use invocation::{Invocation, program_name};
pub use lessonbook_core::event::Dialect;
pub use parse::parse;
pub use pattern::CommandPattern;
pub use script::{CommandTrigger, Script};
pub use script_pattern::ScriptPattern;
