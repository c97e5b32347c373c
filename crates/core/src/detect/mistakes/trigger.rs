//! The words of a failed command that its lesson could stop next time.

use super::failure::Failure;
use crate::detect::rule_fields::Blames;
use crate::event::mcp_server;

/// A program and its subcommands are seldom more, and what follows belongs to one call.
const MOST_LEADING_WORDS: usize = 4;

pub fn command_trigger(failure: &Failure) -> Option<String> {
    let words = &failure.culprit.words;
    if mcp_server(&words[0]).is_some() {
        return None;
    }
    let leading: Vec<&str> = words
        .iter()
        .map(String::as_str)
        .take(MOST_LEADING_WORDS)
        .take_while(|word| is_name(word))
        .collect();
    let is_quoted = |word: &str| repeats(&failure.message, word);
    match failure.rule.blames {
        Blames::Nothing => None,
        Blames::Program => failure.subject.clone(),
        Blames::Subcommand => Some(leading.get(..2)?.join(" ")),
        Blames::QuotedWord => {
            let last = (1..leading.len()).find(|&index| is_quoted(leading[index]))?;
            Some(leading[..=last].join(" "))
        }
        Blames::QuotedOption => {
            let option = words
                .iter()
                .filter(|word| word.starts_with('-'))
                .filter_map(|word| word.split('=').next())
                .find(|option| is_quoted(option) || is_quoted(option.trim_start_matches('-')))?;
            let command = &leading[..leading.len().min(MOST_LEADING_WORDS - 1)];
            (!command.is_empty()).then(|| format!("{} {option}", command.join(" ")))
        }
    }
}

fn is_name(word: &str) -> bool {
    !word.is_empty()
        && !word.starts_with('-')
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
}

fn repeats(message: &str, word: &str) -> bool {
    message
        .split(|c: char| c.is_whitespace() || "'\"`‘’,=".contains(c))
        .any(|said| said.trim_end_matches([':', '.']) == word)
}
