//! `lessonbook replay`.

use crate::args::Format;
use crate::output::{self, count, say};
use anyhow::{Result, ensure};
use lessonbook_book::Book;
use lessonbook_hooks::collect::{Replayed, replay};
use serde_json::json;
use std::path::{Path, PathBuf};

pub fn run(book: &Book, files: &[PathBuf], shows_prompts: bool, format: Format) -> Result<()> {
    book.config()
        .bad_patterns()
        .iter()
        .for_each(|problem| output::complain(problem));
    let mut unread = 0;
    for file in files {
        match replay(file, book) {
            Ok(replayed) if format.json => print_json(book, file, &replayed),
            Ok(replayed) => print(file, &replayed, shows_prompts),
            Err(error) => {
                unread += 1;
                output::complain(&error.to_string());
            }
        }
    }
    ensure!(
        unread == 0,
        "{} could not be read",
        count(unread, "transcript")
    );
    Ok(())
}

fn print_json(book: &Book, file: &Path, replayed: &Replayed) {
    for finding in &replayed.findings {
        output::json(&json!({
            "file": file.to_string_lossy(), "id": finding.id, "kind": finding.kind, "line": finding.at.line,
            "action": finding.worth, "reason": format!("{}: {}", finding.rule, finding.why), "summary": finding.summary(),
            "rule": finding.rule, "cause": finding.cause, "skill": book.homes_for(finding).0.name(),
            "on_command": finding.on_command, "on_error": finding.on_error,
        }));
    }
}

fn print(file: &Path, replayed: &Replayed, shows_prompts: bool) {
    say(&format!(
        "{}: {}",
        file.display(),
        count(replayed.findings.len(), "finding")
    ));
    for finding in &replayed.findings {
        say(&format!(
            "  {:<5} {} line {}, {} ({}: {})",
            finding.worth.name(),
            finding.id,
            finding.at.line,
            finding.kind.name(),
            finding.rule,
            finding.why
        ));
        say(&format!("        {}", finding.summary()));
    }
    replayed
        .prompts
        .iter()
        .filter(|_| shows_prompts)
        .for_each(|prompt| say(&format!("\n{prompt}\n")));
}
