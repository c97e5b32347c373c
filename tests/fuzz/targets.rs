//! What must hold for any bytes given to each parser. `scripts/fuzz` searches for bytes that break it.

use lessonbook_detect::{Detector, Failure, UserPatterns};
use lessonbook_host::transcript::Cursor;
use lessonbook_host::{Event, HookCall, Position, Tool, ToolRun, What};
use lessonbook_lessons::{Document, Draft, Gist, LessonKind, Proposal, edit, migrate};
use lessonbook_shell::{Dialect, Trigger, parse};
use lessonbook_text::Redacted;

fn assert_printable(text: &str) {
    assert!(
        !text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'),
        "{text:?}"
    );
}

pub fn transcript(bytes: &[u8]) {
    let mut detector = Detector::default();
    Cursor::default()
        .read_from(bytes, &mut |event| {
            detector.observe(&event, &UserPatterns::default())
        })
        .unwrap();
    detector
        .stop()
        .iter()
        .for_each(|finding| assert_printable(&finding.summary()));
    HookCall::parse(bytes, "Stop").ok();
}

/// Commands and their outputs, with NULs between them.
pub fn shell(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (parts, mut detector): (Vec<&str>, _) = (text.split('\0').collect(), Detector::default());
    for pair in parts.chunks_exact(2) {
        let (command, output) = (pair[0], pair[1]);
        let tool = Tool::Shell {
            command: command.to_owned(),
            powershell: command.starts_with('&'),
            background: false,
        };
        let run = ToolRun::new(
            tool,
            output.starts_with('E'),
            output.to_owned(),
            "/w".to_owned(),
        );
        Failure::is_only_a_view(&run);
        Trigger::new(output).map(|trigger| trigger.matches(&parse(command, Dialect::Posix)));
        detector.observe(
            &Event {
                at: Position::default(),
                agent: None,
                skill: None,
                what: What::Ran(run),
            },
            &UserPatterns::default(),
        );
    }
    detector
        .stop()
        .iter()
        .for_each(|finding| assert_printable(&finding.summary()));
    assert_printable(&Redacted::new(&text));
}

fn add(text: &str, draft: &Draft) -> Result<String, edit::NoPlace> {
    let today = "2026-04-10".parse().unwrap();
    edit::insert(
        text,
        &draft.render(&edit::form_for(text, draft.kind(), today)),
        draft.kind(),
    )
}

pub fn markdown(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let document = Document::parse(&text);
    if document.conflict_at.is_some() {
        return;
    }
    let entries = document.entries;
    assert!(
        entries
            .windows(2)
            .all(|pair| pair[0].span.end <= pair[1].span.start),
        "entries overlap"
    );
    for entry in &entries {
        let _ = (
            entry.on_error(),
            entry.on_command(),
            entry.occurrences(),
            entry.gist().likeness(&entries[0].gist()),
            edit::as_rule(entry),
        );
        let _ = (
            edit::remove(&text, entry.span.clone()),
            edit::append_line(&text, entry, "Guard: always"),
        );
    }
    let _ = (
        lessonbook_lessons::passages(&text),
        migrate::find(&text).map(|section| section.move_into(&text, "# Gotchas\n")),
    );
    let draft = Draft::new(
        LessonKind::Gotcha,
        LessonKind::Gotcha
            .required_fields()
            .map(|name| (name, "Run make")),
    )
    .unwrap();
    if let Ok(added) = add(&text, &draft) {
        assert_eq!(Document::parse(&added).entries.len(), entries.len() + 1);
    }
}

pub fn draft(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    Proposal::find_sign(&text);
    let Some(Ok(Proposal::Add(draft))) = Proposal::parse(&text) else {
        return;
    };
    Gist::of(&draft).likeness(&Gist::of(&draft));
    let file = if draft.kind() == LessonKind::Memory {
        lessonbook_lessons::memory::index_line(&draft)
    } else {
        add("# File\n", &draft).unwrap()
    };
    let read = Document::parse(&file);
    assert_printable(&file);
    assert!(
        read.unclosed_at.is_none()
            && (read.entries.len() == 1 || draft.kind() == LessonKind::Memory),
        "{file}"
    );
}
