//! Whether a session did implementation work, and where it chose one way over another for a reason.

use crate::detect::files::is_source_file;
use crate::detect::finding::{Finding, FindingKind, Worth};
use crate::detect::observation::{Observation, Origin};
use crate::event::{Answer, Event, EventKind, Outcome, Skill, Tool};
use lessonbook_text::{PhraseTable, Redacted, Terms, has_any, keep_last, prose, stable_hash};
use serde::{Deserialize, Serialize};

const MOST_EDITS: usize = 32;
const MOST_DECISIONS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Choice,
    Alternative,
    Reason,
    TradeOff,
    /// Routine steps, and choices that are still open.
    Against,
}

#[rustfmt::skip]
static PARTS: [(Part, &[&str]); 5] = [
    (Part::Choice, &[
        "chose", "chosen", "choosing", "decided", "decision:", "picked", "i've used", "^using",
        "^used", "implemented", "i went", "opted", "went with", "go with", "going with",
        "settled on", "i'll use", "we'll use", "i used", "let's use", "i'll keep", "i'm accepting",
        "i'm using", "i'm keeping", "approach", "deliberately", "intentionally", "switched to",
        "선택", "채택", "기로했", "기로결정", "결정했", "방식으로", "사용했", "사용하겠",
        "사용합니다", "방침", "설계",
        "选择", "选用", "采用", "决定", "改用", "方案", "设计",
        "採用", "選択", "選び", "にしました", "ことにし", "方針", "設計", "を使います",
        "を使用します",
    ]),
    (Part::Alternative, &[
        "instead of", "rather than", "in favor of", "in favour of", "as opposed to", "chose…over",
        "went with…over", "picked…over", "prefer…over", "alternative", "isn't worth", "not worth",
        "ruled out",
        "대신", "말고", "보다는", "아니라", "아닌", "대안", "않고",
        "而不是", "而非", "代替", "不用", "相比", "放弃", "没有用",
        "ではなく", "じゃなく", "代わりに", "よりも", "ではなくて", "せず", "見送",
    ]),
    (Part::Reason, &[
        "because", "since", "so that", ", so", "to avoid", "avoids", "avoiding", "to keep", "keeps",
        "otherwise", "which would", "that would",
        "때문", "므로", "위해", "이유", "라서", "어서", "니까",
        "因为", "由于", "为了", "避免", "这样", "以便", "原因",
        "ため", "ので", "理由", "からです", "避け",
    ]),
    (Part::TradeOff, &[
        "trade-off", "tradeoff", "downside", "at the cost of", "simpler", "cleaner", "safer",
        "single source of truth", "the right call",
        "트레이드오프", "장단점", "단점", "더단순", "더안전", "权衡", "取舍", "代价", "更简单",
        "更安全", "トレードオフ", "デメリット", "シンプル", "リスク",
    ]),
    (Part::Against, &[
        "let me check", "let me look", "let me read", "let me verify", "let me see", "want me to",
        "should i", "would you", "you could", "we could", "option", "the bug", "the issue is",
        "the problem is", "root cause", "currently",
        "확인해보겠", "让我看", "让我检查", "確認します",
    ]),
];
static TABLE: PhraseTable<(Part, &[&str])> = PhraseTable::new(&PARTS, |(_, phrases)| phrases);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Edit {
    record: Option<u64>,
    file: u32,
}

#[derive(Debug, Serialize, Deserialize)]
struct Decision {
    strength: u32,
    finding: Finding,
    reported: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Implementation {
    edits: Vec<Edit>,
    /// The skill under which source was last edited.
    skill: Option<Skill>,
    /// Strongest first.
    decisions: Vec<Decision>,
}

impl Implementation {
    pub(crate) fn forget(&mut self, id: &str) {
        self.decisions.retain(|decision| decision.finding.id != id);
    }

    pub(crate) fn observe(&mut self, event: &Event) {
        match &event.kind {
            EventKind::Ran(run) if run.outcome == Outcome::Ok => match &run.tool {
                Tool::Edit { path, role, .. } if is_source_file(path, *role) => {
                    self.edits.push(Edit {
                        record: event.at.record,
                        file: stable_hash(path) as u32,
                    });
                    keep_last(&mut self.edits, MOST_EDITS);
                    self.skill.clone_from(&event.skill);
                }
                _ => {}
            },
            EventKind::Said(text) if event.agent.is_none() => {
                self.consider("stated-choice", best_statement(text), event)
            }
            EventKind::Typed(typed) if typed.text.len() < 1000 => {
                self.consider("users-choice", best_statement(&typed.text), event)
            }
            EventKind::Plan(plan) => self.consider("approved-plan", best_statement(plan), event),
            EventKind::Answered(answer) => {
                self.consider("answered-question", design_answer(answer), event)
            }
            _ => {}
        }
    }

    fn consider(&mut self, rule: &str, statement: Option<(u32, String)>, event: &Event) {
        let Some((strength, text)) = statement else {
            return;
        };
        let evidence = Redacted::line(&text, 320);
        let fingerprint = Terms::of(&evidence).fingerprint();
        let finding = Observation::new(
            FindingKind::Decision,
            rule,
            &fingerprint,
            evidence,
            &Origin::of(event),
        )
        .judged(
            Worth::Queue,
            "one way was chosen over another, for a reason",
        );
        if self
            .decisions
            .iter()
            .any(|known| known.finding.id == finding.id)
        {
            return;
        }
        self.decisions.push(Decision {
            strength,
            finding,
            reported: false,
        });
        self.decisions
            .sort_by_key(|decision| std::cmp::Reverse(decision.strength));
        self.decisions.truncate(MOST_DECISIONS);
    }

    /// A choice becomes a finding once something has been built.
    pub(crate) fn stop(&mut self) -> Vec<Finding> {
        let built = !self.edits.is_empty();
        let new = self
            .decisions
            .iter_mut()
            .filter(|decision| built && !decision.reported);
        new.map(|decision| {
            decision.reported = true;
            decision.finding.clone()
        })
        .collect()
    }

    /// Strongest first.
    pub fn decisions(&self) -> impl Iterator<Item = &Finding> {
        self.decisions.iter().map(|decision| &decision.finding)
    }

    /// Two files, three edits, or one edit with a decision. Edits up to one that `was_asked_about`
    /// do not count: a forked session has copies of its parent's.
    pub fn is_enough(
        &self,
        decision: Option<&Finding>,
        was_asked_about: impl Fn(u64) -> bool,
    ) -> bool {
        let copied = self
            .edits
            .iter()
            .rposition(|edit| edit.record.is_some_and(&was_asked_about));
        match &self.edits[copied.map_or(0, |last| last + 1)..] {
            [] => false,
            [_] => decision.is_some(),
            [first, second] => decision.is_some() || first.file != second.file,
            _ => true,
        }
    }

    pub fn last_edit(&self) -> Option<u64> {
        self.edits.last()?.record
    }

    pub fn skill(&self) -> Option<&Skill> {
        self.skill.as_ref()
    }
}

/// The sentence, or two in a row, that best states a choice, the alternative and the reason.
fn best_statement(text: &str) -> Option<(u32, String)> {
    // Few messages name an alternative, and looking for one is cheaper than folding.
    let lower = text.to_ascii_lowercase();
    PARTS
        .iter()
        .find(|(part, phrases)| *part == Part::Alternative && has_any(&lower, phrases))?;
    let mut best: Option<(u32, String)> = None;
    for line in prose::unfenced_lines(text)
        .filter(|line| line.len() > 30 && !line.starts_with(['|', '>', '#']))
    {
        if strength(&parts_of(line), true) == 0 {
            continue;
        }
        let sentences = prose::sentences(line);
        for window in sentences.windows(1).chain(sentences.windows(2)) {
            let statement = window.join(" ");
            let strength = if prose::is_question(&statement) {
                0
            } else {
                strength(&parts_of(&statement), false)
            };
            if strength > best.as_ref().map_or(0, |(strength, _)| *strength) {
                best = Some((strength, statement));
            }
        }
    }
    best
}

fn parts_of(text: &str) -> Vec<Part> {
    TABLE
        .hits(&prose::fold(text))
        .iter()
        .map(|hit| hit.rule.0)
        .collect()
}

fn strength(parts: &[Part], is_first_look: bool) -> u32 {
    let has = |part| parts.contains(&part);
    let is_complete =
        has(Part::Choice) && has(Part::Alternative) && (has(Part::Reason) || has(Part::TradeOff));
    if is_complete && (is_first_look || !has(Part::Against)) {
        parts.len() as u32
    } else {
        0
    }
}

/// An answer that picks between ways to build something, as against leave to go on.
fn design_answer(answer: &Answer) -> Option<(u32, String)> {
    const DESIGN: [&str; 31] = [
        "approach",
        "design",
        "architecture",
        "strategy",
        "library",
        "implement",
        "store",
        "stored",
        "storage",
        "database",
        "which…use",
        "how should we",
        "where should",
        "방식",
        "설계",
        "구현",
        "라이브러리",
        "구조",
        "저장",
        "方案",
        "方式",
        "实现",
        "设计",
        "架构",
        "存储",
        "設計",
        "実装",
        "方針",
        "ライブラリ",
        "構成",
        "保存",
    ];
    const LEAVE: [&str; 9] = [
        "^yes",
        "^no",
        "^skip",
        "^cancel",
        "^네",
        "^예",
        "^是",
        "^はい",
        "^いいえ",
    ];
    let Answer {
        question,
        chosen,
        description,
        passed_over,
    } = answer;
    let is_design =
        has_any(&prose::fold(question), &DESIGN) && !has_any(&prose::fold(chosen), &LEAVE);
    (is_design && !passed_over.is_empty() && !description.is_empty()).then(|| {
        (
            3,
            format!(
                "{question} Chosen: {chosen}, over {}. {description}",
                passed_over.join(", ")
            ),
        )
    })
}
