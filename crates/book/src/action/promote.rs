//! Moves between lesson files and the files that Claude Code loads itself: SKILL.md and CLAUDE.md.

use super::{no_place, text_of};
use crate::error::refused;
use crate::{Book, BookError, Home, Lesson, today};
use lessonbook_host::inert;
use lessonbook_lessons::{Entry, Guard, LessonKind, Promotion, Style, edit, migrate, promotion};
use lessonbook_store::Changes;
use std::path::{Path, PathBuf};

impl Book {
    pub(super) fn promote(
        &self,
        lesson: &Lesson,
        to: Promotion,
        changes: &mut Changes,
    ) -> Result<String, BookError> {
        let target = match to {
            Promotion::Guard => return self.guard(lesson, changes),
            _ if lesson.entry.is_promoted() => {
                return refused(format!("{} has been promoted already", lesson.id));
            }
            Promotion::Skill => self.skill_to_promote_into(lesson)?,
            Promotion::ClaudeMd => self.claude_md_for(lesson),
        };
        let rule = promotion::as_rule(&Entry {
            text: lesson.text(),
            ..lesson.entry.clone()
        });
        for path in self.in_both_checkouts(&target, lesson) {
            let start = if self.places.is_in_project(&path) {
                self.new_claude_md()
            } else {
                ""
            };
            let text = changes.read(&path)?.unwrap_or_else(|| start.to_owned());
            let rule = match to {
                Promotion::Skill => inert::in_skill(&rule, &text),
                _ => inert::in_claude_md(&rule),
            };
            changes.write(&path, promotion::add_rule(&text, &rule))?;
        }

        let target = self.places.show(&target);
        let mut summary = format!("Promoted {} to {target}", self.describe(lesson));
        if !lesson.entry.triggers().is_empty() {
            summary += ". Its entry stays, marked, so that its triggers keep working";
        } else if lesson.file.kind != LessonKind::Lesson {
            self.retire(lesson, &format!("promoted to {target}"), changes)?;
            return Ok(summary);
        }
        self.add_line(lesson, &promotion::mark(&target, today()), changes)?;
        Ok(summary)
    }

    /// A worktree loads its own copy of `target`, but the main checkout's lesson is marked for all
    /// checkouts, and so its words must outlive the worktree.
    fn in_both_checkouts(&self, target: &Path, lesson: &Lesson) -> Vec<PathBuf> {
        let project = &self.places.project;
        let mut paths = vec![target.to_owned()];
        let is_shared = !lesson.key().is_personal && self.is_where_new_ones_go(&lesson.file);
        if let (true, Ok(relative)) = (is_shared, target.strip_prefix(&project.root)) {
            paths.push(project.main.join(relative));
        }
        paths.dedup();
        paths.retain(|path| path == target || path.exists() || path.ends_with("CLAUDE.md"));
        paths
    }

    /// A row of a table cannot take a line, so it becomes an item first.
    fn add_line(
        &self,
        lesson: &Lesson,
        line: &str,
        changes: &mut Changes,
    ) -> Result<(), BookError> {
        let (path, entry) = (&lesson.file.path, &lesson.entry);
        let text = text_of(path, changes)?;
        let changed = match entry.style {
            Style::Row => {
                let item = format!("{}\n  - {line}", promotion::as_rule(entry));
                edit::replace(&text, entry, &item, lesson.file.kind)
            }
            _ => edit::append_line(&text, entry, line),
        };
        Ok(changes.write(path, changed.map_err(no_place(path))?)?)
    }

    fn guard(&self, lesson: &Lesson, changes: &mut Changes) -> Result<String, BookError> {
        let entry = &lesson.entry;
        if entry.is_guard() {
            return refused(format!("{} is a guard already", lesson.id));
        }
        if entry.on_command().is_empty()
            || !matches!(lesson.file.kind, LessonKind::Gotcha | LessonKind::Lesson)
        {
            return refused(format!(
                "{} has no command to deny; a guard is a gotcha or lesson with an `On command` line",
                lesson.id
            ));
        }
        self.add_line(
            lesson,
            &format!("{}: {}", Guard::LABEL, Guard::Deny.wording()),
            changes,
        )?;
        Ok(format!("Made a guard of {}", self.describe(lesson)))
    }

    fn skill_to_promote_into(&self, lesson: &Lesson) -> Result<PathBuf, BookError> {
        let file = lesson
            .file
            .home
            .as_ref()
            .and_then(|home| self.own_skill_file(home));
        file.ok_or_else(|| {
            BookError::Refused(format!(
                "{} has no SKILL.md of yours, and a plugin's files are never edited; promote it to claude-md",
                lesson.id
            ))
        })
    }

    /// A skill's SKILL.md, unless it is a plugin's, reached through a link.
    fn own_skill_file(&self, home: &Home) -> Option<PathBuf> {
        let plugins = self.places.config.join("plugins").canonicalize().ok();
        self.skill_file(home).filter(|file| {
            !plugins
                .zip(file.canonicalize().ok())
                .is_some_and(|(plugins, real)| real.starts_with(plugins))
        })
    }

    fn claude_md_for(&self, lesson: &Lesson) -> PathBuf {
        if lesson.key().is_personal {
            return self.places.config.join("CLAUDE.md");
        }
        let [top, inner] =
            ["CLAUDE.md", ".claude/CLAUDE.md"].map(|name| self.places.project.root.join(name));
        if !top.exists() && inner.exists() {
            inner
        } else {
            top
        }
    }

    /// What a project's first CLAUDE.md starts with. Claude Code stops loading AGENTS.md once there is one.
    pub fn new_claude_md(&self) -> &'static str {
        let has = |name: &str| self.places.project.root.join(name).exists();
        if has("AGENTS.md") && !has("CLAUDE.md") && !has(".claude/CLAUDE.md") {
            "@AGENTS.md\n"
        } else {
            ""
        }
    }

    /// Plans the move of a skill's Gotchas sections into its gotchas.md. Returns how many entries that is, if any text moves.
    pub fn migrate(&self, home: &Home, changes: &mut Changes) -> Result<Option<usize>, BookError> {
        let Some(skill_path) = self.own_skill_file(home) else {
            return Ok(None);
        };
        let mut moved = None;
        let mut skill = text_of(&skill_path, changes)?;
        while let Some(section) = migrate::find(&skill) {
            // In the same checkout, so that one commit holds both halves of the move.
            let path = skill_path.with_file_name(LessonKind::Gotcha.file_name());
            let header = edit::header(LessonKind::Gotcha).replace('\n', edit::newline_of(&skill));
            let (rest, gotchas) = section
                .move_into(&skill, &changes.read(&path)?.unwrap_or(header))
                .map_err(no_place(&path))?;
            changes.write(&path, gotchas)?;
            changes.write(&skill_path, rest.clone())?;
            (skill, moved) = (rest, Some(moved.unwrap_or(0) + section.entries.max(1)));
        }
        Ok(moved)
    }
}
