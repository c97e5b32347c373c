//! Words that tell what a heading or a line is for.

use crate::inline::labelled;
use chrono::NaiveDate;
use lessonbook_text::{has_any, prose};

/// Names of the parts of one lesson.
#[rustfmt::skip]
const FIELDS: &[&str] = &[
    "problem", "issue", "symptom", "symptoms", "error", "mistake", "cause", "root cause", "fix", "solution", "resolution", "workaround", "how to fix", "how to avoid", "how to apply", "prevention", "prevention rule", "rule", "lesson", "takeaway", "why", "what", "what happens", "what happened", "what went wrong", "context", "situation", "decision", "reason", "rationale", "outcome", "result", "consequences", "impact", "trigger", "instruction", "added after", "pattern", "correction", "example", "wrong", "right", "correct", "bad", "good", "check", "type", "date", "status", "evidence", "detection", "verification", "applies to", "files", "occurrences", "tags", "recorded", "on command", "on error", "guard", "note", "source", "category", "severity", "action",
    "문제", "증상", "현상", "원인", "해결", "해결책", "해결 방법", "예방", "교훈", "규칙", "상황", "판단", "이유", "결과", "유형", "검증", "발생", "태그", "실수", "배경",
    "问题", "现象", "症状", "原因", "根因", "解决", "解决方案", "解决方法", "处理", "修复", "教训", "规则", "背景", "场景", "错误",
    "問題", "現象", "対策", "対処", "解決", "解決策", "教訓", "ルール", "状況", "結果", "理由", "再発防止",
    "problema", "causa", "solución", "solução", "problème", "ursache", "lösung", "проблема", "причина", "решение",
];

/// Sections about the file itself.
#[rustfmt::skip]
const HOUSEKEEPING: &[&str] = &[
    "^format$", "^formats$", "entry format$", "^format of", "^format for", "lesson format$", "sign format$", "^template$", "entry template$", "gotcha template$", "lesson template$", "sign template$", "^template for", "^template (", "^how to add", "^how to use$", "^how to use this", "^how to update", "^how to write…entry", "^how to record", "^how to maintain", "^how this…works", "^how signs work", "^how it works$", "^structure$", "entry schema$", "^example$", "^example gotcha", "^example lesson", "^example sign", "mortem template$", "^entry template", "^entry format", "^lesson template", "^lesson format", "^adding…gotchas", "^adding…lessons", "^adding…entries", "^adding…signs", "^adding a…gotcha", "^adding a…lesson", "^adding a…entry", "^when to add", "^when to update", "^see also$", "^related$", "^related…docs$", "^related…documentation$", "^related…skills$", "^references$", "^further reading$", "^table of contents$", "^contents$", "^index$", "^usage$", "^purpose$", "^about$", "^about this", "^overview$", "^contributing$", "^maintenance$", "^changelog$", "^example entry$", "^legend$", "^instructions$",
    "^형식$", "작성형식$", "기록형식$", "^템플릿$", "^양식$", "작성방법$", "작성규칙$", "기록규칙$", "기록방법$", "추가방법$", "^사용법$", "^사용방법$", "^목차$", "^참고$", "^참고자료$", "^관련문서$",
    "^格式$", "记录格式$", "条目格式$", "^模板$", "记录模板$", "更新规则$", "记录规则$", "维护规则$", "^如何添加", "^使用说明$", "^使用方法$", "^目录$", "^参考$", "^参见$", "^相关文档$",
    "^フォーマット$", "記録フォーマット$", "^テンプレート$", "記録ルール$", "運用ルール$", "^書き方$", "^使い方$", "追加方法$", "^目次$", "^関連$",
    "^formato$", "^plantilla$", "^modèle$", "^vorlage$", "^voir aussi$", "^siehe auch$", "^шаблон$", "^формат$",
];

/// A heading's words, without numbering, emoji and a closing colon.
fn bare(heading: &str) -> &str {
    heading
        .trim_start_matches(|c: char| !c.is_alphabetic())
        .trim_end_matches([':', '：', ' '])
}

pub fn is_field_name(name: &str) -> bool {
    let name = bare(name.split(['(', '（']).next().unwrap_or(name)).to_lowercase();
    FIELDS.contains(&name.strip_prefix("the ").unwrap_or(&name))
}

pub fn is_housekeeping(heading: &str) -> bool {
    has_any(&prose::fold(&bare(heading).to_lowercase()), HOUSEKEEPING)
}

/// A heading that names what is collected under it, such as "Learned signs".
pub fn names_a_collection(heading: &str) -> bool {
    let folded = prose::fold(heading);
    folded.split(' ').count() <= 3
        && has_any(
            &folded,
            &[
                "signs$",
                "lessons$",
                "entries$",
                "gotchas$",
                "learnings$",
                "pitfalls$",
            ],
        )
}

/// Text that only holds a place for an entry.
pub fn is_placeholder(text: &str) -> bool {
    #[rustfmt::skip]
    const NOTHING_YET: &[&str] = &[
        "^none$", "^none yet", "^no…yet$", "^no entries", "^nothing…yet", "^tbd$", "^todo$", "^empty$", "^add…here$", "^add…below", "will be added", "will appear here", "will be recorded", "^yyyy-mm-dd", "^[yyyy-mm-dd", "^[date]", "^sign: [",
        "^없음$", "^아직…없", "^暂无", "^まだ…ありません", "^なし$",
    ];
    let text = text.trim().trim_matches(['*', '_']).trim();
    let is_wrapped = |&(open, close): &(char, char)| {
        text.strip_prefix(open)
            .and_then(|rest| rest.strip_suffix(close))
            .is_some_and(|inner| !inner.contains(close))
    };
    !text.contains(char::is_alphanumeric)
        || [('(', ')'), ('（', '）'), ('[', ']'), ('<', '>'), ('{', '}')]
            .iter()
            .any(is_wrapped)
        || (text.len() < 90 && has_any(&prose::fold(text), NOTHING_YET))
        || labelled(text).is_some_and(|(_, value)| {
            text.len() < 200 && !value.contains([':', '：']) && is_placeholder(value)
        })
}

pub fn is_footer(paragraph: &str) -> bool {
    const FOOTERS: [&str; 7] = [
        "^last updated",
        "^last modified",
        "^updated:",
        "^최종수정",
        "^마지막업데이트",
        "^最后更新",
        "^最終更新",
    ];
    paragraph.len() < 200 && has_any(prose::fold(paragraph).trim_start_matches('_'), &FOOTERS)
}

/// The first date in `text`, written year first.
pub fn date_in(text: &str) -> Option<NaiveDate> {
    text.match_indices("20").find_map(|(at, _)| {
        let digits = text.get(at..at + 10)?.replace(['/', '.'], "-");
        NaiveDate::parse_from_str(&digits, "%Y-%m-%d").ok()
    })
}

/// A title without the number, date or `Sign:` before it, and whether it had one.
pub fn without_prefix(title: &str) -> (&str, bool) {
    let separators = [' ', ':', '：', '-', '–', '—', '|', '·'];
    let undated = title.trim_start_matches(['[', '(']);
    let after_date = undated.get(..10).and_then(date_in).map(|_| {
        undated[10..]
            .strip_prefix([']', ')'])
            .unwrap_or(&undated[10..])
    });
    let (number, after_number) = title.split_once(' ').unwrap_or_default();
    let digits = number.trim_start_matches(|c: char| c.is_ascii_uppercase() || "#-".contains(c));
    let is_number = digits.starts_with(|c: char| c.is_ascii_digit())
        && digits
            .chars()
            .all(|c| c.is_ascii_digit() || ".):".contains(c))
        && (digits.contains(['.', ')', ':']) || number.contains(['#', '-']));
    let after_sign = ["Sign:", "SIGN:", "Sign：", "Gotcha:", "Lesson:"]
        .iter()
        .find_map(|word| title.strip_prefix(word));
    match after_date
        .or(after_sign)
        .or(is_number.then_some(after_number))
    {
        Some(rest) if title.starts_with('[') || after_sign.is_some() => (rest.trim_start(), true),
        Some(rest) => (rest.trim_start_matches(separators), true),
        None => (title, false),
    }
}
