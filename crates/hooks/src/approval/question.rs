//! One question of a dialog, and what each of its options does.

use super::refused_drafts::Outline;
use super::wording::{self, Phrase};
use anyhow::{Result, bail};
use lessonbook_actions::Action;
use lessonbook_core::hook::{Choice, NewQuestion};
use lessonbook_format::{Language, Triggers};
use lessonbook_host::Host;
use lessonbook_text::{clip, prose};
use serde::{Deserialize, Serialize};

/// What an 80×24 screen has left for a question and its options, inside the dialog's frame.
pub const COLUMNS: usize = 75;
const ROWS: usize = 18;
pub const MOST_OFFERS: usize = 4;
/// An option's description is indented.
const LONGEST_DESCRIPTION: usize = COLUMNS - 6;

#[derive(Default, Serialize, Deserialize)]
pub struct Question {
    /// What it is about, in a few words.
    pub subject: String,
    pub text: String,
    pub offers: Vec<Offer>,
    #[serde(default)]
    is_korean: bool,
    /// For a new lesson: enough of it to know it again after a Never.
    #[serde(default)]
    pub outline: Option<Outline>,
    /// The user did not ask for it.
    #[serde(default)]
    pub is_unasked: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Offer {
    pub label: String,
    pub description: String,
    pub effect: Effect,
}

/// What choosing an option does.
#[derive(Serialize, Deserialize)]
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
    pub fn new(subject: &str, language: Language) -> Self {
        Self {
            subject: subject.to_owned(),
            is_korean: language == Language::Korean,
            ..Self::default()
        }
    }

    pub fn language(&self) -> Language {
        if self.is_korean {
            Language::Korean
        } else {
            Language::English
        }
    }

    /// The phrase in the question's language, with each value in the place of the next `{}`.
    pub fn words(&self, phrase: Phrase, values: &[&str]) -> String {
        let [english, korean] = phrase;
        let mut values = values.iter();
        let mut text = String::new();
        for piece in self.language().pick(english, korean).split("{}") {
            text += piece;
            text += values.next().unwrap_or(&"");
        }
        text
    }

    pub fn say(&mut self, phrase: Phrase, values: &[&str]) {
        self.add_line(&self.words(phrase, values));
    }

    pub fn add_line(&mut self, line: &str) {
        let is_first = self.text.is_empty();
        self.text += if is_first { "[lessonbook] " } else { "\n" };
        self.text += line;
    }

    pub fn offer(&mut self, label: Phrase, values: &[&str], effect: Effect) {
        self.offers.push(Offer {
            label: self.words(label, values),
            description: String::new(),
            effect,
        });
    }

    pub fn offer_to(&mut self, label: Phrase, values: &[&str], action: Action) {
        self.offer(label, values, Effect::Perform(Box::new(action)));
    }

    /// The three usual options. `never` is the id that the last declines.
    pub fn offer_to_save(&mut self, action: Action, never: String) {
        self.offer_to(wording::SAVE, &[], action);
        self.offer(wording::SKIP, &[], Effect::Skip);
        self.offer(wording::NEVER, &[], Effect::Never(never));
    }

    /// It is the dialog's question number `index`, from 0, of `total`.
    pub fn as_shown(&self, index: usize, total: usize) -> NewQuestion {
        let mut header = self.words(wording::HEADER, &[]);
        if total > 1 {
            header += &format!(" {}", index + 1);
        }
        let choice = |offer: &Offer| Choice {
            label: offer.label.clone(),
            description: clip(&offer.description, LONGEST_DESCRIPTION),
        };
        NewQuestion {
            index,
            header,
            text: self.text.clone(),
            choices: self.offers.iter().map(choice).collect(),
        }
    }

    /// `None` if the answer is no option, whether chosen or typed in any of our languages.
    pub fn effect_of(&self, answer: &str) -> Option<&Effect> {
        let typed = plain(answer);
        let is_one_of = |words: &[&str]| words.iter().any(|word| plain(word) == typed);
        let label = if is_one_of(&wording::WORDS_FOR_SAVE) {
            self.words(wording::SAVE, &[])
        } else if is_one_of(&wording::SKIP) {
            self.words(wording::SKIP, &[])
        } else if is_one_of(&wording::NEVER) {
            self.words(wording::NEVER, &[])
        } else {
            answer.to_owned()
        };
        let label = plain(&label);
        let offer = self
            .offers
            .iter()
            .find(|offer| plain(&offer.label) == label);
        offer.map(|offer| &offer.effect)
    }

    /// A draft is never cut to fit: the user must see all that would be written. The lines of
    /// `inherited` are not counted, since they are not the agent's to shorten.
    pub fn require_to_fit(&self, host: &dyn Host, inherited: &Triggers) -> Result<()> {
        let inherited = inherited.lines();
        let is_own = |line: &&str| !inherited.iter().any(|(_, value)| line.ends_with(value));
        let lines = self.text.lines().filter(is_own);
        let rows: usize = lines.map(|line| textwrap::wrap(line, COLUMNS).len()).sum();
        let described = self.offers.iter().filter(|it| !it.description.is_empty());
        let room = (ROWS - self.offers.len() - described.count()).min(host.rows_for_a_question());
        if rows <= room {
            return Ok(());
        }
        bail!(
            "it needs {rows} rows of {COLUMNS} columns, and an 80×24 screen has room for {room}. \
             Shorten each field to about 55 characters (27 in CJK)"
        )
    }
}

/// Without case, a closing mark, or the spaces that CJK writers place as they please.
fn plain(text: &str) -> String {
    let text = prose::fold(text);
    text.trim_end_matches(['.', '!', '~', ' ']).to_owned()
}
