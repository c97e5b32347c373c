//! Our part of Claude Code's settings, skills and CLAUDE.md.

mod check;
mod ownership;
mod registration;
mod settings;

use crate::ClaudeCode;
use crate::layout::opening_of_first_file;
use anyhow::{Context, Result};
use lessonbook_book::agent::{Setup, Status};
use lessonbook_book::setup::receipts::{self, Versions};
use lessonbook_book::setup::{Block, executables};
use lessonbook_book::store::{Changes, Places};
use lessonbook_core::lesson::Scope;
use lessonbook_core::names::{CLI, LOOP_SKILL, RETRO_SKILL, SKILL_MARK};
use ownership::our_hooks;
use settings::Settings;
use std::path::{Path, PathBuf};

const SKILLS: [(&str, &str); 2] = [
    (RETRO_SKILL, include_str!("../../text/retro.md")),
    (LOOP_SKILL, include_str!("../../text/guardrails-loop.md")),
];
const INSTRUCTIONS: &str = include_str!("../../text/claude-md-block.md");
const MARKDOWN_BLOCK: Block = Block {
    start: "<!-- lessonbook:start -->",
    end: "<!-- lessonbook:end -->",
};
const EXCLUDE_BLOCK: Block = Block {
    start: "# lessonbook:start",
    end: "# lessonbook:end",
};

/// A file of the user's in which we have a part.
#[derive(Clone, Copy)]
enum Shared {
    Settings,
    Instructions,
    /// Keeps a project's set-up, which names this machine's paths, out of its commits.
    GitExclude,
}

struct Site<'a> {
    places: &'a Places,
    files: Vec<(Shared, PathBuf)>,
    skills: PathBuf,
}

impl Setup for ClaudeCode {
    fn plan_install(
        &self,
        places: &Places,
        scope: Scope,
        changes: &mut Changes,
    ) -> Result<Vec<String>> {
        let site = Site::new(places, scope);
        let folder = executables::installed_folder()?;
        let mut changed = Vec::new();
        for (shared, path) in &site.files {
            let found = changes.read(path)?;
            let installed = site
                .with_ours(*shared, path, found.as_deref().unwrap_or_default(), &folder)
                .with_context(left_alone(path))?;
            if found.as_ref() != Some(&installed) {
                changes.write(path, installed.clone())?;
                changed.push(Versions {
                    path,
                    without_ours: site.without_ours(*shared, path, found.as_deref())?,
                    found,
                    installed,
                });
            }
        }
        let mut notes = Vec::new();
        for (name, template) in SKILLS {
            if let Some(own) = site.users_own_skill(name) {
                let own = places.show(&own);
                notes.push(format!("/{name} was not installed: {own} is your own."));
                continue;
            }
            let cli = executables::quoted_path(&folder, CLI);
            let text = template
                .replace("{MARK}", SKILL_MARK)
                .replace("{LESSONBOOK}", &cli);
            changes.write(&site.skill_file(name), text)?;
        }
        if !changes.is_rehearsal() {
            for file in &changed {
                receipts::keep(places, file)?;
            }
        }
        Ok(notes)
    }

    fn plan_uninstall(&self, places: &Places, scope: Scope, changes: &mut Changes) -> Result<()> {
        let site = Site::new(places, scope);
        for (shared, path) in &site.files {
            let rest = site.without_ours(*shared, path, changes.read(path)?.as_deref());
            match rest.with_context(left_alone(path))? {
                Some(text) => changes.write(path, text)?,
                None => changes.remove(path)?,
            }
        }
        for path in SKILLS.map(|(name, _)| site.skill_file(name)) {
            if site.is_our_skill(&path) {
                changes.remove(&path)?;
            }
        }
        Ok(())
    }

    fn check_hooks(&self, places: &Places) -> Vec<(Status, String)> {
        check::hooks(places)
    }
}

impl<'a> Site<'a> {
    fn new(places: &'a Places, scope: Scope) -> Self {
        match scope {
            Scope::Project => Self::of_project(places),
            Scope::User => Self::of_user(places),
        }
    }

    fn of_user(places: &'a Places) -> Self {
        let config = &places.config;
        Self {
            places,
            files: vec![
                (Shared::Settings, config.join("settings.json")),
                (Shared::Instructions, config.join("CLAUDE.md")),
            ],
            skills: config.join("skills"),
        }
    }

    fn of_project(places: &'a Places) -> Self {
        let project = &places.project;
        let mut files = vec![
            (
                Shared::Settings,
                project.root.join(".claude/settings.local.json"),
            ),
            (Shared::Instructions, project.root.join("CLAUDE.local.md")),
        ];
        files.extend(
            project
                .git_folder()
                .map(|git| (Shared::GitExclude, git.join("info/exclude"))),
        );
        Self {
            places,
            files,
            skills: project.root.join(".claude/skills"),
        }
    }

    fn skill_file(&self, name: &str) -> PathBuf {
        self.skills.join(name).join("SKILL.md")
    }

    /// A personal skill would hide a project's, so ours is never put beside one of the user's.
    fn users_own_skill(&self, name: &str) -> Option<PathBuf> {
        let places = self.places;
        let tops = [places.config.clone(), places.project.root.join(".claude")];
        let mut rivals = tops.iter().flat_map(|top| {
            [
                top.join("skills").join(name).join("SKILL.md"),
                top.join("commands").join(format!("{name}.md")),
            ]
        });
        rivals.find(|path| path.symlink_metadata().is_ok() && !self.is_our_skill(path))
    }

    fn is_our_skill(&self, path: &Path) -> bool {
        let text = self.places.read(path).ok().flatten();
        text.is_some_and(|text| text.contains(SKILL_MARK))
    }

    fn with_ours(&self, shared: Shared, path: &Path, text: &str, folder: &Path) -> Result<String> {
        match shared {
            Shared::Settings => {
                let settings = Settings::parse(text)?;
                let ours = our_hooks(&settings, self.places);
                Ok(settings.with_hooks(&ours, &|program| executables::path_of(folder, program))?)
            }
            Shared::Instructions => {
                let is_first = self.places.is_in_project(path)
                    && (text.is_empty() || text.contains(MARKDOWN_BLOCK.start));
                let opening = if is_first {
                    opening_of_first_file(self.places)
                } else {
                    ""
                };
                MARKDOWN_BLOCK.put(text, &format!("{opening}{INSTRUCTIONS}"))
            }
            Shared::GitExclude => {
                let skills = SKILLS
                    .iter()
                    .filter(|(name, _)| self.users_own_skill(name).is_none())
                    .map(|(name, _)| format!("/.claude/skills/{name}/SKILL.md\n"));
                EXCLUDE_BLOCK.put(
                    text,
                    &format!(
                        "/.claude/settings.local.json\n/CLAUDE.local.md\n{}",
                        skills.collect::<String>()
                    ),
                )
            }
        }
    }

    /// The file without our part. `None` if there was no file before.
    fn without_ours(
        &self,
        shared: Shared,
        path: &Path,
        text: Option<&str>,
    ) -> Result<Option<String>> {
        let Some(text) = text else { return Ok(None) };
        if let Some(original) = receipts::original(self.places, path, text) {
            return Ok(original);
        }
        Ok(Some(match shared {
            Shared::Settings if text.trim().is_empty() => text.to_owned(),
            Shared::Settings => {
                let settings = Settings::parse(text)?;
                let ours = our_hooks(&settings, self.places);
                settings.without_hooks(&ours)
            }
            Shared::Instructions => MARKDOWN_BLOCK.take_out(text)?,
            Shared::GitExclude => EXCLUDE_BLOCK.take_out(text)?,
        }))
    }
}

fn left_alone(path: &Path) -> impl Fn() -> String {
    move || format!("nothing was changed, because of {}", path.display())
}
