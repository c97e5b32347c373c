//! The approval dialog. Before it opens we put our own exact text into it; after it we act on the
//! user's real answer.

mod answer;
mod change;
mod compose;
mod draft;
mod question;
mod reach;
mod refused_drafts;
mod wording;

use crate::budget::{Brief, Budget};
use anyhow::Result;
use compose::Composer;
use indexmap::{IndexMap, map::serde_seq};
use lessonbook_book::Session;
use lessonbook_core::hook::{Dialog, Reply};
use lessonbook_core::names::TAG;
use lessonbook_core::text;
use lessonbook_store::StateFile;
use lessonbook_store::log::or_logged;
use lessonbook_text::Redacted;
use question::Question;
use serde::{Deserialize, Serialize};

/// Esc fires no hook, so dialogs that were never answered have to be pushed out.
const MOST_OPEN: usize = 8;
/// As long as any prompt of ours.
const LONGEST_REFUSAL: usize = 1500;

/// The questions that we rewrote, by the id of their call.
#[derive(Default, Serialize, Deserialize)]
struct OpenDialogs(#[serde(with = "serde_seq")] IndexMap<String, Vec<Question>>);

const OPEN_DIALOGS: StateFile<OpenDialogs> = StateFile::named("dialogs.json");

pub fn before(session: &Session, dialog: &Dialog) -> Result<Reply> {
    let mut composer = Composer::new(session);
    let mut shown = Vec::new();
    let mut questions = Vec::new();
    let mut problems = Vec::new();
    for (index, text) in dialog.questions.iter().enumerate() {
        match composer.question(text) {
            Ok(None) => {}
            Ok(Some(question)) => {
                shown.push(question.as_shown(index, dialog.questions.len()));
                questions.push(question);
            }
            Err(problem) => problems.push(format!("Question {}: {problem}.", index + 1)),
        }
    }
    if !problems.is_empty() {
        let reason = text!("draft-refused.md", problems = problems.join(" "));
        return Ok(Reply::Deny {
            reason: Redacted::line(&reason, LONGEST_REFUSAL).to_string(),
            user: String::new(),
        });
    }
    if questions.is_empty() {
        return Ok(Reply::Silent);
    }

    or_logged(Budget::update(session, |budget| {
        let is_a_second_try = std::mem::take(&mut budget.expects_a_new_draft);
        if !is_a_second_try && questions.iter().any(|question| question.is_unasked) {
            budget.dialogs += 1;
        }
    }));
    session.state()?.update(OPEN_DIALOGS, |open| {
        let key = key_of(&dialog.call_id, questions.iter().map(|asked| &asked.text));
        open.0.shift_remove(&key);
        open.0.insert(key, questions);
        open.0.drain(..open.0.len().saturating_sub(MOST_OPEN));
    })?;
    Ok(Reply::Rewrite(shown))
}

pub fn after(session: &Session, call_id: &str, answers: &[(String, String)]) -> Result<Reply> {
    let state = session.state()?;
    if !state.has(OPEN_DIALOGS) {
        return Ok(Reply::Silent);
    }
    let key = key_of(call_id, answers.iter().map(|(asked, _)| asked));
    let Some(questions) = state.update(OPEN_DIALOGS, |open| open.0.shift_remove(&key))? else {
        return Ok(Reply::Silent);
    };
    let mut answered = Vec::new();
    let mut for_agent = Vec::new();
    let mut for_user = Vec::new();
    for question in &questions {
        let answer = answers.iter().find(|(asked, _)| *asked == question.text);
        let answer = answer.map_or("", |(_, answer)| answer);
        let outcome = answer::carry_out(session, question, answer, &mut for_user);
        let outcome = outcome.unwrap_or_else(|error| {
            for_user.push(question.words(wording::FAILED, &[&error.to_string()]));
            text!("answer/failed.md", error = error)
        });
        for_agent.push(format!("[lessonbook] \"{}\": {outcome}", question.subject));
        answered.push((question, answer));
    }
    for_user.dedup();
    for_agent.push(text!("answer/no-leave.md"));

    or_logged(Budget::update(session, |budget| {
        answer::count(budget, &answered);
        if budget.brief != Brief::OnRequest && budget.reason_to_stop(session).is_some() {
            budget.brief = Brief::OnRequest;
            for_agent.push(text!("only-on-request.md"));
        }
    }));
    Ok(Reply::Tell {
        agent: Redacted::new(&for_agent.join("\n")).to_string(),
        user: Redacted::new(&for_user.join("; ")).to_string(),
    })
}

pub fn after_choice(session: &Session, call_id: &str, option: usize) -> Result<Reply> {
    let OpenDialogs(open) = session.state()?.read(OPEN_DIALOGS)?;
    if let Some(question) = open.get(call_id).and_then(|questions| questions.last())
        && let Some(offer) = question.offers.get(option)
    {
        let answer = (question.text.clone(), offer.label.clone());
        return after(session, call_id, &[answer]);
    }
    Ok(Reply::Tell {
        agent: text!("answer/no-such-code.md"),
        user: "Lessonbook: no draft waits for that answer, so nothing was saved.".to_owned(),
    })
}

/// Where calls have no id, a dialog is known by the first of our questions in it.
fn key_of<'a>(call_id: &str, mut questions: impl Iterator<Item = &'a String>) -> String {
    let first = questions.find(|text| call_id.is_empty() && text.starts_with(TAG));
    first.map_or(call_id, String::as_str).to_owned()
}

/// A file's name and its folder's, which is enough to tell lesson files apart.
fn last_two_parts(place: &str) -> String {
    let parts: Vec<&str> = place.split('/').collect();
    parts[parts.len().saturating_sub(2)..].join("/")
}
