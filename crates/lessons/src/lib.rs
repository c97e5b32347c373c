//! Drafts, and lesson files as people keep them. No I/O: text comes in, and text goes out.

pub mod archive;
mod comments;
mod compare;
mod draft;
pub mod edit;
mod entry;
mod gates;
mod inline;
mod kind;
pub mod memory;
pub mod migrate;
pub mod promotion;
mod proposal;
mod reader;
mod render;
mod trigger;

pub use comments::without_comments;
pub use compare::{Gist, Likeness};
pub use draft::{Draft, DraftError, Scope};
pub use entry::{Entry, Occurrences, Style};
pub use kind::LessonKind;
pub use proposal::{Promotion, Proposal};
pub use reader::{Document, passages};
pub use render::Form;
pub use trigger::{Guard, TriggerKind, Triggers};

#[cfg(test)]
mod tests;
