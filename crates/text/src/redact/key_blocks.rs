//! Private keys in PEM form, also when the text holds only their start or their end.

use super::scan::Span;

const DASHES: &str = "-----";

pub fn find(text: &str) -> Vec<Span> {
    let mut found: Vec<Span> = Vec::new();
    if !text.contains("PRIVATE KEY") {
        return found;
    }
    let ends: Vec<Span> = markers(text, "-----END ").collect();
    for begin in markers(text, "-----BEGIN ") {
        let end = ends.iter().find(|end| end.start >= begin.end);
        found.push(begin.start..end.map_or(text.len(), |end| end.end));
    }
    for end in ends {
        let start = body_start(&text[..end.start]);
        if start < end.start {
            found.push(start..end.end);
        }
    }
    found
}

fn markers(text: &str, opening: &str) -> impl Iterator<Item = Span> {
    text.match_indices(opening).filter_map(move |(start, _)| {
        let rest = &text[start + opening.len()..];
        let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == ' ');
        let label = &rest[..rest.len() - after.len()];
        let is_marker = label.contains("PRIVATE KEY") && after.starts_with(DASHES);
        is_marker.then_some(start..text.len() - after.len() + DASHES.len())
    })
}

/// Where the lines of base64 at the end of `before` start.
fn body_start(before: &str) -> usize {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    let mut start = before.len();
    while let Some(line) = before[..start].strip_suffix('\n') {
        let rest = line.trim_end_matches(is_base64);
        if rest.len() == line.len() {
            break;
        }
        start = rest.len();
    }
    start
}

#[cfg(test)]
mod tests {
    use super::super::{Redacted, samples::*};
    use super::*;

    fn marker(side: &str) -> String {
        format!("{DASHES}{side} EC PRIVATE KEY{DASHES}")
    }

    #[test]
    fn a_key_is_masked_whole_or_cut() {
        let tail = format!("abcd\nefgh\n{}", marker("END"));
        assert_masks_secret(find, &tail, &["§"]);
        assert_masks_secret(find, &format!("{}\n{tail}", marker("BEGIN")), &["§"]);
        let head = format!("cat:\n{}\nabcd", marker("BEGIN"));
        assert_eq!(Redacted::new(&head).as_str(), "cat:\n[REDACTED]");
    }

    #[test]
    fn other_blocks_stay() {
        assert_keeps(&["-----BEGIN CERTIFICATE----- is not a PRIVATE KEY"]);
    }
}
