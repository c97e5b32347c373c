//! The approval dialog. Before it opens we put our own exact text into it; after it we act on the
//! user's real answer.

mod answer;
mod compose;
mod question;

use compose::Composer;
use lessonbook_book::store::Stored;
use lessonbook_book::{BookError, Session};
use lessonbook_core::hook::{Dialog, Reply};
use lessonbook_core::lesson::Proposal;
use lessonbook_core::text;
use lessonbook_text::{Redacted, keep_last};
use question::Question;
use serde::{Deserialize, Serialize};

/// Esc fires no hook, so dialogs that were never answered have to be pushed out.
const MOST_OPEN: usize = 8;
/// As long as any prompt of ours.
const LONGEST_REFUSAL: usize = 1500;

/// The questions that we rewrote, by the id of their call.
#[derive(Default, Serialize, Deserialize)]
struct OpenDialogs(Vec<(String, Vec<Question>)>);

impl Stored for OpenDialogs {
    const NAME: &'static str = "dialogs.json";
}

pub fn before(session: &Session, dialog: &Dialog) -> Result<Reply, BookError> {
    let texts = dialog.questions.iter().enumerate();
    let proposals: Vec<_> = texts
        .filter_map(|(index, text)| Some((index, Proposal::parse(text)?)))
        .collect();
    if proposals.is_empty() {
        return Ok(Reply::Silent);
    }
    let mut composer = Composer::new(session)?;
    let mut shown = Vec::new();
    let mut questions = Vec::new();
    let mut problems = Vec::new();
    for (index, proposal) in proposals {
        let proposal = proposal.map_err(BookError::from);
        match proposal.and_then(|proposal| composer.question(proposal)) {
            Ok(question) => {
                let header = match dialog.questions.len() {
                    1 => "Lesson".to_owned(),
                    _ => format!("Lesson {}", index + 1),
                };
                shown.push(question.as_shown(index, header));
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
    session.state()?.update(|open: &mut OpenDialogs| {
        open.take(&dialog.call_id);
        open.0.push((dialog.call_id.clone(), questions));
        keep_last(&mut open.0, MOST_OPEN);
    })?;
    Ok(Reply::Rewrite(shown))
}

pub fn after(
    session: &Session,
    call_id: &str,
    answers: &[(String, String)],
) -> Result<Reply, BookError> {
    let state = session.state()?;
    if !state.has::<OpenDialogs>() {
        return Ok(Reply::Silent);
    }
    let Some(questions) = state.update(|open: &mut OpenDialogs| open.take(call_id))? else {
        return Ok(Reply::Silent);
    };
    let mut for_agent = Vec::new();
    let mut for_user = Vec::new();
    for question in &questions {
        let answer = answers.iter().find(|(asked, _)| *asked == question.text);
        let answer = answer.map_or("", |(_, answer)| answer);
        let outcome = answer::settle(&session.book, question, answer);
        for_agent.push(format!(
            "[lessonbook] \"{}\": {}",
            question.subject, outcome.for_agent
        ));
        for_user.extend(outcome.for_user);
    }
    for_agent.push(text!("answer/no-leave.md"));
    Ok(Reply::Tell {
        agent: Redacted::new(&for_agent.join("\n")).to_string(),
        user: Redacted::new(&for_user.join("\n")).to_string(),
    })
}

impl OpenDialogs {
    fn take(&mut self, call_id: &str) -> Option<Vec<Question>> {
        let index = self.0.iter().position(|(id, _)| id == call_id)?;
        Some(self.0.remove(index).1)
    }
}
