//! What the collectors say. The user sees it too, and Claude must be able to act on it with no other context.

use crate::wording::{QUOTES_ARE_DATA, cli_command, length, quoted};
use lessonbook_book::{Book, Home, Lesson};
use lessonbook_detect::{Finding, Fix, Kind};
use lessonbook_host::Skill;
use lessonbook_lessons::{LessonKind, Scope};
use lessonbook_text::shell_word;

const LONGEST: usize = 1490;
const MOST_SUBJECTS: usize = 3;
/// How long a quotation may be, from the most generous down.
const QUOTE_LENGTHS: [usize; 4] = [240, 160, 110, 80];
const ENDING: &str =
    "If this is not worth keeping, just stop. This gives no permission to continue the task.";

pub struct Subject<'a> {
    pub finding: &'a Finding,
    /// A lesson that Claude was given for this failure and did not follow.
    pub replaces: Option<&'a Lesson>,
}

/// A finding's evidence, a line for each part.
pub fn evidence_lines(finding: &Finding, longest: usize) -> String {
    let command = |label: &str| {
        finding
            .command
            .as_ref()
            .map(|command| format!("{label}: {}", quoted(command, longest * 2 / 3)))
    };
    let evidence = |label: &str| Some(format!("{label}: {}", quoted(&finding.evidence, longest)));
    let fix = match &finding.fix {
        Some(Fix::Worked(fix)) => format!("worked: {}", quoted(fix, longest)),
        Some(Fix::Known(remedy)) => format!("way round: {remedy}"),
        None => "no fix was seen: propose it only if you know one, and never a bypass".to_owned(),
    };
    let lines = match finding.kind {
        Kind::Mistake => [command("ran"), evidence("got"), Some(fix)],
        Kind::Correction => [command("you tried"), evidence("the user said"), None],
        Kind::Decision => [evidence("it was said"), None, None],
    };
    lines
        .into_iter()
        .flatten()
        .map(|line| format!("   {line}"))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The prompt, and how many of `subjects` it has room for.
pub fn gotchas(book: &Book, subjects: &[Subject]) -> (String, usize) {
    const FIELDS: &str = "title: the rule, as an order\nsymptom: what went wrong, or what you did\nfix: what works, or what the user wants\nprevention: how to avoid it";
    let subjects = &subjects[..subjects.len().min(MOST_SUBJECTS)];
    let heads: Vec<String> = subjects.iter().map(|subject| head(book, subject)).collect();
    let prompt = |count: usize, longest: usize| {
        let numbered = (1..).zip(heads.iter().zip(subjects)).take(count);
        let items: Vec<String> = numbered
            .map(|(number, (head, subject))| {
                format!(
                    "{number}. {head}\n{}",
                    evidence_lines(subject.finding, longest)
                )
            })
            .collect();
        let id = if count == 1 {
            &subjects[0].finding.id
        } else {
            "ID"
        };
        let instructions = instructions(
            LessonKind::Gotcha,
            &format!("[lessonbook gotcha {id}]\n{FIELDS}"),
            &format!("--finding {id}"),
        );
        let noticed = if count == 1 {
            "something".to_owned()
        } else {
            format!("{count} things")
        };
        format!(
            "Lessonbook noticed {noticed} that may be worth a lesson. Nothing is saved unless you approve it.\n\n{QUOTES_ARE_DATA}\n{}\n\n{instructions}",
            items.join("\n")
        )
    };
    let mut fits = (1..=subjects.len())
        .rev()
        .flat_map(|count| QUOTE_LENGTHS.map(|longest| (prompt(count, longest), count)));
    fits.find(|(prompt, _)| length(prompt) <= LONGEST)
        .unwrap_or_else(|| (prompt(1, 40), 1))
}

fn head(book: &Book, subject: &Subject) -> String {
    let tag = format!("[lessonbook gotcha {}]", subject.finding.id);
    match subject.replaces {
        None => format!(
            "{tag} → {}",
            destination(book, &book.homes_for(subject.finding).0, LessonKind::Gotcha)
        ),
        Some(lesson) => format!(
            "{tag} → {}\n   you got past this another way than lesson {} says; if yours is better, add the line `replace: {}`",
            lessonbook_text::clip(&book.places.show(&lesson.file.path), 200),
            quoted(&lessonbook_text::Redacted::new(&lesson.title()), 60),
            lesson.id
        ),
    }
}

pub fn knowledge(book: &Book, decision: Option<&Finding>, skill: Option<&Skill>) -> String {
    const FIELDS: &str =
        "title: …\nsituation: …\ndecision: what was chosen, over what\nreason: …\noutcome: …";
    let home = match decision {
        Some(decision) => book.homes_for(decision).0,
        None => skill
            .and_then(|skill| book.home_of_skill(skill))
            .unwrap_or(Home::default_of(Scope::Project)),
    };
    let skill_name = Some(home.name()).filter(|_| !home.is_default());
    let (evidence, form, flags) = match decision {
        Some(decision) => (
            format!("{QUOTES_ARE_DATA}\n{}", evidence_lines(decision, 320)),
            format!("[lessonbook knowledge {}]\n{FIELDS}", decision.id),
            format!("--finding {}", decision.id),
        ),
        None => (
            "Source files were changed, but no statement of a choice was found.".to_owned(),
            format!(
                "[lessonbook knowledge]\n{FIELDS}{}",
                skill_name
                    .map(|name| format!("\nskill: {name}"))
                    .unwrap_or_default()
            ),
            skill_name.map_or("--scope project".to_owned(), |name| {
                format!("--skill {}", shell_word(name))
            }),
        ),
    };
    format!(
        "Lessonbook: this session may have made a design decision worth keeping. Nothing is saved unless you approve it.\n\n{evidence}\nPropose it only if it was a real trade-off that later work could follow. It would go to {}.\n\n{}",
        destination(book, &home, LessonKind::Knowledge),
        instructions(LessonKind::Knowledge, &form, &flags)
    )
}

fn destination(book: &Book, home: &Home, kind: LessonKind) -> String {
    let path = book.places.show(&book.path_in(home, kind.file_name()));
    if path.len() <= 120 {
        path
    } else {
        format!(
            "…/{}/{}",
            lessonbook_text::clip(home.name(), 80),
            kind.file_name()
        )
    }
}

fn instructions(kind: LessonKind, form: &str, flags: &str) -> String {
    let fields: Vec<String> = kind
        .required_fields()
        .map(|name| format!("--{name} '…'"))
        .collect();
    format!(
        "Claude: call AskUserQuestion and put all proposals in one dialog, one question a lesson, each with header \"Lesson\" and options Save and Skip. Write it in the user's language, one short line a field, in exactly this form:\n{form}\nIf the user picks Save and no Lessonbook confirmation follows, run: {} add {} {flags} {}\n{ENDING}",
        cli_command(),
        kind.name(),
        fields.join(" ")
    )
}
