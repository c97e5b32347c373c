//! Shell scripts as the simple commands that they run. Nothing here runs one.

mod command;
mod parse;
mod pattern;
mod powershell;

pub use command::{Command, Invocation};
pub use parse::{Dialect, parse};
pub use pattern::CommandPattern;
