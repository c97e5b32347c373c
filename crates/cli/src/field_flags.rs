//! The flags of `add` and `edit`, which are the fields of a draft.

use clap::builder::NonEmptyStringValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command};
use lessonbook_format::{Field, LessonKind, TriggerKind};
use std::collections::BTreeSet;

/// A subcommand of `add`.
pub fn to_add(kind: LessonKind) -> Command {
    let is_required = |field: &Field| kind.required_fields().any(|name| name == field.name);
    let own = kind.spec().fields.iter();
    Command::new(kind.name())
        .about(format!("Add to {}", kind.file_name()))
        .args(own.map(|field| flag(field).required(is_required(field))))
        .args(kind.optional_fields().iter().map(flag))
}

/// Those of every kind, since the entry's kind is not known yet.
pub fn to_edit() -> Vec<Arg> {
    let mut flags: Vec<Arg> = Vec::new();
    for field in LessonKind::all().flat_map(LessonKind::editable_fields) {
        if flags.iter().all(|known| known.get_id() != field.name) {
            let flag = flag(&field).value_parser(NonEmptyStringValueParser::new());
            flags.push(flag.group("fields"));
        }
    }
    flags
}

/// The name and text of each field that was given.
pub fn given(matches: &ArgMatches) -> Vec<(String, String)> {
    let names = LessonKind::all().flat_map(LessonKind::all_fields);
    let mut fields = Vec::new();
    for name in BTreeSet::from_iter(names) {
        if let Ok(Some(texts)) = matches.try_get_many::<String>(name) {
            fields.extend(texts.map(|text| (name.to_owned(), text.clone())));
        }
    }
    fields
}

fn flag(field: &Field) -> Arg {
    let action = match TriggerKind::labelled(field.name) {
        Some(_) => ArgAction::Append,
        None => ArgAction::Set,
    };
    Arg::new(field.name)
        .action(action)
        .long(field.name)
        .value_name("TEXT")
        .allow_hyphen_values(true)
        .help(field.help)
}
