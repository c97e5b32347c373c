//! Moves between lesson files and the files that Claude Code loads itself: SKILL.md and CLAUDE.md.

use super::{no_place, text_of};
use crate::error::refused;
use crate::{Book, BookError, Home, Lesson, today};
use lessonbook_lessons::{LessonKind, Promotion, edit, migrate};
use lessonbook_store::Changes;
use lessonbook_text::Redacted;
use std::path::PathBuf;

const GUARD_LINE: &str = "Guard: always deny this command";

impl Book {
    pub(super) fn promote(
        &self,
        lesson: &Lesson,
        to: Promotion,
        changes: &mut Changes,
    ) -> Result<String, BookError> {
        let (path, entry) = (&lesson.file.path, &lesson.entry);
        let target = match to {
            Promotion::Guard => return self.guard(lesson, changes),
            _ if entry.is_promoted() => {
                return refused(format!("{} has been promoted already", lesson.id));
            }
            _ if entry.is_guard() => {
                return refused(format!(
                    "{} is a guard, and moving it would end the denial; delete its Guard line first",
                    lesson.id
                ));
            }
            Promotion::Skill => self.skill_to_promote_into(lesson)?,
            Promotion::ClaudeMd => self.claude_md_for(lesson),
        };
        let start = if self.places.is_in_project(&target) {
            self.new_claude_md()
        } else {
            ""
        };
        let rules = changes.read(&target)?.unwrap_or_else(|| start.to_owned());
        changes.write(
            &target,
            edit::add_rule(&rules, &Redacted::new(&edit::as_rule(entry))),
        )?;
        let promoted = format!("promoted to {}", self.places.show(&target));
        if lesson.file.kind == LessonKind::Lesson {
            let line = format!("→ {promoted} ({})", today());
            changes.write(
                path,
                edit::append_line(&text_of(path, changes)?, entry, &line)
                    .map_err(no_place(path))?,
            )?;
        } else {
            self.retire(lesson, &promoted, changes)?;
        }
        Ok(format!(
            "Promoted {} to {}",
            self.describe(lesson),
            self.places.show(&target)
        ))
    }

    fn guard(&self, lesson: &Lesson, changes: &mut Changes) -> Result<String, BookError> {
        let (path, entry) = (&lesson.file.path, &lesson.entry);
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
        changes.write(
            path,
            edit::append_line(&text_of(path, changes)?, entry, GUARD_LINE)
                .map_err(no_place(path))?,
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
            let path = self.path_in(home, LessonKind::Gotcha.file_name());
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
