//! `lessonbook add`. Its flags are the fields of a draft.

use crate::args::Mode;
use crate::life_cycle::{begin, carry_out};
use crate::output::say;
use anyhow::{Context, Result, bail};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use lessonbook_book::{Book, Review, Rival, Save};
use lessonbook_lessons::{Draft, LessonKind, Proposal, memory};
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
        "replace" => "The id of an entry to retire in its favour. Its triggers carry over",
        "guard" => "deny, to stop its command every time; or none",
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
    if let (Some(id), None) = (draft.get("finding"), &review.item) {
        bail!(
            "this project's inbox has no finding {id}; leave it out, and give --skill or --scope"
        );
    }
    match &review.save {
        Save::Repeat { count, .. } => return carry_out(book, count, changes, options.mode),
        Save::Same(same) => {
            if !options.mode.dry_run {
                book.count_duplicate(&review, same)?;
            }
            say(&format!(
                "Already recorded at {}, so it was counted, not copied.",
                same.place
            ));
            return Ok(());
        }
        Save::New | Save::Replacement { .. } => {}
        _ if options.force => {}
        Save::Close(rival) => bail!(side_by_side("is close to", &review, rival)),
        Save::Conflict(rival) => bail!(side_by_side("may conflict with", &review, rival)),
        Save::NameTaken => bail!(
            "the memory {} exists; give another --name, or --force to overwrite it",
            memory::file_name(&draft)
        ),
        Save::Full { limit, least_used } => {
            let way = match least_used {
                Some(old) => format!(
                    "The least used is \"{}\": `lessonbook retire {}` makes room",
                    old.title(),
                    old.id
                ),
                None => {
                    "`lessonbook list` shows them, and `lessonbook retire ID` makes room".to_owned()
                }
            };
            let place = book.places.show(&review.file.path);
            bail!("{place} is full, at {limit} entries. {way}. Or give --force to keep them all")
        }
    }
    carry_out(book, &review.action(), changes, options.mode)?;
    let masked = draft.masked_fields();
    if !masked.is_empty() {
        say(&format!(
            "What looked like a secret was masked in: {}",
            masked.join(", ")
        ));
    }
    Ok(())
}

fn side_by_side(relation: &str, review: &Review, rival: &Rival) -> String {
    let draft = &review.draft;
    let other_way = match rival
        .lesson
        .as_ref()
        .filter(|old| old.file.kind == draft.kind())
    {
        Some(_)
            if matches!(review.save, Save::Close(_)) && review.as_repeat_of(rival).is_some() =>
        {
            "the old one's title to count a repeat, or ".to_owned()
        }
        Some(old) if draft.kind().optional_fields().contains(&"replace") => {
            format!("--replace {} to retire the old one, or ", old.id)
        }
        _ => String::new(),
    };
    format!(
        "this {relation} what {} says\n  old: {}\n  new: {}: {}\n\
         Give {other_way}--force to keep both.",
        rival.place,
        rival.text,
        draft.title(),
        draft.advice()
    )
}
