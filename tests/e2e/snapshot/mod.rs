//! Snapshots of what users and Claude see. The expected text is in `../snapshots`.

mod brief;
mod collectors;
mod dialogs;
mod drafts;
mod findings;
mod guardrails;
mod health;
mod help;
mod lessons;
mod page;
mod recall;
mod samples;
mod setup;
