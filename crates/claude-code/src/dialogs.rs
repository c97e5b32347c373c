//! Whether Claude Code would offer its question tool.

use crate::FACTS;
use crate::layout::settings_files;
use lessonbook_book::store::Places;
use serde_json::Value;

/// A deny rule that names only the tool takes it out of Claude's tools altogether.
pub fn are_denied(places: &Places) -> bool {
    settings_files(places).iter().any(|file| {
        let text = places.read(file).ok().flatten().unwrap_or_default();
        let settings: Value =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
        let rules = settings["permissions"]["deny"].as_array();
        rules.is_some_and(|rules| rules.iter().any(|rule| rule == FACTS.question_tool))
    })
}
