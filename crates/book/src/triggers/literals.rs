//! The plain texts that a call must hold for a trigger to be worth trying. Looking for them spares
//! almost every call a parse, a glob or a regular expression.

use lessonbook_core::lesson::{FileGlob, TriggerKind, comparable};
use lessonbook_core::shell::CommandTrigger;
use std::cmp::Reverse;

/// No literal holds a space or a tab.
const AND: u8 = b' ';
const OR: u8 = b'\t';
/// More would seldom rule out another call, and every call reads them.
const MOST_GROUPS: usize = 4;
/// The table then takes one page, and a long output sets under half of its bits.
const TRIGRAM_BITS: u32 = 15;
/// Spreads the three bytes over the high bits.
const GOLDEN_RATIO: u32 = 0x9e37_79b1;

/// Lower-case text, with a table of its three-byte pieces that rules out most literals at once.
pub struct Haystack {
    text: String,
    trigrams: Vec<u64>,
}

/// A trigger's literals as one line. `None` if it can match nothing.
pub fn line_for(kind: TriggerKind, value: &str) -> Option<String> {
    let each = |text: &str| vec![text.to_owned()];
    let mut groups: Vec<Vec<String>> = match kind {
        TriggerKind::OnCommand => CommandTrigger::literals(value)?,
        TriggerKind::Unless => return None,
        TriggerKind::OnFile => FileGlob::literals(value)
            .iter()
            .map(|text| each(text))
            .collect(),
        TriggerKind::OnTool => value
            .trim()
            .to_ascii_lowercase()
            .split('*')
            .map(each)
            .collect(),
        // Words alone, since spacing and the starts of paths may differ.
        TriggerKind::OnError => {
            let value = comparable(value);
            value
                .split(|c: char| !c.is_alphanumeric())
                .map(each)
                .collect()
        }
    };
    let is_usable = |text: &String| !text.is_empty() && !text.contains(char::is_whitespace);
    groups.retain(|group| group.iter().all(is_usable));
    groups.sort_by_key(|group| Reverse(group.iter().map(String::len).min()));
    groups.truncate(MOST_GROUPS);
    let [and, or] = [AND, OR].map(|byte| char::from(byte).to_string());
    let groups: Vec<String> = groups.iter().map(|group| group.join(&or)).collect();
    Some(groups.join(&and))
}

impl Haystack {
    pub fn new(mut text: String) -> Self {
        text.make_ascii_lowercase();
        let mut trigrams = vec![0; (1 << TRIGRAM_BITS) / 64];
        for trigram in text.as_bytes().array_windows() {
            let (word, bit) = place_of(trigram);
            trigrams[word] |= bit;
        }
        Self { text, trigrams }
    }

    /// Whether it has all that a line made by `line_for` requires.
    pub fn satisfies(&self, line: &[u8]) -> bool {
        let mut groups = line.split(|byte| *byte == AND);
        groups.all(|group| group.split(|byte| *byte == OR).any(|text| self.has(text)))
    }

    fn has(&self, literal: &[u8]) -> bool {
        let is_known = |trigram| {
            let (word, bit) = place_of(trigram);
            self.trigrams[word] & bit != 0
        };
        literal.array_windows().all(is_known)
            && str::from_utf8(literal).is_ok_and(|literal| self.text.contains(literal))
    }
}

fn place_of(&[a, b, c]: &[u8; 3]) -> (usize, u64) {
    let hash = u32::from_le_bytes([a, b, c, 0]).wrapping_mul(GOLDEN_RATIO) >> (32 - TRIGRAM_BITS);
    (hash as usize / 64, 1 << (hash % 64))
}
