//! Text that is safe to keep and show, and ways to match and compare it. No I/O.

pub mod conflict;
mod paths;
mod phrases;
mod plain;
pub mod prose;
mod redact;
mod terms;
mod trigrams;

pub use paths::{replace_folder, with_slashes};
pub use phrases::{Hit, PhraseTable, has_any, has_phrase};
pub use plain::{clip, code_span, count, ends, listed, nfc, one_line, printable, shell_word};
pub use redact::{MASK, Redacted, without_secrets};
pub use terms::Terms;
pub use trigrams::Trigrams;

/// A hash that is the same in every release and on every platform: stored ids are made from it.
pub fn stable_hash(bytes: impl AsRef<[u8]>) -> u64 {
    twox_hash::XxHash3_64::oneshot(bytes.as_ref())
}

/// The first `digits` hex digits of the hash of `parts`.
pub fn short_id(parts: &[&str], digits: usize) -> String {
    let mut id = format!("{:016x}", stable_hash(parts.join("\0")));
    id.truncate(digits);
    id
}

/// The offsets of `part`, which must be a slice of `text` itself.
pub fn span_in(text: &str, part: &str) -> std::ops::Range<usize> {
    let (whole, own) = (
        text.as_bytes().as_ptr_range(),
        part.as_bytes().as_ptr_range(),
    );
    debug_assert!(whole.start <= own.start && own.end <= whole.end);
    let start = own.start.addr() - whole.start.addr();
    start..start + part.len()
}

/// Drops the oldest of `items` beyond `most`, so that what is kept between calls stays small.
pub fn keep_last<T>(items: &mut Vec<T>, most: usize) {
    items.drain(..items.len().saturating_sub(most));
}
