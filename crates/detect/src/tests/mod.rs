//! Small sessions, and what must be found in them.

mod corrections;
mod evidence;
mod mistakes;

use crate::{Cause, Detector, Finding, FindingKind, Pattern, UserPatterns, Worth, Written};
use lessonbook_core::event::{Event, EventKind, Outcome, Position, Tool, ToolRun, Typed};

#[derive(serde::Deserialize)]
pub struct Examples<T> {
    pub examples: Vec<T>,
    pub counterexamples: Vec<T>,
}

pub fn examples_in<T: serde::de::DeserializeOwned>(kind: &str, rule: &str) -> Examples<T> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/tests/examples");
    let text = std::fs::read_to_string(format!("{folder}/{kind}.toml")).unwrap();
    let mut all: toml::Table = text.parse().unwrap();
    all.remove(rule).expect(rule).try_into().unwrap()
}

/// The calls that followed, as a person is shown them.
fn next(finding: &Finding) -> Vec<String> {
    let calls = finding.next.iter();
    calls
        .map(|call| format!("{}{}", call.text, call.mark()))
        .collect()
}

pub fn run(tool: Tool, outcome: Outcome, output: &str) -> ToolRun {
    ToolRun::new(tool, outcome, output.to_owned(), "/w".to_owned())
}

fn shell_run(command: &str, output: &str) -> ToolRun {
    let outcome = match output.starts_with("Exit code") {
        true if output.contains("timed out after") => Outcome::TimedOut,
        true => Outcome::Failed,
        false => Outcome::Ok,
    };
    run(
        Tool::Shell {
            command: command.to_owned(),
            powershell: false,
            background: false,
        },
        outcome,
        output,
    )
}

fn sh(command: &str, output: &str) -> EventKind {
    EventKind::Ran(shell_run(command, output))
}

fn write(path: &str, text: &str) -> EventKind {
    EventKind::Ran(run(
        Tool::Edit {
            path: format!("/w/{path}"),
            role: lessonbook_core::event::FileRole::Ordinary,
            text: text.to_owned(),
        },
        Outcome::Ok,
        "",
    ))
}

fn edit(path: &str) -> EventKind {
    write(path, "")
}

fn user(text: &str) -> EventKind {
    EventKind::Typed(Typed {
        text: text.to_owned(),
        with_a_refusal: false,
    })
}

fn agent(text: &str) -> EventKind {
    EventKind::Said(text.to_owned())
}

fn detect_with(patterns: &UserPatterns, session: &[EventKind]) -> Vec<Finding> {
    let mut detector = Detector::default();
    for (line, what) in (1..).zip(session) {
        let at = Position {
            line,
            ..Position::default()
        };
        let event = Event {
            at,
            agent: None,
            skill: None,
            kind: what.clone(),
        };
        detector.observe(&event, patterns);
        detector = serde_json::from_str(&serde_json::to_string(&detector).unwrap()).unwrap();
    }
    detector.stop()
}

fn detect(session: &[EventKind]) -> Vec<Finding> {
    detect_with(&UserPatterns::default(), session)
}

fn worth(session: &[EventKind]) -> Worth {
    detect(session)
        .iter()
        .map(|found| found.worth)
        .max()
        .unwrap_or(Worth::Skip)
}

#[track_caller]
fn only(session: &[EventKind]) -> Finding {
    let mut asked: Vec<Finding> = detect(session)
        .into_iter()
        .filter(|found| found.worth == Worth::Ask)
        .collect();
    assert_eq!(asked.len(), 1, "{:#?}", detect(session));
    asked.remove(0)
}

const WORKSPACE: &str = "Exit code 1\nnpm error code EUNSUPPORTEDPROTOCOL\n\
                         npm error Unsupported URL Type \"workspace:\": workspace:*";
#[test]
fn users_add_patterns_and_ignore_patterns() {
    let patterns = UserPatterns {
        traps: vec![Pattern::new("^STALE cache")],
        corrections: vec![Pattern::new("(?i)^nb:")],
        ignore: vec![Pattern::new("workspace:")],
    };
    let session = [
        sh("gen", "STALE cache"),
        sh("gen --fresh", ""),
        user("NB: tabs"),
        sh("npm i", WORKSPACE),
        sh("pnpm i", ""),
    ];
    let found: Vec<_> = detect_with(&patterns, &session)
        .into_iter()
        .map(|found| (found.at.line, found.worth))
        .collect();
    assert_eq!(found, [(1, Worth::Ask), (3, Worth::Ask)]);
}
