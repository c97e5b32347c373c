//! One question of a dialog, and what each of its options does.

use lessonbook_book::{Action, BookError, refused};
use lessonbook_core::hook::{Choice, NewQuestion};
use lessonbook_text::clip;
use serde::{Deserialize, Serialize};

/// What an 80×24 screen has left for a question and its options, inside the dialog's frame.
pub const COLUMNS: usize = 75;
const ROWS: usize = 18;
/// An option's description is indented.
const LONGEST_DESCRIPTION: usize = COLUMNS - 6;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Question {
    /// What it is about, in a few words.
    pub subject: String,
    pub text: String,
    pub offers: Vec<Offer>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Offer {
    label: String,
    description: String,
    pub effect: Effect,
}

/// What choosing an option does.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Perform(Box<Action>),
    Skip,
    /// With the id to decline.
    Never(String),
    Rename,
    EndRetro,
}

impl Question {
    pub fn as_shown(&self, index: usize, header: String) -> NewQuestion {
        let choice = |offer: &Offer| Choice {
            label: offer.label.clone(),
            description: offer.description.clone(),
        };
        NewQuestion {
            index,
            header,
            text: self.text.clone(),
            choices: self.offers.iter().map(choice).collect(),
        }
    }

    /// `None` if the answer is no option's label.
    pub fn effect_of(&self, answer: &str) -> Option<&Effect> {
        let offer = self.offers.iter().find(|offer| offer.label == answer);
        offer.map(|offer| &offer.effect)
    }
}

impl Offer {
    pub fn new(label: &str, effect: Effect) -> Self {
        Self {
            label: label.to_owned(),
            description: String::new(),
            effect,
        }
    }

    pub fn to_perform(label: &str, action: Action) -> Self {
        Self::new(label, Effect::Perform(Box::new(action)))
    }

    pub fn described(self, description: &str) -> Self {
        Self {
            description: clip(description, LONGEST_DESCRIPTION),
            ..self
        }
    }
}

/// A draft is never cut to fit: the user must see all that would be written.
pub fn require_to_fit<'a>(
    lines: impl Iterator<Item = &'a str>,
    offers: &[Offer],
) -> Result<(), BookError> {
    let rows: usize = lines.map(|line| textwrap::wrap(line, COLUMNS).len()).sum();
    let descriptions = offers.iter().filter(|offer| !offer.description.is_empty());
    let room = ROWS - offers.len() - descriptions.count();
    if rows <= room {
        return Ok(());
    }
    refused(format!(
        "it needs {rows} rows of {COLUMNS} columns, and an 80×24 screen has room for {room}. \
         Shorten each field to about 55 characters (27 in CJK)"
    ))
}
