//! Refuses an empty sermon, such as "be more careful". In doubt a draft passes: the user sees it.

use crate::{Draft, LessonKind};
use anyhow::{Result, bail};
use lessonbook_text::{has_any, prose};

/// One word, such as "tests" in "be careful with tests", names a subject but no action.
const FEWEST_TELLING_WORDS: usize = 2;
/// About how many characters a CJK word takes, with its particle.
const CJK_WORD_LENGTH: usize = 3;

/// Words that ask for an attitude, and not for an action.
#[rustfmt::skip]
const VAGUE: &[&str] = &[
    "careful", "carefully", "care", "attention", "mindful", "cautious", "caution", "vigilant",
    "diligent", "thorough", "thoroughly", "harder", "better", "double-check", "double check",
    "think", "mistake", "mistakes", "remember", "keep in mind", "watch out",
    "조심", "주의", "신중", "꼼꼼", "신경", "유의", "실수", "잘하", "잘한", "잘확인", "小心",
    "注意", "仔细", "谨慎", "认真", "気をつけ", "気を付け", "慎重", "丁寧",
];
/// Words that name nothing in particular.
#[rustfmt::skip]
const EMPTY_WORDS: &[&str] = &[
    "a", "about", "again", "all", "always", "an", "and", "any", "as", "at", "avoid", "be",
    "before", "being", "change", "changes", "check", "code", "coding", "do", "doing", "don",
    "double", "editing", "error", "errors", "every", "everything", "extra", "for", "from",
    "future", "i", "in", "is", "it", "just", "keep", "make", "making", "mind", "more", "much",
    "next", "no", "not", "now", "of", "on", "out", "pay", "please", "properly", "really", "should",
    "sure", "t", "take", "that", "the", "things", "this", "time", "to", "try", "very", "watch",
    "we", "well", "when", "with", "work", "working", "you", "your",
];
#[rustfmt::skip]
const EMPTY_CJK: &[&str] = &[
    "앞으로는", "앞으로", "다음부터는", "다음부터", "다음에는", "항상", "좀더", "더욱", "작업",
    "확인", "않도록", "않는다", "합니다", "하도록", "해야", "한다", "하자", "하게", "하지", "하기",
    "할때", "할것", "쓴다", "코드",
    "以后", "下次", "更加", "一点", "一些", "检查", "今後", "次回", "次から", "もっと", "より",
    "ように", "します", "する", "確認", "作業",
];

pub fn check(draft: &Draft) -> Result<()> {
    let fields = match draft.kind() {
        LessonKind::Gotcha if draft.get("fix").is_none() => ["title", "prevention"],
        LessonKind::Gotcha => ["fix", "prevention"],
        LessonKind::RepeatedMistake => ["rule", "check"],
        _ => return Ok(()),
    };
    if let Some(name) = fields.iter().find(|name| is_a_sermon(draft.text(name))) {
        bail!(
            "`{name}` is not checkable; name an action that can be seen to be done or not, \
             such as a command to run"
        );
    }
    Ok(())
}

fn is_a_sermon(text: &str) -> bool {
    let folded = prose::fold(text);
    has_any(&folded, VAGUE) && !names_something(text) && substance(&folded) < FEWEST_TELLING_WORDS
}

/// Whether `text` has code, a path, an option or a quotation in it.
pub(crate) fn names_something(text: &str) -> bool {
    let is_code = |word: &str| {
        word.trim_end_matches(['.', ','])
            .contains(['/', '.', '_', '='])
            || word.starts_with("--")
    };
    text.contains(['`', '"']) || text.split_whitespace().any(is_code)
}

/// Roughly how many words of folded text say something in particular.
fn substance(folded: &str) -> usize {
    let words = folded.split(|c: char| !c.is_alphanumeric() || prose::is_cjk(c));
    let spaced = words
        .filter(|word| !word.is_empty() && !EMPTY_WORDS.contains(word) && !VAGUE.contains(word))
        .count();
    let mut rest = folded.to_owned();
    for word in EMPTY_CJK.iter().chain(VAGUE) {
        rest = rest.replace(word, "");
    }
    spaced + rest.chars().filter(|c| prose::is_cjk(*c)).count() / CJK_WORD_LENGTH
}
