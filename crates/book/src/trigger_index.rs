//! The triggers in scope, cached so that a tool call reads one file and parses no Markdown.

use crate::store::Places;
use crate::{LessonFile, LessonKey, LessonSet, SkillFolder};
use lessonbook_core::lesson::{LessonKind, TriggerKind, comparable, error_matches};
use lessonbook_text::{one_line, stable_hash};
use std::cell::LazyCell;
use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Changes whenever the same files would give another index.
const FORMAT: &str = concat!(env!("CARGO_PKG_VERSION"), " 2");
/// A file changed this recently could change again without its time changing.
const SETTLING: Duration = Duration::from_millis(20);
/// Shows that the index is whole.
const END: &str = "end\n";

pub struct CommandTriggers(Index);
pub struct ErrorTriggers(Index);

pub struct TriggerLine<'a> {
    pub text: &'a str,
    pub lesson: LessonKey,
    pub is_guard: bool,
    /// The personal skill that must have been used for it to apply.
    pub personal_skill: Option<&'a str>,
}

/// A stamp of the files, and then a line for each trigger of one kind: its text, its lesson's id,
/// whether that is a guard, and its skill if that is a personal one.
struct Index(String);

/// Tells whether any lesson file has changed.
struct Stamp {
    line: String,
    newest: SystemTime,
}

impl CommandTriggers {
    pub fn read(places: &Places) -> Self {
        Self(Index::read(places, TriggerKind::OnCommand))
    }

    /// The triggers whose words are all in `script`. Only parsing it tells whether they match.
    pub fn that_could_match(&self, script: &str) -> Vec<TriggerLine<'_>> {
        let lower = script.to_ascii_lowercase();
        self.0.lines(|text| {
            text.split(' ')
                .take(1)
                .all(|word| word.contains(['/', '=']) || lower.contains(word))
        })
    }
}

impl ErrorTriggers {
    pub fn read(places: &Places) -> Self {
        Self(Index::read(places, TriggerKind::OnError))
    }

    pub fn matching(&self, places: &Places, output: &str) -> Vec<LessonKey> {
        let as_printed = LazyCell::new(|| comparable(output));
        // A trigger gives its paths from the project's root or from `~`.
        let portable = LazyCell::new(|| comparable(&places.portable(output)));
        let matches = |text: &str| {
            let may_have_a_path = text.contains(['/', '\\', '.', '~']);
            error_matches(text, &as_printed) || (may_have_a_path && error_matches(text, &portable))
        };
        let lines = self.0.lines(matches).into_iter();
        let mut keys: Vec<LessonKey> = lines.map(|line| line.lesson).collect();
        keys.dedup();
        keys
    }
}

impl Index {
    /// Costs one `stat` for each skill, so a hand edit counts at the next call.
    fn read(places: &Places, trigger: TriggerKind) -> Self {
        let mut kinds = Vec::from(LessonKind::ALL);
        kinds.retain(|kind| kind.spec().triggers.contains(&trigger));
        let Some(stamp) = Stamp::of(&LessonFile::possible(places, &kinds)) else {
            return Self(String::new());
        };
        let state = places.checkout_state();
        let name = format!("{}.tsv", trigger.field());
        let is_current = |cached: &String| cached.starts_with(&stamp.line) && cached.ends_with(END);
        if let Some(cached) = state.cached(&name).filter(is_current) {
            return Self(cached);
        }

        let is_settled = stamp.newest.elapsed().map_or(true, |age| age > SETTLING);
        let all = LessonSet::of_files(places, |file| kinds.contains(&file.kind));
        let mut text = stamp.line;
        for lesson in &all.lessons {
            let skill = lesson
                .file
                .skill
                .as_ref()
                .filter(|skill| skill.is_personal());
            let skill = skill.map_or("", SkillFolder::name);
            let triggers = lesson.entry.triggers();
            let guard = if triggers.guard.is_some() {
                "guard"
            } else {
                ""
            };
            for value in triggers.get(trigger) {
                let value = match trigger {
                    TriggerKind::OnError => comparable(value),
                    _ => one_line(value),
                };
                text += &format!("{value}\t{}\t{guard}\t{skill}\n", lesson.id);
            }
        }
        text += END;
        if is_settled {
            state.cache(&name, &text).ok();
        }
        Self(text)
    }

    fn lines(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<TriggerLine<'_>> {
        let lines = self.0.split('\n').filter_map(|line| line.split_once('\t'));
        lines
            .filter(|(text, _)| is_wanted(text))
            .filter_map(|(text, rest)| TriggerLine::parse(text, rest))
            .collect()
    }
}

impl<'a> TriggerLine<'a> {
    fn parse(text: &'a str, rest: &'a str) -> Option<Self> {
        let [id, guard, skill] = rest.split('\t').collect::<Vec<_>>().try_into().ok()?;
        let is_personal = !skill.is_empty();
        let is_named = is_personal && SkillFolder::catch_all_named(skill).is_none();
        Some(Self {
            text,
            lesson: LessonKey {
                id: id.to_owned(),
                is_personal,
            },
            is_guard: !guard.is_empty(),
            personal_skill: is_named.then_some(skill),
        })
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
