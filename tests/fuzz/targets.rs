//! What must hold for any bytes given to each parser. `scripts/fuzz` searches for bytes that
//! break it. Where a result is dropped, the claim is only that the call does not panic.

use lessonbook_core::event::{Event, EventKind, Outcome, Position, Tool, ToolRun};
use lessonbook_detect::{Detector, Failure, UserPatterns};
use lessonbook_format::{
    Document, Draft, Gist, LessonKind, Proposal, edit, memory, migrate, passages,
};
use lessonbook_host::{Protocol, Transcripts};
use lessonbook_host_claude_code::ClaudeCode;
use lessonbook_shell::{CommandPattern, Dialect, Script, parse};
use lessonbook_text::Redacted;

/// A transcript, or a hook's input.
pub fn transcript(bytes: &[u8]) {
    let mut detector = Detector::default();
    let patterns = UserPatterns::default();
    let mut observe = |event| detector.observe(&event, &patterns);
    ClaudeCode.read_bytes(bytes, &mut observe);
    assert_findings_are_printable(detector);
    let _ = ClaudeCode.parse_call(bytes, "Stop");
}

/// Commands and their outputs, with NULs between them.
pub fn shell(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let mut parts = text.split('\0');
    let mut detector = Detector::default();
    while let (Some(command), Some(output)) = (parts.next(), parts.next()) {
        let run = shell_run(command, output);
        Failure::is_only_a_view(&run);
        if let Some(trigger) = CommandPattern::new(output) {
            trigger.matches(&parse(command, Dialect::Posix));
        }
        for dialect in [Dialect::Posix, Dialect::PowerShell] {
            Script::new(command, dialect);
        }
        let event = Event {
            at: Position::default(),
            agent: None,
            skill: None,
            kind: EventKind::Ran(run),
        };
        let patterns = UserPatterns::default();
        detector.observe(&event, &patterns);
    }
    assert_findings_are_printable(detector);
    assert_printable(&Redacted::new(&text));
}

/// The first characters choose the shell and the outcome, so that the fuzzer can vary both.
fn shell_run(command: &str, output: &str) -> ToolRun {
    let tool = Tool::Shell {
        command: command.to_owned(),
        powershell: command.starts_with('&'),
        background: false,
    };
    let outcome = if output.starts_with('E') {
        Outcome::Failed
    } else {
        Outcome::Ok
    };
    ToolRun::new(tool, outcome, output.to_owned(), "/w".to_owned())
}

/// A lesson file.
pub fn markdown(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let document = Document::parse(&text);
    if document.conflict_at.is_some() {
        return;
    }
    let entries = document.entries;
    for pair in entries.windows(2) {
        assert!(pair[0].span.end <= pair[1].span.start, "entries overlap");
    }
    for entry in &entries {
        entry.triggers();
        entry.occurrences();
        entry.gist().likeness(&entries[0].gist());
        lessonbook_format::promotion::as_rule(entry);
        edit::remove(&text, entry.span.clone());
        let _ = edit::append_line(&text, entry, "Guard: always");
    }
    passages(&text);
    if let Some(section) = migrate::find(&text) {
        let _ = section.move_into(&text, "# Gotchas\n", "gotchas.md");
    }

    let kind = LessonKind::Gotcha;
    let fields = kind.own_fields().map(|name| (name, "Run make"));
    if let Ok(added) = add(&text, &Draft::new(kind, fields).unwrap()) {
        assert_eq!(Document::parse(&added).entries.len(), entries.len() + 1);
    }
}

/// A question or a closing message of Claude's.
pub fn draft(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    Proposal::find_sign(&text);
    let Some(Ok(Proposal::Add(draft))) = Proposal::parse(&text) else {
        return;
    };
    Gist::of(&draft).likeness(&Gist::of(&draft));

    let is_memory = draft.kind() == LessonKind::Memory;
    let file = if is_memory {
        memory::index_line(&draft)
    } else {
        add("# File\n", &draft).unwrap()
    };
    assert_printable(&file);
    let document = Document::parse(&file);
    assert!(document.unclosed_at.is_none(), "{file}");
    assert!(is_memory || document.entries.len() == 1, "{file}");
}

fn add(text: &str, draft: &Draft) -> Result<String, edit::NoPlace> {
    let today = "2026-04-10".parse().unwrap();
    let entry = draft.render(&edit::format_for(text, draft.kind(), today));
    edit::insert(text, &entry, draft.kind())
}

fn assert_findings_are_printable(mut detector: Detector) {
    for finding in detector.stop() {
        assert_printable(&finding.summary());
    }
}

fn assert_printable(text: &str) {
    let is_unprintable = |c: char| c.is_control() && c != '\n' && c != '\t';
    assert!(!text.contains(is_unprintable), "{text:?}");
}
