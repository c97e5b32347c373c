//! What the output of a check says.

#[cfg(test)]
mod captured;
mod failure;
mod score;
mod summary;

pub use failure::Failure;
pub use score::{Exit, score_in};
pub use summary::{Runner, Summary, Tally, summary_of};
