//! Phrases: patterns that cost nothing to compile, since a hook lives for about a millisecond.
//!
//! A phrase is lower case and matches within one line. ASCII words match whole.
//!
//! | Mark | Stands for |
//! |---|---|
//! | `…` | a short gap |
//! | `№` | a number above zero |
//! | a leading `^` | the start of the line |
//! | a trailing `$` | the end of the line, but for closing punctuation |

use crate::Trigrams;
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// In bytes: room for a path or a clause, but not for an unrelated part of a long line.
const LONGEST_GAP: usize = 90;
/// Below this much text, plain searches are cheaper than building an automaton.
const AUTOMATON_PAYS_AFTER: usize = 64 * 1024;
/// A plain search goes through every phrase, so even a short text costs as much as this many bytes.
const CHEAPEST_PLAIN_SEARCH: usize = 1024;
/// A search spends most of its time this near the automaton's root, so those states get tables.
const DENSE_DEPTH: usize = 3;
const WILDCARDS: [char; 2] = ['…', '№'];
/// Both wildcards start with this byte, and a byte is faster to look for.
const WILDCARD_LEAD_BYTE: u8 = "…".as_bytes()[0];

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
    if !body.as_bytes().contains(&WILDCARD_LEAD_BYTE) {
        return body;
    }
    body.split(WILDCARDS)
        .max_by_key(|piece| piece.len())
        .unwrap_or(body)
}

/// The bytes of a phrase's first stretch of plain text, or of its start.
fn opening(phrase: &str) -> impl Iterator<Item = u8> {
    let body = phrase.strip_prefix('^').unwrap_or(phrase);
    let bytes = body.trim_start_matches(WILDCARDS).bytes();
    bytes.take_while(|byte| *byte != WILDCARD_LEAD_BYTE && *byte != b'$')
}

/// Whether `at` lies inside an ASCII word.
fn splits_word(line: &str, at: usize) -> bool {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let in_word = |index: usize| line.as_bytes().get(index).is_some_and(is_in_word);
    at > 0 && in_word(at - 1) && in_word(at)
}

/// Whether `phrase` matches at one of the offsets in `starts`.
fn matches_within(line: &str, starts: Range<usize>, phrase: &str) -> bool {
    let first = phrase.bytes().next().filter(|_| !phrase.starts_with('№'));
    starts
        .filter(|&at| first.is_none_or(|byte| line.as_bytes()[at] == byte))
        .any(|at| {
            line.is_char_boundary(at) && !splits_word(line, at) && matches_at(line, at, phrase)
        })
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
    if let Some(end) = phrase.find(WILDCARDS) {
        return rest.starts_with(&phrase[..end]) && matches_at(line, at + end, &phrase[end..]);
    }
    if let Some(last) = phrase.strip_suffix('$') {
        let is_closing = |tail: &str| tail.chars().all(|c| ".!?~ ".contains(c));
        return rest.strip_prefix(last).is_some_and(is_closing);
    }
    rest.starts_with(phrase) && !splits_word(line, at + phrase.len())
}

/// A rule that matched, and the line on which it first did.
pub struct Hit<R: 'static> {
    pub rule: &'static R,
    pub phrase: &'static str,
    pub line: Range<usize>,
}

/// Searches text for the phrases of a table of rules.
pub struct PhraseTable<R: 'static> {
    rules: &'static [R],
    phrases_of: fn(&R) -> &'static [&'static str],
    /// Finds the anchors of all phrases in one pass.
    automaton: OnceLock<AhoCorasick>,
    bytes_searched: AtomicUsize,
}

impl<R> PhraseTable<R> {
    pub const fn new(rules: &'static [R], phrases_of: fn(&R) -> &'static [&'static str]) -> Self {
        Self {
            rules,
            phrases_of,
            automaton: OnceLock::new(),
            bytes_searched: AtomicUsize::new(0),
        }
    }

    /// One hit for each rule and line of the lower-case `text`, in the order of the table's
    /// phrases.
    pub fn hits(&self, text: &str) -> Vec<Hit<R>> {
        let mut hits = Vec::new();
        let mut rules_and_lines = BTreeSet::new();
        let mut anchors = self.anchors_in(text).into_iter().peekable();
        for (number, (index, phrase)) in self.phrases().enumerate() {
            let mut checked_until = 0;
            while let Some((_, at)) = anchors.next_if(|(its, _)| *its == number) {
                if at < checked_until {
                    continue;
                }
                let (rule, line) = (&self.rules[index], line_around(text, at));
                checked_until = line.end;
                let is_there = has_phrase(&text[line.clone()], phrase);
                if is_there && rules_and_lines.insert((index, line.start)) {
                    hits.push(Hit { rule, phrase, line });
                }
            }
        }
        hits
    }

    /// Each with the index of its rule.
    fn phrases(&self) -> impl Iterator<Item = (usize, &'static str)> {
        let rules = self.rules.iter().map(self.phrases_of).enumerate();
        rules.flat_map(|(index, phrases)| phrases.iter().map(move |phrase| (index, *phrase)))
    }

    /// Each offset at which an anchor stands, after the number of its phrase, in order.
    fn anchors_in(&self, text: &str) -> Vec<(usize, usize)> {
        let mut found = Vec::new();
        let cost = text.len().max(CHEAPEST_PLAIN_SEARCH);
        if self.bytes_searched.fetch_add(cost, Ordering::Relaxed) + cost > AUTOMATON_PAYS_AFTER {
            let automaton = self.automaton.get_or_init(|| self.build_automaton());
            for anchor in automaton.find_overlapping_iter(text) {
                found.push((anchor.pattern().as_usize(), anchor.start()));
            }
            found.sort_unstable();
            return found;
        }
        let trigrams = Trigrams::of(text);
        for (number, (_, phrase)) in self.phrases().enumerate() {
            if trigrams.allow(opening(phrase)) {
                let anchors = text.match_indices(anchor(phrase));
                found.extend(anchors.map(|(at, _)| (number, at)));
            }
        }
        found
    }

    fn build_automaton(&self) -> AhoCorasick {
        AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .dense_depth(DENSE_DEPTH)
            .build(self.phrases().map(|(_, phrase)| anchor(phrase)))
            .expect("a table is far too small to overflow it")
    }
}

fn line_around(text: &str, at: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(at);
    let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
    let end = memchr::memchr(b'\n', after).map_or(text.len(), |newline| at + newline);
    start..end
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
