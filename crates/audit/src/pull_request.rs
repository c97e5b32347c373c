//! Holds a branch to the project's lessons as they stood where it began, so that it cannot loosen
//! them for itself.

use crate::past::Past;
use anyhow::{Error, Result};
use lessonbook_book::{Lesson, LessonFile, LessonSet};
use lessonbook_core::event::Dialect;
use lessonbook_decide::{Deed, Did, File, Globs, Known, Rule, Scene, decide, faults};
use lessonbook_format::TriggerKind::*;
use lessonbook_store::Places;
use lessonbook_text::Redacted;
use lessonbook_triggers::checkout::{self, fields, output};
use lessonbook_triggers::rule_of;
use std::path::Path;

const WAIVER: &str = "lesson-skip:";
const SHORTEST_ID: usize = 4;

/// A lesson that a diff can judge, and that was not waived.
pub struct Checked {
    pub lesson: Lesson,
    pub breaches: Vec<Breach>,
}

pub struct Breach {
    pub place: Place,
    pub fact: Redacted,
    /// Else it is only a warning, since a person must judge it.
    pub is_an_error: bool,
}

pub enum Place {
    File(String, Option<usize>),
    Commit(String),
}

struct Branch<'a> {
    places: &'a Places,
    /// The merge-base.
    start: String,
    /// Each with the name that it had at the start.
    files: Vec<(String, String)>,
    /// Each is a hash, a space and a message.
    commits: Vec<String>,
    facts: Past,
}

pub fn check(places: &Places, base: &str) -> Result<Vec<Checked>> {
    let branch = Branch::since(places, base).map_err(Error::msg)?;
    let judge = |lesson: Lesson| {
        let rule = for_a_diff(rule_of(&lesson)).filter(|it| !branch.waives(&it.id))?;
        let breaches = branch.judge(&lesson, &rule);
        Some(Checked { lesson, breaches })
    };
    let lessons = branch.lessons().map_err(Error::msg)?;
    Ok(lessons.into_iter().filter_map(judge).collect())
}

/// `None` unless it tests text, wants a twin change or guards a file.
fn for_a_diff(rule: Rule) -> Option<Rule> {
    let needs_a_session = rule.has(UnlessRan) || rule.has(UnlessRead) || rule.has(IfBranch);
    let wants_a_twin = rule.has(UnlessChanged) && !rule.tests_lines();
    let guards_a_file = rule.guard().is_some() && rule.has(OnFile);
    let tests_text = rule.tests_lines() && (rule.has(OnFile) || rule.has(OnCommand));
    if needs_a_session || !(wants_a_twin || guards_a_file || tests_text) {
        return None;
    }
    // Whatever moment it names for a twin, such as a push, has come by now.
    let is_due = wants_a_twin && rule.has(IfChanged) && !rule.has(OnFile);
    let mut triggers = rule.triggers;
    triggers.set(OnFinish, Vec::from_iter(is_due.then(|| "yes".to_owned())));
    Some(Rule::new(rule.id, false, triggers))
}

/// Git does not keep the flags that a commit was made with.
fn wants_a_flag(rule: &Rule) -> bool {
    let starts = ["--", "/-", " -", r"\s-", "(-"];
    let names_one = |pattern: &String| starts.iter().any(|start| pattern.contains(start));
    let excuses = rule.triggers.get(UnlessMatch);
    !excuses.is_empty() && excuses.iter().all(names_one)
}

impl<'a> Branch<'a> {
    fn since(places: &'a Places, base: &str) -> Known<Self> {
        let root = &places.project.root;
        if places.project.git_folder.is_none() {
            return Err("this folder is in no git repository, so it has no diff".to_owned());
        }
        let start = merge_base(root, base)?;
        let log = "log -z --no-show-signature --no-merges";
        let files = changed_files(root, &start)?;
        let mut facts = Past::default();
        for name in files.iter().flat_map(|(new, old)| [new, old]) {
            let did = Did::Changed(File::named(name));
            facts.deeds.push(Deed { at: 1, did });
        }
        Ok(Self {
            commits: fields(root, log, &["--format=%h %B", &format!("{start}..HEAD")])?,
            places,
            start,
            files,
            facts,
        })
    }

    fn lessons(&self) -> Known<Vec<Lesson>> {
        let root = &self.places.project.root;
        let mut lessons = Vec::new();
        for name in fields(root, "ls-tree -r -z --name-only", &[&self.start])? {
            if let Some(file) = self.lesson_file(&name) {
                lessons.extend(LessonSet::parse(file, &self.text_at_start(&name)).lessons);
            }
        }
        Ok(lessons)
    }

    fn lesson_file(&self, name: &str) -> Option<LessonFile> {
        LessonFile::at(self.places, &self.places.project.root.join(name))
    }

    fn text_at_start(&self, name: &str) -> String {
        checkout::text_at(&self.places.project.root, &self.start, name).unwrap_or_default()
    }

    fn messages(&self) -> impl Iterator<Item = (&str, &str)> {
        self.commits.iter().flat_map(|it| it.split_once(' '))
    }

    fn waives(&self, id: &str) -> bool {
        let is_it = |given: &str| given.len() >= SHORTEST_ID && id.starts_with(given);
        let mut lines = self.messages().flat_map(|(_, message)| message.lines());
        lines.any(|line| {
            let line = line.trim().to_lowercase();
            let ids = line.strip_prefix(WAIVER).unwrap_or_default();
            ids.split([' ', ',']).any(is_it)
        })
    }

    fn judge(&self, lesson: &Lesson, rule: &Rule) -> Vec<Breach> {
        let mut breaches = Vec::new();
        let mut add = |place, fact: &str, is_an_error| {
            breaches.push(Breach {
                place,
                fact: Redacted::new(fact),
                is_an_error,
            });
        };
        // It must not fail the pull request that mends it.
        for fault in faults(&rule.triggers).iter().filter(|it| it.never_matches) {
            let place = Place::File(self.places.show(&lesson.file.path), Some(lesson.entry.line));
            add(place, &fault.reason, false);
        }
        let rulings = |scene| decide(std::slice::from_ref(rule), &scene, &self.facts).rulings;
        for (name, scene) in self.writes(rule) {
            let opening = format!("in {}, ", File::named(name).name());
            for ruling in rulings(scene) {
                let fact = ruling.fact.strip_prefix(&opening);
                let fact = fact.unwrap_or("this guarded file has changed");
                let place = Place::File(name.to_owned(), ruling.line);
                add(place, fact, rule.tests_lines());
            }
        }
        for ruling in rulings(Scene::of_finish("")) {
            let globs = Globs::new(rule.triggers.get(IfChanged));
            let names = self.files.iter().map(|(name, _)| name.clone());
            let name = names.filter(|it| globs.matches(&File::named(it))).max();
            let place = Place::File(name.unwrap_or_default(), None);
            add(place, &ruling.fact, false);
        }
        let can_judge_a_message = rule.tests_lines() && !wants_a_flag(rule);
        for (hash, message) in self.messages().filter(|_| can_judge_a_message) {
            let scene = Scene::of_script(&commit_with(message), Dialect::Posix, &self.facts);
            if let Some(ruling) = rulings(scene).first() {
                add(Place::Commit(hash.to_owned()), &ruling.fact, true);
            }
        }
        breaches
    }

    /// The changed files that `rule` concerns, each with its change as one write.
    fn writes(&self, rule: &Rule) -> Vec<(&str, Scene)> {
        let mut writes = Vec::new();
        for (name, old_name) in &self.files {
            let file = File::named(name);
            // A lesson quotes what it forbids.
            if !rule.concerns(&file) || (rule.tests_lines() && self.lesson_file(name).is_some()) {
                continue;
            }
            let path = self.places.project.root.join(name);
            let old = self.text_at_start(old_name);
            let new = self.places.read_or_empty(&path);
            writes.push((name.as_str(), Scene::of_write(file, &old, &new)));
        }
        writes
    }
}

fn merge_base(root: &Path, base: &str) -> Known<String> {
    checkout::merge_base(root, base).or_else(|_| {
        let commit = format!("{base}^{{commit}}");
        let mut fault = match output(root, "rev-parse --verify --end-of-options", &[&commit]) {
            Ok(_) => format!("{base} and HEAD have no commit in common here"),
            Err(_) => format!("this repository has no branch or commit {base}"),
        };
        if output(root, "rev-parse --is-shallow-repository", &[])? == "true" {
            fault += "; it is a shallow clone, so fetch its history, as with `fetch-depth: 0`";
        }
        Err(fault)
    })
}

/// In the working tree, each with the name that it had.
fn changed_files(root: &Path, start: &str) -> Known<Vec<(String, String)>> {
    let diff = fields(root, "diff --name-status --find-renames -z", &[start, "--"])?;
    let mut diff = diff.into_iter();
    let mut files = Vec::new();
    while let (Some(status), Some(old)) = (diff.next(), diff.next()) {
        let new = status.starts_with('R').then(|| diff.next()).flatten();
        files.push((new.unwrap_or(old.clone()), old));
    }
    let untracked = fields(root, "ls-files --others --exclude-standard -z", &[])?;
    files.extend(untracked.into_iter().map(|name| (name.clone(), name)));
    Ok(files)
}

/// In double quotes, as agents write it and so as lessons expect it.
fn commit_with(message: &str) -> String {
    let escape = |text: String, mark| text.replace(mark, &format!("\\{mark}"));
    let message = "\\\"$`".chars().fold(message.trim_end().to_owned(), escape);
    format!("git commit -m \"{message}\"")
}
