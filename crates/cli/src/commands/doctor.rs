//! `lessonbook doctor`.

use crate::flags::Format;
use crate::output::{self, count, say};
use anyhow::{Result, ensure};
use lessonbook_book::{Book, LessonFile};
use lessonbook_detect::{Detector, UserPatterns, Worth};
use lessonbook_host::{Adapters, OurSkill, Status};
use lessonbook_inbox::Inbox;
use lessonbook_store::log;
use lessonbook_text::without_secrets;
use lessonbook_upkeep::advice::{Health, Topic};
use serde_json::json;

/// Half a screen.
const RECENT_ERRORS: usize = 10;

/// Prints each line as it is added.
struct Report {
    format: Format,
    problems: usize,
}

pub fn run(book: &Book, adapters: Adapters, format: Format) -> Result<()> {
    let mut report = Report {
        format,
        problems: 0,
    };
    let mut agents = adapters.to_vec();
    agents.retain(|agent| agent.is_set_up(&book.places));
    if agents.is_empty() {
        agents.push(adapters[0]);
    }
    for (status, text) in agents.iter().flat_map(|agent| agent.check(&book.places)) {
        report.add(status, "hooks", &text);
    }
    check_detection(book, &mut report);
    check_settings(book, &mut report);
    check_state(book, &mut report);
    check_triggers(book, &mut report);
    check_sharing(book, &mut report);
    check_health(book, &mut report);
    let problems = count(report.problems, "problem");
    ensure!(report.problems == 0, "the set-up has {problems}");
    Ok(())
}

fn check_detection(book: &Book, report: &mut Report) {
    let mut detector = Detector::default();
    let sample = book.host.facts().sample_transcript;
    book.host.read_bytes(sample, &mut |event| {
        detector.observe(&event, &UserPatterns::default())
    });
    let findings = detector.stop();
    if let Some(found) = findings.iter().find(|found| found.worth == Worth::Ask) {
        let text = format!("found the built-in sample's trap: {}", found.rule);
        report.add(Status::Ok, "detection", &text);
    } else {
        let text = "the built-in sample's trap was not found; reinstall Lessonbook";
        report.add(Status::Problem, "detection", text);
    }
}

fn check_settings(book: &Book, report: &mut Report) {
    let config = book.config();
    for problem in config.problems.iter().chain(&config.bad_patterns()) {
        report.add(Status::Problem, "settings", problem);
    }
    if lessonbook_hooks::is_switched_off() {
        let text = "LESSONBOOK=off is set, which silences every hook";
        report.add(Status::Note, "settings", text);
    }
}

fn check_state(book: &Book, report: &mut Report) {
    let places = &book.places;
    let state = places.state();
    let metadata = state.path().metadata();
    if metadata.is_ok_and(|state| !state.is_dir() || state.permissions().readonly()) {
        let path = state.path().display();
        let text = format!("{path} is not a writable folder, so nothing is asked");
        report.add(Status::Problem, "state", &text);
    }
    match Inbox::read(places).and_then(|inbox| inbox.waiting(book)) {
        Ok(items) => {
            let retro = book.host.command_of(places, OurSkill::Retro);
            let text = format!("{} for /{retro}", count(items.len(), "finding"));
            report.add(Status::Ok, "inbox", &text);
        }
        Err(error) => report.add(Status::Problem, "state", &error.to_string()),
    }
    let errors = log::recent(places, RECENT_ERRORS);
    if errors.is_empty() {
        report.add(Status::Ok, "errors", "no hook has logged an error");
    }
    for line in errors {
        report.add(Status::Note, "errors", &line);
    }
}

fn check_triggers(book: &Book, report: &mut Report) {
    for lesson in lessonbook_book::LessonSet::in_scope(&book.places).lessons {
        for fault in lessonbook_triggers::line_faults(&lesson) {
            let status = match fault.severity {
                lessonbook_triggers::Severity::Dead => Status::Problem,
                _ => Status::Note,
            };
            let place = book.places.show(&lesson.file.path);
            let text = format!("{place}:{} ({}): {}", fault.line, lesson.id, fault.message);
            report.add(status, "triggers", &text);
        }
    }
}

fn check_sharing(book: &Book, report: &mut Report) {
    let places = &book.places;
    for file in LessonFile::in_scope(places) {
        if file.is_shared() && places.is_ignored_by_git(&file.path) {
            let place = places.show(&file.path);
            let text = format!("git ignores {place}, so its lessons will not be shared");
            report.add(Status::Note, "lessons", &text);
        }
    }
}

fn check_health(book: &Book, report: &mut Report) {
    let health = Health::of(book);
    for line in health.lines {
        let status = if line.has_warning {
            Status::Note
        } else {
            Status::Ok
        };
        report.add(status, "health", &line.text);
    }
    for advice in health.advice {
        match advice.topic {
            Topic::BadSetting => {}
            Topic::BadLessonFile => report.add(Status::Problem, "lessons", &advice.text),
            _ => report.add(Status::Note, "advice", &advice.text),
        }
    }
}

impl Report {
    fn add(&mut self, status: Status, check: &str, text: &str) {
        if status == Status::Problem {
            self.problems += 1;
        }
        if self.format.json {
            let message = without_secrets(text);
            output::json(
                &json!({"status": status.to_string(), "check": check, "message": message}),
            );
        } else {
            say(&format!("{status:<7} {check:<10} {text}"));
        }
    }
}
