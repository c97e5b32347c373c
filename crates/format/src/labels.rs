//! What each field of a lesson is called in a file, by us and by people.

use super::inline::as_label;
use super::{Language, LessonKind};

/// A field's name, our labels for it in English and Korean, and other people's, likeliest first.
#[rustfmt::skip]
const LABELS: [(&str, [&str; 2], &str); 13] = [
    ("symptom", ["Symptom", "증상"], "symptoms, what happens, what happened, what went wrong, \
        problem, issue, mistake, error, 현상, 문제, 실수, 症状, 症狀, 现象, 現象, 事象, 问题, \
        問題, síntoma, sintoma, sintomo, symptôme, problema, problème, симптом, проблема"),
    ("fix", ["How to fix", "해결"], "fix, solution, resolution, workaround, correction, 해결책, \
        해결 방법, 해결법, 조치, 解决, 解决方案, 解决方法, 修复, 处理, 解決, 解決策, 解決方法, \
        対処, 対処法, 対策, solución, solução, soluzione, correctif, lösung, behebung, oplossing, \
        решение"),
    ("prevention", ["Prevention", "예방"], "prevention rule, how to avoid, 예방법, 예방책, 재발 방지, \
        预防, 預防, 予防, 予防策, 再発防止, prevención, prevenção, prevenzione, prévention, \
        vorbeugung, prävention, vermeidung, preventie, профилактика"),
    ("cause", ["Cause", "원인"], "root cause, 原因, 根因, causa, ursache, oorzaak, причина"),
    ("rule", ["Rule", "규칙"], "prevention rule, lesson, takeaway, 교훈, 规则, 教训, ルール, \
        教訓, regla, regra, règle, regel, правило"),
    ("check", ["Check", "검증"], "verification, 확인, 验证, 検証, verificación"),
    ("type", ["Type", "유형"], "类型, 種類, tipo, typ, тип"),
    ("situation", ["Situation", "상황"], "context, 배경, 背景, 场景, 状況, situación, \
        contexto, contexte, kontext, контекст"),
    ("decision", ["Decision", "판단"], "결정, 决定, 决策, 決定, 判断, decisión, decisão, décision, \
        entscheidung, решение"),
    ("reason", ["Reason", "이유"], "why, rationale, 근거, 理由, 原因, razón, motivo, raison, \
        grund, причина"),
    ("outcome", ["Outcome", "결과"], "result, consequences, 结果, 結果, resultado, résultat, \
        ergebnis, результат"),
    ("trigger", ["Trigger", "Trigger"], ""),
    ("instruction", ["Instruction", "Instruction"], ""),
];

/// The label that we give a field in a file that has none for it yet.
pub(super) fn ours(kind: LessonKind, name: &str, language: Language) -> &'static str {
    if (kind, name, language) == (LessonKind::Gotcha, "symptom", Language::English) {
        return "What happens";
    }
    let row = LABELS.iter().find(|(known, ..)| *known == name);
    row.map_or("", |(_, [english, korean], _)| {
        language.pick(english, korean)
    })
}

/// How surely `label` names the field, with 0 for one of our own labels.
fn rank(kind: LessonKind, name: &str, label: &str) -> Option<usize> {
    let (_, usual, others) = LABELS.iter().find(|(known, ..)| *known == name)?;
    let label = as_label(label.split(['(', '（']).next().unwrap_or(label));
    let is_label = |known: &str| known.eq_ignore_ascii_case(&label);
    let is_ours = |language| is_label(ours(kind, name, language));
    if is_ours(Language::English) || is_ours(Language::Korean) {
        return Some(0);
    }
    let mut known = usual.iter().copied().chain(others.split_terminator(", "));
    Some(1 + known.position(is_label)?)
}

/// The one of `fields` that is most surely the field `name`, and the first of those that tie.
pub(super) fn surest<'a, F>(
    kind: LessonKind,
    name: &str,
    fields: &'a [F],
    label_of: fn(&F) -> &str,
) -> Option<&'a F> {
    let rank_of = |field: &&F| rank(kind, name, label_of(field));
    let candidates = fields.iter().filter(|field| rank_of(field).is_some());
    candidates.min_by_key(rank_of)
}

/// Whether some kind of lesson has a field with this label.
pub(super) fn is_known(label: &str) -> bool {
    let has_it = |kind: LessonKind| {
        kind.own_fields()
            .any(|name| rank(kind, name, label).is_some())
    };
    LessonKind::all().any(has_it)
}

/// The kind of lesson in which this labels the field that says what to do.
pub(super) fn kind_advised_by(label: &str) -> Option<LessonKind> {
    LessonKind::all().find(|kind| rank(*kind, kind.spec().advice, label).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_that_stands_on_a_line_has_our_labels() {
        // A memory's fields are front matter.
        let kinds = LessonKind::all();
        for kind in kinds.filter(|kind| *kind != LessonKind::Memory) {
            for name in kind.own_fields().skip(1) {
                for language in [Language::English, Language::Korean] {
                    let label = ours(kind, name, language);
                    assert!(!label.is_empty(), "`{name}` needs a row in LABELS");
                    assert_eq!(rank(kind, name, label), Some(0));
                }
            }
        }
    }

    #[test]
    fn a_label_without_words_names_no_field() {
        assert!(!is_known("") && !is_known("(**)"));
    }
}
