//! The input of AskUserQuestion, which a hook may rewrite.

use serde_json::{Value, json};

/// Opens every question and prompt of ours, so that none is ever taken for evidence.
pub const OUR_TAG: &str = "[lessonbook";

pub struct Choice {
    pub label: String,
    pub description: String,
}

#[derive(Debug, Clone)]
pub struct Dialog(pub(crate) Value);

impl Dialog {
    /// The text of each question, in order.
    pub fn questions(&self) -> Vec<&str> {
        let questions = self.0["questions"].as_array().into_iter().flatten();
        questions
            .map(|question| question["question"].as_str().unwrap_or_default())
            .collect()
    }

    /// Replaces one of `questions()` whole, so that nothing of Claude's wording is left beside ours.
    pub fn replace(&mut self, index: usize, header: &str, text: &str, choices: &[Choice]) {
        let option =
            |choice: &Choice| json!({"label": choice.label, "description": choice.description});
        let options: Vec<Value> = choices.iter().map(option).collect();
        self.0["questions"][index] =
            json!({"question": text, "header": header, "options": options, "multiSelect": false});
        if let Some(input) = self.0.as_object_mut() {
            input.shift_remove("answers");
        }
    }
}
