//! What is wrong with a lesson's lines wherever it stands. It takes no session and no state.

use anyhow::{Result, bail};
use lessonbook_book::Lesson;
use lessonbook_decide::{TriggerFault, faults};
use lessonbook_format::{Draft, Guard, TriggerKind, Triggers, idle_lines, misspelt_labels};
use lessonbook_text::code_span;

const NOTHING_TO_STOP: &str =
    "a guard needs something to stop; give on-command, on-file, on-read or on-tool";

pub struct LineFault {
    /// In the lesson's file.
    pub line: usize,
    /// Its name in the output of `check`.
    pub rule: &'static str,
    pub severity: Severity,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// The line does nothing.
    Dead,
    /// It works, or could be meant as prose, so the user may have reviewed it.
    Doubtful,
    /// It is most likely prose.
    Remark,
}

/// Refuses a draft whose own triggers have a fault, or would not be written. What it inherits is
/// the user's, and stays.
pub fn require_sound(draft: &Draft, inherited: &Triggers) -> Result<()> {
    let triggers = draft.triggers(inherited);
    let old = faults(inherited);
    let mut faults = faults(&triggers);
    faults.retain(|fault| !old.contains(fault));
    if !faults.is_empty() {
        let faults: Vec<String> = faults.iter().map(TriggerFault::to_string).collect();
        bail!(faults.join(". "));
    }
    let asks_for_a_guard = draft.get(Guard::FIELD).and_then(Guard::parse).is_some();
    if asks_for_a_guard && triggers.guard.is_none() {
        bail!(NOTHING_TO_STOP);
    }
    for name in draft.asked_triggers() {
        if TriggerKind::labelled(name).is_some_and(|kind| triggers.get(kind).is_empty()) {
            bail!("`{name}` has no trigger to narrow; give one too, such as `on-command`");
        }
    }
    Ok(())
}

pub fn line_faults(lesson: &Lesson) -> Vec<LineFault> {
    let Lesson { entry, file, .. } = lesson;
    let mut found = Vec::new();
    let mut add = |text: &str, rule, severity, message| {
        let lines = entry.text.lines().enumerate().skip(1);
        // A trigger's line comes after the prose that may quote the same words.
        let offset = lines.filter(|(_, line)| line.contains(text)).last();
        let line = entry.line + offset.map_or(0, |(offset, _)| offset);
        found.push(LineFault {
            line,
            rule,
            severity,
            message,
        });
    };
    for slip in misspelt_labels(entry) {
        let label = slip.label;
        let message = format!("this label is not `{label}`, so the line does nothing");
        add(&slip.line, "label", Severity::Dead, message);
    }
    for (line, could_be_prose) in idle_lines(entry) {
        let shown = code_span(line.trim_start_matches([' ', '-', '*']));
        let message = format!(
            "{shown} is no trigger, condition or guard, so it stops nothing; \
             `lessonbook edit --help` lists them"
        );
        let severity = if could_be_prose {
            Severity::Remark
        } else {
            Severity::Doubtful
        };
        add(&line, "unknown-line", severity, message);
    }
    let written = entry.written_triggers();
    for fault in faults(&written) {
        let (rule, severity) = match fault.never_matches {
            true => ("dead-trigger", Severity::Dead),
            false => ("broad-trigger", Severity::Doubtful),
        };
        add(&fault.value, rule, severity, fault.to_string());
    }
    for (kind, value) in written.iter() {
        if !file.kind.spec().triggers.contains(&kind) {
            let (label, name) = (kind.spec().label, file.kind.file_name());
            let message = format!("`{label}` does nothing in {name}");
            add(value, "dead-trigger", Severity::Dead, message);
        }
    }
    let is_written = |guard: Guard| entry.text.contains(guard.wording());
    if written.guard.is_some_and(is_written) && !written.can_stop_a_call() {
        let message = NOTHING_TO_STOP.to_owned();
        add(Guard::LABEL, "dead-trigger", Severity::Dead, message);
    }
    found
}
