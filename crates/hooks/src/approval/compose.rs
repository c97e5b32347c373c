//! From the proposals of one dialog to the questions that the user sees.

use super::question::{Effect, MOST_OFFERS, Question};
use super::wording;
use crate::budget::Budget;
use anyhow::Result;
use lessonbook_actions::{Action, Plan};
use lessonbook_book::{Book, Session};
use lessonbook_format::Proposal;
use lessonbook_instructions::export;
use lessonbook_store::{Changes, Places};
use lessonbook_text::printable;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

/// For all the questions of a dialog, which should open within a second.
const TIME_FOR_REPLAYS: Duration = Duration::from_millis(600);
/// Longer than a finding's id, so that the two can share the list of what was declined.
pub const DECLINED_ID_DIGITS: usize = 10;
pub const DECLINED: &str = "the user has declined this for good. \
    Unless they have just asked for it (`asked: yes`), drop it";

pub struct Composer<'a> {
    pub session: &'a Session<'a>,
    pub book: &'a Book,
    pub places: &'a Places,
    /// The files as they would be if every earlier question of the dialog were saved.
    pub earlier: Plan<'a>,
    pub end_of_replays: Instant,
}

impl<'a> Composer<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self {
            session,
            book: &session.book,
            places: session.places(),
            earlier: Plan::new(&session.book, Changes::rehearsal(session.places())),
            end_of_replays: Instant::now() + TIME_FOR_REPLAYS,
        }
    }

    /// `None` if the text is no proposal.
    pub fn question(&mut self, text: &str) -> Result<Option<Question>> {
        let (text, is_asked_for) = without_asked_line(text);
        let mut question = match Proposal::parse(&text).transpose()? {
            Some(Proposal::Add(draft)) => self.about_a_draft(draft, is_asked_for)?,
            Some(change) => self.about_a_change(&change, is_asked_for)?,
            None => return Ok(None),
        };
        question.is_unasked = !is_asked_for && !self.is_in_a_review();
        if let Effect::Perform(action) = &question.offers[0].effect {
            self.earlier.add(action)?;
        }
        Ok(Some(question))
    }

    pub fn is_in_a_review(&self) -> bool {
        Budget::read(self.session).is_in_a_review(self.session)
    }

    /// Offers to end a review, and names each export that an option would touch.
    pub fn finish(&self, question: &mut Question) {
        if question.offers.len() < MOST_OFFERS && self.is_in_a_review() {
            question.offer(wording::END, &[], Effect::EndRetro);
        }
        let (mut updated, mut left) = (BTreeSet::new(), BTreeSet::new());
        for offer in &question.offers {
            if let Effect::Perform(action) = &offer.effect
                && let Ok(mut changes) = self.changes_of(action)
            {
                for (path, outcome) in export::keep_up(self.places, &mut changes) {
                    match outcome {
                        Ok(()) => updated.insert(self.places.show(&path)),
                        Err(_) => left.insert(self.places.show(&path)),
                    };
                }
            }
        }
        for (phrase, names) in [
            (wording::UPDATES_EXPORT, updated),
            (wording::LEAVES_EXPORT, left),
        ] {
            if !names.is_empty() {
                question.say(phrase, &[&Vec::from_iter(names).join(", ")]);
            }
        }
    }

    /// What an action would do to the files as they are on disk.
    pub fn changes_of(&self, action: &Action) -> Result<Changes<'a>> {
        let mut plan = Plan::new(self.book, Changes::rehearsal(self.places));
        plan.add(action)?;
        Ok(plan.changes)
    }

    /// Shows the lines that an action would write, other than to an archive.
    pub fn show_writes(&self, question: &mut Question, action: &Action) -> Result<()> {
        for change in self.changes_of(action)?.planned() {
            let added = printable(&change.added_lines().join("\n"));
            let is_archive = change.path.to_string_lossy().ends_with(".archive.md");
            if !added.is_empty() && !is_archive {
                question.say(wording::WRITES_IN, &[&self.places.show(&change.path)]);
                question.add_line(&added);
            }
        }
        Ok(())
    }
}

/// The proposal without its `asked:` line, and whether that says that the user asked for it. Only
/// the agent knows what the user's words meant.
fn without_asked_line(text: &str) -> (String, bool) {
    let mut is_asked_for = false;
    let mut lines = Vec::new();
    for line in text.lines() {
        let plain = line.trim_matches(['-', '*', '`', ' ']).to_lowercase();
        match plain.strip_prefix("asked:") {
            Some(value) => is_asked_for |= !matches!(value.trim(), "no" | "false"),
            None => lines.push(line),
        }
    }
    (lines.join("\n"), is_asked_for)
}
