//! Replays a session against lessons, as if the agent had gone on from each stop.

use crate::past::Past;
use anyhow::{Result, anyhow};
use lessonbook_book::{Book, Lesson};
use lessonbook_core::call::{Act, Happening, Step, ToolCall};
use lessonbook_decide::{Deed, Did, Effect, Facts, Rule, Ruling, Scene, Time, Told, decide};
use lessonbook_format::Triggers;
use lessonbook_inbox::scan::Closing;
use lessonbook_store::{Project, SkillFolder};
use lessonbook_text::Redacted;
use lessonbook_triggers::rule_of;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Each command of a script takes one.
const TIME_OF_A_STEP: Time = 1 << 20;
const LONGEST_QUOTE: usize = 200;

/// The lessons that are tried.
#[derive(Default)]
pub struct Audit {
    rules: Vec<Rule>,
    /// By the lesson's id. The agent has any other lesson from the start.
    comes_with: BTreeMap<String, SkillFolder>,
}

pub struct Stop {
    /// The lesson's.
    pub id: String,
    /// Of the main transcript.
    pub line: u64,
    /// What made its conditions hold, if it has any.
    pub fact: Redacted,
    /// The call or the closing message.
    pub what: Redacted,
}

struct Replay<'a> {
    audit: &'a Audit,
    past: Past,
    /// For the main agent and each subagent.
    told: BTreeMap<u64, Told>,
    used_skills: BTreeSet<String>,
    stops: Vec<Stop>,
}

/// The main transcripts of the project and its worktrees, the newest first.
pub fn sessions_of(book: &Book) -> Vec<PathBuf> {
    let host = book.host;
    let mut all = host.transcripts_in(&host.transcripts_folder(&book.places));
    all.sort();
    // The host keeps a project's sessions together, so one speaks for its neighbours.
    let is_ours = |neighbours: &&[PathBuf]| {
        let folder = neighbours.iter().find_map(|it| host.folder_of_session(it));
        folder.is_some_and(|folder| checkout_at(book, &folder).is_some())
    };
    let folders = all.chunk_by(|a, b| a.parent() == b.parent());
    let mut own: Vec<PathBuf> = folders.filter(is_ours).flatten().cloned().collect();
    own.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|it| it.modified()).ok()));
    own
}

/// The root of this project's checkout that holds `folder`, if one does.
fn checkout_at(book: &Book, folder: &Path) -> Option<PathBuf> {
    let project = Project::of_past_session(folder);
    (project.identity == book.places.project.identity).then_some(project.root)
}

impl Audit {
    /// False if it could stop nothing.
    pub fn add_lesson(&mut self, lesson: &Lesson) -> bool {
        if let Some(skill) = lesson.file.skill.clone().filter(|it| !it.is_catch_all()) {
            self.comes_with.insert(lesson.id.clone(), skill);
        }
        self.add(rule_of(lesson))
    }

    /// As one of the project's own. False if it could stop nothing.
    pub fn add_draft(&mut self, id: &str, triggers: Triggers) -> bool {
        self.add(Rule::new(id.to_owned(), false, triggers))
    }

    fn add(&mut self, rule: Rule) -> bool {
        let can_stop = rule.triggers.can_stop_a_call();
        self.rules.extend(can_stop.then_some(rule));
        can_stop
    }

    /// `None` if the agent did nothing in that session.
    pub fn stops_in(&self, book: &Book, transcript: &Path) -> Result<Option<Vec<Stop>>> {
        let unreadable = |error| anyhow!("cannot read {}: {error}", transcript.display());
        let steps = book.host.steps(transcript).map_err(unreadable)?;
        let Some(start) = steps.iter().find(|step| !step.cwd.is_empty()) else {
            return Ok(None);
        };
        let start = Path::new(&start.cwd);
        let root = checkout_at(book, start).filter(|root| start.starts_with(root));
        let mut replay = Replay {
            audit: self,
            past: Past::default(),
            told: BTreeMap::new(),
            used_skills: BTreeSet::new(),
            stops: Vec::new(),
        };
        replay.past.root = root.as_deref().unwrap_or(start).to_string_lossy().into();
        replay.run(book, &steps);
        let is_work =
            |step: &Step| matches!(step.what, Happening::Call { .. } | Happening::Finish(_));
        Ok(steps.iter().any(is_work).then_some(replay.stops))
    }
}

impl Replay<'_> {
    fn run(&mut self, book: &Book, steps: &[Step]) {
        let mut was_sent_back = false;
        for (number, step) in (1..).zip(steps) {
            let now = number * TIME_OF_A_STEP;
            self.past.cwd.clone_from(&step.cwd);
            self.past.branch.clone_from(&step.branch);
            match &step.what {
                Happening::Prompt => was_sent_back = false,
                Happening::Compaction => self.told.entry(step.agent).or_default().forget(),
                Happening::Call { call, has_run } => {
                    let scene = Scene::of_call(call, &self.past);
                    self.judge(step, &scene, |past| described(call, past));
                    if *has_run {
                        self.note(call, &scene, now);
                    }
                }
                Happening::Finish(closing) => {
                    if !was_sent_back && !Closing::of(closing, book.config()).asks_the_user {
                        let scene = Scene::of_finish(closing);
                        was_sent_back = self.judge(step, &scene, |_| format!("Finish: {closing}"));
                        self.past.last_finish = now;
                    }
                }
            }
        }
    }

    /// Whether it is stopped.
    fn judge(&mut self, step: &Step, scene: &Scene, what: impl Fn(&Past) -> String) -> bool {
        let mut rulings = decide(&self.audit.rules, scene, &self.past).rulings;
        rulings.retain(|ruling| self.is_in_force(ruling));
        let told = self.told.entry(step.agent).or_default();
        let sifted = told.sift(&rulings);
        told.note_answer();
        told.go_on(&rulings);
        let before = self.stops.len();
        for ruling in sifted.stops.into_iter().chain(sifted.asks) {
            self.stops.push(Stop {
                id: ruling.id,
                line: step.line,
                fact: Redacted::line(&ruling.fact, LONGEST_QUOTE),
                what: Redacted::line(&what(&self.past), LONGEST_QUOTE),
            });
        }
        self.stops.len() > before
    }

    /// A write waits only for a lesson that the agent lacks. A personal skill's lessons do nothing
    /// until it has been used, unless they are guards.
    fn is_in_force(&self, ruling: &Ruling) -> bool {
        let skill = self.audit.comes_with.get(&ruling.id);
        let unused = skill.filter(|skill| !self.used_skills.contains(skill.name()));
        match ruling.effect {
            Effect::Refuse | Effect::Ask => true,
            _ if unused.is_some_and(SkillFolder::is_personal) => false,
            Effect::Introduce => unused.is_some(),
            _ => true,
        }
    }

    fn note(&mut self, call: &ToolCall, scene: &Scene, now: Time) {
        if let Act::UseSkill(name) = &call.act {
            self.used_skills.insert(name.clone());
        }
        // As in a hook, a step in the same script counts as later than a change that it hides.
        for (_, file) in &scene.mentions {
            let did = Did::Changed(file.clone());
            self.past.deeds.push(Deed { at: now, did });
        }
        self.past.deeds.extend(scene.deeds(&self.audit.rules, now));
    }
}

fn described(call: &ToolCall, past: &Past) -> String {
    let subject = match &call.act {
        Act::Run(script, _) => past.portable(script),
        Act::Read(path) | Act::Search(Some(path)) => past.file(path).name().to_owned(),
        Act::Write(edits) if !edits.is_empty() => {
            format!("{}: {}", past.file(&edits[0].path).name(), edits[0].new)
        }
        _ => call.arguments.clone(),
    };
    format!("{}: {subject}", call.name)
}
