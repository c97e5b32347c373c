//! A script without the text that is only data to its shell.

use crate::shell::Dialect;
use std::ops::Range;

/// The scan is recursive, and must not overflow the stack.
const DEEPEST_NESTING: usize = 100;

/// `script` with spaces for quoted text, comments and here-document bodies. The quote marks and
/// command substitutions stay, and so does every offset.
pub fn blanked(script: &str, dialect: Dialect) -> String {
    let mut scan = Scan {
        script: script.as_bytes(),
        kept: script.as_bytes().to_vec(),
        at: 0,
        dialect,
        delimiters: Vec::new(),
    };
    scan.code(None, 0);
    String::from_utf8_lossy(&scan.kept).into_owned()
}

struct Scan<'a> {
    script: &'a [u8],
    kept: Vec<u8>,
    at: usize,
    dialect: Dialect,
    /// Of the here-documents whose bodies start on the next line.
    delimiters: Vec<Vec<u8>>,
}

impl<'a> Scan<'a> {
    /// Moves past `closer`, or else to the end.
    fn code(&mut self, closer: Option<u8>, depth: usize) {
        let is_posix = self.dialect == Dialect::Posix;
        while let Some(byte) = self.next() {
            match byte {
                _ if Some(byte) == closer => return,
                _ if byte == self.escape() => self.escaped(),
                b'$' if is_posix && self.rest().starts_with(b"'") => self.with_escapes(),
                b'\'' => self.blank_until(b"'"),
                b'"' => self.double_quoted(depth),
                b'(' if depth < DEEPEST_NESTING => self.code(Some(b')'), depth + 1),
                b'#' if self.starts_a_word() => self.blank_to(self.end_of_line()),
                b'<' if is_posix => self.redirect(),
                b'@' if !is_posix => self.here_string(),
                b'\n' => self.here_documents(),
                _ => {}
            }
        }
    }

    /// A line that is continued reads as one.
    fn escaped(&mut self) {
        match self.rest() {
            [b'\n', ..] => self.blank(self.at - 1..self.at + 1),
            [b'\r', b'\n', ..] => self.blank(self.at - 1..self.at + 2),
            _ => self.at += 1,
        }
    }

    /// `$'…'`, in which a quote mark can be escaped.
    fn with_escapes(&mut self) {
        self.at += 1;
        while let Some(byte) = self.next().filter(|byte| *byte != b'\'') {
            self.blank(self.at - 1..self.at + usize::from(byte == b'\\'));
        }
    }

    fn double_quoted(&mut self, depth: usize) {
        let can_nest = depth < DEEPEST_NESTING;
        while let Some(byte) = self.next() {
            match byte {
                b'"' => return,
                _ if byte == self.escape() => self.blank(self.at - 1..self.at + 1),
                b'$' if can_nest && self.rest().starts_with(b"(") => {
                    self.at += 1;
                    self.code(Some(b')'), depth + 1);
                }
                b'`' if can_nest => self.code(Some(b'`'), depth + 1),
                _ => self.blank(self.at - 1..self.at),
            }
        }
    }

    /// After a `<`. It notes the delimiter of a here-document.
    fn redirect(&mut self) {
        let more = self.rest().iter().take_while(|byte| **byte == b'<').count();
        self.at += more;
        if more != 1 {
            return;
        }
        let rest = self.rest();
        let lead = rest.iter().take_while(|byte| b"- ".contains(byte)).count();
        let is_in_word = |byte: &u8| !byte.is_ascii_whitespace() && !b";&|<>()".contains(byte);
        let mut word: Vec<u8> = rest[lead..]
            .iter()
            .copied()
            .take_while(is_in_word)
            .collect();
        self.at += lead + word.len();
        word.retain(|byte| !b"'\"\\".contains(byte));
        // Before a number it is a shift.
        if word.first().is_some_and(|byte| !byte.is_ascii_digit()) {
            self.delimiters.push(word);
        }
    }

    fn here_documents(&mut self) {
        for delimiter in std::mem::take(&mut self.delimiters) {
            while self.at < self.script.len() {
                let end = self.end_of_line();
                if self.script[self.at..end].trim_ascii() == delimiter {
                    self.at = end;
                    break;
                }
                self.blank_to(end);
                self.at += 1;
            }
        }
    }

    /// After an `@` in PowerShell.
    fn here_string(&mut self) {
        if let [quote @ (b'\'' | b'"'), b'\r' | b'\n', ..] = *self.rest() {
            self.at += 1;
            self.blank_until(&[b'\n', quote, b'@']);
        }
    }

    fn blank_until(&mut self, closer: &[u8]) {
        let mut windows = self.rest().windows(closer.len());
        let length = windows.position(|window| window == closer);
        self.blank_to(self.at + length.unwrap_or(self.rest().len()));
        self.at += closer.len();
    }

    fn blank_to(&mut self, end: usize) {
        self.blank(self.at..end);
    }

    /// Moves to the end of the range.
    fn blank(&mut self, range: Range<usize>) {
        self.at = range.end.min(self.script.len());
        self.kept[range.start.min(self.at)..self.at].fill(b' ');
    }

    fn next(&mut self) -> Option<u8> {
        let byte = *self.script.get(self.at)?;
        self.at += 1;
        Some(byte)
    }

    fn rest(&self) -> &'a [u8] {
        self.script.get(self.at..).unwrap_or_default()
    }

    fn end_of_line(&self) -> usize {
        self.at
            + self
                .rest()
                .iter()
                .take_while(|byte| **byte != b'\n')
                .count()
    }

    fn starts_a_word(&self) -> bool {
        let before = self.script[..self.at - 1].last();
        before.is_none_or(u8::is_ascii_whitespace)
    }

    fn escape(&self) -> u8 {
        match self.dialect {
            Dialect::Posix => b'\\',
            Dialect::PowerShell => b'`',
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn data_is_blanked_and_code_is_kept() {
        for (script, expected) in [
            ("a 'b c' \"d\\\"e\" f", "a '   ' \"    \" f"),
            ("a \"x $(b 'c') `d`\"", "a \"  $(b ' ') `d`\""),
            ("cat <<'E' >f\nit's\nE\nls *", "cat <<'E' >f\n    \nE\nls *"),
            (
                "a \"$(cat <<E\n\")\nE\n)\" b",
                "a \"$(cat <<E\n  \nE\n)\" b",
            ),
            ("a # it's\nb $# \\\nc", "a #     \nb $#   c"),
            ("a $'b\\'c' <<< d\ne", "a $'    ' <<< d\ne"),
        ] {
            assert_eq!(blanked(script, Dialect::Posix), expected);
        }
        let script = "cd \"C:\\\"; a @'\nit's\n'@ 2>nul";
        let expected = "cd \"   \"; a @'     \n'@ 2>nul";
        assert_eq!(blanked(script, Dialect::PowerShell), expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn offsets_never_move(script in "[a한'\"`$()<@#\\\\ \r\n]{0,40}") {
            for dialect in [Dialect::Posix, Dialect::PowerShell] {
                prop_assert_eq!(blanked(&script, dialect).len(), script.len());
            }
        }
    }
}
