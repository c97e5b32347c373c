//! `lessonbook audit`: what lessons would have stopped in past sessions.

use crate::flags::Format;
use crate::output::{self, count, say};
use crate::past_sessions;
use anyhow::{Context, Result, bail};
use indexmap::IndexMap;
use lessonbook_audit::{Audit, Stop, sessions_of};
use lessonbook_book::{Book, Lesson, LessonSet};
use lessonbook_core::names::TAG;
use lessonbook_format::{Proposal, Triggers};
use lessonbook_text::without_secrets;
use serde_json::json;
use std::path::{Path, PathBuf};

/// For each lesson. `--json` gives every stop.
const MOST_EXAMPLES: usize = 3;

#[derive(clap::Args)]
pub struct Options {
    /// Transcripts, or folders of them [default: this project's]
    #[arg(value_name = "TRANSCRIPT")]
    paths: Vec<PathBuf>,
    /// Try the drafts on stdin, in place of the lessons in scope
    #[arg(long)]
    draft: bool,
    #[command(flatten)]
    format: Format,
}

/// The title of each lesson or draft that can stop something, by its id.
type Tried = IndexMap<String, String>;

type Replayed<'a> = (&'a Path, Vec<Stop>);

pub fn run(book: &Book, options: &Options) -> Result<()> {
    let mut audit = Audit::default();
    let tried = match options.draft {
        true => add_drafts(&mut audit)?,
        false => add_lessons(&mut audit, book),
    };
    let files = match &options.paths[..] {
        [] => sessions_of(book),
        paths => past_sessions::named(book, paths)?,
    };
    let replays = past_sessions::read_all(&files, |path| {
        Ok(audit.stops_in(book, path)?.map(|stops| (path, stops)))
    })?;
    let sessions: Vec<Replayed> = replays.into_iter().flatten().collect();
    if options.format.json {
        print_rows(&tried, &sessions);
    } else if tried.is_empty() {
        say("No lesson in scope has a trigger that stops anything.");
    } else if sessions.is_empty() {
        say("There is no past session to replay.");
    } else {
        print_summary(book, &tried, &sessions, options);
    }
    Ok(())
}

fn add_lessons(audit: &mut Audit, book: &Book) -> Tried {
    let mut all = LessonSet::in_scope(&book.places);
    for problem in &all.problems {
        output::complain(&problem.text);
    }
    all.lessons.retain(|lesson| audit.add_lesson(lesson));
    let with_title = |lesson: &Lesson| (lesson.id.clone(), lesson.title());
    all.lessons.iter().map(with_title).collect()
}

fn add_drafts(audit: &mut Audit) -> Result<Tried> {
    let text = std::io::read_to_string(std::io::stdin()).context("cannot read stdin")?;
    let mut tried = Tried::new();
    for (index, rest) in text.split(&format!("\n{TAG}")).enumerate() {
        let own = format!("{}{rest}", if index == 0 { "" } else { TAG });
        let id = format!("draft-{}", tried.len() + 1);
        let draft = match Proposal::parse(&own).transpose().context(id.clone())? {
            Some(Proposal::Add(draft)) => draft,
            Some(_) => bail!("{id} is not a new lesson"),
            None => continue,
        };
        let triggers = draft.triggers(&Triggers::default());
        let faults = lessonbook_decide::faults(&triggers);
        if let Some(fault) = faults.iter().find(|fault| fault.never_matches) {
            bail!("{id}: {}", fault.reason);
        }
        if !audit.add_draft(&id, triggers) {
            bail!("{id} has no trigger that stops anything");
        }
        tried.insert(id, draft.title().to_owned());
    }
    if tried.is_empty() {
        bail!("stdin holds no draft; start each with `[lessonbook gotcha]`");
    }
    Ok(tried)
}

fn print_rows(tried: &Tried, sessions: &[Replayed]) {
    for (file, stops) in sessions {
        for stop in stops {
            output::json(&json!({
                "id": stop.id,
                "title": tried.get(&stop.id).map(|title| without_secrets(title)),
                "file": file.to_string_lossy(),
                "line": stop.line,
                "fact": stop.fact,
                "stopped": stop.what,
            }));
        }
    }
}

fn print_summary(book: &Book, tried: &Tried, sessions: &[Replayed], options: &Options) {
    let mut all = count(sessions.len(), "session");
    if options.paths.is_empty() {
        all = format!("your last {all}");
    }
    let mut quiet = 0;
    for (id, title) in tried {
        let is_its = |stop: &&Stop| stop.id == *id;
        let firsts = sessions
            .iter()
            .filter_map(|(file, stops)| Some((file, stops.iter().find(is_its)?)));
        let times = sessions.iter().flat_map(|it| &it.1).filter(is_its).count();
        if times == 0 && !options.draft {
            quiet += 1;
            continue;
        }
        say(&output::hanging(&format!("{id}  "), title));
        let times = count(times, "time");
        say(&match firsts.clone().count() {
            0 => format!("  would have stopped nothing in {all}"),
            stopped => format!("  would have stopped {stopped} of {all}, {times} in all"),
        });
        for (file, stop) in firsts.take(MOST_EXAMPLES) {
            say(&format!("  {}:{}", book.places.show(file), stop.line));
            for text in [&stop.fact, &stop.what].iter().filter(|it| !it.is_empty()) {
                say(&output::hanging("    ", text));
            }
        }
        say("");
    }
    if quiet > 0 {
        let lessons = count(quiet, "lesson");
        say(&format!("{lessons} would have stopped nothing in {all}."));
    }
}
