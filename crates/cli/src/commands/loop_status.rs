//! `lessonbook loop`.

use crate::flags::Format;
use crate::output::{self, say};
use anyhow::Result;
use lessonbook_book::Book;
use serde_json::json;

pub fn run(book: &Book, format: Format) -> Result<()> {
    match lessonbook_guardrails::latest(&book.places)? {
        Some(status) if format.json => output::json(&json!(status)),
        Some(status) => say(&format!(
            "{}, with {} of {} iterations used\ncheck:   {}\nstarted: {}\nlatest:  {}{}",
            status.state,
            status.iteration,
            status.max,
            status.check,
            status.started.with_timezone(&chrono::Local).format("%F %R"),
            status.detail,
            status
                .changed
                .iter()
                .map(|change| format!("\nfile:    {change}"))
                .collect::<String>()
        )),
        None if format.json => {}
        None => say(&format!(
            "No loop has run in this worktree. Start one in {} with /guardrails-loop CHECK.",
            book.host.facts().product
        )),
    }
    Ok(())
}
