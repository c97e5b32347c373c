//! Whether two lessons say the same, nearly the same, or opposite things.

use crate::Draft;
use lessonbook_text::{Terms, has_any, prose};

/// Words after which comes the thing to avoid, and words before which it stands.
const AVOID_NEXT: [&str; 13] = [
    "not use ",
    "never use ",
    "don't use ",
    "not run ",
    "never run ",
    "instead of ",
    "rather than ",
    "avoid ",
    "not ",
    "never ",
    "不要用",
    "别用",
    "而不是",
];
const AVOID_PREVIOUS: [&str; 10] = [
    "말고",
    "대신",
    "아니라",
    "쓰지",
    "사용하지",
    "금지",
    "ではなく",
    "じゃなく",
    "の代わり",
    "使わない",
];
const NEGATIONS: [&str; 15] = [
    "not", "never", "don't", "no", "avoid", "without", "지않", "지마", "지말", "금지", "안된",
    "不", "别", "ない", "禁止",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Near,
    Conflict,
    Same,
}

/// A lesson's title and its advice.
pub struct Gist {
    title: Part,
    advice: Part,
    whole: Terms,
}

struct Part {
    folded: String,
    terms: Terms,
}

impl Part {
    fn new(text: &str) -> Self {
        Self {
            folded: prose::fold(text),
            terms: Terms::of(text),
        }
    }

    fn is_negative(&self) -> bool {
        has_any(&self.folded, &NEGATIONS)
    }

    /// The words in their order: `a before b` is not `b before a`.
    fn letters(&self) -> String {
        self.folded
            .chars()
            .filter(|c| c.is_alphanumeric())
            .collect()
    }
}

impl Gist {
    pub fn new(title: &str, advice: &str) -> Self {
        Self {
            title: Part::new(title),
            advice: Part::new(advice),
            whole: Terms::of(&format!("{title}\n{advice}")),
        }
    }

    pub fn of(draft: &Draft) -> Self {
        Self::new(draft.title(), draft.advice())
    }

    pub fn has_title_of(&self, other: &Self) -> bool {
        self.title.letters() == other.title.letters()
    }

    pub fn likeness(&self, other: &Self) -> Option<Likeness> {
        let titles = self.title.terms.similarity(&other.title.terms);
        let wholes = self.whole.similarity(&other.whole);
        let advice = self.advice.terms.similarity(&other.advice.terms);
        let same_advice = !self.advice.folded.is_empty()
            && other.advice.letters().contains(&self.advice.letters());
        let is_restated = self.title.terms.len() >= 3
            && self.title.terms.share_in(&other.whole) >= 0.9
            && wholes >= 0.3;
        let same_advice_in_other_words =
            self.advice.terms.len() >= 4 && advice >= 0.8 && titles >= 0.2;
        let is_near = titles >= 0.75
            || (wholes >= 0.65 && titles >= 0.4)
            || is_restated
            || same_advice_in_other_words;
        let flips = |ours: &Part, theirs: &Part| {
            ours.is_negative() != theirs.is_negative()
                && ours.terms.similarity(&theirs.terms) >= 0.6
        };
        let (we_oppose, they_oppose) = (self.opposes(other), other.opposes(self));
        if self.has_title_of(other)
            && (same_advice || other.advice.letters() == other.title.letters())
            && !(we_oppose && they_oppose)
        {
            Some(Likeness::Same)
        } else if (we_oppose && they_oppose)
            || (wholes >= 0.45 && (we_oppose || they_oppose))
            || (is_near && flips(&self.title, &other.title))
        {
            Some(Likeness::Conflict)
        } else {
            is_near.then_some(Likeness::Near)
        }
    }

    /// Whether this says to avoid something that `other` recommends.
    fn opposes(&self, other: &Self) -> bool {
        let theirs = other.avoided();
        self.avoided()
            .iter()
            .any(|thing| !theirs.contains(thing) && Terms::of(thing).share_in(&other.whole) == 1.0)
    }

    fn avoided(&self) -> Vec<&str> {
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '-';
        let mut things = Vec::new();
        for text in [&self.title.folded, &self.advice.folded] {
            for cue in AVOID_NEXT {
                things.extend(
                    text.split(cue)
                        .skip(1)
                        .filter_map(|after| after.split(|c| !is_name(c)).next()),
                );
            }
            for (at, _) in AVOID_PREVIOUS
                .iter()
                .flat_map(|cue| text.match_indices(cue))
            {
                let before =
                    text[..at].trim_end_matches(['을', '를', '이', '가', '은', '는', 'を', 'は']);
                things.extend(before.rsplit(|c| !is_name(c)).next());
            }
        }
        things.retain(|thing| !["use", "run"].contains(thing) && !Terms::of(thing).is_empty());
        things
    }
}
