//! `lessonbook add`. Its flags are the fields of a draft.

use crate::args::Mode;
use crate::life_cycle::{begin, carry_out};
use crate::output::say;
use anyhow::{Context, Result, bail};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use lessonbook_book::{Book, Review};
use lessonbook_lessons::{Draft, LessonKind, Likeness, Proposal};
use std::io::IsTerminal;

pub struct AddOptions {
    /// `None` if the draft comes on stdin.
    given: Option<(LessonKind, Vec<(&'static str, String)>)>,
    force: bool,
    mode: Mode,
}

fn help_for(kind: LessonKind, field: &str) -> &'static str {
    match field {
        "title" => "The lesson, in one line",
        "name" => "A short name, which also names the file",
        "type" if kind == LessonKind::Memory => "user, feedback, project or reference",
        "type" => "repeated mistake, convention or domain knowledge",
        "symptom" => "What went wrong",
        "fix" => "What to do instead",
        "prevention" => "How to avoid it next time",
        "situation" => "What called for a choice",
        "decision" => "What was chosen, over what",
        "reason" => "Why it was chosen",
        "outcome" => "What came of it",
        "cause" => "Why it happened",
        "rule" => "An order that holds beyond one file and one day",
        "check" => "How to see that the rule was kept",
        "trigger" => "When the sign applies",
        "instruction" => "What to do then",
        "description" => "Its line in MEMORY.md",
        "body" => "What to remember",
        "skill" => "The skill that it belongs to",
        "scope" => "project (the default) or user",
        "replace" => "The id of an entry to retire in its favour",
        "on-command" => "Leading words of a command to stop, once a session",
        "on-error" => "Error text at which to bring it back",
        _ => "The id of the finding that it settles, which supplies its skill and triggers",
    }
}

impl Args for AddOptions {
    fn augment_args(add: Command) -> Command {
        let of_kind = |kind: LessonKind| {
            let flag = |name: &'static str| {
                Arg::new(name)
                    .long(name)
                    .value_name("TEXT")
                    .allow_hyphen_values(true)
                    .help(help_for(kind, name))
            };
            let required = kind.required_fields().map(|name| flag(name).required(true));
            Command::new(kind.name())
                .about(format!("Add to {}", kind.file_name()))
                .args(required)
                .args(kind.optional_fields().iter().map(|name| flag(name)))
        };
        let force = Arg::new("force")
            .long("force")
            .global(true)
            .action(ArgAction::SetTrue);
        let force = force
            .help("Add it despite a near match or a full file, or overwrite a memory of that name");
        Mode::augment_args(add)
            .arg(force)
            .subcommands(LessonKind::ALL.map(of_kind))
    }

    fn augment_args_for_update(add: Command) -> Command {
        Self::augment_args(add)
    }
}

impl FromArgMatches for AddOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = matches.subcommand().and_then(|(name, flags)| {
            let kind = LessonKind::named(name)?;
            let names = kind.all_fields();
            Some((
                kind,
                names
                    .filter_map(|name| Some((name, flags.get_one::<String>(name)?.clone())))
                    .collect(),
            ))
        });
        if given.is_none() && std::io::stdin().is_terminal() {
            let message =
                "name a kind (gotcha, knowledge, lesson, sign or memory), or give a draft on stdin";
            return Err(clap::Error::raw(
                clap::error::ErrorKind::MissingSubcommand,
                message,
            ));
        }
        Ok(Self {
            given,
            force: matches.get_flag("force"),
            mode: Mode::from_arg_matches(matches)?,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|options| *self = options)
    }
}

pub fn run(book: &Book, options: &AddOptions) -> Result<()> {
    let draft = match &options.given {
        Some((kind, fields)) => Draft::new(
            *kind,
            fields.iter().map(|(name, text)| (*name, text.as_str())),
        )?,
        None => {
            match Proposal::parse(
                &std::io::read_to_string(std::io::stdin())
                    .context("cannot read the draft on stdin")?,
            )
            .transpose()?
            {
                Some(Proposal::Add(draft)) => draft,
                _ => bail!(
                    "stdin holds no draft; name a kind, as in `lessonbook add gotcha --help`, or start the draft with `[lessonbook gotcha]`"
                ),
            }
        }
    };
    let changes = begin(book, options.mode)?;
    let review = book.review(&draft, None, &changes)?;
    if let (Some(id), None) = (draft.get("finding"), &review.finding) {
        bail!(
            "this project's inbox has no finding {id}; leave it out, and give --skill or --scope"
        );
    }
    if let Some(rival) = review
        .rival
        .as_ref()
        .filter(|rival| rival.likeness == Likeness::Same && !review.name_is_taken)
    {
        if let Some(repeat) = review.as_repeat() {
            return carry_out(book, &repeat, changes, options.mode);
        }
        if !options.mode.dry_run {
            book.count_duplicate(&review)?;
        }
        say(&format!(
            "Already recorded at {}, so it was counted, not copied.",
            rival.place
        ));
        return Ok(());
    }
    if !options.force {
        refuse_what_needs_a_decision(book, &review)?;
    }
    carry_out(
        book,
        &review.action(review.replaces.as_ref()),
        changes,
        options.mode,
    )
}

fn refuse_what_needs_a_decision(book: &Book, review: &Review) -> Result<()> {
    let (draft, place) = (&review.draft, book.places.show(&review.file.path));
    if review.name_is_taken {
        bail!(
            "the memory {} exists; give another --name, or --force to overwrite it",
            lessonbook_lessons::memory::file_name(draft)
        );
    }
    if let Some(rival) = review.rival.as_ref().filter(|_| review.replaces.is_none()) {
        let relation = if rival.likeness == Likeness::Conflict {
            "may conflict with"
        } else {
            "is close to"
        };
        let other_way = match rival
            .lesson
            .as_ref()
            .filter(|old| old.file.kind == draft.kind())
        {
            Some(old) if draft.kind().belongs_to_a_skill() => {
                format!("--replace {} to retire the old one, or ", old.id)
            }
            Some(_) if review.as_repeat().is_some() => {
                "the old one's title to count a repeat, or ".to_owned()
            }
            _ => String::new(),
        };
        bail!(
            "this {relation} what {} says\n  old: {}\n  new: {}: {}\nGive {other_way}--force to keep both.",
            rival.place,
            rival.text,
            draft.title(),
            draft.advice()
        );
    }
    if let Some(old) = &review.to_let_go {
        let limit = book.config().max_entries;
        bail!(
            "{place} is full, at {limit} entries. The least used is {} \"{}\"; give --replace {} to retire it, or --force",
            old.id,
            old.title(),
            old.id
        );
    }
    Ok(())
}
