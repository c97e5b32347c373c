//! The triggers that a tool's result meets.

use lessonbook_core::event::{Outcome, ToolRun};
use lessonbook_decide::Rule;
use lessonbook_detect::Failure;
use lessonbook_format::{TriggerKind, comparable, error_matches};
use lessonbook_store::{Places, read_end};
use std::cell::LazyCell;

/// In bytes. Tools print their errors last, and a summary may follow them.
const END_OF_AN_OUTPUT: u64 = 64 * 1024;
/// What a shell calls itself at the start of a complaint.
const SHELLS: [&str; 5] = ["(eval)", "zsh", "bash", "sh", "fish"];
const ESCAPE: char = '\x1b';

/// The words of a result in which an error could stand.
pub fn output_of(run: &ToolRun) -> String {
    match whole_output(run) {
        // Nearly all output is like this, and has the same words as when it is `comparable`.
        plain if plain.is_ascii() && !plain.contains(ESCAPE) => plain,
        output => comparable(&output),
    }
}

/// The lessons that know an error in the result, each with that error.
pub fn matching_result<'a>(places: &Places, rules: &'a [Rule], run: &ToolRun) -> Vec<Match<'a>> {
    if rules.is_empty() {
        return Vec::new();
    }
    let output = whole_output(run);
    let found = matching_output(places, rules, &output);
    if found.is_empty() || run.outcome == Outcome::Failed || !Failure::is_only_a_view(run) {
        return found;
    }
    // In a file that is shown, an error is only content.
    let complaints: Vec<&str> = output.lines().filter(|line| is_the_shells(line)).collect();
    matching_output(places, rules, &complaints.join("\n"))
}

/// A lesson, and its error.
type Match<'a> = (&'a Rule, &'a str);

pub fn matching_output<'a>(places: &Places, rules: &'a [Rule], output: &str) -> Vec<Match<'a>> {
    let forms = LazyCell::new(|| [comparable(output), comparable(&places.portable(output))]);
    let is_there = |error: &&String| forms.iter().any(|it| error_matches(&comparable(error), it));
    let with_error = |rule: &'a Rule| {
        let mut errors = rule.triggers.get(TriggerKind::OnError).iter();
        Some((rule, errors.find(is_there)?.as_str()))
    };
    rules.iter().filter_map(with_error).collect()
}

/// Whether the shell itself printed the line, as it may among the contents of files.
fn is_the_shells(line: &str) -> bool {
    let speaker = line.split_once(':').map_or("", |(speaker, _)| speaker);
    SHELLS.contains(&speaker.rsplit("/bin/").next().unwrap_or(speaker))
}

/// With the end of an output that the host moved to a file. Empty if the call surely succeeded.
fn whole_output(run: &ToolRun) -> String {
    let can_fail_unflagged = run.tool.script().is_some() || run.tool.is_mcp();
    if !can_fail_unflagged && run.outcome != Outcome::Failed {
        return String::new();
    }
    let file = run.full_output.as_ref();
    let end = file.and_then(|path| read_end(path, END_OF_AN_OUTPUT).ok());
    format!("{}\n{}", run.output, end.unwrap_or_default())
}
