//! Places, settings and state. Nothing else writes a file.

mod config;
mod disk;
mod error;
mod git;
pub mod log;
mod places;
pub(crate) mod programs;
mod project;
mod state;
mod view;
mod writer;

pub use config::{Config, StopChannel};
pub use error::{EXECUTABLE_MARK, StoreError};
pub use places::{Places, home_folder, path_variable};
pub use project::Project;
pub use state::{Locked, StateFolder, Stored};
pub use view::SkillPlaces;
pub use writer::{Change, Changes, FileState, Stuck, UndoPlan, UndoTarget};
