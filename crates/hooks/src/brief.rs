//! Tells the agent when and how to propose a lesson: fully at the start, and in a line at each
//! prompt.

use crate::budget::{Brief, Budget};
use anyhow::Result;
use lessonbook_book::Session;
use lessonbook_core::hook::StartSource;
use lessonbook_core::names::CLI;
use lessonbook_core::quote::length;
use lessonbook_core::text;
use lessonbook_setup::executables::cli_command;

/// Every session pays for it.
const LONGEST_BRIEF: usize = 2400;

/// Empty where nobody could answer a proposal, or the context has the brief already.
pub fn at_start(session: &Session, source: StartSource) -> Result<String> {
    let is_emptied = source == StartSource::Emptied;
    if !has_a_listener(session) {
        if is_emptied && Budget::read(session).brief != Brief::NotGiven {
            Budget::update(session, |budget| budget.brief = Brief::Owed)?;
        }
        return Ok(String::new());
    }
    let lacks_dialogs = !session.book.host.can_show_dialogs(session.places());
    Budget::update(session, |budget| {
        budget.lacks_dialogs = lacks_dialogs;
        match budget.brief {
            Brief::Given | Brief::OnRequest if !is_emptied => String::new(),
            _ => give(session, budget),
        }
    })
}

pub fn at_prompt(session: &Session) -> Result<String> {
    let budget = Budget::read(session);
    if has_a_listener(session) {
        if budget.brief == Brief::Owed {
            return Budget::update(session, |budget| give(session, budget));
        }
        if budget.reason_to_stop(session).is_none() {
            return Ok(text!("reminder.md"));
        }
    } else if *session.call.can_be_answered {
        return Ok(String::new());
    }
    if budget.brief != Brief::Given {
        return Ok(String::new());
    }
    // Esc closed the last dialog, or a mode that shows none has begun, so no answer has said this.
    Budget::update(session, |budget| budget.brief = Brief::OnRequest)?;
    Ok(text!("only-on-request.md"))
}

/// Whether this agent talks to a user who is there.
pub fn has_a_listener(session: &Session) -> bool {
    *session.call.can_be_answered
        && session.call.agent_id.is_none()
        && !lessonbook_guardrails::is_running(session)
}

fn give(session: &Session, budget: &mut Budget) -> String {
    budget.brief = match budget.reason_to_stop(session) {
        Some(_) => Brief::OnRequest,
        None => Brief::Given,
    };
    let brief = worded(session, budget, &cli_command());
    if length(&brief) <= LONGEST_BRIEF {
        return brief;
    }
    worded(session, budget, CLI)
}

fn worded(session: &Session, budget: &Budget, cli: &str) -> String {
    if budget.lacks_dialogs {
        return text!("brief-no-dialog.md", cli = cli);
    }
    let facts = session.book.host.facts();
    let (way, otherwise) = match facts.question_tool {
        "" => (text!("brief-by-reply.md"), "It asks the user itself."),
        tool => (
            text!("brief-by-dialog.md", question_tool = tool),
            "Without that tool, use your own memory.",
        ),
    };
    let form = text!("brief-form.md", way = way, cli = cli, otherwise = otherwise);
    match budget.brief {
        Brief::OnRequest => text!("brief-on-request.md", form = form),
        _ => text!(
            "brief.md",
            instructions_file = facts.instructions_file,
            form = form
        ),
    }
}
