//! The state of what the agent is given, and what to do about it. The health check and `doctor`
//! show the same.

mod lessons;
mod memory;

pub use lessons::{pruning, suggestion_for};

use lessonbook_book::{Book, LessonSet, lessons::Problem};
use lessonbook_format::LessonKind;
use lessonbook_instructions::source;
use std::collections::BTreeMap;
use std::path::Path;

/// The counts go into every session's context.
const MOST_SKILLS_NAMED: usize = 60;
/// More than this would bury the advice itself.
const MOST_LISTED: usize = 5;

#[derive(Default)]
pub struct Health {
    /// On memory, instructions, gotchas and knowledge.
    pub lines: Vec<HealthLine>,
    pub advice: Vec<Advice>,
}

pub struct HealthLine {
    pub text: String,
    pub has_warning: bool,
}

/// Something to offer to the user.
pub struct Advice {
    pub topic: Topic,
    /// The same for the same warning, so that it is not repeated.
    pub key: String,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    BadSetting,
    BadLessonFile,
    Warning,
    /// What is often fine, or still works. It is brought up only along with another topic.
    Remark,
}

impl Health {
    pub fn of(book: &Book) -> Self {
        let all = LessonSet::in_scope(&book.places);
        let mut health = Self::default();
        health.check_memory(book);
        health.check_instructions(book);
        health.count_entries(book, &all, "Gotchas", LessonKind::Gotcha);
        health.count_entries(book, &all, "Knowledge", LessonKind::Knowledge);
        for Problem { path, text, .. } in &all.problems {
            health.advise(Topic::BadLessonFile, "unreadable", path, text.clone());
        }
        for problem in &book.config().problems {
            health.advice.push(Advice {
                topic: Topic::BadSetting,
                key: problem.clone(),
                text: problem.clone(),
            });
        }
        for lesson in &all.lessons {
            if let Some(text) = source::missing_for(&book.places, lesson) {
                let text = format!("{}: {text}", lesson.place(&book.places));
                health.advise(Topic::Remark, "source", &lesson.file.path, text);
            }
        }
        health.check_counts(book, &all);
        health
    }

    /// The warning sign stands between `text` and `rest`.
    fn add_line(&mut self, text: &str, has_warning: bool, rest: &str) {
        let text = [text, if has_warning { " ⚠️" } else { "" }, rest].concat();
        self.lines.push(HealthLine { text, has_warning });
    }

    /// The date of each offer is stored under its name and path.
    fn advise(&mut self, topic: Topic, name: &str, path: &Path, text: String) {
        let key = format!("{name} {}", path.display());
        self.advice.push(Advice { topic, key, text });
    }

    fn check_instructions(&mut self, book: &Book) {
        let places = &book.places;
        let limit = book.config().max_instruction_lines;
        let (path, lines) = book.host.longest_instructions(places);
        let name = book.host.facts().instructions_file;
        self.add_line(&format!("{name}: {lines}/{limit} lines"), lines > limit, "");
        if lines > limit {
            let mut text = format!("{} has {lines} lines", places.show(&path));
            if places.read_or_empty(&path).lines().count() < lines {
                text += " with what it imports";
            }
            text += ": move what only one task needs into a skill or a rules file";
            // Every checkout has a copy of the file, and one offer is enough for all of them.
            let project = &places.project;
            let shared = project.relative(&path).map(|it| project.main.join(it));
            self.advise(Topic::Warning, "long", &shared.unwrap_or(path), text);
        }
    }

    fn count_entries(&mut self, book: &Book, all: &LessonSet, label: &str, kind: LessonKind) {
        let mut names = all.problems.iter().filter_map(|it| it.path.file_name());
        let mut has_warning = names.any(|name| name.eq_ignore_ascii_case(kind.file_name()));
        let mut counts: BTreeMap<(&str, bool), usize> = BTreeMap::new();
        for lessons in all.by_file().filter(|lessons| lessons[0].file.kind == kind) {
            has_warning |= lessons::excess_in(book, lessons) > 0;
            if let Some(skill) = &lessons[0].file.skill {
                let key = (skill.name(), skill.is_personal());
                *counts.entry(key).or_default() += lessons.len();
            }
        }

        let mut text = format!("{label}:");
        for ((skill, _), count) in counts.iter().take(MOST_SKILLS_NAMED) {
            text += &format!(" {skill}({count})");
        }
        if counts.len() > MOST_SKILLS_NAMED {
            text += &format!(" +{} more", counts.len() - MOST_SKILLS_NAMED);
        }
        match counts.values().sum::<usize>() {
            0 => text += " none",
            total => text += &format!(" | total {total}"),
        }
        self.add_line(&text, has_warning, "");
    }
}
