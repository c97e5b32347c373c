//! Phrases: patterns that cost nothing to compile, since a hook lives for about a millisecond.
//!
//! A phrase is lower case and matches within one line. `…` stands for a short gap, `№` for a number above zero, a
//! leading `^` for the start of the line and a trailing `$` for its end. ASCII words match whole.

use aho_corasick::AhoCorasick;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

const LONGEST_GAP: usize = 90;
/// Below this much text, plain searches are cheaper than building an automaton.
const AUTOMATON_PAYS_AFTER: usize = 64 * 1024;
const WILDCARDS: [char; 2] = ['…', '№'];

/// Whether the lower-case `line` holds `phrase`.
pub fn has_phrase(line: &str, phrase: &str) -> bool {
    let line = line.trim();
    match phrase.strip_prefix('^') {
        Some(rest) => matches_at(line, 0, rest),
        None => matches_within(line, 0..line.len(), phrase),
    }
}

/// Whether any line of the lower-case `text` holds one of `phrases`.
pub fn has_any(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| {
        text.contains(anchor(phrase)) && text.lines().any(|line| has_phrase(line, phrase))
    })
}

/// The longest stretch of plain text in a phrase.
fn anchor(phrase: &str) -> &str {
    let body = phrase.strip_prefix('^').unwrap_or(phrase);
    let body = body.strip_suffix('$').unwrap_or(body);
    // Both wildcards start with this byte.
    if !body.as_bytes().contains(&0xe2) {
        return body;
    }
    body.split(WILDCARDS)
        .max_by_key(|piece| piece.len())
        .unwrap_or(body)
}

fn splits_word(line: &str, at: usize) -> bool {
    let in_word = |index: usize| {
        line.as_bytes()
            .get(index)
            .is_some_and(|b| b.is_ascii_alphanumeric() || *b == b'_')
    };
    at > 0 && in_word(at - 1) && in_word(at)
}

fn matches_within(line: &str, starts: Range<usize>, phrase: &str) -> bool {
    let first = if phrase.starts_with('№') {
        None
    } else {
        phrase.bytes().next()
    };
    starts
        .filter(|&at| {
            first.is_none_or(|byte| line.as_bytes()[at] == byte) && line.is_char_boundary(at)
        })
        .any(|at| !splits_word(line, at) && matches_at(line, at, phrase))
}

fn matches_at(line: &str, at: usize, phrase: &str) -> bool {
    let rest = &line[at..];
    if let Some(after) = phrase.strip_prefix('…') {
        return !splits_word(line, at)
            && matches_within(line, at..line.len().min(at + LONGEST_GAP), after);
    }
    if let Some(after) = phrase.strip_prefix('№') {
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        return rest[..digits].bytes().any(|digit| digit != b'0')
            && matches_at(line, at + digits, after);
    }
    match phrase.find(WILDCARDS) {
        Some(end) => rest.starts_with(&phrase[..end]) && matches_at(line, at + end, &phrase[end..]),
        None => match phrase.strip_suffix('$') {
            Some(last) => rest
                .strip_prefix(last)
                .is_some_and(|tail| tail.chars().all(|c| ".!?~ ".contains(c))),
            None => rest.starts_with(phrase) && !splits_word(line, at + phrase.len()),
        },
    }
}

/// A rule that matched, and the line on which it first did.
pub struct Hit<R: 'static> {
    pub rule: &'static R,
    pub phrase: &'static str,
    pub line: Range<usize>,
}

struct Entry {
    rule: usize,
    phrase: &'static str,
    anchor: &'static str,
}

/// Searches text for the phrases of a table of rules.
pub struct PhraseTable<R: 'static> {
    rules: &'static [R],
    phrases_of: fn(&R) -> &'static [&'static str],
    entries: OnceLock<Vec<Entry>>,
    automaton: OnceLock<Option<AhoCorasick>>,
    bytes_searched: AtomicUsize,
}

impl<R> PhraseTable<R> {
    pub const fn new(rules: &'static [R], phrases_of: fn(&R) -> &'static [&'static str]) -> Self {
        Self {
            rules,
            phrases_of,
            entries: OnceLock::new(),
            automaton: OnceLock::new(),
            bytes_searched: AtomicUsize::new(0),
        }
    }

    /// One hit for each rule and line of the lower-case `text`, in the order of the table's phrases.
    pub fn hits(&self, text: &str) -> Vec<Hit<R>> {
        let entries = self.entries();
        let mut found: Vec<(usize, Range<usize>, usize)> = Vec::new();
        let mut checked_until = vec![0; entries.len()];
        self.for_each_anchor(text, |index, at| {
            if at < checked_until[index] {
                return;
            }
            let start =
                memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |newline| newline + 1);
            let end = memchr::memchr(b'\n', &text.as_bytes()[at..])
                .map_or(text.len(), |newline| at + newline);
            checked_until[index] = end;
            if has_phrase(&text[start..end], entries[index].phrase) {
                found.push((entries[index].rule, start..end, index));
            }
        });
        found.sort_by_key(|(rule, line, index)| (*rule, line.start, *index));
        found.dedup_by_key(|(rule, line, _)| (*rule, line.start));
        found.sort_by_key(|(_, _, index)| *index);
        let hit = |(rule, line, index): (usize, _, usize)| Hit {
            rule: &self.rules[rule],
            phrase: entries[index].phrase,
            line,
        };
        found.into_iter().map(hit).collect()
    }

    fn entries(&self) -> &[Entry] {
        self.entries.get_or_init(|| {
            let of_rule = |(rule, data)| {
                (self.phrases_of)(data).iter().map(move |&phrase| Entry {
                    rule,
                    phrase,
                    anchor: anchor(phrase),
                })
            };
            self.rules.iter().enumerate().flat_map(of_rule).collect()
        })
    }

    fn for_each_anchor(&self, text: &str, mut visit: impl FnMut(usize, usize)) {
        let entries = self.entries();
        let searched = self.bytes_searched.fetch_add(text.len(), Ordering::Relaxed) + text.len();
        let build = || {
            let anchors = entries.iter().map(|entry| entry.anchor);
            AhoCorasick::builder()
                .kind(Some(aho_corasick::AhoCorasickKind::ContiguousNFA))
                .dense_depth(3)
                .build(anchors)
                .ok()
        };
        match (searched > AUTOMATON_PAYS_AFTER).then(|| self.automaton.get_or_init(build)) {
            Some(Some(automaton)) => {
                automaton
                    .find_overlapping_iter(text)
                    .for_each(|found| visit(found.pattern().as_usize(), found.start()));
            }
            _ => {
                for (index, entry) in entries
                    .iter()
                    .enumerate()
                    .filter(|(_, entry)| text.contains(entry.anchor))
                {
                    text.match_indices(entry.anchor)
                        .for_each(|(at, _)| visit(index, at));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_wildcard_matches_only_what_it_stands_for() {
        for (line, phrase, expected) in [
            ("3 failed, 9 passed", "№ failed", true),
            ("0 failed", "№ failed", false),
            ("10 failed", "№ failed", true),
            ("test_3 failed", "№ failed", false),
            ("error ts2304: x", "error ts№", true),
            ("whenever", "never", false),
            ("nevertheless", "never", false),
            ("why are you still here", "why…still", true),
            ("whys still", "why…still", false),
            ("  error: x", "^error:", true),
            ("an error: x", "^error:", false),
            ("do it again!", "again$", true),
            ("again and more", "again$", false),
            ("npm말고pnpm", "말고", true),
        ] {
            assert_eq!(has_phrase(line, phrase), expected, "{phrase:?} in {line:?}");
        }
    }

    #[test]
    fn the_automaton_finds_what_plain_search_finds() {
        static RULES: [&[&str]; 2] = [&["^fatal:"], &["№ failed", "failed to"]];
        static TABLE: PhraseTable<&[&str]> = PhraseTable::new(&RULES, |rule| rule);
        let text = "2 failed to run\nnot fatal: x\nfatal: y";
        let lines = || {
            TABLE
                .hits(text)
                .into_iter()
                .map(|hit| &text[hit.line])
                .collect::<Vec<_>>()
        };
        assert_eq!(lines(), ["fatal: y", "2 failed to run"]);
        TABLE.hits(&"x".repeat(AUTOMATON_PAYS_AFTER));
        assert_eq!(lines(), ["fatal: y", "2 failed to run"]);
    }
}
