//! Places, settings and state. No other crate writes a file.

mod config;
mod disk;
mod error;
mod git;
pub mod log;
mod places;
mod project;
mod state;
mod writer;

pub use config::{Config, StopChannel};
pub use error::{EXECUTABLE_MARK, StoreError};
pub use places::Places;
pub use project::Project;
pub use state::{Folder, Locked, Stored};
pub use writer::{Change, Changes, FileState, Stuck, UndoPlan, UndoTarget};
