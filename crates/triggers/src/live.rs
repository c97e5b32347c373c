//! The facts of a session that is running, from its journal and from git.

use crate::journal::{Past, PastCall, now, time_of};
use crate::known_lines::{KNOWN_LINES, MOST_FILES};
use crate::{Candidates, Journal, checkout, names};
use lessonbook_decide::{Deed, Did, Facts, File, Known, Rule, Time, Write};
use lessonbook_store::{Places, Project, expand_tilde};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

pub struct Live<'a> {
    places: &'a Places,
    cwd: PathBuf,
    /// With none, a condition about a session cannot be judged.
    pub session: Option<(&'a Journal<'a>, &'a Candidates)>,
    /// It stands in for the time of the last finish.
    pub since: Option<Time>,
    past: OnceCell<Known<Past>>,
    deeds: OnceCell<Vec<Deed>>,
    uncommitted: OnceCell<Known<Vec<String>>>,
    changes: OnceCell<Known<Vec<Change>>>,
    on_branch: OnceCell<Known<Vec<File>>>,
    hooks_folder: OnceCell<Known<String>>,
}

/// A file whose last change is the agent's.
struct Change {
    path: String,
    /// Just before the end of its call, so that a step in the same script counts as later.
    at: Time,
    was_named: bool,
}

impl<'a> Live<'a> {
    pub fn new(places: &'a Places, cwd: Option<&Path>) -> Self {
        Self {
            places,
            cwd: cwd.unwrap_or(&places.project.root).to_owned(),
            session: None,
            since: None,
            past: OnceCell::new(),
            deeds: OnceCell::new(),
            uncommitted: OnceCell::new(),
            changes: OnceCell::new(),
            on_branch: OnceCell::new(),
            hooks_folder: OnceCell::new(),
        }
    }

    /// Before a turn: notes the lines that others have added to the files that lessons test.
    pub fn note_known_lines(&self) -> Known<()> {
        let (journal, lessons) = self.session()?;
        let tests_lines = |rule: &Rule| rule.watches_files() && rule.tests_lines();
        if !lessons.rules.iter().any(tests_lines) || self.places.project.git_folder.is_none() {
            return Ok(());
        }
        let known = journal.state.lock(KNOWN_LINES);
        let mut known = known.map_err(|error| error.to_string())?;
        let is_first = known.lessons.replace(lessons.key) != Some(lessons.key);
        let mut paths = self.uncommitted()?.to_vec();
        if !is_first {
            let own = self.changes()?;
            paths.retain(|path| own.iter().all(|change| change.path != *path));
        }
        paths.retain(|path| self.has_its_lines_tested(path));
        known.noted_at = now();
        known.commit = checkout::head(self.root());
        for path in paths.iter().take(MOST_FILES) {
            known.add_those_of(self.places, path);
        }
        if paths.len() > MOST_FILES {
            known.lessons = None;
        }
        known.save().map_err(|error| error.to_string())
    }

    fn session(&self) -> Known<(&'a Journal<'a>, &'a Candidates)> {
        Ok(self.session.ok_or("that depends on the session")?)
    }

    fn past(&self) -> Known<&Past> {
        let read = || self.session()?.0.read().map_err(|error| error.to_string());
        Ok(self.past.get_or_init(read).as_ref()?)
    }

    fn root(&self) -> &Path {
        &self.places.project.root
    }

    fn path(&self, given: &str) -> PathBuf {
        path_clean::clean(self.cwd.join(expand_tilde(given.into())))
    }

    fn has_its_lines_tested(&self, path: &str) -> bool {
        let file = &File::named(path);
        let mut rules = self.session.iter().flat_map(|(_, lessons)| &lessons.rules);
        rules.any(|rule| rule.tests_lines() && rule.concerns(file))
    }

    fn uncommitted(&self) -> Known<&[String]> {
        let ask = || match self.places.project.git_folder {
            Some(_) => checkout::uncommitted(self.root()),
            None => Err("the project is no git repository".to_owned()),
        };
        Ok(self.uncommitted.get_or_init(ask).as_deref()?)
    }

    /// It starts no git unless a call since then could have changed a file without naming it.
    fn changes_since(&self, since: Time) -> Known<impl Iterator<Item = &Change>> {
        let could_have = |call: &PastCall| call.to > since && call.may_write && !call.brings_in;
        let all = match self.past()?.calls.iter().any(could_have) {
            true => self.changes()?,
            false => &[],
        };
        Ok(all.iter().filter(move |change| change.at > since))
    }

    fn changes(&self) -> Known<&[Change]> {
        let changes = self.changes.get_or_init(|| self.find_changes());
        changes.as_deref().map_err(String::clone)
    }

    fn find_changes(&self) -> Known<Vec<Change>> {
        let calls = &self.past()?.calls;
        let Some(start) = calls.iter().map(|call| call.from).min() else {
            return Ok(Vec::new());
        };
        let mut paths = self.uncommitted()?.to_vec();
        if let Some(commit) = calls.iter().find(|call| call.commits) {
            // It fails if no commit has succeeded yet.
            let committed = checkout::committed_since_time(self.root(), commit.from);
            paths.extend(committed.unwrap_or_default());
        }
        paths.sort();
        paths.dedup();
        let others = self.session()?.0.calls_of_others(start);
        let change = |path: String| {
            let file = File::named(&path);
            let at = changed_at(&self.root().join(&path))?;
            let explains = |call: &&PastCall| call.explains(&file, at);
            let own: Vec<&PastCall> = calls.iter().filter(explains).collect();
            let named = own.iter().find(|call| call.names(&file));
            let could_be_anothers = || {
                own.iter().any(|call| call.brings_in)
                    || others.iter().any(|call| call.explains(&file, at))
            };
            let call = match named {
                Some(call) => call,
                None if could_be_anothers() => return None,
                None => own.first()?,
            };
            Some(Change {
                at: call.to - 1,
                was_named: named.is_some(),
                path,
            })
        };
        Ok(paths.into_iter().filter_map(change).collect())
    }
}

impl Facts for Live<'_> {
    fn file(&self, path: &str) -> File {
        names::of(self.places, &self.path(path))
    }

    fn portable(&self, text: &str) -> String {
        self.places.portable(text)
    }

    fn text_of(&self, path: &str) -> String {
        self.places.read_or_empty(&self.path(path))
    }

    fn git_hook(&self, name: &str) -> String {
        let ask = || checkout::output(self.root(), "rev-parse --git-path hooks", &[]);
        let folder = self.hooks_folder.get_or_init(ask).as_ref().ok();
        let script = folder.and_then(|it| checkout::hook(&self.root().join(it), name));
        script.unwrap_or_default()
    }

    fn is_in_another_repository(&self, folder: &str) -> bool {
        let folder = self.path(folder);
        let there = Project::around(&folder);
        match there.git_folder {
            Some(_) => there.identity != self.places.project.identity,
            // The script is about to clone or make it.
            None => !folder.exists() && !there.root.starts_with(self.root()),
        }
    }

    fn branch(&self, folder: &str) -> Known<Option<String>> {
        let folder = self.path(folder);
        if !folder.is_dir() {
            return Err(format!("there is no folder {}", self.places.show(&folder)));
        }
        let name = checkout::output(&folder, "branch --show-current", &[])?;
        Ok((!name.is_empty()).then_some(name))
    }

    fn deeds(&self) -> Known<&[Deed]> {
        let (past, lessons) = (self.past()?, self.session()?.1);
        let deeds = past.calls.iter().flat_map(|it| it.all_deeds(lessons.key));
        Ok(self.deeds.get_or_init(|| deeds.collect()))
    }

    fn hidden_changes(&self, since: Time) -> Known<Vec<Deed>> {
        let deed = |change: &Change| Deed {
            at: change.at,
            did: Did::Changed(File::named(&change.path)),
        };
        let changes = self.changes_since(since)?;
        Ok(changes.filter(|it| !it.was_named).map(deed).collect())
    }

    fn hidden_writes(&self) -> Known<Vec<Write>> {
        let (journal, lessons) = self.session()?;
        let changes: Vec<&Change> = self.changes_since(self.last_finish())?.collect();
        if changes.is_empty() {
            return Ok(Vec::new());
        }
        let known = journal.state.read(KNOWN_LINES);
        let mut known = known.map_err(|error| error.to_string())?;
        let has_moved = |call: &PastCall| call.brings_in && call.to > known.noted_at;
        if self.past()?.calls.iter().any(has_moved) {
            known.commit = checkout::head(self.root());
        }
        let mut gone = self.uncommitted()?.to_vec();
        gone.retain(|path| !self.root().join(path).exists());
        let mut files_left = MOST_FILES;
        let mut writes = Vec::new();
        for change in changes {
            let mut added = Vec::new();
            let can_tell = known.lessons == Some(lessons.key) && files_left > 0;
            if can_tell && self.has_its_lines_tested(&change.path) {
                files_left -= 1;
                added = known.others_in(self.places, &change.path, &gone);
            }
            writes.push(Write {
                file: File::named(&change.path),
                added,
                found_at: Some(change.at),
                was_named: change.was_named,
            });
        }
        Ok(writes)
    }

    fn changed_on_branch(&self) -> Known<&[File]> {
        if self.places.project.git_folder.is_none() {
            return Ok(&[]);
        }
        let ask = || {
            let mut paths = checkout::committed_on_branch(self.root())?;
            paths.extend_from_slice(self.uncommitted()?);
            Ok(paths.iter().map(|path| File::named(path)).collect())
        };
        Ok(self.on_branch.get_or_init(ask).as_deref()?)
    }

    fn last_finish(&self) -> Time {
        let last = || Some(self.past().ok()?.finishes.last()?.at);
        self.since.or_else(last).unwrap_or_default()
    }
}

/// For a file that is gone, when its folder last changed.
fn changed_at(path: &Path) -> Option<Time> {
    let metadata = path.ancestors().flat_map(Path::symlink_metadata).next()?;
    metadata.modified().ok().map(time_of)
}
