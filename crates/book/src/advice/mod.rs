//! The state of what Claude is given, and what to do about it. The health check and `doctor` show the same.

mod lessons;
mod memory;

pub use lessons::suggestion_for;

use crate::{Book, Shelf};
use lessonbook_lessons::LessonKind;
use std::path::PathBuf;

/// The counts go into every session's context.
const MOST_NAMED: usize = 60;
const WARNING: &str = " ⚠️";

/// Something to offer to the user.
pub struct Advice {
    /// The same for the same warning, so that it is not repeated.
    pub subject: String,
    pub text: String,
    /// Old or unlisted notes are often fine, so Claude brings them up only along with a warning.
    pub is_warning: bool,
}

pub struct Health {
    /// MEMORY.md, CLAUDE.md, gotchas and knowledge.
    pub lines: [String; 4],
    pub advice: Vec<Advice>,
}

fn mark(is_over: bool) -> &'static str {
    if is_over { WARNING } else { "" }
}

impl Advice {
    fn new(kind: &str, path: &std::path::Path, text: String) -> Self {
        Self {
            subject: format!("{kind} {}", path.display()),
            text,
            is_warning: true,
        }
    }
}

/// At most five of `names`, and how many more there are.
fn listed(names: &[String]) -> String {
    let more = if names.len() > 5 {
        format!(" and {} more", names.len() - 5)
    } else {
        String::new()
    };
    format!("{}{more}", names[..names.len().min(5)].join(", "))
}

impl Book {
    pub fn health(&self) -> Health {
        let (shelf, mut advice) = (self.shelf(), Vec::new());
        let lines = [
            format!("MEMORY.md: {}", memory::check(self, &mut advice)),
            format!("CLAUDE.md: {}", self.check_claude_md(&mut advice)),
            format!("Gotchas: {}", self.counts(&shelf, LessonKind::Gotcha)),
            format!("Knowledge: {}", self.counts(&shelf, LessonKind::Knowledge)),
        ];
        advice.extend(
            shelf
                .problems
                .iter()
                .map(|(path, problem)| Advice::new("unreadable", path, problem.clone())),
        );
        advice.extend(self.config().problems.iter().map(|problem| Advice {
            subject: problem.clone(),
            text: problem.clone(),
            is_warning: true,
        }));
        advice.extend(lessons::check(self, &shelf));
        Health { lines, advice }
    }

    fn check_claude_md(&self, advice: &mut Vec<Advice>) -> String {
        let (root, limit) = (&self.places.project.root, self.config().max_claude_md_lines);
        let files = [
            self.places.config.join("CLAUDE.md"),
            root.join("CLAUDE.md"),
            root.join(".claude/CLAUDE.md"),
        ];
        let length_of = |path: PathBuf| {
            (
                self.places
                    .read(&path)
                    .ok()
                    .flatten()
                    .map_or(0, |text| text.lines().count()),
                path,
            )
        };
        let (lines, path) = files.into_iter().map(length_of).max().unwrap_or_default();
        if lines > limit {
            let text = format!(
                "{} has {lines} lines: move what only one task needs into a skill or a rules file",
                self.places.show(&path)
            );
            advice.push(Advice::new("long", &path, text));
        }
        format!("{lines}/{limit} lines{}", mark(lines > limit))
    }

    fn counts(&self, shelf: &Shelf, kind: LessonKind) -> String {
        let files = shelf
            .by_file()
            .filter(|lessons| lessons[0].file.kind == kind);
        let mut counts: Vec<(&str, usize)> = files
            .filter_map(|lessons| Some((lessons[0].file.home.as_ref()?.name(), lessons.len())))
            .collect();
        counts.sort_unstable();
        let has_problem = shelf
            .problems
            .iter()
            .any(|(path, _)| path.ends_with(kind.file_name()));
        let warning = mark(
            has_problem
                || shelf.by_file().any(|lessons| {
                    lessons[0].file.kind == kind && lessons::excess_in(self, lessons) > 0
                }),
        );
        if counts.is_empty() {
            return format!("none{warning}");
        }
        let total: usize = counts.iter().map(|(_, count)| count).sum();
        let each: Vec<String> = counts
            .iter()
            .map(|(skill, count)| format!("{skill}({count})"))
            .collect();
        let more = if each.len() > MOST_NAMED {
            format!(" +{} more", each.len() - MOST_NAMED)
        } else {
            String::new()
        };
        format!(
            "{}{more} | total {total}{warning}",
            each[..each.len().min(MOST_NAMED)].join(" ")
        )
    }
}
