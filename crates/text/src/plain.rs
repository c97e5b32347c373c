//! Keeps text inert in a terminal, in Markdown and in a shell.

use std::borrow::Cow;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// `text` as people type it. macOS may give a file's name with its Hangul and accents taken apart.
pub fn nfc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.nfc().collect())
}

/// `text` without terminal escapes, control characters (but for newline and tab) and invisible
/// direction changes.
pub fn printable(text: &str) -> String {
    if is_plain_ascii(text) {
        return text.to_owned();
    }
    let mut out = String::with_capacity(text.len());
    // Line by line, so that an escape that never ends swallows no more than its line.
    for line in text.split_inclusive('\n') {
        if is_plain_ascii(line) || line.chars().all(is_kept) {
            out.push_str(line);
            continue;
        }
        let body = line.trim_end_matches(['\r', '\n']);
        for piece in anstream::adapter::strip_str(body) {
            out.extend(piece.chars().filter_map(|c| match c {
                '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
                _ => is_kept(c).then_some(c),
            }));
        }
        if body.len() < line.len() {
            out.push('\n');
        }
    }
    out
}

/// A fold has no early exit, so it vectorises.
fn is_plain_ascii(text: &str) -> bool {
    text.bytes().fold(true, |plain, byte| {
        plain & ((b' '..=b'~').contains(&byte) | (byte == b'\n') | (byte == b'\t'))
    })
}

fn is_kept(c: char) -> bool {
    let is_another_line_break = matches!(c, '\u{2028}' | '\u{2029}');
    matches!(c, '\n' | '\t') || !(c.is_control() || is_another_line_break || is_invisible(c))
}

fn is_invisible(c: char) -> bool {
    match c {
        // Marks, embeddings and overrides of direction.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' => true,
        // Spaces of no width, invisible operators and isolates of direction.
        '\u{200b}' | '\u{feff}' | '\u{2060}'..='\u{2069}' => true,
        // Tags, which can spell out hidden text.
        '\u{e0000}'..='\u{e007f}' => true,
        _ => false,
    }
}

/// Printable text on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    Vec::from_iter(printable(text).split_whitespace()).join(" ")
}

/// At most `max` characters, the last of them `…` if any were cut.
pub fn clip(text: &str, max: usize) -> String {
    if text.chars().nth(max).is_none() {
        return text.to_owned();
    }
    text.chars()
        .take(max.saturating_sub(1))
        .chain(['…'])
        .collect()
}

/// The first `most` of `names`, and how many more there are.
pub fn listed(names: &[String], most: usize) -> String {
    let first = names[..names.len().min(most)].join(", ");
    match names.len().saturating_sub(most) {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ies"),
        (_, None) => format!("{number} {noun}s"),
    }
}

/// The whole lines within `each` bytes of either end of `text`, where tools say what went wrong.
pub fn ends(text: &str, each: usize) -> String {
    if text.len() <= 2 * each {
        return text.to_owned();
    }
    let head = &text[..text.floor_char_boundary(each)];
    let tail = &text[text.ceil_char_boundary(text.len() - each)..];
    // Cutting inside a word could leave part of a secret that no rule knows.
    let head = head
        .rsplit_once('\n')
        .or_else(|| head.rsplit_once(' '))
        .map_or(head, |(whole, _)| whole);
    let tail = tail.split_once('\n').map_or("", |(_, whole)| whole);
    format!("{head}\n{tail}")
}

/// One line of text as a Markdown code span, whatever backticks it holds.
pub fn code_span(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// `text` as one word of a POSIX shell command.
pub fn shell_word(text: &str) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    let word = quoter.quote(text).expect("only a NUL is ever refused");
    word.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_direction_changes_are_dropped() {
        assert_eq!(
            printable("\x1b[31mred\x1b[0m\u{202e}\u{9b}\0 가\r\nnext\rlast"),
            "red 가\nnext\nlast"
        );
        assert_eq!(printable("a\x1b]0;title\nb"), "a\nb");
    }

    #[test]
    fn cuts_fall_on_character_boundaries() {
        let hangul = "가".repeat(300);
        assert_eq!(clip(&hangul, 3), "가가…");
        assert_eq!(clip("가나다", 3), "가나다");
        assert_eq!(ends(&hangul, 7), "가가\n");
        assert_eq!(ends("one\ntwo\nthree\nfour\nfive", 6), "one\nfive");
    }

    #[test]
    fn quoting_survives_its_own_delimiters() {
        assert_eq!(code_span("a"), "`a`");
        assert_eq!(code_span("run `a`"), "`` run `a` ``");
        for word in ["/a b/it's", "$HOME `x` \\ !", ""] {
            assert_eq!(shlex::split(&shell_word(word)).unwrap(), [word]);
        }
    }

    /// `install` registers these, so another spelling would rewrite users' settings.
    #[test]
    fn ordinary_paths_keep_their_spelling() {
        for path in ["/opt/node@22/lib_x-1.0+b/bin", "C:/tools/lessonbook.exe"] {
            assert_eq!(shell_word(path), path);
        }
        for path in ["C:/Program Files (x86)/bin", "/opt/도구/bin", "C:/RUNNER~1"] {
            assert_eq!(shell_word(path), format!("'{path}'"));
        }
    }
}
