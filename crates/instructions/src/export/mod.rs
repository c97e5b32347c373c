//! The project's lessons in a marked block of another file, for those who lack Lessonbook.

mod body;
mod keeping_up;

pub use keeping_up::{commit, is_in_use, keep_up, needs_introducing};

use anyhow::{Result, anyhow, bail, ensure};
use body::{body, item};
use lessonbook_book::{Book, Lesson, LessonFile};
use lessonbook_format::Scope;
use lessonbook_format::source::can_hold_instructions;
use lessonbook_setup::Block;
use lessonbook_store::{Changes, Places};
use lessonbook_text::conflict;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const BLOCK: Block = Block {
    start: "<!-- lessonbook export: start. Edit the lesson files, and export again. -->",
    end: "<!-- lessonbook export: end -->",
};
/// Without it, Cursor applies a rule only when it is named.
const MDC_FRONT_MATTER: &str =
    "---\ndescription: Lessons from this project\nalwaysApply: true\n---\n";
/// A search always goes this deep, which reaches `.cursor/rules/`.
const USUAL_DEPTH: usize = 3;

/// Plans the export, and returns how many lessons it has.
pub fn to(book: &Book, path: &Path, changes: &mut Changes) -> Result<usize> {
    let places = &book.places;
    let name = places.show(path);
    ensure!(
        can_hold_instructions(path),
        "{name} is no Markdown or rules file; name one, such as NOTES.md"
    );
    if LessonFile::at(places, path).is_some() {
        bail!("{name} is a lesson file itself; name another file");
    }
    let (body, count) = body(places, path, changes)?;
    let old = changes.read(path)?.unwrap_or_else(|| start_of(book, path));
    let text =
        with_block(&old, &body).map_err(|cause| anyhow!("{name} was left alone: {cause}"))?;
    changes.write_resolved(path, text)?;
    Ok(count)
}

/// An export that is out of date.
pub struct Stale {
    pub path: PathBuf,
    /// Where its block starts.
    pub line: usize,
    /// The text that its file should have, or why it can have none.
    pub fresh: Result<String>,
}

pub fn stale(places: &Places, changes: &Changes) -> Vec<Stale> {
    let mut stale = Vec::new();
    for (path, text) in exports(places, changes, Duration::MAX) {
        // A lesson file that stands in the way is reported itself.
        let Ok((body, _)) = body(places, &path, changes) else {
            continue;
        };
        let fresh = with_block(&text, &body);
        if !fresh.as_ref().is_ok_and(|it| it.lines().eq(text.lines())) {
            let line = text.lines().position(|line| line.contains(BLOCK.start));
            let line = line.unwrap_or_default() + 1;
            stale.push(Stale { path, line, fresh });
        }
    }
    stale
}

/// The exports in the instructions that the agent is given anyway.
pub struct Loaded(String);

impl Loaded {
    pub fn read(book: &Book) -> Self {
        let places = &book.places;
        let mut blocks = String::new();
        for path in book.host.instruction_files(places) {
            let text = places.read_or_empty(&path);
            if let Ok(Some(block)) = BLOCK.find(&text) {
                blocks += &text[block].replace('\r', "");
            }
        }
        Self(blocks)
    }

    /// False for a lesson that has changed since the export.
    pub fn holds(&self, lesson: &Lesson) -> bool {
        !self.0.is_empty() && self.0.contains(&format!("\n{}\n", item(lesson)))
    }
}

/// `text` with the lines of its export emptied. A copy of our lessons is no second record of them.
pub(crate) fn blanked(text: &str) -> String {
    let mut text = text.to_owned();
    if let Ok(Some(block)) = BLOCK.find(&text) {
        let blank = "\n".repeat(text[block.clone()].matches('\n').count());
        text.replace_range(block, &blank);
    }
    text
}

/// A new instruction file must not take the place of one that the agent loads today.
fn start_of(book: &Book, new_file: &Path) -> String {
    let places = &book.places;
    let (path, start) = book.host.instructions_to_add_to(places, Scope::Project);
    match new_file.extension() {
        _ if path == new_file => start.to_owned(),
        Some(extension) if extension.eq_ignore_ascii_case("mdc") => MDC_FRONT_MATTER.to_owned(),
        _ => String::new(),
    }
}

/// A conflict inside the block goes with the old block.
fn with_block(text: &str, body: &str) -> Result<String> {
    let text = BLOCK.put(text, body)?;
    match conflict::find(&text).first() {
        Some(found) => bail!("it has a merge conflict near line {}", found.line),
        None => Ok(text),
    }
}

/// Each file of this checkout that has an export, with its text. Deep folders are searched only for
/// `longest`.
fn exports(places: &Places, changes: &Changes, longest: Duration) -> Vec<(PathBuf, String)> {
    let root = places.project.root.clone();
    let started = Instant::now();
    let is_wanted = move |entry: &ignore::DirEntry| {
        let is_another_checkout = entry.path() != root && entry.path().join(".git").exists();
        let is_too_far = entry.depth() > USUAL_DEPTH && started.elapsed() > longest;
        entry.file_name() != ".git" && !is_too_far && !is_another_checkout
    };
    let mut walk = ignore::WalkBuilder::new(&places.project.root);
    walk.hidden(false).filter_entry(is_wanted);
    let mut found = Vec::new();
    for entry in walk.build().flatten() {
        if !entry.path_is_symlink()
            && can_hold_instructions(entry.path())
            && let Ok(Some(text)) = changes.read(entry.path())
            && !matches!(BLOCK.find(&text), Ok(None))
        {
            found.push((entry.into_path(), text));
        }
    }
    found
}
