//! `lessonbook doctor`.

use crate::args::Format;
use crate::output::{self, count, say};
use crate::setup::commands::{executable_of, recognise};
use anyhow::{Result, ensure};
use lessonbook_book::Book;
use lessonbook_detect::{Detector, UserPatterns, Worth};
use lessonbook_host::settings::{Handler, REGISTRATIONS, Settings};
use lessonbook_host::transcript::{Cursor, SAMPLE};
use lessonbook_text::Redacted;
use serde_json::json;

const RECENT_ERRORS: usize = 10;

#[derive(Default)]
struct Report(Vec<(&'static str, &'static str, String)>);

impl Report {
    fn ok(&mut self, check: &'static str, text: impl Into<String>) {
        self.0.push(("ok", check, text.into()));
    }

    fn note(&mut self, check: &'static str, text: impl Into<String>) {
        self.0.push(("note", check, text.into()));
    }

    fn problem(&mut self, check: &'static str, text: impl Into<String>) {
        self.0.push(("problem", check, text.into()));
    }

    fn problems(&self) -> usize {
        self.0
            .iter()
            .filter(|(status, ..)| *status == "problem")
            .count()
    }
}

pub fn run(book: &Book, format: Format) -> Result<()> {
    let mut report = Report::default();
    check_hooks(book, &mut report);
    check_detection(&mut report);
    book.config()
        .problems
        .iter()
        .chain(&book.config().bad_patterns())
        .for_each(|problem| report.problem("settings", problem));
    if lessonbook_hooks::is_switched_off() {
        report.note(
            "settings",
            "LESSONBOOK=off is set, which silences every hook",
        );
    }
    check_state(book, &mut report);
    let health = book.health();
    health.lines.iter().for_each(|line| {
        if line.contains('⚠') {
            report.note("health", line)
        } else {
            report.ok("health", line)
        }
    });
    health
        .advice
        .into_iter()
        .filter(|advice| !book.config().problems.contains(&advice.text))
        .for_each(|advice| report.note("advice", advice.text));

    for (status, check, text) in &report.0 {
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
    let mut ours: Vec<(String, Handler, &str)> = Vec::new();
    for path in book.places.settings_files() {
        let place = book.places.show(&path);
        match book
            .places
            .read(&path)
            .map(|text| Settings::parse(&text.unwrap_or_default()))
        {
            Ok(Ok(settings)) => {
                if settings.disables_all_hooks() {
                    report.problem("hooks", format!("{place} sets disableAllHooks"));
                }
                ours.extend(
                    settings
                        .handlers()
                        .into_iter()
                        .filter_map(|handler| {
                            Some((place.clone(), recognise(&handler.command)?, handler))
                        })
                        .map(|(place, program, handler)| (place, handler, program)),
                );
            }
            Ok(Err(error)) => report.problem("hooks", format!("{place}: {error}")),
            Err(error) => report.problem("hooks", error.to_string()),
        }
    }
    let mut dead: Vec<String> = ours
        .iter()
        .filter(|(_, handler, _)| executable_of(&handler.command, &book.places).is_none())
        .map(|(place, handler, _)| {
            format!(
                "{place} has a dead hook: {} is not there; run `lessonbook install`",
                handler.command
            )
        })
        .collect();
    dead.sort();
    dead.dedup();
    dead.into_iter()
        .for_each(|text| report.problem("hooks", text));

    let (mut missing, has_cli_hook) = (
        Vec::new(),
        ours.iter().any(|(.., program)| *program == "lessonbook"),
    );
    for wanted in REGISTRATIONS
        .iter()
        .filter(|wanted| has_cli_hook || wanted.program != "lessonbook")
    {
        let found: Vec<_> = ours
            .iter()
            .filter(|(_, handler, program)| {
                handler.event == wanted.event && *program == wanted.program
            })
            .collect();
        // The host runs the very same handler only once, so having it in a user's and a project's file is harmless.
        let is_double = |(at, a): (usize, &&(String, Handler, &str))| {
            found[..at]
                .iter()
                .any(|b| a.1.matcher == b.1.matcher && (a.0 == b.0 || a.1.command != b.1.command))
        };
        if found.is_empty() {
            missing.push(format!("{} on {}", wanted.program, wanted.event));
        } else if found.iter().enumerate().any(is_double) {
            let places: Vec<&str> = found.iter().map(|(place, ..)| place.as_str()).collect();
            report.problem(
                "hooks",
                format!(
                    "{} is doubled on {} ({}); uninstall one, or run `lessonbook install`",
                    wanted.program,
                    wanted.event,
                    places.join(", ")
                ),
            );
        }
    }
    if !missing.is_empty() {
        report.problem(
            "hooks",
            format!(
                "not registered: {}; run `lessonbook install`",
                missing.join(", ")
            ),
        );
    } else if !has_cli_hook {
        report.note(
            "hooks",
            "only the three hooks are registered, so there is no recall and no loop; `lessonbook install` adds them",
        );
    } else if report.problems() == 0 {
        report.ok(
            "hooks",
            format!(
                "all {} are registered in {}",
                REGISTRATIONS.len(),
                ours[0].0
            ),
        );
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
    errors
        .into_iter()
        .for_each(|line| report.note("errors", line));
}
