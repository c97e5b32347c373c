//! Waiting findings, as `inbox` and `mine` print them.

use crate::output::{self, count, say};
use lessonbook_book::store::Places;
use lessonbook_book::{InboxItem, Route};
use serde_json::json;
use std::cmp::Reverse;

/// A finding, and the project in which it waits.
pub struct Waiting<'a> {
    pub places: &'a Places,
    pub item: InboxItem,
}

pub fn strongest_first(all: &mut [Waiting]) {
    all.sort_by_cached_key(|waiting| Reverse(waiting.item.strength()));
}

impl Waiting<'_> {
    pub fn print(&self) {
        self.print_lines("");
    }

    pub fn print_with_project(&self) {
        self.print_lines(&format!(" of {}", self.places.project.main.display()));
    }

    pub fn print_json(&self) {
        let Self { places, item } = self;
        let finding = &item.finding;
        output::json(&json!({
            "id": finding.id,
            "kind": finding.kind,
            "class": item.class(),
            "strong": item.is_strong(),
            "sessions": item.sessions(),
            "occurrences": item.strikes(),
            "first": item.first_seen(),
            "last": item.last_seen(),
            "rule": finding.rule,
            "summary": finding.summary(),
            "evidence": finding.evidence,
            "routes": Route::all_for(places, item),
            "project": places.project.main.to_string_lossy(),
        }));
    }

    fn print_lines(&self, project: &str) {
        let item = &self.item;
        let routes = Route::all_for(self.places, item).into_iter();
        let routes: Vec<String> = routes.map(|route| route.to).collect();
        say(&format!(
            "{}  {} {}, {} in {}{project}",
            item.finding.id,
            if item.is_strong() { "strong" } else { "weak" },
            item.class(),
            count(item.strikes() as usize, "time"),
            count(item.sessions(), "session")
        ));
        say(&format!("        {}", item.finding.summary()));
        say(&format!("        for {}", routes.join(", ")));
    }
}
