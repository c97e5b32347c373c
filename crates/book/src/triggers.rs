//! The `On command` and `On error` lines in scope, cached so that a tool call reads one file and parses no Markdown.

use crate::{Book, LessonKey};
use lessonbook_lessons::{Entry, LessonKind};
use lessonbook_shell::Trigger;
use lessonbook_store::Places;
use lessonbook_text::{one_line, stable_hash};
use std::cell::LazyCell;
use std::fmt::Write;
use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

const KINDS: [LessonKind; 2] = [LessonKind::Gotcha, LessonKind::Lesson];
/// Changes whenever the same files would give another index.
const FORMAT: &str = concat!(env!("CARGO_PKG_VERSION"), " 2");
/// A file changed this recently could change again without its time changing.
const SETTLING: Duration = Duration::from_millis(20);

/// A stamp of the files, then a line a trigger: its text, its lesson's id, whether that is a guard, and its skill if
/// that is a personal one.
struct Index(String);

pub struct CommandTriggers(Index);
pub struct ErrorTriggers(Index);

pub struct TriggerLine<'a> {
    pub text: &'a str,
    pub lesson: LessonKey,
    pub is_guard: bool,
    /// The personal skill that must have been used for it to apply.
    pub personal_skill: Option<&'a str>,
}

impl Book {
    pub fn command_triggers(&self) -> CommandTriggers {
        CommandTriggers(self.index("on-command.tsv", Entry::on_command))
    }

    pub fn error_triggers(&self) -> ErrorTriggers {
        ErrorTriggers(self.index("on-error.tsv", |entry| {
            entry
                .on_error()
                .iter()
                .map(|text| comparable(text))
                .collect()
        }))
    }

    /// Costs one `stat` for each skill, so a hand edit counts at the next call.
    fn index(&self, cache: &str, triggers_of: fn(&Entry) -> Vec<String>) -> Index {
        let (mut sum, mut newest, mut any) = (stable_hash(FORMAT), UNIX_EPOCH, false);
        for file in self.possible_files(&KINDS) {
            let Ok(metadata) = file.path.metadata() else {
                continue;
            };
            (newest, any) = (newest.max(metadata.modified().unwrap_or(UNIX_EPOCH)), true);
            sum = sum.wrapping_add(stable_hash(
                [
                    file.path.as_os_str().as_encoded_bytes(),
                    &identity(&metadata),
                ]
                .concat(),
            ));
        }
        if !any {
            return Index(String::new());
        }
        let (stamp, folder) = (format!("{sum:016x}\n"), self.places.checkout_state());
        if let Some(cached) = folder
            .cached(cache)
            .filter(|cached| cached.starts_with(&stamp) && cached.ends_with("end\n"))
        {
            return Index(cached);
        }
        let is_settled = SystemTime::now()
            .duration_since(newest)
            .map_or(true, |age| age > SETTLING);
        let text = stamp + &self.trigger_lines(triggers_of) + "end\n";
        if is_settled {
            folder.cache(cache, &text).ok();
        }
        Index(text)
    }

    fn trigger_lines(&self, triggers_of: fn(&Entry) -> Vec<String>) -> String {
        let shelf = self.shelf_of(|file| KINDS.contains(&file.kind));
        let mut lines = String::new();
        for lesson in &shelf.lessons {
            let skill = lesson
                .file
                .home
                .as_ref()
                .filter(|home| home.is_personal())
                .map_or("", |home| home.name());
            let guard = if lesson.entry.is_guard() { "guard" } else { "" };
            for text in triggers_of(&lesson.entry) {
                writeln!(
                    lines,
                    "{}\t{}\t{guard}\t{skill}",
                    one_line(&text),
                    lesson.id
                )
                .ok();
            }
        }
        lines
    }
}

fn identity(file: &Metadata) -> Vec<u8> {
    let modified = file
        .modified()
        .ok()
        .and_then(|at| at.duration_since(UNIX_EPOCH).ok())
        .unwrap_or_default();
    #[cfg(unix)]
    let node = {
        use std::os::unix::fs::MetadataExt;
        [file.ino(), file.ctime() as u64, file.ctime_nsec() as u64]
    };
    #[cfg(not(unix))]
    let node = [0_u64; 0];
    [file.len(), modified.as_nanos() as u64]
        .into_iter()
        .chain(node)
        .flat_map(u64::to_le_bytes)
        .collect()
}

impl Index {
    fn rows(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = TriggerLine<'_>> {
        let wanted = self
            .0
            .split('\n')
            .filter_map(|line| line.split_once('\t'))
            .filter(move |(text, _)| is_wanted(text));
        wanted.filter_map(|(text, rest)| {
            let [id, guard, skill] = rest.split('\t').collect::<Vec<_>>().try_into().ok()?;
            Some(TriggerLine {
                text,
                lesson: LessonKey {
                    id: id.to_owned(),
                    is_personal: !skill.is_empty(),
                },
                is_guard: !guard.is_empty(),
                personal_skill: Some(skill)
                    .filter(|skill| !["", crate::GENERAL_LESSONS].contains(skill)),
            })
        })
    }
}

impl CommandTriggers {
    /// The triggers whose words are all somewhere in `script`. Only parsing it tells whether they match.
    pub fn that_could_match(&self, script: &str) -> Vec<TriggerLine<'_>> {
        let lower = script.to_ascii_lowercase();
        self.0
            .rows(|text| Trigger::could_match(text, &lower))
            .collect()
    }
}

impl ErrorTriggers {
    pub fn matching(&self, places: &Places, output: &str) -> Vec<LessonKey> {
        let as_printed = LazyCell::new(|| comparable(output));
        // A trigger gives its paths from the project's root or from `~`.
        let portable = LazyCell::new(|| comparable(&places.portable(output)));
        let matches = |text: &str| {
            error_matches(text, &as_printed)
                || (text.contains(['/', '\\', '.', '~']) && error_matches(text, &portable))
        };
        let mut keys: Vec<LessonKey> = self.0.rows(matches).map(|row| row.lesson).collect();
        keys.dedup();
        keys
    }
}

pub(crate) fn comparable(text: &str) -> String {
    one_line(text).to_lowercase()
}

/// Both texts are `comparable`. `…` or `...` in the trigger stands for anything.
pub(crate) fn error_matches(trigger: &str, output: &str) -> bool {
    const SHORTEST: usize = 3;
    let in_order = || {
        let pieces = trigger
            .split('…')
            .flat_map(|part| part.split("..."))
            .map(str::trim);
        let rest = pieces
            .clone()
            .try_fold(output, |rest, piece| Some(rest.split_once(piece)?.1));
        rest.is_some() && pieces.map(str::len).sum::<usize>() >= SHORTEST
    };
    if trigger.contains('…') || trigger.contains("...") {
        in_order()
    } else {
        trigger.len() >= SHORTEST && output.contains(trigger)
    }
}
