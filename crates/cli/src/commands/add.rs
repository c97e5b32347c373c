//! `lessonbook add`.

use crate::changing::{begin, carry_out, say_what_was_masked};
use crate::field_flags;
use crate::flags::Mode;
use crate::output::say;
use anyhow::{Context, Result, bail};
use clap::ArgMatches;
use clap::error::ErrorKind;
use lessonbook_actions::{Review, Rival, Save};
use lessonbook_book::{Book, Lesson};
use lessonbook_format::{Draft, LessonKind, Proposal, memory};
use lessonbook_instructions::export;
use std::io::{self, IsTerminal};

#[derive(clap::Args)]
#[command(subcommands = LessonKind::all().map(field_flags::to_add))]
pub struct Options {
    #[command(flatten)]
    mode: Mode,
    /// Add it despite a near match or a full file, or overwrite a memory of that name
    #[arg(long, global = true)]
    force: bool,
}

pub fn run(book: &Book, Options { mode, force }: Options, matches: &ArgMatches) -> Result<()> {
    let places = &book.places;
    let draft = given_draft(matches)?;
    let changes = begin(places, mode)?;
    let review = Review::of(book, &draft, None, &changes)?;
    if let (Some(id), None) = (draft.get("finding"), &review.item) {
        bail!(
            "this project's inbox has no finding {id}; leave it out, and give --skill or --scope"
        );
    }
    match &review.save {
        Save::Repeat(_) => return carry_out(book, &[review.action()], changes),
        Save::Same(same) => {
            if !mode.dry_run {
                review.count_as_duplicate(places, same)?;
            }
            say(&format!(
                "Already recorded at {}, so it was counted, not copied.",
                same.place
            ));
            return Ok(());
        }
        Save::New => {}
        _ if force || review.replaces.is_some() => {}
        Save::Close(rival) => bail!(side_by_side("is close to", &review, rival)),
        Save::Conflict(rival) => bail!(side_by_side("may conflict with", &review, rival)),
        Save::NameTaken => bail!(
            "the memory {} exists; give another --name, or --force to overwrite it",
            memory::file_name(&draft)
        ),
        Save::Full { limit, least_used } => bail!(
            "{} is full, at {limit} entries. {}. Or give --force to keep them all",
            places.show(&review.file.path),
            how_to_make_room(least_used.as_ref())
        ),
    }
    carry_out(book, &[review.action()], changes)?;
    say_what_was_masked(&draft);
    if review.file.is_shared() && places.is_ignored_by_git(&review.file.path) {
        say("Git ignores that file, so the lesson will not be shared.");
    } else if !mode.dry_run && export::needs_introducing(places, &review.file.path) {
        say("For teammates without Lessonbook, run `lessonbook export AGENTS.md` once.");
    }
    Ok(())
}

fn given_draft(matches: &ArgMatches) -> Result<Draft> {
    if let Some((name, flags)) = matches.subcommand()
        && let Ok(kind) = name.parse()
    {
        let fields = field_flags::given(flags);
        let fields = fields.iter().map(|(name, text)| (&**name, &**text));
        return Draft::new(kind, fields);
    }
    if io::stdin().is_terminal() {
        let kinds = Vec::from_iter(LessonKind::all().map(LessonKind::name)).join(", ");
        let message = format!("name a kind ({kinds}), or give a draft on stdin\n");
        clap::Error::raw(ErrorKind::MissingSubcommand, message).exit();
    }
    let text = io::read_to_string(io::stdin());
    match Proposal::parse(&text.context("cannot read the draft on stdin")?).transpose()? {
        Some(Proposal::Add(draft)) => Ok(draft),
        _ => bail!(
            "stdin holds no draft; name a kind, as in `lessonbook add gotcha --help`, \
             or start the draft with `[lessonbook gotcha]`"
        ),
    }
}

fn how_to_make_room(least_used: Option<&Lesson>) -> String {
    match least_used {
        Some(old) => format!(
            "The least used is \"{}\": `lessonbook retire {}` makes room",
            old.title(),
            old.id
        ),
        None => "`lessonbook list` shows them, and `lessonbook retire ID` makes room".to_owned(),
    }
}

fn side_by_side(relation: &str, review: &Review, rival: &Rival) -> String {
    let draft = &review.draft;
    let other_way = match &rival.lesson {
        Some(old) if matches!(review.save, Save::Close(_)) && review.can_count_for(old) => {
            "the old one's title to count a repeat, or "
        }
        Some(old) if old.file.kind == draft.kind() && draft.kind().spec().can_replace => {
            &format!("--replace {} to retire the old one, or ", old.id)
        }
        _ => "",
    };
    let Rival { place, text, .. } = rival;
    let new = [draft.title(), draft.advice()].join(": ");
    format!(
        "this {relation} what {place} says\n  old: {text}\n  new: {}\n\
         Give {other_way}--force to keep both.",
        new.trim_end_matches(": ")
    )
}
