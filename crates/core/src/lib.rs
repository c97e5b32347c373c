//! What Lessonbook knows about sessions and lessons. It knows no host, and touches no file.

pub mod detect;
pub mod event;
pub mod hook;
pub mod lesson;
pub mod names;
pub mod quote;
pub mod shell;
