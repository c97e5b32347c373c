//! What saving a draft would mean, and every change that can be made to a lesson.

mod action;
mod plan;
mod review;
mod rival;

pub use action::{Action, LessonRef};
pub use plan::Plan;
pub use review::{Review, Save};
pub use rival::Rival;
