//! Rules out, in a step or two each, most of the strings that a text does not hold.

/// The table then takes one page, and a long output sets under half of its bits.
const BITS: u32 = 15;
/// Spreads the three bytes over the high bits.
const GOLDEN_RATIO: u32 = 0x9e37_79b1;

/// A table of a text's three-byte pieces.
pub struct Trigrams(Vec<u64>);

impl Trigrams {
    pub fn of(text: &str) -> Self {
        let mut table = vec![0; (1 << BITS) / 64];
        for trigram in text.as_bytes().array_windows() {
            let (word, bit) = place_of(*trigram);
            table[word] |= bit;
        }
        Self(table)
    }

    /// False only if the text does not hold these bytes in a row.
    pub fn allow(&self, mut bytes: impl Iterator<Item = u8>) -> bool {
        let (Some(first), Some(second)) = (bytes.next(), bytes.next()) else {
            return true;
        };
        let mut trigram = [0, first, second];
        bytes.all(|byte| {
            trigram = [trigram[1], trigram[2], byte];
            let (word, bit) = place_of(trigram);
            self.0[word] & bit != 0
        })
    }
}

fn place_of([a, b, c]: [u8; 3]) -> (usize, u64) {
    let hash = u32::from_le_bytes([a, b, c, 0]).wrapping_mul(GOLDEN_RATIO) >> (32 - BITS);
    (hash as usize / 64, 1 << (hash % 64))
}
