//! CLAUDE.md, and the other files that Claude Code gives Claude in every session.

use lessonbook_book::store::Places;
use lessonbook_core::lesson::Scope;
use std::path::PathBuf;
use walkdir::{DirEntry, WalkDir};

/// These two bound the work of a hook in a strange folder.
const DEEPEST_RULE: usize = 4;
const MOST_RULES: usize = 200;

pub fn files(places: &Places) -> Vec<PathBuf> {
    let root = &places.project.root;
    let names = [
        "CLAUDE.md",
        "CLAUDE.local.md",
        ".claude/CLAUDE.md",
        "AGENTS.md",
    ];
    let mut files = Vec::from(names.map(|name| root.join(name)));
    files.push(places.config.join("CLAUDE.md"));

    let folders = [places.config.join("rules"), root.join(".claude/rules")];
    let rules = folders
        .into_iter()
        .flat_map(|folder| {
            WalkDir::new(folder)
                .max_depth(DEEPEST_RULE)
                .sort_by_file_name()
        })
        .flatten()
        .map(DirEntry::into_path)
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    files.extend(rules.take(MOST_RULES));
    files
}

pub fn longest(places: &Places) -> (PathBuf, usize) {
    let root = &places.project.root;
    let files = [
        places.config.join("CLAUDE.md"),
        root.join("CLAUDE.md"),
        root.join(".claude/CLAUDE.md"),
    ];
    let with_lines = files.map(|path| {
        let text = places.read(&path).ok().flatten().unwrap_or_default();
        (text.lines().count(), path)
    });
    let (lines, path) = with_lines.into_iter().max().unwrap_or_default();
    (path, lines)
}

pub fn to_add_to(places: &Places, scope: Scope) -> (PathBuf, &'static str) {
    if scope == Scope::User {
        return (places.config.join("CLAUDE.md"), "");
    }
    let top = places.project.root.join("CLAUDE.md");
    let inner = places.project.root.join(".claude/CLAUDE.md");
    let path = if !top.exists() && inner.exists() {
        inner
    } else {
        top
    };
    (path, opening_of_first_file(places))
}

/// Claude Code stops loading AGENTS.md once a project has a CLAUDE.md, so the first one imports it.
pub fn opening_of_first_file(places: &Places) -> &'static str {
    let has = |name: &str| places.project.root.join(name).exists();
    if has("AGENTS.md") && !has("CLAUDE.md") && !has(".claude/CLAUDE.md") {
        "@AGENTS.md\n"
    } else {
        ""
    }
}
