//! How an `On error` value is matched against a tool's output.

use lessonbook_text::one_line;

/// Anything shorter would match nearly every output.
const FEWEST_BYTES: usize = 3;

/// Case and spacing do not count.
pub fn comparable(text: &str) -> String {
    one_line(text).to_lowercase()
}

/// Both texts are `comparable`. `…` or `...` in the trigger stands for anything.
pub fn error_matches(trigger: &str, output: &str) -> bool {
    if !trigger.contains('…') && !trigger.contains("...") {
        return trigger.len() >= FEWEST_BYTES && output.contains(trigger);
    }
    let mut rest = output;
    let mut matched = 0;
    for piece in trigger.split('…').flat_map(|part| part.split("...")) {
        let Some((_, after)) = rest.split_once(piece.trim()) else {
            return false;
        };
        rest = after;
        matched += piece.trim().len();
    }
    matched >= FEWEST_BYTES
}
