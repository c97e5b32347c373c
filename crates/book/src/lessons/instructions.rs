//! What the agent is told anyway, by the files that its host loads.

use crate::store::Places;
use lessonbook_core::lesson::passages;

/// A paragraph, an item or a row.
pub struct Passage {
    /// Its file and line.
    pub place: String,
    pub text: String,
}

pub fn read(places: &Places) -> Vec<Passage> {
    let mut found = Vec::new();
    for path in places.agent.instruction_files(places) {
        let text = places.read(&path).ok().flatten().unwrap_or_default();
        for (line, text) in passages(&text) {
            let place = format!("{}:{line}", places.show(&path));
            found.push(Passage { place, text });
        }
    }
    found
}
