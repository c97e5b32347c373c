//! `lessonbook show`.

use super::list::as_json;
use crate::findings::{self, Waiting};
use crate::flags::Format;
use crate::output::{self, count, say};
use anyhow::Result;
use lessonbook_book::{Book, Lesson, LessonSet};
use lessonbook_detect::FindingKind;
use lessonbook_inbox::{Context, Inbox, Route};
use serde_json::json;

#[derive(clap::Args)]
pub struct Options {
    /// Of a lesson, a retired lesson or a finding
    id: String,
    #[command(flatten)]
    format: Format,
}

pub fn run(book: &Book, Options { id, format }: &Options) -> Result<()> {
    let places = &book.places;
    let not_found = match LessonSet::in_scope(places).find(id) {
        Ok(lesson) => {
            print_lesson(lesson, &lesson.place(places), *format);
            return Ok(());
        }
        Err(error) => error,
    };
    if let Ok(lesson) = LessonSet::retired(places).find(id) {
        let place = format!("Retired, in {}", places.show(&lesson.file.archive()));
        print_lesson(lesson, &place, *format);
        return Ok(());
    }
    let found = findings::with_id(book, id)?;
    if found.is_empty() {
        return Err(not_found);
    }
    for waiting in found {
        let context = Inbox::read(&waiting.book.places)?.context_of(&waiting.book, &waiting.item);
        if format.json {
            print_finding_as_json(&waiting, context.as_ref());
        } else {
            print_finding(&waiting, context.as_ref());
        }
    }
    Ok(())
}

fn print_lesson(lesson: &Lesson, place: &str, format: Format) {
    if format.json {
        let mut object = as_json(lesson);
        object["text"] = lesson.entry.text.as_str().into();
        output::json(&object);
    } else {
        output::quote(&format!("{place}\n{}", lesson.entry.text));
    }
}

fn print_finding_as_json(waiting: &Waiting, context: Option<&Context>) {
    let finding = &waiting.item.finding;
    let mut object = waiting.as_json();
    object["command"] = json!(finding.command);
    object["next"] = json!(finding.next);
    object["file"] = json!(context.map(|context| context.transcript.to_string_lossy()));
    object["line"] = json!(context.and_then(|context| context.line));
    object["asked"] = json!(context.and_then(|context| context.asked.as_ref()));
    object["said"] = json!(context.and_then(|context| context.said.as_ref()));
    output::json(&object);
}

fn print_finding(waiting: &Waiting, context: Option<&Context>) {
    let Waiting { book, item } = waiting;
    let places = &book.places;
    let finding = &item.finding;
    let times = count(item.strikes() as usize, "time");
    let mut cost = format!("{times} in {}", count(item.sessions(), "session"));
    match (item.first_seen(), item.last_seen()) {
        (Some(first), Some(last)) if first < last => cost += &format!(", from {first} to {last}"),
        (_, Some(last)) => cost += &format!(", on {last}"),
        _ => {}
    }
    let (kind, project) = (finding.kind, waiting.project_name());
    say(&format!("{}, a {kind} in {project}", finding.id));
    row("Cost", Some(&cost));
    row("You asked", context.and_then(|it| it.asked.as_deref()));
    row("Claude said", context.and_then(|it| it.said.as_deref()));
    row("Command", finding.command.as_deref());
    let evidence = match finding.kind {
        FindingKind::Mistake => "Error",
        FindingKind::Correction => "You said",
    };
    row(evidence, Some(&finding.evidence));
    for call in &finding.next {
        row("Then", Some(&format!("{}{}", call.text, call.mark())));
    }
    row("Afterwards", finding.said.as_deref());
    row("Why listed", Some(&finding.why));
    let destination = Route::of(book, item).map(|route| route.to);
    row("Goes to", destination.as_deref());

    let Some(context) = context else {
        return say("No transcript of it is known. `lessonbook mine` looks for them.");
    };
    // A path is not wrapped, so that it can be copied.
    let transcript = places.show(&context.transcript);
    say(&match context.line {
        Some(line) => format!("Transcript: {transcript}:{line}"),
        None => format!("Transcript: {transcript}, in a subagent"),
    });
}

fn row(label: &str, text: Option<&str>) {
    if let Some(text) = text {
        output::quote(&output::hanging(&format!("  {label:<13}"), text));
    }
}
