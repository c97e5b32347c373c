//! The findings that wait for a lesson, and whether something written covers them already.

mod inbox;
mod read_ahead;
mod recorded;
mod routes;
pub mod scan;

pub use inbox::{Context, Declined, INBOX, Inbox, InboxItem, rank};
pub use recorded::{Recorded, Records, file_of};
pub use routes::Route;
