//! The approval dialog. Before it opens we put our own exact text into it; after it we act on the user's real answer.

mod question;

use crate::run::Session;
use lessonbook_book::{Action, Book, BookError};
use lessonbook_host::{Choice, Dialog, Reply};
use lessonbook_lessons::Proposal;
use lessonbook_store::{Changes, Stored};
use lessonbook_text::{Redacted, keep_last};
use question::Composer;
use serde::{Deserialize, Serialize};

/// Esc fires no hook, so dialogs that were never answered have to be pushed out.
const MOST_KEPT: usize = 8;
const NO_LEAVE: &str = "This answer gives no leave to do anything else.";

/// What choosing an option does.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Effect {
    Perform(Box<Action>),
    Skip,
    /// With the id to decline.
    Never(String),
    Rename,
    EndRetro,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Offer {
    label: String,
    description: String,
    effect: Effect,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Question {
    /// What it is about, in a few words.
    subject: String,
    text: String,
    offers: Vec<Offer>,
}

/// The questions that we rewrote, by the id of their call.
#[derive(Default, Serialize, Deserialize)]
struct Kept(Vec<(String, Vec<Question>)>);

impl Stored for Kept {
    const NAME: &'static str = "dialogs.json";
}

pub fn before(session: &Session, call_id: &str, dialog: &Dialog) -> Result<Reply, BookError> {
    let texts = dialog.questions();
    let proposals: Vec<_> = texts
        .iter()
        .enumerate()
        .filter_map(|(index, text)| Some((index, Proposal::parse(text)?)))
        .collect();
    if proposals.is_empty() {
        return Ok(Reply::Silent);
    }
    let mut composer = Composer::new(session)?;
    let (mut rewritten, mut questions, mut problems) = (dialog.clone(), Vec::new(), Vec::new());
    for (index, proposal) in proposals {
        match proposal
            .map_err(BookError::from)
            .and_then(|proposal| composer.question(proposal))
        {
            Ok(question) => {
                let choice = |offer: &Offer| Choice {
                    label: offer.label.clone(),
                    description: offer.description.clone(),
                };
                let header = if texts.len() == 1 {
                    "Lesson".to_owned()
                } else {
                    format!("Lesson {}", index + 1)
                };
                rewritten.replace(
                    index,
                    &header,
                    &question.text,
                    &question.offers.iter().map(choice).collect::<Vec<_>>(),
                );
                questions.push(question);
            }
            Err(problem) => problems.push(format!("Question {}: {problem}.", index + 1)),
        }
    }
    if !problems.is_empty() {
        let reason = format!(
            "[lessonbook] Nothing was shown or saved. {} Mend or drop that, and ask again if anything is left.",
            problems.join(" ")
        );
        return Ok(Reply::Deny {
            reason: Redacted::line(&reason, 1500).to_string(),
            user: String::new(),
        });
    }
    session.state()?.update(|kept: &mut Kept| {
        kept.0.retain(|(id, _)| id != call_id);
        kept.0.push((call_id.to_owned(), questions));
        keep_last(&mut kept.0, MOST_KEPT);
    })?;
    Ok(Reply::Rewrite(rewritten))
}

pub fn after(
    session: &Session,
    call_id: &str,
    answers: &[(String, String)],
) -> Result<Reply, BookError> {
    let state = session.state()?;
    let take = |kept: &mut Kept| {
        kept.0
            .iter()
            .position(|(id, _)| id == call_id)
            .map(|index| kept.0.remove(index).1)
    };
    let Some(questions) = state
        .has::<Kept>()
        .then(|| state.update(take))
        .transpose()?
        .flatten()
    else {
        return Ok(Reply::Silent);
    };
    let (mut claude, mut user) = (Vec::new(), Vec::new());
    for question in &questions {
        let answer = answers
            .iter()
            .find(|(asked, _)| *asked == question.text)
            .map(|(_, answer)| answer.as_str());
        let (for_claude, for_user) = settle(&session.book, question, answer.unwrap_or_default());
        claude.push(format!(
            "[lessonbook] \"{}\": {for_claude}",
            question.subject
        ));
        user.extend(for_user);
    }
    claude.push(NO_LEAVE.to_owned());
    let shown = |lines: Vec<String>| Redacted::new(&lines.join("\n")).to_string();
    Ok(Reply::Tell {
        claude: shown(claude),
        user: shown(user),
    })
}

/// Does what the answer says. Returns what to tell Claude, and the user.
fn settle(book: &Book, question: &Question, answer: &str) -> (String, Option<String>) {
    let failed = |error: BookError| {
        (
            format!("It could not be done: {error}. Tell the user."),
            Some(format!("Lessonbook changed nothing: {error}")),
        )
    };
    let said = |text: &str| (text.to_owned(), None);
    match question
        .offers
        .iter()
        .find(|offer| offer.label == answer)
        .map(|offer| &offer.effect)
    {
        Some(Effect::Perform(action)) => match Changes::begin(&book.places)
            .map_err(BookError::from)
            .and_then(|changes| book.perform(action, changes))
        {
            Ok(summary) => (
                format!("{summary}. That is Lessonbook's confirmation: run no command for it."),
                Some(format!("{summary}. `lessonbook undo` reverses it.")),
            ),
            Err(error) => failed(error),
        },
        Some(Effect::Never(id)) => crate::collect::decline(book, id).map_or_else(failed, |()| {
            said("Declined for good. Nothing was written; do not propose it again.")
        }),
        Some(Effect::Skip) => {
            said("Skipped. Nothing was written; do not propose it again in this session.")
        }
        Some(Effect::Rename) => said(
            "Nothing was written. The user wants the old note kept: propose this one again under another name.",
        ),
        Some(Effect::EndRetro) => said(
            "Nothing was written. The user has ended the retrospective: propose nothing more, and close with what was saved and where.",
        ),
        None if answer.trim().is_empty() => {
            said("There was no answer, so nothing was written. Do not save it another way.")
        }
        None => said(&format!(
            "Nothing was written. The user typed an edit request: \"{}\". If it asks for a change, propose the changed draft in the same form.",
            Redacted::line(answer, 1000)
        )),
    }
}
