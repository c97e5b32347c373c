//! `lessonbook doctor`.

use crate::args::Format;
use crate::output::{self, count, say};
use crate::setup::ownership::{can_run, dead_namesakes, our_hooks};
use anyhow::{Result, ensure};
use lessonbook_book::Book;
use lessonbook_detect::{Detector, UserPatterns, Worth};
use lessonbook_host::settings::{CLI_PROGRAM, OurHook, REGISTRATIONS, Settings};
use lessonbook_host::transcript::{Cursor, SAMPLE};
use lessonbook_text::Redacted;
use serde_json::json;
use std::collections::BTreeSet;

const RECENT_ERRORS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Ok,
    Note,
    Problem,
}

struct Line {
    status: Status,
    check: &'static str,
    text: String,
}

#[derive(Default)]
struct Report(Vec<Line>);

/// A hook of ours, and the settings file that has it.
struct Registered {
    place: String,
    hook: OurHook,
}

pub fn run(book: &Book, format: Format) -> Result<()> {
    let mut report = Report::default();
    check_hooks(book, &mut report);
    check_detection(&mut report);
    check_settings(book, &mut report);
    check_state(book, &mut report);
    check_health(book, &mut report);

    for Line {
        status,
        check,
        text,
    } in &report.0
    {
        let status = status.name();
        if format.json {
            output::json(
                &json!({"status": status, "check": check, "message": Redacted::new(text)}),
            );
        } else {
            say(&format!("{status:<7} {check:<10} {text}"));
        }
    }
    ensure!(
        report.problems() == 0,
        "the set-up has {}",
        count(report.problems(), "problem")
    );
    Ok(())
}

fn check_hooks(book: &Book, report: &mut Report) {
    let ours = read_hooks(book, report);
    let mut dead = BTreeSet::new();
    for Registered { place, hook } in &ours {
        if !can_run(hook, &book.places) {
            dead.insert(format!(
                "{place} has a dead hook: {} is not there; run `lessonbook install`",
                hook.handler.command
            ));
        }
    }
    for text in dead {
        report.problem("hooks", text);
    }

    let has_cli_hook = ours.iter().any(|one| one.hook.program == CLI_PROGRAM);
    let mut missing = Vec::new();
    for wanted in &REGISTRATIONS {
        if wanted.program == CLI_PROGRAM && !has_cli_hook {
            continue;
        }
        let found: Vec<_> = ours.iter().filter(|one| wanted.is_for(&one.hook)).collect();
        if found.is_empty() {
            missing.push(format!("{} on {}", wanted.program, wanted.event));
        } else if runs_twice(&found) {
            let places: Vec<&str> = found.iter().map(|one| one.place.as_str()).collect();
            let text = format!(
                "{} is doubled on {} ({}); uninstall one, or run `lessonbook install`",
                wanted.program,
                wanted.event,
                places.join(", ")
            );
            report.problem("hooks", text);
        }
    }
    if !missing.is_empty() {
        let missing = missing.join(", ");
        let text = format!("not registered: {missing}; run `lessonbook install`");
        report.problem("hooks", text);
    } else if !has_cli_hook {
        let text = "only the three hooks are registered, so there is no recall and no loop; \
                    `lessonbook install` adds them";
        report.note("hooks", text);
    } else if report.problems() == 0 {
        let text = format!(
            "all {} are registered in {}",
            REGISTRATIONS.len(),
            ours[0].place
        );
        report.ok("hooks", text);
    }
}

fn read_hooks(book: &Book, report: &mut Report) -> Vec<Registered> {
    let mut ours = Vec::new();
    for path in book.places.settings_files() {
        let place = book.places.show(&path);
        let text = book.places.read(&path);
        match text.map(|text| Settings::parse(&text.unwrap_or_default())) {
            Ok(Ok(settings)) => {
                if settings.disables_all_hooks() {
                    report.problem("hooks", format!("{place} sets disableAllHooks"));
                }
                for handler in dead_namesakes(&settings, &book.places) {
                    let text = format!(
                        "{place} has a dead hook: {} is not there; it may be your own, \
                         so `lessonbook install` leaves it",
                        handler.command
                    );
                    report.note("hooks", text);
                }
                for hook in our_hooks(&settings, &book.places) {
                    let place = place.clone();
                    ours.push(Registered { place, hook });
                }
            }
            Ok(Err(error)) => report.problem("hooks", format!("{place}: {error}")),
            Err(error) => report.problem("hooks", error.to_string()),
        }
    }
    ours
}

/// The host runs the very same handler only once, so a user's and a project's file may share it.
fn runs_twice(found: &[&Registered]) -> bool {
    for (at, one) in found.iter().enumerate() {
        for other in &found[..at] {
            let is_shared = one.place != other.place && one.hook.handler == other.hook.handler;
            if one.hook.handler.matcher == other.hook.handler.matcher && !is_shared {
                return true;
            }
        }
    }
    false
}

fn check_settings(book: &Book, report: &mut Report) {
    let config = book.config();
    for problem in config.problems.iter().chain(&config.bad_patterns()) {
        report.problem("settings", problem);
    }
    if lessonbook_hooks::is_switched_off() {
        report.note(
            "settings",
            "LESSONBOOK=off is set, which silences every hook",
        );
    }
}

fn check_health(book: &Book, report: &mut Report) {
    let health = book.health();
    for line in health.lines {
        if line.contains('⚠') {
            report.note("health", line);
        } else {
            report.ok("health", line);
        }
    }
    let unreadable = book.shelf().problems;
    for advice in health.advice {
        if unreadable
            .iter()
            .any(|(_, problem)| *problem == advice.text)
        {
            report.problem("lessons", advice.text);
        } else if !book.config().problems.contains(&advice.text) {
            report.note("advice", advice.text);
        }
    }
}

fn check_detection(report: &mut Report) {
    let mut detector = Detector::default();
    Cursor::default()
        .read_from(SAMPLE.as_bytes(), &mut |event| {
            detector.observe(&event, &UserPatterns::default())
        })
        .ok();
    match detector
        .stop()
        .iter()
        .find(|finding| finding.worth == Worth::Ask)
    {
        Some(finding) => report.ok(
            "detection",
            format!("found the built-in sample's trap: {}", finding.summary()),
        ),
        None => report.problem(
            "detection",
            "the built-in sample's trap was not found; reinstall Lessonbook",
        ),
    }
}

fn check_state(book: &Book, report: &mut Report) {
    let folder = book.places.state();
    if folder
        .path()
        .metadata()
        .is_ok_and(|state| !state.is_dir() || state.permissions().readonly())
    {
        report.problem(
            "state",
            format!(
                "{} is not a writable folder, so nothing is asked",
                folder.path().display()
            ),
        );
    }
    match book.waiting() {
        Ok(items) => report.ok(
            "inbox",
            format!("{} for /retro", count(items.len(), "finding")),
        ),
        Err(error) => report.problem("state", error.to_string()),
    }
    let errors = lessonbook_store::log::recent(&book.places, RECENT_ERRORS);
    if errors.is_empty() {
        report.ok("errors", "no hook has logged an error");
    }
    for line in errors {
        report.note("errors", line);
    }
}

impl Status {
    fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Note => "note",
            Self::Problem => "problem",
        }
    }
}

impl Report {
    fn ok(&mut self, check: &'static str, text: impl Into<String>) {
        self.add(Status::Ok, check, text.into());
    }

    fn note(&mut self, check: &'static str, text: impl Into<String>) {
        self.add(Status::Note, check, text.into());
    }

    fn problem(&mut self, check: &'static str, text: impl Into<String>) {
        self.add(Status::Problem, check, text.into());
    }

    fn add(&mut self, status: Status, check: &'static str, text: String) {
        self.0.push(Line {
            status,
            check,
            text,
        });
    }

    fn problems(&self) -> usize {
        self.0
            .iter()
            .filter(|line| line.status == Status::Problem)
            .count()
    }
}
