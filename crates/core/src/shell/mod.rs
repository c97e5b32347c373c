//! Shell scripts as the simple commands that they run, and the triggers that match them. Nothing
//! here runs one.

mod blank;
mod command;
mod parse;
mod pattern;
mod powershell;
mod scan;
mod script;
mod script_pattern;
mod spelling;

pub(crate) use command::program_name;
pub use command::{Command, Invocation};
pub use parse::{Dialect, parse};
pub use pattern::CommandPattern;
pub use script::{CommandTrigger, Script};
pub use script_pattern::ScriptPattern;
