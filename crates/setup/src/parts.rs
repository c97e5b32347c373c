//! Our parts of the user's files. Each is put in so that taking it out gives back the same bytes.

use crate::Block;
use crate::receipts::Receipt;
use anyhow::{Context, Result};
use lessonbook_store::{Changes, Places};
use std::path::Path;

pub struct Parts<'a, 'b> {
    pub places: &'a Places,
    pub changes: &'a mut Changes<'b>,
    /// Tells them from another agent's parts of the same files. It is empty for Claude Code.
    pub owner: &'a str,
}

impl Parts<'_, '_> {
    /// Brings our part of a file up to date, or takes it out if none is `wanted`. `edit` does the
    /// same to the file's text.
    pub fn set<T>(
        &mut self,
        path: &Path,
        wanted: Option<T>,
        edit: impl Fn(&str, Option<T>) -> Result<String>,
    ) -> Result<()> {
        let left_alone = || format!("nothing was changed, because of {}", path.display());
        let receipt = Receipt::of(self.places, path, self.owner);
        let found = self.changes.read(path)?;
        let text = found.as_deref().unwrap_or_default();
        // `None` if there was no file before.
        let rest = || {
            if text.trim().is_empty() {
                return Ok(found.clone());
            }
            match receipt.original(text) {
                Some(original) => Ok(original),
                None => edit(text, None).map(Some).with_context(left_alone),
            }
        };
        if wanted.is_none() {
            match rest()? {
                Some(rest) => self.changes.write(path, rest)?,
                None => self.changes.remove(path)?,
            }
            return Ok(());
        }
        let installed = edit(text, wanted).with_context(left_alone)?;
        if installed != text {
            self.changes.write(path, installed.clone())?;
            if !self.changes.is_rehearsal() {
                receipt.keep(found.as_deref(), rest()?.as_deref(), &installed)?;
            }
        }
        Ok(())
    }

    pub fn set_block(&mut self, path: &Path, block: &Block, body: Option<String>) -> Result<()> {
        self.set(path, body, |text, body| match body {
            Some(body) => block.put(text, &body),
            None => block.take_out(text),
        })
    }

    /// A project's set-up names this machine's paths, so git should pass over its files. All
    /// checkouts share the list, so it stays while it `is_needed_in` any.
    pub fn set_exclusions(
        &mut self,
        lines: Option<String>,
        is_needed_in: impl Fn(&Path) -> bool,
    ) -> Result<()> {
        let project = &self.places.project;
        let Some(git) = &project.git_folder else {
            return Ok(());
        };
        let mut checkouts = project.worktrees();
        checkouts.push(project.main.clone());
        if lines.is_none() && checkouts.iter().any(|checkout| is_needed_in(checkout)) {
            return Ok(());
        }
        let mark = match self.owner {
            "" => "# lessonbook".to_owned(),
            owner => format!("# lessonbook-{owner}"),
        };
        let (start, end) = (&format!("{mark}:start"), &format!("{mark}:end"));
        self.set_block(&git.join("info/exclude"), &Block { start, end }, lines)
    }
}
