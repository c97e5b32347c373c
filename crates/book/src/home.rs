//! Which skill a lesson belongs to.

use crate::error::refused;
use crate::{Book, BookError};
use lessonbook_detect::{Cause, Finding};
use lessonbook_host::Skill;
use lessonbook_lessons::{Draft, LessonKind, Scope};
use lessonbook_text::one_line;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub const PROJECT_LESSONS: &str = "project-lessons";
pub const GENERAL_LESSONS: &str = "general-lessons";
pub(crate) const PROJECT_SKILLS: &str = ".claude/skills";
/// Our own skills do no work of the user's, so nothing is filed under them.
const OUR_SKILLS: [&str; 2] = ["retro", "guardrails-loop"];

/// A skill's folder. Its name is always one plain path component.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Home {
    is_personal: bool,
    folder: String,
}

impl Home {
    /// `plugin:skill` becomes `plugin--skill`.
    pub fn new(scope: Scope, name: &str) -> Option<Self> {
        let is_plain = !name.is_empty()
            && name.len() <= 200
            && !name.starts_with('.')
            && !name.contains(['/', '\\'])
            && one_line(name) == name;
        is_plain.then(|| Self {
            is_personal: scope == Scope::User,
            folder: name.replace(':', "--"),
        })
    }

    pub fn default_of(scope: Scope) -> Self {
        let is_personal = scope == Scope::User;
        Self {
            is_personal,
            folder: if is_personal {
                GENERAL_LESSONS
            } else {
                PROJECT_LESSONS
            }
            .to_owned(),
        }
    }

    pub fn name(&self) -> &str {
        &self.folder
    }

    pub fn is_personal(&self) -> bool {
        self.is_personal
    }

    pub fn is_default(&self) -> bool {
        *self == Self::default_of(Scope::User) || *self == Self::default_of(Scope::Project)
    }

    /// The SKILL.md that one of the two default homes gets when it is first used.
    pub(crate) fn skill_text(&self) -> Option<String> {
        let subject = if self.is_personal {
            "this machine, its shell and its OS"
        } else {
            "this repository"
        };
        self.is_default().then(|| {
            format!(
                "---\nname: {}\ndescription: Recorded traps and decisions about {subject}. Use when a command fails in a way that may have happened before.\n---\n\nRead gotchas.md and knowledge.md in this folder, unless you were already given them.\n",
                self.folder
            )
        })
    }
}

impl Book {
    pub fn path_in(&self, home: &Home, file_name: &str) -> PathBuf {
        match home.is_personal {
            true => self.places.user_skills().join(&home.folder).join(file_name),
            false => self
                .places
                .project
                .main
                .join(PROJECT_SKILLS)
                .join(&home.folder)
                .join(file_name),
        }
    }

    /// The file for a kind of lesson. `home` counts only for the kinds that belong to a skill.
    pub fn path_for(&self, kind: LessonKind, home: &Home) -> Result<PathBuf, BookError> {
        Ok(match kind {
            LessonKind::Gotcha | LessonKind::Knowledge => self.path_in(home, kind.file_name()),
            LessonKind::Lesson => self.places.project.main.join("tasks/lessons.md"),
            LessonKind::Sign => self.places.project.main.join(".ralph/guardrails.md"),
            LessonKind::Memory => self.places.writable_memory()?.join(kind.file_name()),
        })
    }

    /// The folders in which a home's files may be.
    fn folders_of(&self, home: &Home) -> Vec<PathBuf> {
        let project = &self.places.project;
        match home.is_personal {
            true => vec![self.places.user_skills().join(&home.folder)],
            false => [&project.root, &project.main]
                .map(|top| top.join(PROJECT_SKILLS).join(&home.folder))
                .to_vec(),
        }
    }

    pub(crate) fn skill_file(&self, home: &Home) -> Option<PathBuf> {
        self.folders_of(home)
            .into_iter()
            .map(|folder| folder.join("SKILL.md"))
            .find(|file| file.exists())
    }

    /// Every folder under a skills folder, personal ones first.
    pub fn homes(&self) -> Vec<Home> {
        let mut homes: Vec<Home> = self
            .skill_folders()
            .into_iter()
            .map(|(home, _)| home)
            .collect();
        homes.sort_by(|a, b| (!a.is_personal, &a.folder).cmp(&(!b.is_personal, &b.folder)));
        homes.dedup();
        homes
    }

    /// In a worktree, a project skill can have a folder in each checkout. The main one's comes first.
    pub(crate) fn skill_folders(&self) -> Vec<(Home, PathBuf)> {
        let (personal, project) = (self.places.user_skills(), &self.places.project);
        let mut parents = vec![
            (Scope::Project, project.main.join(PROJECT_SKILLS)),
            (Scope::Project, project.root.join(PROJECT_SKILLS)),
        ];
        parents.dedup();
        // In the home directory, the project's skills are the personal ones.
        parents.retain(|(_, parent)| *parent != personal);
        parents.push((Scope::User, personal));
        let listed = parents.into_iter().flat_map(|(scope, parent)| {
            let entries = parent.read_dir().into_iter().flatten().flatten();
            entries.filter_map(move |entry| {
                Some((Home::new(scope, entry.file_name().to_str()?)?, entry.path()))
            })
        });
        listed.collect()
    }

    /// The skill that Claude Code would run for `name`, in any of its spellings.
    pub fn find_skill(&self, name: &str) -> Option<Home> {
        let [personal, project] = [
            Home::new(Scope::User, name)?,
            Home::new(Scope::Project, name)?,
        ];
        if let Some((group, command)) = name.split_once(':') {
            // A command in a subfolder is spelt like a plugin's skill.
            let file = Path::new("commands")
                .join(group)
                .join(format!("{}.md", command.replace(':', "/")));
            let is_command = [
                self.places.config.clone(),
                self.places.project.root.join(".claude"),
            ]
            .iter()
            .any(|top| top.join(&file).exists());
            return (!is_command).then_some(personal);
        }
        let declares_name = |home: &Home| {
            let text = self
                .skill_file(home)
                .and_then(|file| self.places.read(&file).ok()?)
                .unwrap_or_default();
            text.lines()
                .take(20)
                .filter_map(|line| line.strip_prefix("name:"))
                .any(|declared| declared.trim().trim_matches(['"', '\'']) == name)
        };
        let by_folder = [&personal, &project]
            .into_iter()
            .find(|home| self.skill_file(home).is_some());
        let lessons_only = || {
            [&project, &personal]
                .into_iter()
                .find(|home| self.folders_of(home).iter().any(|folder| folder.is_dir()))
        };
        by_folder.or_else(lessons_only).cloned().or_else(|| {
            self.homes()
                .into_iter()
                .find(|home| home.folder.ends_with(&format!("--{name}")) || declares_name(home))
        })
    }

    pub fn home_of_skill(&self, skill: &Skill) -> Option<Home> {
        self.find_skill(&skill.name)
            .filter(|home| !OUR_SKILLS.contains(&home.name()))
    }

    /// Where a finding's lesson goes by its cause, and the other likely place.
    pub fn homes_for(&self, finding: &Finding) -> (Home, Option<Home>) {
        let [project, general] = [Scope::Project, Scope::User].map(Home::default_of);
        let skill = finding
            .skill
            .as_ref()
            .and_then(|skill| Some((self.home_of_skill(skill)?, skill)));
        match (finding.cause, skill) {
            (Cause::Machine, Some((home, skill)))
                if self.skill_gave_command(&home, skill, finding) =>
            {
                (home, Some(general))
            }
            (Cause::Machine, skill) => (general, Some(skill.map_or(project, |(home, _)| home))),
            (Cause::Work, Some((home, _))) => (home, Some(project)),
            (Cause::Work | Cause::Repository, skill) => {
                (project, Some(skill.map_or(general, |(home, _)| home)))
            }
        }
    }

    pub(crate) fn skill_gave_command(&self, home: &Home, skill: &Skill, finding: &Finding) -> bool {
        let file = self
            .skill_file(home)
            .or_else(|| Some(skill.dir.as_ref()?.join("SKILL.md")));
        let text = one_line(
            &file
                .and_then(|file| self.places.read(&file).ok()?)
                .unwrap_or_default(),
        )
        .replace(['\'', '"'], "");
        finding.command.as_ref().is_some_and(|command| {
            text.contains(
                &command
                    .replace('\'', "")
                    .split(' ')
                    .take(3)
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        })
    }

    /// The home that a draft names, if it names one.
    pub(crate) fn home_named_by(&self, draft: &Draft) -> Result<Option<Home>, BookError> {
        let Some(name) = draft.get("skill") else {
            return Ok(draft.scope().map(Home::default_of));
        };
        let Some(as_project) = Home::new(Scope::Project, name) else {
            return refused(format!(
                "`{name}` is not a skill's name; give the name alone, without a path"
            ));
        };
        let home = match (name, draft.scope()) {
            (_, Some(scope)) if !name.contains(':') => Home::new(scope, name),
            (PROJECT_LESSONS, _) => Some(as_project),
            (GENERAL_LESSONS, _) => Some(Home::default_of(Scope::User)),
            _ => self.find_skill(name),
        };
        home.map(Some).ok_or_else(|| {
            BookError::Refused(format!("there is no skill `{name}` here; check the name, or give the scope (project or user) to make its folder"))
        })
    }
}
