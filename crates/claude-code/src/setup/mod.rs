//! Our part of Claude Code's settings, skills and CLAUDE.md.

mod check;
mod ownership;
mod registration;
mod settings;
mod site;
mod skills;

use crate::ClaudeCode;
use anyhow::{Context, Result};
use lessonbook_book::agent::{Setup, Status};
use lessonbook_book::setup::executables;
use lessonbook_book::setup::receipts::{self, Versions};
use lessonbook_book::store::{Changes, Places};
use lessonbook_core::lesson::Scope;
use settings::Settings;
use site::{Shared, Site};
use std::path::Path;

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
        let mut notes = Vec::new();
        for (shared, path) in &site.files {
            if *shared == Shared::WorktreeSettings {
                take_out(&site, *shared, path, changes)?;
                continue;
            }
            let found = changes.read(path)?;
            let installed = site
                .with_ours(*shared, path, found.as_deref().unwrap_or_default(), &folder)
                .with_context(left_alone(path))?;
            if *shared == Shared::Settings {
                for fault in Settings::parse(&installed)?.faults() {
                    notes.push(format!("Mend {}.", fault.warning(&places.show(path))));
                }
            }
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
        notes.extend(site.skills.plan_install(&folder, changes)?);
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
            if *shared != Shared::GitExclude || !site.is_in_another_worktree() {
                take_out(&site, *shared, path, changes)?;
            }
        }
        site.skills.plan_uninstall(changes)
    }

    fn check_hooks(&self, places: &Places) -> Vec<(Status, String)> {
        check::hooks(places)
    }
}

fn take_out(site: &Site, shared: Shared, path: &Path, changes: &mut Changes) -> Result<()> {
    let rest = site.without_ours(shared, path, changes.read(path)?.as_deref());
    match rest.with_context(left_alone(path))? {
        Some(text) => changes.write(path, text)?,
        None => changes.remove(path)?,
    }
    Ok(())
}

fn left_alone(path: &Path) -> impl Fn() -> String {
    move || format!("nothing was changed, because of {}", path.display())
}
