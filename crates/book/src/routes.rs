//! Where a retrospective sends a finding. One finding may take several routes.

use crate::{Book, Item};
use lessonbook_detect::{Cause, Kind};
use lessonbook_lessons::LessonKind;
use lessonbook_text::{has_any, prose};
use serde::Serialize;

#[rustfmt::skip]
const PERSONAL: &[&str] = &[
    "i prefer", "i like", "i'd rather", "answer", "reply", "respond", "ask me", "tell me", "call me", "explain", "summary", "summaries", "emoji", "emojis", "until i",
    "답변", "대답", "말투", "존댓말", "물어", "설명", "回答", "回复", "问我", "解释", "答え", "返答", "聞いて", "説明", "敬語",
];
const ABOUT_A_SKILL: &[&str] = &["skill", "스킬", "技能", "スキル"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Route {
    /// `gotcha`, `knowledge`, `lesson` or `memory`, which go through the dialog; or `docs` or `skill`, which are diffs.
    pub route: &'static str,
    pub to: String,
}

impl Item {
    /// What a retrospective calls it.
    pub fn class(&self) -> &'static str {
        if self.finding.kind == Kind::Decision {
            "discovery"
        } else {
            self.finding.kind.name()
        }
    }
}

impl Book {
    /// The likeliest first.
    pub fn routes(&self, item: &Item) -> Vec<Route> {
        let finding = &item.finding;
        let (home, _) = self.homes_for(finding);
        let file = |kind: LessonKind| {
            Some(Route {
                route: kind.name(),
                to: self.places.show(&self.path_for(kind, &home).ok()?),
            })
        };
        let docs = || {
            Some(Route {
                route: "docs",
                to: "CLAUDE.md".to_owned(),
            })
        };
        let words = prose::fold(&finding.evidence);
        let mut routes = match finding.kind {
            Kind::Decision => vec![file(LessonKind::Knowledge)],
            Kind::Mistake if finding.belongs_in_docs() => {
                vec![file(LessonKind::Gotcha), docs()]
            }
            Kind::Mistake => vec![file(LessonKind::Gotcha)],
            Kind::Correction if has_any(&words, PERSONAL) => {
                vec![file(LessonKind::Memory).or_else(docs)]
            }
            Kind::Correction if finding.cause == Cause::Work && !home.is_default() => {
                vec![file(LessonKind::Gotcha)]
            }
            Kind::Correction => vec![docs()],
        };
        if finding.kind != Kind::Decision && (item.strikes() > 1 || finding.harmful) {
            routes.insert(0, file(LessonKind::Lesson));
        }
        if let Some((skill, home)) = finding
            .skill
            .as_ref()
            .and_then(|skill| Some((skill, self.home_of_skill(skill)?)))
        {
            let is_blamed = finding.kind == Kind::Correction
                && (has_any(&words, ABOUT_A_SKILL) || words.contains(&format!("/{}", skill.name)));
            if is_blamed
                || (finding.kind == Kind::Mistake && self.skill_gave_command(&home, skill, finding))
            {
                let to = self
                    .skill_file(&home)
                    .map_or_else(|| home.name().to_owned(), |file| self.places.show(&file));
                routes.push(Some(Route { route: "skill", to }));
            }
        }
        routes.into_iter().flatten().collect()
    }
}
