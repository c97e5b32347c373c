//! Places, settings and state. Nothing else writes a file.

mod config;
mod disk;
mod error;
pub mod git;
pub mod log;
pub mod notices;
mod places;
pub mod programs;
mod project;
pub mod skills;
mod state;
mod writer;

pub use config::{Config, StopChannel};
pub use disk::{list_folder, read_end};
pub use error::{EXECUTABLE_MARK, StoreError};
pub use places::{
    DOT_CLAUDE, Places, config_folder, expand_tilde, home_folder, path_variable, session_state,
};
pub use project::{Project, real_path};
pub use skills::{SkillFolder, SkillPlaces};
pub use state::{Locked, StateFile, StateFolder};
pub use writer::{Change, Changes, FileState, Stuck, UndoPlan, UndoTarget};

pub fn today() -> chrono::NaiveDate {
    chrono::Local::now().date_naive()
}
