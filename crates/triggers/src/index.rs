//! The triggers in scope, cached so that a tool call reads one file and parses no Markdown.
//!
//! The file has four parts: the stamps of the paths that it was made from, a key, a line of
//! literals for each trigger, and the lessons. A call that matches nothing never reads the last.

use crate::literals::{self, Haystack};
use crate::{awaited_skill, rule_of, stamps, watched};
use bstr::io::BufReadExt;
use lessonbook_book::{LessonFile, LessonSet};
use lessonbook_core::call::{Act, ToolCall};
use lessonbook_decide::Rule;
use lessonbook_format::{LessonKind, Role, Syntax, TriggerKind, Triggers};
use lessonbook_store::{Places, SkillFolder, log, real_path, skills};
use lessonbook_text::{short_id, stable_hash};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::SystemTime;

/// Changes whenever the same files would give another index.
const FORMAT: &str = concat!(env!("CARGO_PKG_VERSION"), " 9");
/// Enough to tell apart the few sets of skills that the sessions of one checkout see.
const KEY_DIGITS: usize = 12;
/// Ends a part of the file. It is a kind of white space, which no literal holds.
pub(crate) const END: char = '\x0c';

/// The lessons that are worth trying on one text.
#[derive(Default)]
pub struct Candidates {
    pub rules: Vec<Rule>,
    /// By the lesson's id.
    awaited_skills: BTreeMap<String, SkillFolder>,
    /// Changes when a lesson in scope starts to watch for another step or another file's lines.
    pub(crate) key: u64,
}

#[derive(Serialize, Deserialize)]
struct Indexed {
    id: String,
    is_personal: bool,
    triggers: Triggers,
    awaited_skill: Option<SkillFolder>,
}

/// Each has an index of its own.
#[derive(Clone, Copy)]
pub enum Moment {
    BeforeACall,
    AfterIt,
    BetweenTurns,
}

impl Candidates {
    /// `output` is what the call has printed, if it has ended.
    pub fn for_call(
        places: &Places,
        moment: Moment,
        call: &ToolCall,
        cwd: &Path,
        output: &str,
    ) -> Self {
        // A file's name from the root may begin in the folder that the call is made in.
        let folder = places.portable(&cwd.join("").to_string_lossy());
        // A link may lead to a file that a lesson names.
        let real = |path| real_path(&path_clean::clean(cwd.join(path)));
        let both_names = |path| format!("{path} {} ", real(path).display());
        let subject = match &call.act {
            Act::Run(text, _) => format!("{text} {}", places.portable(text)),
            Act::Read(path) | Act::Search(Some(path)) => both_names(path),
            Act::Write(edits) => edits.iter().map(|edit| both_names(&edit.path)).collect(),
            Act::UseSkill(name) => format!(".claude/skills/{name}/SKILL.md"),
            Act::Search(None) | Act::Foreign | Act::Other => String::new(),
        };
        let text = format!("{} {folder} {subject} {output}", call.name);
        Self::for_text(places, moment, &text)
    }

    /// The lessons for which one trigger's literals are all in the text.
    pub fn for_text(places: &Places, moment: Moment, text: &str) -> Self {
        let haystack = Haystack::new(text);
        let found = Self::in_any_checkout(places, moment, &haystack);
        if found.rules.is_empty() || places.project.root == places.project.main {
            return found;
        }
        // Which copy of a lesson holds in a worktree depends on git's history, which has no stamp.
        let index = index_of(&LessonSet::in_scope(places), moment);
        Self {
            key: found.key,
            ..search(index.as_bytes(), &haystack).unwrap_or_default()
        }
    }

    fn in_any_checkout(places: &Places, moment: Moment, haystack: &Haystack) -> Self {
        let parents = skills::parents(places);
        let scope: String = parents.iter().map(|path| path.to_string_lossy()).collect();
        let key = short_id(&[FORMAT, &scope], KEY_DIGITS);
        let state = places.checkout_state().child(&key);
        if let Some(found) = search_cached(&state.path().join(moment.file_name()), haystack) {
            return found;
        }

        let started = SystemTime::now();
        let kinds = Vec::from_iter(LessonKind::all().filter(|it| !it.spec().triggers.is_empty()));
        let paths = watched::paths(places, &LessonFile::possible(places, &kinds));
        let stamps = stamps::lines_for(&parents, &paths);
        let all = LessonSet::of_every_copy(places, |file| kinds.contains(&file.kind));
        let index = index_of(&all, moment);
        // A file that could not be read this time may well be read the next, with the same stamp.
        let failed = all.problems.iter().find(|problem| problem.may_pass);
        if let Some(problem) = failed {
            log::record("triggers", &problem.text);
        } else if let Some(stamps) = stamps
            && paths.iter().all(|path| watched::is_steady(path, started))
        {
            let text = format!("{stamps}{END}{index}");
            state.cache(moment.file_name(), &text).ok();
        }
        search(index.as_bytes(), haystack).unwrap_or_default()
    }

    /// Leaves out the lessons of the personal skills that are not among `used`.
    pub fn keep_for(&mut self, used: impl FnOnce() -> BTreeSet<SkillFolder>) {
        if !self.awaited_skills.is_empty() {
            let (awaited, used) = (&self.awaited_skills, used());
            let applies = |rule: &Rule| awaited.get(&rule.id).is_none_or(|it| used.contains(it));
            self.rules.retain(applies);
        }
    }
}

/// `None` if the index is missing, damaged or out of date.
fn search_cached(path: &Path, haystack: &Haystack) -> Option<Candidates> {
    // Opening a pipe would wait for ever.
    if !path.is_file() {
        return None;
    }
    let mut index = BufReader::new(File::open(path).ok()?);
    let stamps = next_part(&mut index)?;
    stamps::if_all_hold(&Vec::from_iter(stamps.lines()), || search(index, haystack))?
}

/// `None` if the index is damaged.
fn search(mut index: impl BufRead, haystack: &Haystack) -> Option<Candidates> {
    let mut found = Candidates {
        key: next_part(&mut index)?.parse().ok()?,
        ..Candidates::default()
    };
    let wanted = satisfied_lines(&mut index, haystack)?;
    let mut lessons = index.lines().enumerate();
    for number in wanted {
        let (_, json) = lessons.find(|(its, _)| *its == number)?;
        let lesson: Indexed = serde_json::from_str(&json.ok()?).ok()?;
        if found.rules.last().is_none_or(|last| last.id != lesson.id) {
            if let Some(skill) = lesson.awaited_skill {
                found.awaited_skills.insert(lesson.id.clone(), skill);
            }
            let rule = Rule::new(lesson.id, lesson.is_personal, lesson.triggers);
            found.rules.push(rule);
        }
    }
    Some(found)
}

/// There can be thousands of lines of literals, so they are tested where they lie in the buffer.
fn satisfied_lines(index: &mut impl BufRead, haystack: &Haystack) -> Option<Vec<usize>> {
    let (mut satisfied, mut number, mut has_ended) = (Vec::new(), 0, false);
    let test = |line: &[u8]| {
        has_ended = line == [END as u8];
        satisfied.extend((!has_ended && haystack.satisfies(line)).then_some(number));
        number += 1;
        Ok(!has_ended)
    };
    index.for_byte_line(test).ok()?;
    has_ended.then_some(satisfied)
}

fn next_part(index: &mut impl BufRead) -> Option<String> {
    let mut part = Vec::new();
    index.read_until(END as u8, &mut part).ok()?;
    part.pop_if(|last| *last == END as u8)?;
    String::from_utf8(part).ok()
}

fn index_of(all: &LessonSet, moment: Moment) -> String {
    let mut literal_lines = String::new();
    let mut lesson_lines = String::new();
    let mut watched = BTreeSet::new();
    for lesson in &all.lessons {
        let rule = rule_of(lesson);
        let indexed = Indexed {
            id: rule.id.clone(),
            is_personal: rule.is_personal,
            triggers: rule.triggers.clone(),
            awaited_skill: awaited_skill(lesson).cloned(),
        };
        let json = serde_json::to_string(&indexed).unwrap_or_default();
        watched.extend(rule.triggers.get(TriggerKind::UnlessRan).to_vec());
        if rule.tests_lines() {
            watched.extend(rule.triggers.get(TriggerKind::OnFile).to_vec());
        }
        for literals in moment.literal_lines(&rule) {
            literal_lines += &format!("{literals}\n");
            lesson_lines += &format!("{json}\n");
        }
    }
    let key = stable_hash(Vec::from_iter(watched).join("\n"));
    format!("{key}{END}{literal_lines}{END}\n{lesson_lines}")
}

impl Moment {
    /// A lesson is a candidate if any one of them is satisfied. An empty one always is.
    fn literal_lines(self, rule: &Rule) -> Vec<String> {
        let is_of_this_moment = |kind: TriggerKind| match (self, kind.spec()) {
            (Self::BeforeACall, spec) => spec.role == Role::Trigger && spec.syntax != Syntax::Yes,
            (Self::AfterIt, spec) => spec.role == Role::Recall || kind == TriggerKind::UnlessRan,
            (Self::BetweenTurns, spec) => spec.syntax == Syntax::Yes,
        };
        let mut lines = Vec::new();
        for (kind, value) in rule.triggers.iter() {
            if is_of_this_moment(kind) {
                lines.extend(literals::line_for(kind, value));
            }
        }
        // A write that its script hid is judged before a commit and at the end of the turn.
        match self {
            Self::BeforeACall if rule.watches_files() && rule.is_conditional() => {
                lines.push("commit".to_owned())
            }
            Self::BetweenTurns if rule.watches_files() => lines.push(String::new()),
            _ => {}
        }
        // The shell may expand a glob to a file that must not be read.
        if matches!(self, Self::BeforeACall) && rule.has(TriggerKind::OnRead) {
            lines.push("*".to_owned());
        }
        lines
    }

    fn file_name(self) -> &'static str {
        match self {
            Self::BeforeACall => "calls.index",
            Self::AfterIt => "errors.index",
            Self::BetweenTurns => "turns.index",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_that_is_cut_short_never_hides_a_lesson() {
        let file = LessonFile {
            path: "gotchas.md".into(),
            kind: LessonKind::Gotcha,
            skill: None,
        };
        let lesson = |name| format!("- **No {name}**\n  - On command: `make {name}`\n");
        let text = ["clean", "deploy", "docs", "release"].map(lesson).concat();
        let all = LessonSet::parse(file, &text);
        let index = index_of(&all, Moment::BeforeACall);
        let haystack = Haystack::new("make deploy && make release");
        let expected = vec![all.lessons[1].id.clone(), all.lessons[3].id.clone()];
        // The smaller buffers end inside lines.
        for buffer in [1, 7, 64, 8192] {
            let ids_within = |length| {
                let start = BufReader::with_capacity(buffer, &index.as_bytes()[..length]);
                let rules = search(start, &haystack)?.rules;
                Some(Vec::from_iter(rules.into_iter().map(|rule| rule.id)))
            };
            assert_eq!(ids_within(index.len()).as_ref(), Some(&expected));
            for length in 0..index.len() {
                assert!(ids_within(length).is_none_or(|ids| ids == expected));
            }
        }
    }
}
