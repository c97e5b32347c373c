//! `lessonbook loop`.

use crate::args::Format;
use crate::output::{self, say};
use anyhow::Result;
use lessonbook_book::Book;
use serde_json::json;

pub fn run(book: &Book, format: Format) -> Result<()> {
    match lessonbook_hooks::guardrails::latest(book)? {
        Some(status) if format.json => output::json(&json!(status)),
        Some(status) => say(&format!(
            "{}, at iteration {} of {}\ncheck:   {}\nstarted: {}\nlatest:  {}",
            json!(status.state).as_str().unwrap_or_default(),
            status.iteration,
            status.max,
            status.check,
            status.started.with_timezone(&chrono::Local).format("%F %R"),
            status.detail
        )),
        None if format.json => {}
        None => say(
            "No loop has run in this worktree. Start one in Claude Code with /guardrails-loop CHECK.",
        ),
    }
    Ok(())
}
