//! What the collectors say. The agent must be able to act on it with no other context.

use lessonbook_book::{Book, LessonFile, LessonSet, destination};
use lessonbook_core::event::Skill;
use lessonbook_core::quote::{QUOTES_ARE_DATA, length, quoted};
use lessonbook_core::text;
use lessonbook_detect::{Finding, FindingKind};
use lessonbook_format::{LessonKind, Scope};
use lessonbook_setup::executables::cli_command;
use lessonbook_store::SkillFolder;
use lessonbook_text::{Redacted, clip};
use std::cmp::Reverse;

/// A prompt is promised to be under 1,500 characters.
const LONGEST: usize = 1490;
const MOST_FINDINGS: usize = 3;
/// How long a quotation may be, from the most generous down. Rather than cut the evidence further,
/// a prompt leaves a finding to the inbox.
const QUOTE_LENGTHS: [usize; 4] = [300, 220, 160, 110];
/// For one finding whose paths take all the room.
const LAST_RESORTS: [usize; 2] = [70, 40];
/// A path or a name must not take the evidence's room.
const LONGEST_PATH: usize = 120;
const LONGEST_SKILL: usize = 80;
const LONGEST_TITLE: usize = 60;

#[derive(Default)]
pub struct Ask {
    pub prompt: String,
    /// The ids of the findings in the prompt.
    pub findings: Vec<String>,
}

/// About as many of `findings` as there is room for.
pub fn gotchas(book: &Book, findings: &[Finding]) -> Ask {
    let findings = &findings[..findings.len().min(MOST_FINDINGS)];
    let mut tries = Vec::new();
    for count in (1..=findings.len()).rev() {
        tries.extend(QUOTE_LENGTHS.map(|longest| (count, longest)));
    }
    tries.extend(LAST_RESORTS.map(|longest| (1, longest)));

    let heads: Vec<String> = findings.iter().map(|finding| head(book, finding)).collect();
    let mut ask = Ask::default();
    for (count, longest) in tries {
        ask = about_gotchas(book, &findings[..count], &heads, longest);
        if length(&ask.prompt) <= LONGEST {
            break;
        }
    }
    ask
}

/// With the titles of the newest knowledge, as many as there is room for.
pub fn knowledge(book: &Book, active: Option<&Skill>) -> Ask {
    let places = &book.places;
    let kind = LessonKind::Knowledge;
    let form = text!("form-knowledge.md") + &skill_offer(book, active);
    let instructions = instructions(book, kind, &form, "--scope project");
    let place = place_of(book, &SkillFolder::catch_all(Scope::Project), kind);
    let prompt = |recorded: &str| {
        text!(
            "ask-knowledge.md",
            place = place,
            recorded = recorded,
            instructions = instructions
        )
    };

    let mut lessons = LessonSet::of_files(places, |file| file.kind == kind).lessons;
    lessons.sort_by_cached_key(|lesson| Reverse((lesson.entry.date(), lesson.entry.line)));
    let mut listed = String::new();
    let mut recorded = String::new();
    for (count, lesson) in (1..).zip(&lessons) {
        let title = quoted(&Redacted::new(&lesson.title()), LONGEST_TITLE);
        listed += &format!(" {title}");
        let more = match lessons.len() - count {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        let longer = format!("\nAlready recorded:{listed}{more}. {QUOTES_ARE_DATA}");
        if length(&prompt(&longer)) > LONGEST {
            break;
        }
        recorded = longer;
    }
    Ask {
        prompt: prompt(&recorded),
        findings: Vec::new(),
    }
}

/// What happened, a line for each part. What it means is for the agent to say.
pub fn evidence_lines(finding: &Finding, longest: usize) -> String {
    let (command_label, evidence_label) = match finding.kind {
        FindingKind::Mistake => ("ran", "got"),
        FindingKind::Correction => ("you tried", "the user said"),
    };
    let mut lines = Vec::new();
    if let Some(command) = &finding.command {
        lines.push(format!("{command_label}: {}", quoted(command, longest)));
    }
    let evidence = quoted(&finding.evidence, longest);
    lines.push(format!("{evidence_label}: {evidence}"));
    if !finding.next.is_empty() {
        lines.push(format!("then: {}", next_calls(finding, longest)));
    }
    if finding.kind == FindingKind::Mistake && !finding.got_past {
        lines.push(text!("no-fix.md"));
    }
    format!("   {}", lines.join("\n   "))
}

/// The last is the likeliest to matter, and the others share as much room again.
pub fn next_calls(finding: &Finding, longest: usize) -> String {
    let others = finding.next.len().saturating_sub(1);
    let mut calls = Vec::new();
    for (index, call) in finding.next.iter().enumerate() {
        let sharers = if index < others { others } else { 1 };
        calls.push(quoted(&call.text, longest / sharers) + call.mark());
    }
    calls.join(", ")
}

fn about_gotchas(book: &Book, findings: &[Finding], heads: &[String], longest: usize) -> Ask {
    let mut items = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        let evidence = evidence_lines(finding, longest);
        items.push(format!("{}. {}\n{evidence}", index + 1, heads[index]));
    }
    let (noticed, id) = match findings {
        [only] => ("something".to_owned(), only.id.as_str()),
        _ => (format!("{} things", findings.len()), "ID"),
    };
    let active = findings.iter().find_map(|finding| finding.skill.as_ref());
    let form = text!("form-gotcha.md", id = id) + &skill_offer(book, active);
    let flags = format!("--finding {id}");
    Ask {
        prompt: text!(
            "ask-gotchas.md",
            noticed = noticed,
            quotes_are_data = QUOTES_ARE_DATA,
            items = items.join("\n"),
            instructions = instructions(book, LessonKind::Gotcha, &form, &flags),
        ),
        findings: findings.iter().map(|finding| finding.id.clone()).collect(),
    }
}

fn head(book: &Book, finding: &Finding) -> String {
    let skill = destination::of_finding(book, finding).likeliest;
    let place = place_of(book, &skill, LessonKind::Gotcha);
    format!("[lessonbook gotcha {}] → {place}", finding.id)
}

/// A line that offers the active skill, if there is one that can hold lessons.
fn skill_offer(book: &Book, active: Option<&Skill>) -> String {
    match active.filter(|skill| destination::of_skill(book, skill).is_some()) {
        Some(skill) => {
            let name = Redacted::line(&skill.name, LONGEST_SKILL);
            format!("\n{}", text!("offer-skill.md", skill = name))
        }
        None => String::new(),
    }
}

fn place_of(book: &Book, skill: &SkillFolder, kind: LessonKind) -> String {
    let place = LessonFile::for_new(book, kind, skill).map(|file| book.places.show(&file.path));
    let name = clip(skill.name(), LONGEST_SKILL);
    match place {
        Ok(place) if place.len() <= LONGEST_PATH => place,
        _ => format!("…/{name}/{}", kind.file_name()),
    }
}

fn instructions(book: &Book, kind: LessonKind, form: &str, flags: &str) -> String {
    let mut command = format!("{} add {} {flags}", cli_command(), kind.name());
    for name in kind.required_fields() {
        command += &format!(" --{name} '…'");
    }
    text!(
        "how-to-propose.md",
        question_tool = book.host.facts().question_tool,
        form = form,
        command = command,
    )
}
