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

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// In bytes: room for a path or a clause, but not for an unrelated part of a long line.
const LONGEST_GAP: usize = 90;
/// Below this much text, plain searches are cheaper than building an automaton.
const AUTOMATON_PAYS_AFTER: usize = 64 * 1024;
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

/// Whether `at` lies inside an ASCII word.
fn splits_word(line: &str, at: usize) -> bool {
    let in_word = |index: usize| {
        line.as_bytes()
            .get(index)
            .is_some_and(|b| b.is_ascii_alphanumeric() || *b == b'_')
    };
    at > 0 && in_word(at - 1) && in_word(at)
}

/// Whether `phrase` matches at one of the offsets in `starts`.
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

/// One phrase of one rule.
struct Entry {
    /// An index into the table's rules.
    rule: usize,
    phrase: &'static str,
    anchor: &'static str,
}

/// A line that holds the phrase of the entry with this index.
struct Match {
    entry: usize,
    line: Range<usize>,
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

    /// One hit for each rule and line of the lower-case `text`, in the order of the table's
    /// phrases.
    pub fn hits(&self, text: &str) -> Vec<Hit<R>> {
        let entries = self.entries();
        let mut found = Vec::new();
        let mut checked_until = vec![0; entries.len()];
        self.for_each_anchor(text, |entry, at| {
            if at < checked_until[entry] {
                return;
            }
            let line = line_around(text, at);
            checked_until[entry] = line.end;
            if has_phrase(&text[line.clone()], entries[entry].phrase) {
                found.push(Match { entry, line });
            }
        });
        let rule_and_line = |found: &Match| (entries[found.entry].rule, found.line.start);
        found.sort_by_key(|found| (rule_and_line(found), found.entry));
        found.dedup_by_key(|found| rule_and_line(found));
        found.sort_by_key(|found| found.entry);
        found
            .into_iter()
            .map(|Match { entry, line }| Hit {
                rule: &self.rules[entries[entry].rule],
                phrase: entries[entry].phrase,
                line,
            })
            .collect()
    }

    fn entries(&self) -> &[Entry] {
        self.entries.get_or_init(|| {
            let mut entries = Vec::new();
            for (index, rule) in self.rules.iter().enumerate() {
                entries.extend((self.phrases_of)(rule).iter().map(|&phrase| Entry {
                    rule: index,
                    phrase,
                    anchor: anchor(phrase),
                }));
            }
            entries
        })
    }

    /// Calls `visit` with the index of an entry and an offset at which its anchor stands.
    fn for_each_anchor(&self, text: &str, mut visit: impl FnMut(usize, usize)) {
        if let Some(automaton) = self.automaton_if_it_pays(text) {
            for found in automaton.find_overlapping_iter(text) {
                visit(found.pattern().as_usize(), found.start());
            }
            return;
        }
        for (index, entry) in self.entries().iter().enumerate() {
            // Most anchors are absent, and `contains` says so faster than `match_indices`.
            if text.contains(entry.anchor) {
                for (at, _) in text.match_indices(entry.anchor) {
                    visit(index, at);
                }
            }
        }
    }

    fn automaton_if_it_pays(&self, text: &str) -> Option<&AhoCorasick> {
        let searched_before = self.bytes_searched.fetch_add(text.len(), Ordering::Relaxed);
        if searched_before + text.len() <= AUTOMATON_PAYS_AFTER {
            return None;
        }
        let build = || {
            AhoCorasick::builder()
                .kind(Some(AhoCorasickKind::ContiguousNFA))
                .dense_depth(DENSE_DEPTH)
                .build(self.entries().iter().map(|entry| entry.anchor))
                .ok()
        };
        self.automaton.get_or_init(build).as_ref()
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
