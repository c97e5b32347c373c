//! Drafts, and lesson files as people keep them. Text comes in, and text goes out.

pub mod archive;
mod comments;
mod compare;
mod draft;
pub mod edit;
mod entry;
mod error_text;
mod fields;
mod gates;
mod inline;
mod kind;
mod labels;
mod language;
pub mod memory;
pub mod merge;
pub mod migrate;
mod misspelt;
mod occurrences;
mod place;
pub mod promotion;
mod proposal;
mod quoted_errors;
mod reader;
mod render;
mod revise;
pub mod source;
mod trigger;
mod trigger_kind;

pub use comments::{visible, without_comments};
pub use compare::{Gist, Likeness};
pub use draft::{ADDED_AFTER, Draft, Scope};
pub use entry::{Entry, REVIEWED, Style};
pub use error_text::{comparable, error_matches, error_pieces, tool_matches};
pub use kind::{Field, KindSpec, LessonKind, Location};
pub use language::Language;
pub use misspelt::{idle_lines, misspelt_labels};
pub use occurrences::{Occurrences, count_repeat};
pub use proposal::{Promotion, Proposal};
pub use reader::{Document, Remainder, passages};
pub use render::EntryFormat;
pub use revise::{Revised, revise, with_triggers};
pub use trigger::{Guard, Triggers};
pub use trigger_kind::{Role, Syntax, TriggerKind};

#[cfg(test)]
mod tests;
