//! Lines that were meant as triggers, and are read as prose.

use super::inline::{is_code, labelled, marker_of};
use super::{Entry, Guard, Role, TriggerKind, without_comments};
use lessonbook_text::prose;

/// With fewer letters, a label that is two slips away is another word: "on fail" and "on file".
const LETTERS_FOR_TWO_SLIPS: usize = 9;

pub struct Misspelt {
    /// The line as it is, and with the right label.
    pub line: String,
    pub mended: String,
    pub label: &'static str,
}

pub fn misspelt_labels(entry: &Entry) -> Vec<Misspelt> {
    let has_a_trigger = entry.written_triggers().can_stop_a_call();
    let mut found = Vec::new();
    for line in entry.lines() {
        let Some((label, value)) = labelled(line) else {
            continue;
        };
        if TriggerKind::labelled(&label).is_some() || label == Guard::FIELD {
            continue;
        }
        let could_be = |kind: &TriggerKind| match kind.spec().role {
            Role::Condition | Role::Exception => has_a_trigger,
            // "No error" and "In file" are one slip away, and are what they say.
            Role::Trigger | Role::Recall => label.starts_with("on") && !label.starts_with("one "),
        };
        let mut meant = TriggerKind::ALL.iter().copied().filter(could_be);
        let right = meant.find(|kind| is_a_slip_for(&label, kind.field()));
        let is_a_guard = is_a_slip_for(&label, Guard::FIELD) && Guard::parse(value).is_some();
        let right = right.map(|kind| kind.spec().label);
        if let Some(label) = right.or(is_a_guard.then_some(Guard::LABEL)) {
            found.push(Misspelt {
                line: line.to_owned(),
                mended: format!("{}{label}: {value}", marker_of(line)),
                label,
            });
        }
    }
    found
}

/// The lines that look like ours and are none, nor a slip for one. Each comes with whether it could
/// well be prose of the user's own.
pub fn idle_lines(entry: &Entry) -> Vec<(String, bool)> {
    let slips = misspelt_labels(entry);
    let has_a_trigger = entry.written_triggers().can_stop_a_call();
    let mut found = Vec::new();
    for line in prose::unfenced_lines(&without_comments(&entry.text)).skip(1) {
        let Some((label, value)) = labelled(line) else {
            continue;
        };
        if TriggerKind::labelled(&label).is_some() || slips.iter().any(|slip| slip.line == line) {
            continue;
        }
        let is_prose = match label.split_once([' ', '-']) {
            Some(("on", _)) => !is_code(value),
            Some(("if" | "unless", _)) if has_a_trigger && is_code(value) => true,
            None if label == Guard::FIELD && Guard::parse(value).is_none() && value != "none" => {
                !has_a_trigger || value.contains(' ')
            }
            _ => continue,
        };
        found.push((line.to_owned(), is_prose));
    }
    found
}

fn is_a_slip_for(written: &str, right: &str) -> bool {
    let letters = |label: &str| label.replace([' ', '-', '_'], "");
    let right = letters(right);
    let slips = if right.len() < LETTERS_FOR_TWO_SLIPS {
        1
    } else {
        2
    };
    strsim::osa_distance(&letters(written), &right) <= slips
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Document;

    fn mended(line: &str) -> Option<String> {
        let text = format!("- **Title**\n  - On command: `make`\n  - {line}");
        let found = misspelt_labels(&Document::parse_one(&text).unwrap()).pop()?;
        Some(found.mended.strip_prefix("  - ")?.to_owned())
    }

    #[test]
    fn a_slip_is_mended_and_a_label_of_the_users_own_is_not() {
        for (line, expected) in [
            ("On comand: `npm i`", "On command: `npm i`"),
            ("**On_commands**: npm i", "On command: npm i"),
            ("On files: `a/**`", "On file: `a/**`"),
            ("Onerror: `boom`", "On error: `boom`"),
            ("Unles: `--json`", "Unless: `--json`"),
            ("Gaurd: ask me first", "Guard: ask me first"),
        ] {
            assert_eq!(mended(line).as_deref(), Some(expected));
        }
        for line in [
            "on-error: `boom`",
            "On commit: the hook runs",
            "On fail: retry",
            "No error: it exits 0",
            "In file: `a.rs`",
            "One file: `a.rs`",
            "Guards: a null check",
        ] {
            assert_eq!(mended(line), None, "{line}");
        }
    }
}
