//! `lessonbook replay`.

use crate::flags::Format;
use crate::output::{self, count, say};
use anyhow::{Result, ensure};
use lessonbook_book::{Book, destination};
use lessonbook_hooks::collect::{Replayed, replay};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also print each prompt that the collectors would have sent
    #[arg(long, conflicts_with = "json")]
    prompts: bool,
    #[command(flatten)]
    format: Format,
}

pub fn run(book: &Book, options: &Options) -> Result<()> {
    for problem in book.config().bad_patterns() {
        output::complain(&problem);
    }
    let mut unread = 0;
    for file in &options.files {
        match replay(book, file) {
            Ok(replayed) if options.format.json => print_json(book, file, &replayed),
            Ok(replayed) => print(file, &replayed, options),
            Err(error) => {
                unread += 1;
                output::complain(&error.to_string());
            }
        }
    }
    let transcripts = count(unread, "transcript");
    ensure!(unread == 0, "{transcripts} could not be read");
    Ok(())
}

fn print_json(book: &Book, file: &Path, replayed: &Replayed) {
    for finding in &replayed.findings {
        output::json(&json!({
            "file": file.to_string_lossy(),
            "id": finding.id,
            "kind": finding.kind,
            "line": finding.at.line,
            "action": finding.worth,
            "reason": format!("{}: {}", finding.rule, finding.why),
            "summary": finding.summary(),
            "rule": finding.rule,
            "cause": finding.cause,
            "skill": destination::of_finding(book, finding).likeliest.name(),
        }));
    }
}

fn print(file: &Path, replayed: &Replayed, options: &Options) {
    let total = count(replayed.findings.len(), "finding");
    say(&format!("{}: {total}", file.display()));
    for finding in &replayed.findings {
        say(&format!(
            "  {:<5} {} line {}, {} ({}: {})",
            finding.worth, finding.id, finding.at.line, finding.kind, finding.rule, finding.why
        ));
        say(&format!("        {}", finding.summary()));
    }
    if options.prompts {
        for prompt in &replayed.prompts {
            say(&format!("\n{prompt}\n"));
        }
    }
}
