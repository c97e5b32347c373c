//! Where a retrospective sends a finding. One finding may take several routes.

use crate::store::Places;
use crate::{InboxItem, LessonFile, destination};
use lessonbook_core::detect::{Cause, Finding, FindingKind};
use lessonbook_core::lesson::LessonKind;
use lessonbook_text::{has_any, prose};
use serde::Serialize;

#[rustfmt::skip]
const PERSONAL: &[&str] = &[
    "i prefer", "i like", "i'd rather", "answer", "reply", "respond", "ask me", "tell me",
    "call me", "explain", "summary", "summaries", "emoji", "emojis", "until i",
    "답변", "대답", "말투", "존댓말", "물어", "설명",
    "回答", "回复", "问我", "解释", "答え", "返答", "聞いて", "説明", "敬語",
];
const ABOUT_A_SKILL: &[&str] = &["skill", "스킬", "技能", "スキル"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Route {
    /// A kind of lesson, which goes through the dialog; or `docs` or `skill`, which are diffs.
    pub route: &'static str,
    pub to: String,
}

impl Route {
    /// The likeliest first.
    pub fn all_for(places: &Places, item: &InboxItem) -> Vec<Self> {
        let finding = &item.finding;
        let skill = destination::of_finding(places, finding).likeliest;
        let to_file = |kind: LessonKind| {
            let file = LessonFile::for_new(places, kind, &skill).ok()?;
            Some(Self {
                route: kind.name(),
                to: places.show(&file.path),
            })
        };
        let docs = Self {
            route: "docs",
            to: places.agent.facts().instructions_file.to_owned(),
        };

        let mut routes = Vec::new();
        if finding.kind != FindingKind::Decision && (item.strikes() > 1 || finding.harmful) {
            routes.extend(to_file(LessonKind::RepeatedMistake));
        }
        match finding.kind {
            FindingKind::Decision => routes.extend(to_file(LessonKind::Knowledge)),
            FindingKind::Mistake => {
                routes.extend(to_file(LessonKind::Gotcha));
                routes.extend(finding.belongs_in_docs().then_some(docs));
            }
            FindingKind::Correction if has_any(&prose::fold(&finding.evidence), PERSONAL) => {
                routes.push(to_file(LessonKind::Memory).unwrap_or(docs));
            }
            FindingKind::Correction if finding.cause == Cause::Work && !skill.is_catch_all() => {
                routes.extend(to_file(LessonKind::Gotcha));
            }
            FindingKind::Correction => routes.push(docs),
        }
        routes.extend(to_blamed_skill(places, finding));
        routes
    }
}

/// The skill's own text, if that is what was wrong.
fn to_blamed_skill(places: &Places, finding: &Finding) -> Option<Route> {
    let skill = finding.skill.as_ref()?;
    let folder = destination::of_skill(places, skill)?;
    let words = prose::fold(&finding.evidence);
    let is_blamed = match finding.kind {
        FindingKind::Correction => {
            has_any(&words, ABOUT_A_SKILL) || words.contains(&format!("/{}", skill.name))
        }
        FindingKind::Mistake => destination::skill_gave_command(places, &folder, finding),
        FindingKind::Decision => false,
    };
    if !is_blamed {
        return None;
    }
    let file = places.agent.skill_file(places, &folder);
    let to = file.map_or_else(|| folder.name().to_owned(), |file| places.show(&file));
    Some(Route { route: "skill", to })
}
