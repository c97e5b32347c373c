//! `lessonbook why`.

use crate::flags::Format;
use crate::output::{self, say};
use anyhow::Result;
use clap::ArgGroup;
use lessonbook_book::{Book, Lesson, LessonSet};
use lessonbook_core::call::{Act, ToolCall};
use lessonbook_decide::{Decision, Effect, Facts, Ruling, Scene, decide};
use lessonbook_format::{Language, Role, TriggerKind};
use lessonbook_shell::Dialect;
use lessonbook_text::{code_span, without_secrets};
use lessonbook_triggers::{Live, awaited_skill, matching_output, rule_of};
use serde_json::json;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("subject").required(true)))]
pub struct Options {
    /// A shell command, in quotes. It is not run
    #[arg(group = "subject")]
    command: Option<String>,
    /// A file that would be changed
    #[arg(long, value_name = "PATH", group = "subject")]
    file: Option<String>,
    /// A file that would be read
    #[arg(long, value_name = "PATH", group = "subject")]
    read: Option<String>,
    /// The end of a turn
    #[arg(long, group = "subject")]
    finish: bool,
    /// The name of a tool
    #[arg(long, value_name = "NAME", group = "subject")]
    tool: Option<String>,
    /// What a tool has printed
    #[arg(long, value_name = "TEXT", group = "subject")]
    #[arg(allow_hyphen_values = true)]
    error: Option<String>,
    /// The text that is added, the tool's arguments or the closing message
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["command", "error", "read"])]
    text: Option<String>,
    /// Read the command as PowerShell
    #[arg(long, requires = "command")]
    powershell: bool,
    #[command(flatten)]
    format: Format,
}

/// A trigger that is met, and what then happens, in words.
struct Row {
    trigger: String,
    effect: String,
}

pub fn run(book: &Book, options: &Options) -> Result<()> {
    let facts = Live::new(&book.places, Some(&std::env::current_dir()?));
    let scene = scene_of(options, &facts);
    let mut is_quiet = true;
    for lesson in LessonSet::in_scope(&book.places).lessons {
        let rule = [rule_of(&lesson)];
        let row = match &options.error {
            Some(text) => matching_output(&book.places, &rule, text)
                .pop()
                .map(|(_, error)| Row {
                    trigger: line_of(TriggerKind::OnError, error),
                    effect: "It is given with that result.".to_owned(),
                }),
            None => explain(&lesson, decide(&rule, &scene, &facts)),
        };
        let Some(Row { trigger, effect }) = row else {
            continue;
        };
        is_quiet = false;
        let (id, title) = (&lesson.id, lesson.title());
        if options.format.json {
            output::json(&json!({"id": id, "title": title, "trigger": trigger, "effect": effect}));
        } else {
            output::quote(&format!("{id}  {title}\n  {trigger}\n  {effect}"));
        }
    }
    if is_quiet && !options.format.json {
        say("No lesson would come back.");
    }
    Ok(())
}

fn explain(lesson: &Lesson, decision: Decision) -> Option<Row> {
    let is_judged = !decision.rulings.is_empty();
    let ruling = decision.rulings.first().or(decision.unjudged.first())?;
    let (effect, fact) = (in_words(ruling), without_secrets(&ruling.fact));
    let mut sentence = if !is_judged {
        let (triggers, roles) = (lesson.entry.triggers(), [Role::Condition, Role::Exception]);
        let conditions = triggers.phrases(&roles, Language::English, usize::MAX);
        let conditions = conditions.join(" and ");
        format!("{effect} if {conditions} (not judged here: {fact}).")
    } else if fact.is_empty() {
        format!("{effect}.")
    } else {
        format!("{effect}: {fact}.")
    };
    if let Some(skill) = awaited_skill(lesson) {
        sentence += &format!(" That holds once the skill {} has been used.", skill.name());
    }
    Some(Row {
        trigger: line_of(ruling.kind, &ruling.value),
        effect: sentence,
    })
}

fn line_of(kind: TriggerKind, value: &str) -> String {
    format!("{}: {}", kind.spec().label, code_span(value))
}

fn scene_of(options: &Options, facts: &Live) -> Scene {
    let text = options.text.clone().unwrap_or_default();
    let act = match (&options.command, &options.file, &options.read) {
        _ if options.finish => return Scene::of_finish(&text),
        (_, Some(path), _) => return Scene::of_write(facts.file(path), "", &text),
        (Some(script), ..) if options.powershell => Act::Run(script.clone(), Dialect::PowerShell),
        (Some(script), ..) => Act::Run(script.clone(), Dialect::Posix),
        (.., Some(path)) => Act::Read(path.clone()),
        _ => Act::Other,
    };
    let call = ToolCall {
        name: options.tool.clone().unwrap_or_default(),
        arguments: text,
        act,
        ..ToolCall::default()
    };
    Scene::of_call(&call, facts)
}

fn in_words(ruling: &Ruling) -> &'static str {
    match ruling.effect {
        _ if ruling.kind == TriggerKind::OnFinish => "The turn is sent back once",
        Effect::Refuse => "The call is refused every time",
        Effect::Ask => "You are asked every time",
        Effect::Question | Effect::Report => "The call is stopped with a question",
        Effect::Pause => "The call is stopped once a session",
        Effect::Introduce => "It stops the first write, unless the agent has had the lesson",
        Effect::Give => "It is given with the file",
    }
}
