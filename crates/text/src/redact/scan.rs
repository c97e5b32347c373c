//! Cuts text into the words and values that the rules judge.

/// Byte offsets in the text.
pub type Span = std::ops::Range<usize>;

/// Bounds the work on minified text. The rest of a longer secret is found as a random value.
const LONGEST_VALUE: usize = 2048;

const QUOTES: [(&str, &str); 9] = [
    ("\\\"", "\\\""),
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
    ("b'", "'"),
    ("b\"", "\""),
    ("「", "」"),
    ("“", "”"),
    ("‘", "’"),
];

/// A value as it was written, without its quotes.
pub struct Value<'a> {
    pub text: &'a str,
    pub start: usize,
    pub is_quoted: bool,
    /// Where the text goes on, after any closing quote.
    pub next: usize,
}

impl Value<'_> {
    pub fn span(&self) -> Span {
        self.start..self.start + self.text.len()
    }
}

/// The value that starts at `at`, quoted or bare.
pub fn value_at(text: &str, at: usize) -> Option<Value<'_>> {
    let rest = &text[at..text.floor_char_boundary(at + LONGEST_VALUE)];
    let Some((open, close)) = QUOTES.iter().find(|(open, _)| rest.starts_with(open)) else {
        return bare_value(rest, at);
    };
    let inside = &rest[open.len()..];
    // A quote that these follow closes a string, as in `print("Password: ", x)`.
    if inside.starts_with([' ', ',', ')', ';']) {
        return None;
    }
    let start = at + open.len();
    let Some(length) = length_before(inside, close) else {
        return bare_value(inside, start);
    };
    Some(Value {
        text: &inside[..length],
        start,
        is_quoted: true,
        next: start + length + close.len(),
    })
}

/// The offset of the first closing quote on this line that is not escaped.
fn length_before(inside: &str, close: &str) -> Option<usize> {
    let (at, _) = inside
        .match_indices(close)
        .find(|(at, _)| !inside[..*at].ends_with('\\'))?;
    (!inside[..at].contains('\n')).then_some(at)
}

fn bare_value(rest: &str, start: usize) -> Option<Value<'_>> {
    let length = (0..rest.len())
        .find(|&at| ends_bare_value(rest, at))
        .unwrap_or(rest.len());
    let text = rest[..length].trim_end_matches([',', ';', '.', ':', ')', '}', '\\']);
    (!text.is_empty()).then_some(Value {
        text,
        start,
        is_quoted: false,
        next: start + text.len(),
    })
}

fn ends_bare_value(rest: &str, at: usize) -> bool {
    match rest.as_bytes()[at] {
        b'"' | b'\'' | b'`' => true,
        b'<' => rest[at..].starts_with("</"),
        b'\\' => rest[at..].starts_with("\\n"),
        // The next pair of a query or a connection string.
        b'&' | b';' | b',' => {
            let after = &rest[at + 1..];
            let name = leading_word(after);
            after.starts_with('&') || !name.is_empty() && after[name.len()..].starts_with('=')
        }
        byte => !byte.is_ascii_graphic(),
    }
}

/// The longest stretches of bytes that `belongs` accepts. It must accept only ASCII.
pub fn runs(text: &str, belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        while at < bytes.len() && !belongs(bytes[at]) {
            at += 1;
        }
        let start = at;
        while at < bytes.len() && belongs(bytes[at]) {
            at += 1;
        }
        (start < at).then_some(start..at)
    })
}

/// Words, with the marks that join the parts of a name: `--db.admin_password` is one.
pub fn words(text: &str) -> impl Iterator<Item = Span> {
    runs(text, is_word_byte)
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

pub fn leading_word(text: &str) -> &str {
    &text[..text.bytes().take_while(|byte| is_word_byte(*byte)).count()]
}

pub fn trailing_word(text: &str) -> &str {
    let length = text.bytes().rev().take_while(|b| is_word_byte(*b)).count();
    &text[text.len() - length..]
}

/// The offset of the first character from `at` on that is not one of `marks`.
pub fn skip(text: &str, at: usize, marks: &str) -> usize {
    text.len() - text[at..].trim_start_matches(|c| marks.contains(c)).len()
}

pub fn skip_spaces(text: &str, at: usize) -> usize {
    skip(text, at, " \t")
}

/// The line from `at` on, as far as a value could reach.
pub fn rest_of_line(text: &str, at: usize) -> &str {
    let rest = &text[at..text.floor_char_boundary(at + LONGEST_VALUE)];
    rest.split_once('\n').map_or(rest, |(line, _)| line)
}

/// Whether `word` is in `list`, in any case.
pub fn is_listed(word: &str, list: &[&str]) -> bool {
    list.iter().any(|item| item.eq_ignore_ascii_case(word))
}
