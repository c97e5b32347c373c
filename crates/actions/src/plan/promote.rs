//! Moving a lesson into a file that the host loads itself, or making it a guard.

use super::{Plan, no_place};
use anyhow::{Result, bail};
use lessonbook_book::Lesson;
use lessonbook_format::archive::Reason;
use lessonbook_format::{Guard, Promotion, Scope, Style, edit, promotion};
use lessonbook_instructions::{export, inert};
use lessonbook_store::{Places, SkillFolder, skills, today};
use std::path::{Path, PathBuf};

impl Plan<'_> {
    pub(super) fn promote(&mut self, lesson: &Lesson, to: Promotion) -> Result<String> {
        let Lesson { id, file, entry } = lesson;
        let rule = promotion::as_rule(&lesson.as_given());
        let target = match to {
            Promotion::Guard => return self.make_guard(lesson),
            _ if entry.is_promoted() => bail!("{id} has been promoted already"),
            _ if entry.source().is_some() => {
                bail!("the rule of {id} is in an instruction file already")
            }
            _ if file.is_local() => bail!(
                "{id} is local, so it stays out of the team's files; \
                 `lessonbook edit {id} --scope project` shares it"
            ),
            Promotion::Skill => self.add_to_skill(lesson, &rule),
            Promotion::Instructions => self.add_to_instructions(lesson, &rule),
        }?;

        if self.places.is_ignored_by_git(&file.path) {
            lesson.require_no_secret(self.places, &rule)?;
        }
        let target = self.places.show(&target);
        let mut summary = format!("Promoted {} to {target}", self.describe(lesson));
        if !entry.triggers().is_empty() {
            summary += ". Its entry stays, marked, so that its triggers keep working";
        } else if file.is_shared() && export::is_in_use(self.places) {
            summary += ". Its entry stays, marked, so that exports keep it";
        } else if !file.kind.keeps_a_count() {
            self.take_out(lesson, &Reason::PromotedTo(target))?;
            return Ok(summary);
        }
        self.add_line(lesson, &promotion::mark(&target, today()))?;
        Ok(summary)
    }

    fn add_to_skill(&mut self, lesson: &Lesson, rule: &str) -> Result<PathBuf> {
        let Lesson { id, file, .. } = lesson;
        let Some(skill) = &file.skill else {
            let place = self.places.show(&file.path);
            bail!("{id} is in {place}, which belongs to no skill; promote it to claude-md");
        };
        let Some(target) = own_skill_file(self.places, skill) else {
            bail!(
                "{id} has no SKILL.md of yours, and a plugin's files are never edited; \
                 promote it to claude-md"
            );
        };
        for path in in_both_checkouts(self.places, lesson, &target) {
            if let Some(text) = self.changes.read(&path)? {
                let text = promotion::add_rule(&text, &inert::in_skill(rule, &text));
                self.changes.write(&path, text)?;
            }
        }
        Ok(target)
    }

    fn add_to_instructions(&mut self, lesson: &Lesson, rule: &str) -> Result<PathBuf> {
        let host = self.book.host;
        let (target, opening) = host.instructions_to_add_to(self.places, lesson.file.scope());
        for path in in_both_checkouts(self.places, lesson, &target) {
            let text = self.changes.read(&path)?.unwrap_or(opening.to_owned());
            let text = promotion::add_rule(&text, &inert::in_claude_md(rule));
            self.changes.write(&path, text)?;
        }
        Ok(target)
    }

    fn make_guard(&mut self, lesson: &Lesson) -> Result<String> {
        let Lesson { id, file, entry } = lesson;
        if entry.is_guard() {
            bail!("{id} is a guard already");
        }
        if !file.kind.can_be_a_guard() || !entry.triggers().can_stop_a_call() {
            bail!(
                "{id} has no command to deny; a guard is a gotcha or lesson with an \
                 `On command` line"
            );
        }
        let line = format!("{}: {}", Guard::LABEL, Guard::Deny.wording());
        self.add_line(lesson, &line)?;
        Ok(format!("Made a guard of {}", self.describe(lesson)))
    }

    /// A row of a table cannot take a line, so it becomes an item first.
    fn add_line(&mut self, Lesson { file, entry, .. }: &Lesson, line: &str) -> Result<()> {
        let text = self.text_of(&file.path)?;
        let changed = match entry.style {
            Style::Row => {
                let item = format!("{}\n  - {line}", promotion::as_rule(entry));
                edit::replace(&text, entry, &item, file.kind)
            }
            _ => edit::append_line(&text, entry, line),
        };
        let text = changed.map_err(no_place(&file.path))?;
        Ok(self.changes.write(&file.path, text)?)
    }
}

/// A worktree loads its own copy of `target`, but the main checkout's lesson is marked for all
/// checkouts, and so its words must outlive the worktree.
fn in_both_checkouts(places: &Places, lesson: &Lesson, target: &Path) -> Vec<PathBuf> {
    let mut paths = vec![target.to_owned()];
    let is_shared = lesson.file.scope() == Scope::Project && lesson.file.takes_new_lessons(places);
    if is_shared && let Ok(relative) = target.strip_prefix(&places.project.root) {
        paths.push(places.project.main.join(relative));
    }
    paths.dedup();
    paths
}

/// The file that defines a skill, unless it is a plugin's, reached through a link.
pub(super) fn own_skill_file(places: &Places, skill: &SkillFolder) -> Option<PathBuf> {
    skills::file(places, skill).filter(|file| !skills::belongs_to_a_plugin(places, file))
}
