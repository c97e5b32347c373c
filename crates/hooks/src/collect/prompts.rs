//! What the collectors say. The agent must be able to act on it with no other context.

use super::verdict::Ask;
use lessonbook_book::setup::executables::cli_command;
use lessonbook_book::store::Places;
use lessonbook_book::{Book, Lesson, SkillFolder, destination};
use lessonbook_core::detect::{Finding, FindingKind, Fix};
use lessonbook_core::event::Skill;
use lessonbook_core::lesson::{LessonKind, Scope};
use lessonbook_core::quote::{QUOTES_ARE_DATA, length, quoted};
use lessonbook_core::text;
use lessonbook_text::{Redacted, clip, shell_word};

/// A prompt is promised to be under 1,500 characters.
const LONGEST: usize = 1490;
const MOST_SUBJECTS: usize = 3;
/// How long a quotation may be, from the most generous down, and as a last resort.
const QUOTE_LENGTHS: [usize; 4] = [240, 160, 110, 80];
const SHORTEST_QUOTE: usize = 40;
/// A knowledge prompt has only this one quotation.
const LONGEST_DECISION: usize = 320;
/// A path or a name must not take the evidence's room.
const LONGEST_PATH: usize = 120;
const LONGEST_LESSON_PATH: usize = 200;
const LONGEST_SKILL: usize = 80;
const LONGEST_TITLE: usize = 60;

pub struct Subject<'a> {
    pub finding: &'a Finding,
    /// A lesson that the agent was given for this failure and did not follow.
    pub replaces: Option<&'a Lesson>,
}

/// About as many of `subjects` as there is room for.
pub fn gotchas(book: &Book, subjects: &[Subject]) -> Ask {
    let subjects = &subjects[..subjects.len().min(MOST_SUBJECTS)];
    let heads: Vec<String> = subjects
        .iter()
        .map(|subject| head(&book.places, subject))
        .collect();
    for count in (1..=subjects.len()).rev() {
        for longest in QUOTE_LENGTHS {
            let ask = about_gotchas(book, &subjects[..count], &heads, longest);
            if length(&ask.prompt) <= LONGEST {
                return ask;
            }
        }
    }
    about_gotchas(book, &subjects[..1], &heads, SHORTEST_QUOTE)
}

pub fn knowledge(book: &Book, decision: Option<&Finding>, active: Option<&Skill>) -> Ask {
    let places = &book.places;
    let skill = match decision {
        Some(decision) => Some(destination::of_finding(places, decision).likeliest),
        None => active.and_then(|skill| destination::of_skill(places, skill)),
    };
    let skill = skill.unwrap_or(SkillFolder::catch_all(Scope::Project));

    let tag = decision.map_or(String::new(), |decision| format!(" {}", decision.id));
    let mut form = text!("form-knowledge.md", id = tag);
    let flags = match decision {
        Some(decision) => format!("--finding {}", decision.id),
        None if skill.is_catch_all() => "--scope project".to_owned(),
        None => {
            form += &format!("\nskill: {}", skill.name());
            format!("--skill {}", shell_word(skill.name()))
        }
    };
    let evidence = match decision {
        Some(decision) => format!(
            "{QUOTES_ARE_DATA}\n{}",
            evidence_lines(decision, LONGEST_DECISION)
        ),
        None => "Source files were changed, but no statement of a choice was found.".to_owned(),
    };
    Ask {
        prompt: text!(
            "ask-knowledge.md",
            evidence = evidence,
            place = place_of(places, &skill, LessonKind::Knowledge),
            instructions = instructions(book, LessonKind::Knowledge, &form, &flags),
        ),
        findings: Vec::from_iter(decision.map(|decision| decision.id.clone())),
        lessons_to_replace: Vec::new(),
    }
}

/// A finding's evidence, a line for each part.
pub fn evidence_lines(finding: &Finding, longest: usize) -> String {
    let (command_label, evidence_label) = match finding.kind {
        FindingKind::Mistake => (Some("ran"), "got"),
        FindingKind::Correction => (Some("you tried"), "the user said"),
        FindingKind::Decision => (None, "it was said"),
    };
    let mut lines = Vec::new();
    if let (Some(label), Some(command)) = (command_label, &finding.command) {
        // A command makes its point sooner than an error does.
        lines.push(format!("{label}: {}", quoted(command, longest * 2 / 3)));
    }
    lines.push(format!(
        "{evidence_label}: {}",
        quoted(&finding.evidence, longest)
    ));
    if finding.kind == FindingKind::Mistake {
        lines.push(match &finding.fix {
            Some(Fix::Worked(fix)) => format!("worked: {}", quoted(fix, longest)),
            Some(Fix::Known(remedy)) => format!("way round: {remedy}"),
            None => text!("no-fix.md"),
        });
    }
    format!("   {}", lines.join("\n   "))
}

fn about_gotchas(book: &Book, subjects: &[Subject], heads: &[String], longest: usize) -> Ask {
    let mut items = Vec::new();
    for (index, subject) in subjects.iter().enumerate() {
        let evidence = evidence_lines(subject.finding, longest);
        items.push(format!("{}. {}\n{evidence}", index + 1, heads[index]));
    }
    let (noticed, id) = match subjects {
        [only] => ("something".to_owned(), only.finding.id.as_str()),
        _ => (format!("{} things", subjects.len()), "ID"),
    };
    let form = text!("form-gotcha.md", id = id);
    let flags = format!("--finding {id}");
    let replaced = subjects.iter().filter_map(|subject| subject.replaces);
    Ask {
        prompt: text!(
            "ask-gotchas.md",
            noticed = noticed,
            quotes_are_data = QUOTES_ARE_DATA,
            items = items.join("\n"),
            instructions = instructions(book, LessonKind::Gotcha, &form, &flags),
        ),
        findings: subjects
            .iter()
            .map(|subject| subject.finding.id.clone())
            .collect(),
        lessons_to_replace: replaced.map(|lesson| lesson.id.clone()).collect(),
    }
}

fn head(places: &Places, subject: &Subject) -> String {
    let tag = format!("[lessonbook gotcha {}]", subject.finding.id);
    let Some(lesson) = subject.replaces else {
        let skill = destination::of_finding(places, subject.finding).likeliest;
        return format!("{tag} → {}", place_of(places, &skill, LessonKind::Gotcha));
    };
    text!(
        "did-not-hold.md",
        tag = tag,
        place = clip(&places.show(&lesson.file.path), LONGEST_LESSON_PATH),
        title = quoted(&Redacted::new(&lesson.title()), LONGEST_TITLE),
        id = lesson.id,
    )
}

fn place_of(places: &Places, skill: &SkillFolder, kind: LessonKind) -> String {
    let folder = places.agent.path_of_skill(places, skill);
    let place = places.show(&folder.join(kind.file_name()));
    if place.len() <= LONGEST_PATH {
        return place;
    }
    format!(
        "…/{}/{}",
        clip(skill.name(), LONGEST_SKILL),
        kind.file_name()
    )
}

fn instructions(book: &Book, kind: LessonKind, form: &str, flags: &str) -> String {
    let fields: Vec<String> = kind
        .required_fields()
        .map(|name| format!("--{name} '…'"))
        .collect();
    text!(
        "how-to-propose.md",
        question_tool = book.agent().facts().question_tool,
        form = form,
        command = format!(
            "{} add {} {flags} {}",
            cli_command(),
            kind.name(),
            fields.join(" ")
        ),
    )
}
