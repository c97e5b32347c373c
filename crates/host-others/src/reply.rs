//! From a reply to what an agent can carry out. It is always JSON with the exit status 0.

use crate::adapter::{Adapter, Event, Order};
use crate::typed;
use lessonbook_core::event::Outcome;
use lessonbook_core::hook::{Hook, HookCall, Output, Reply};
use lessonbook_core::text;
use lessonbook_host::{Facts, wire};
use lessonbook_store::{StateFile, StoreError, config_folder, log, session_state};
use std::collections::BTreeMap;

/// Context that the host would have dropped, by the id of the subagent that it is for.
const POSTPONED: StateFile<BTreeMap<String, Vec<String>>> = StateFile::named("postponed.json");

pub fn output(agent: &Adapter, call: &HookCall, reply: Reply) -> Output {
    let (order, user) = order_for(agent, call, reply);
    let worded = order.map(|order| (agent.word)(&call.event_name, order));
    wire::output(worded.unwrap_or_default(), &user)
}

/// The order, and a line for the user.
fn order_for(agent: &Adapter, call: &HookCall, reply: Reply) -> (Option<Order>, String) {
    let is_stop = agent.event(&call.event_name) == Some(Event::Stop);
    let dialog = match &call.hook {
        Hook::BeforeDialog(dialog) => Some(dialog),
        _ => None,
    };
    let tell = |text: String| match log::or_logged(with_postponed(agent, call, text)) {
        text if text.is_empty() => None,
        text if is_stop => Some(Order::Continue(text)),
        text => Some(Order::Tell(within_limit(agent.facts, text))),
    };
    let order = match (reply, dialog) {
        (Reply::Silent, _) => tell(String::new()),
        (Reply::Print(text), _) => tell(text),
        (Reply::Tell { agent, user }, _) => return (tell(agent), user),
        (Reply::SendBack(text), _) => Some(Order::Continue(text)),
        (Reply::Deny { .. }, Some(draft)) if draft.input == typed::LAST_TRY => {
            let notice = "Lessonbook could not take that draft, so nothing was saved.";
            return (None, notice.to_owned());
        }
        (Reply::Deny { reason, .. }, _) if is_stop => Some(Order::Continue(reason)),
        (Reply::Deny { reason, user }, _) => return (Some(Order::Deny(reason)), user),
        (Reply::Confirm(reason), _) if (agent.can_ask)() => Some(Order::Ask(reason)),
        (Reply::Confirm(reason), _) => {
            let product = agent.facts.product;
            let reason = text!("cannot-ask.md", reason = reason, product = product);
            Some(Order::Deny(reason))
        }
        (Reply::Rewrite(questions), Some(draft)) if is_stop => {
            return (None, typed::shown(&questions[0], &draft.call_id));
        }
        (Reply::Rewrite(questions), dialog) => dialog
            .and_then(|dialog| (agent.dialogs.rewritten)(&dialog.input, questions))
            .map(Order::Rewrite),
    };
    (order, String::new())
}

/// Keeps `text` if the host would drop it now. Otherwise returns it after all that was kept.
fn with_postponed(agent: &Adapter, call: &HookCall, text: String) -> Result<String, StoreError> {
    let is_dropped = match &call.hook {
        // It is a compaction that has not happened yet.
        Hook::SessionStart(_) if agent.event(&call.event_name) != Some(Event::Start) => true,
        Hook::BeforeTool | Hook::BeforeDialog(_) if agent.drops_some_context => true,
        Hook::AfterTool(run) if run.outcome != Outcome::Ok && run.tool.script().is_none() => {
            agent.drops_some_context
        }
        Hook::AfterTool(_) | Hook::Prompt { .. } => false,
        _ => return Ok(text),
    };
    let session = call.session_id.as_deref().unwrap_or_default();
    let state = session_state(&config_folder()?, session);
    let has_work = if is_dropped {
        !text.is_empty()
    } else {
        state.has(POSTPONED)
    };
    if !has_work {
        return Ok(text);
    }
    state.update(POSTPONED, |all| {
        let subagent = call.agent_id.clone().unwrap_or_default();
        let texts = all.entry(subagent).or_default();
        // Two compactions may come with no prompt between them.
        if !text.is_empty() && !texts.contains(&text) {
            texts.push(text);
        }
        if is_dropped {
            String::new()
        } else {
            std::mem::take(texts).join("\n\n")
        }
    })
}

/// A host cuts more than is needed, and Codex cuts the middle.
fn within_limit(facts: &Facts, mut text: String) -> String {
    const MARK: &str = "…";
    if facts.length(&text) <= facts.context_limit {
        return text;
    }
    let mut length = facts.length(MARK);
    text.retain(|c| {
        length += facts.length(c.encode_utf8(&mut [0; 4]));
        length <= facts.context_limit
    });
    text + MARK
}
