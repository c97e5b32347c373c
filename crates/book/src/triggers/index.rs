//! The triggers in scope, cached so that a tool call reads one file and parses no Markdown.
//!
//! The file holds a stamp of the lesson files, a line of literals for each trigger, and then the
//! triggers themselves. A call that matches nothing never reads those.

use super::literals::{self, Haystack};
use crate::store::Places;
use crate::{Lesson, LessonFile, LessonKey, LessonSet, SkillFolder};
use lessonbook_core::lesson::{Guard, LessonKind, TriggerKind, Triggers};
use lessonbook_text::stable_hash;
use serde::{Deserialize, Serialize};
use std::fs::{File, Metadata};
use std::io::{BufRead, BufReader};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Changes whenever the same files would give another index.
const FORMAT: &str = concat!(env!("CARGO_PKG_VERSION"), " 3");
/// A file changed this recently could change again without its time changing.
const SETTLING: Duration = Duration::from_millis(20);
/// Ends a part of the file. No line of literals starts with a space.
const END: &str = " end\n";

/// One value of a trigger line, with what must be known of its lesson to act on it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trigger {
    pub kind: TriggerKind,
    pub value: String,
    pub lesson: LessonKey,
    pub guard: Option<Guard>,
    /// The personal skill that must have been used for it to stop a call.
    pub needs_skill: Option<SkillFolder>,
    pub(super) exceptions: Vec<String>,
    pub(super) lesson_has_an_error: bool,
}

/// Each has an index of its own.
#[derive(Clone, Copy)]
pub enum Moment {
    BeforeACall,
    AfterIt,
}

/// Tells whether any lesson file has changed.
struct Stamp {
    line: String,
    newest: SystemTime,
}

/// The triggers whose literals are all in the text.
pub fn candidates(places: &Places, moment: Moment, text: String) -> Vec<Trigger> {
    let mut kinds = Vec::from(LessonKind::ALL);
    kinds.retain(|kind| kind.spec().triggers.iter().any(|kind| moment.has(*kind)));
    let Some(stamp) = Stamp::of(&LessonFile::possible(places, &kinds)) else {
        return Vec::new();
    };
    let haystack = Haystack::new(text);
    let state = places.checkout_state();
    let path = state.path().join(moment.file_name());
    if path.is_file()
        && let Ok(file) = File::open(path)
        && let Some(found) = search(BufReader::new(file), &stamp, &haystack)
    {
        return found;
    }

    let is_settled = stamp.newest.elapsed().map_or(true, |age| age > SETTLING);
    let all = LessonSet::of_files(places, |file| kinds.contains(&file.kind));
    let index = stamp.line.clone() + &index_of(&all, moment);
    if is_settled {
        state.cache(moment.file_name(), &index).ok();
    }
    search(index.as_bytes(), &stamp, &haystack).unwrap_or_default()
}

/// `None` if the index is out of date or damaged.
fn search(mut index: impl BufRead, stamp: &Stamp, haystack: &Haystack) -> Option<Vec<Trigger>> {
    let mut line = Vec::new();
    if next_line(&mut index, &mut line)? != stamp.line.trim_end().as_bytes() {
        return None;
    }
    let mut wanted = Vec::new();
    for number in 0.. {
        let literals = next_line(&mut index, &mut line)?;
        if literals == END.trim_end().as_bytes() {
            break;
        }
        if haystack.satisfies(literals) {
            wanted.push(number);
        }
    }
    let mut found = Vec::new();
    for number in 0..wanted.last().map_or(0, |last| last + 1) {
        let trigger = next_line(&mut index, &mut line)?;
        if wanted.binary_search(&number).is_ok() {
            found.push(serde_json::from_slice(trigger).ok()?);
        }
    }
    Some(found)
}

fn next_line<'a>(index: &mut impl BufRead, line: &'a mut Vec<u8>) -> Option<&'a [u8]> {
    line.clear();
    index.read_until(b'\n', line).ok()?;
    line.strip_suffix(b"\n")
}

fn index_of(all: &LessonSet, moment: Moment) -> String {
    let mut literal_lines = String::new();
    let mut trigger_lines = String::new();
    for lesson in &all.lessons {
        let triggers = lesson.entry.triggers();
        for (kind, value) in triggers.iter() {
            if moment.has(kind)
                && lesson.file.kind.spec().triggers.contains(&kind)
                && let Some(literals) = literals::line_for(kind, value)
                && let Ok(json) =
                    serde_json::to_string(&Trigger::new(lesson, &triggers, kind, value))
            {
                literal_lines += &(literals + "\n");
                trigger_lines += &(json + "\n");
            }
        }
    }
    literal_lines + END + &trigger_lines
}

impl Trigger {
    pub(super) fn new(lesson: &Lesson, all: &Triggers, kind: TriggerKind, value: &str) -> Self {
        let skill = lesson.file.skill.clone();
        Self {
            kind,
            value: value.to_owned(),
            lesson: lesson.key(),
            guard: all.guard.filter(|_| lesson.file.kind.can_be_a_guard()),
            needs_skill: skill.filter(|skill| skill.is_personal() && !skill.is_catch_all()),
            exceptions: all.get(TriggerKind::Unless).to_vec(),
            lesson_has_an_error: !all.get(TriggerKind::OnError).is_empty(),
        }
    }
}

impl Moment {
    fn has(self, kind: TriggerKind) -> bool {
        match self {
            Self::BeforeACall => kind.spec().stops_a_call,
            Self::AfterIt => kind == TriggerKind::OnError,
        }
    }

    fn file_name(self) -> &'static str {
        match self {
            Self::BeforeACall => "calls.index",
            Self::AfterIt => "errors.index",
        }
    }
}

impl Stamp {
    /// `None` if none of the files exists.
    fn of(files: &[LessonFile]) -> Option<Self> {
        let mut sum = stable_hash(FORMAT);
        let mut newest = None;
        for file in files {
            if let Ok(metadata) = file.path.metadata() {
                newest = newest.max(Some(metadata.modified().unwrap_or(UNIX_EPOCH)));
                let path = file.path.as_os_str().as_encoded_bytes();
                // A sum, since a folder lists its files in no order.
                sum = sum.wrapping_add(stable_hash([path, &identity(&metadata)].concat()));
            }
        }
        Some(Self {
            line: format!("{sum:016x}\n"),
            newest: newest?,
        })
    }
}

fn identity(file: &Metadata) -> Vec<u8> {
    let modified = file.modified().unwrap_or(UNIX_EPOCH);
    let modified = modified.duration_since(UNIX_EPOCH).unwrap_or_default();
    let facts = [file.len(), modified.as_nanos() as u64].into_iter();
    #[cfg(unix)]
    let facts = {
        use std::os::unix::fs::MetadataExt;
        facts.chain([file.ino(), file.ctime() as u64, file.ctime_nsec() as u64])
    };
    facts.flat_map(u64::to_le_bytes).collect()
}
