//! The `On command` and `On error` lines in scope, cached so that a tool call reads one file and parses no Markdown.

use crate::{Book, LessonKey};
use lessonbook_lessons::LessonKind;
use lessonbook_shell::Trigger;
use lessonbook_text::{Redacted, one_line, stable_hash};
use std::fmt::Write;
use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

const CACHE: &str = "triggers.tsv";
const KINDS: [LessonKind; 2] = [LessonKind::Gotcha, LessonKind::Lesson];
/// A file changed this recently could change again without its time changing.
const SETTLING: Duration = Duration::from_millis(20);

/// A stamp of the files, then a line a trigger: its sort, text, lesson id and, for a personal lesson, skill.
pub struct Triggers(String);

pub struct CommandTrigger<'a> {
    pub text: &'a str,
    pub lesson: LessonKey,
    pub is_guard: bool,
    /// The personal skill that must have been used for it to apply.
    pub personal_skill: Option<&'a str>,
}

impl Book {
    /// Costs one `stat` for each skill, so a hand edit counts at the next call.
    pub fn triggers(&self) -> Triggers {
        let (mut sum, mut newest, mut any) = (stable_hash(env!("CARGO_PKG_VERSION")), UNIX_EPOCH, false);
        for file in self.possible_files(&KINDS) {
            let Ok(metadata) = file.path.metadata() else { continue };
            (newest, any) = (newest.max(metadata.modified().unwrap_or(UNIX_EPOCH)), true);
            sum = sum
                .wrapping_add(stable_hash([file.path.as_os_str().as_encoded_bytes(), &identity(&metadata)].concat()));
        }
        if !any {
            return Triggers(String::new());
        }
        let (stamp, folder) = (format!("{sum:016x}\n"), self.places.checkout_state());
        if let Some(cached) =
            folder.cached(CACHE).filter(|cached| cached.starts_with(&stamp) && cached.ends_with("end\n"))
        {
            return Triggers(cached);
        }
        let is_settled = SystemTime::now().duration_since(newest).map_or(true, |age| age > SETTLING);
        let text = stamp + &self.trigger_lines() + "end\n";
        if is_settled {
            folder.cache(CACHE, &text).ok();
        }
        Triggers(text)
    }

    fn trigger_lines(&self) -> String {
        let files = self.files().into_iter().filter(|file| KINDS.contains(&file.kind)).collect();
        let mut lines = String::new();
        for lesson in
            self.shelf_of(files).lessons.iter().filter(|lesson| !lesson.entry.is_promoted() || lesson.entry.is_guard())
        {
            let skill = lesson.file.home.as_ref().filter(|home| home.is_personal()).map_or("", |home| home.name());
            let sort = if lesson.entry.is_guard() { 'g' } else { 'c' };
            let commands = lesson.entry.on_command().into_iter().map(|text| (sort, text));
            let errors = lesson.entry.on_error().into_iter().map(|text| ('e', text.to_lowercase()));
            for (sort, text) in commands.chain(errors) {
                writeln!(lines, "{sort}\t{}\t{}\t{skill}", Redacted::line(&text, 300), lesson.id).ok();
            }
        }
        lines
    }
}

fn identity(file: &Metadata) -> Vec<u8> {
    let modified = file.modified().ok().and_then(|at| at.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    #[cfg(unix)]
    let node = {
        use std::os::unix::fs::MetadataExt;
        [file.ino(), file.ctime() as u64, file.ctime_nsec() as u64]
    };
    #[cfg(not(unix))]
    let node = [0_u64; 0];
    [file.len(), modified.as_nanos() as u64].into_iter().chain(node).flat_map(u64::to_le_bytes).collect()
}

impl Triggers {
    /// The sort, text and owner of each line that `wanted` takes.
    fn rows(&self, wanted: impl Fn(&str, &str) -> bool) -> impl Iterator<Item = (&str, &str, LessonKey, &str)> {
        self.0.lines().filter_map(move |line| {
            let (sort, rest) = line.split_at_checked(2)?;
            let (text, owner) = rest.split_once('\t').filter(|(text, _)| wanted(sort, text))?;
            let (id, skill) = owner.split_once('\t')?;
            Some((sort, text, LessonKey { id: id.to_owned(), is_personal: !skill.is_empty() }, skill))
        })
    }

    /// The triggers whose words are all somewhere in `script`. Only parsing it tells whether they match.
    pub fn that_could_match(&self, script: &str) -> Vec<CommandTrigger<'_>> {
        let lower = script.to_ascii_lowercase();
        let rows = self.rows(|sort, text| sort != "e\t" && Trigger::could_match(text, &lower));
        let trigger = |(sort, text, lesson, skill)| CommandTrigger {
            text,
            lesson,
            is_guard: sort == "g\t",
            personal_skill: Some(skill).filter(|skill: &&str| !["", crate::GENERAL_LESSONS].contains(skill)),
        };
        rows.map(trigger).collect()
    }

    pub fn matching_output(&self, output: &str) -> Vec<LessonKey> {
        if self.0.is_empty() || output.is_empty() {
            return Vec::new();
        }
        let output = comparable(output);
        let mut keys: Vec<LessonKey> =
            self.rows(|sort, text| sort == "e\t" && error_matches(text, &output)).map(|(_, _, key, _)| key).collect();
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
        let pieces = trigger.split('…').flat_map(|part| part.split("...")).map(str::trim);
        let rest = pieces.clone().try_fold(output, |rest, piece| Some(rest.split_once(piece)?.1));
        rest.is_some() && pieces.map(str::len).sum::<usize>() >= SHORTEST
    };
    if trigger.contains('…') || trigger.contains("...") {
        in_order()
    } else {
        trigger.len() >= SHORTEST && output.contains(trigger)
    }
}
