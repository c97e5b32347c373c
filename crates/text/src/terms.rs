//! How alike two short texts are: by words for spaced scripts, by character bigrams for CJK.

use crate::prose::is_cjk;
use crate::stable_hash;
use derive_more::Deref;
use serde::{Deserialize, Serialize};

/// Cutting further would make `sing` and `sed` one term.
const SHORTEST_STEM: usize = 3;

/// Words that say nothing of the subject.
const FILLERS: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "but", "by", "can", "do", "for", "from", "here",
    "i", "if", "in", "is", "it", "its", "of", "on", "or", "our", "please", "s", "so", "t", "that",
    "the", "then", "this", "to", "was", "we", "when", "will", "with", "you", "your",
];

/// The distinct terms of a text, as sorted hashes.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize, Deref)]
pub struct Terms(Vec<u64>);

impl Terms {
    pub fn of(text: &str) -> Self {
        let lower = text.to_lowercase();
        let mut terms = word_terms(&lower);
        terms.extend(bigram_terms(&lower));
        terms.sort_unstable();
        terms.dedup();
        Self(terms)
    }

    /// The same for the same terms in any order.
    pub fn fingerprint(&self) -> String {
        let hashes = self.0.iter().map(|term| stable_hash(term.to_le_bytes()));
        hashes.fold(0, u64::wrapping_add).to_string()
    }

    /// How many terms both hold.
    pub fn shared(&self, other: &Self) -> usize {
        self.0
            .iter()
            .filter(|term| other.0.binary_search(term).is_ok())
            .count()
    }

    /// The Dice coefficient: 1 for the same terms, 0 for none in common.
    pub fn similarity(&self, other: &Self) -> f64 {
        2.0 * self.shared(other) as f64 / (self.len() + other.len()).max(1) as f64
    }

    /// The share of these terms that `other` holds.
    pub fn share_in(&self, other: &Self) -> f64 {
        self.shared(other) as f64 / self.len().max(1) as f64
    }
}

fn word_terms(text: &str) -> Vec<u64> {
    text.split(|c: char| !c.is_alphanumeric() || is_cjk(c))
        .filter(|word| !word.is_empty() && !FILLERS.contains(word))
        .map(|word| stable_hash(stem(word)))
        .collect()
}

/// Each two neighbouring CJK characters, packed into one number. Spaces between them do not count.
fn bigram_terms(text: &str) -> Vec<u64> {
    let mut terms = Vec::new();
    let mut previous = None;
    for c in text.chars().filter(|c| *c != ' ') {
        let current = is_cjk(c).then_some(u64::from(c));
        if let (Some(first), Some(second)) = (previous, current) {
            terms.push(first << u32::BITS | second);
        }
        previous = current;
    }
    terms
}

/// Enough stemming to make `installs`, `installed` and `installing` one term.
fn stem(word: &str) -> &str {
    let without = |suffix| {
        word.strip_suffix(suffix)
            .filter(|stem: &&str| stem.len() >= SHORTEST_STEM)
    };
    ["ing", "ed", "es", "s", "e"]
        .into_iter()
        .find_map(without)
        .unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn similarity(a: &str, b: &str) -> f64 {
        Terms::of(a).similarity(&Terms::of(b))
    }

    #[test]
    fn fillers_are_no_terms() {
        assert!(Terms::of(&FILLERS.join(" ")).is_empty());
    }

    #[test]
    fn rewordings_are_close_and_other_subjects_are_not() {
        assert!(
            similarity(
                "Run the migrations before testing",
                "run migration before tests"
            ) > 0.9
        );
        assert!(
            similarity(
                "테스트 전에 마이그레이션을 실행한다",
                "테스트전에 마이그레이션 실행"
            ) > 0.7
        );
        assert!(similarity("提交前先运行测试", "提交之前先运行测试") > 0.7);
        assert!(similarity("Run the migrations before testing", "Quote globs in zsh") < 0.1);
        assert!(
            similarity(
                "테스트 전에 마이그레이션을 실행한다",
                "커밋 메시지는 영어로 쓴다"
            ) < 0.1
        );
    }
}
