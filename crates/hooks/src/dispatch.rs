//! `lessonbook hook`: from an event to the part that handles it.

use crate::{approval, brief, collect, enforce, hints, own_commands, recall, retro};
use anyhow::Result;
use lessonbook_book::Session;
use lessonbook_core::call::{Act, ToolCall};
use lessonbook_core::event::{Outcome, Tool, ToolRun};
use lessonbook_core::hook::{Dialog, Hook, Reply, StartSource, Stop};
use lessonbook_core::names::{ONLY_FINISH, ONLY_LOOP};
use lessonbook_detect::Failure;
use lessonbook_guardrails as guardrails;
use lessonbook_host::OurSkill;
use lessonbook_store::log::or_logged;

pub fn handle(session: &Session) -> Result<Reply> {
    match &session.call.hook {
        Hook::SessionStart(source) => Ok(session_start(session, *source)),
        Hook::SubagentStart => Ok(Reply::context(recall::at_start(session, 0).text)),
        Hook::SessionEnd => collect::catch_up(session).map(|()| Reply::Silent),
        Hook::Expansion { name, args } => typed_command(session, name, args),
        Hook::BeforeTool => match &session.call.tool {
            Some(tool) => before_tool(session, tool),
            None => Ok(Reply::Silent),
        },
        Hook::LateResult(run) => Ok(Reply::context(
            recall::after_result(session, run, None).unwrap_or_default(),
        )),
        Hook::AfterTool(run) => Ok(Reply::context(after_tool(session, run))),
        Hook::BeforeDialog(dialog) => before_dialog(session, dialog),
        Hook::Answers { call_id, answers } => {
            if let Some(tool) = &session.call.tool {
                recall::note_call(session, tool);
            }
            approval::after(session, call_id, answers)
        }
        Hook::Choice { call_id, option } => approval::after_choice(session, call_id, *option),
        Hook::Stop(stop) => at_stop(session, stop),
        // The loop that it starts is not running yet.
        Hook::Prompt {
            command: Some(name),
        } if our_skill(session, name) == Some(OurSkill::Loop) => Ok(Reply::Silent),
        Hook::Prompt { .. } => {
            or_logged(recall::before_turn(session));
            brief::at_prompt(session).map(Reply::context)
        }
        Hook::Other => Ok(Reply::Silent),
    }
}

/// Claude Code runs it twice: the loop must hold the turn, and a finish must run in the background.
fn at_stop(session: &Session, stop: &Stop) -> Result<Reply> {
    let is_given = |job: &str| std::env::args_os().any(|argument| argument == job);
    let reply = if is_given(ONLY_FINISH) {
        Reply::Silent
    } else {
        guardrails::at_stop(session, stop)
    };
    if is_given(ONLY_LOOP) || !matches!(reply, Reply::Silent) {
        return Ok(reply);
    }
    Ok(recall::at_finish(session, stop)?.map_or(Reply::Silent, Reply::SendBack))
}

fn session_start(session: &Session, source: StartSource) -> Reply {
    let mut loop_rules = String::new();
    if source == StartSource::Emptied {
        recall::forget_context(session);
        loop_rules = guardrails::reminder(session);
    } else {
        or_logged(recall::before_turn(session));
    }
    let brief = or_logged(brief::at_start(session, source));
    let facts = session.book.host.facts();
    let lessons = recall::at_start(session, facts.length(&loop_rules) + facts.length(&brief));
    if source == StartSource::Fork {
        or_logged(recall::note_fork(session));
    }
    let user = lessons.notice(session.places());
    let user = user.unwrap_or_else(|| or_logged(retro::daily_notice(session)));
    or_logged(session.prune_old_ones());
    Reply::Tell {
        agent: paragraphs([loop_rules, brief, lessons.text]),
        user,
    }
}

fn typed_command(session: &Session, name: &str, args: &str) -> Result<Reply> {
    match our_skill(session, name) {
        Some(OurSkill::Loop) => Ok(guardrails::command(session, args)),
        Some(OurSkill::Retro) => retro::begin(session),
        Some(OurSkill::Enforce) => enforce::begin(session),
        None => {
            note_skill_call(session, name);
            recall::catch_up(session);
            Ok(Reply::context(recall::with_skill(session, name)))
        }
    }
}

/// Using a skill reads its file, whether the agent or the user named it.
fn note_skill_call(session: &Session, name: &str) {
    let typed = ToolCall {
        act: Act::UseSkill(name.to_owned()),
        ..ToolCall::default()
    };
    recall::note_call(session, session.call.tool.as_ref().unwrap_or(&typed));
}

fn our_skill(session: &Session, name: &str) -> Option<OurSkill> {
    session.book.host.our_skill(session.places(), name)
}

fn before_tool(session: &Session, tool: &ToolCall) -> Result<Reply> {
    if let Act::UseSkill(name) = &tool.act {
        // A forked skill's subagent starts before the call ends, and is not told its skill.
        or_logged(recall::note_skill(session, name));
    }
    let of_lessons = recall::before_call(session, tool);
    let ours = tool
        .script()
        .and_then(|(script, dialect)| own_commands::confirmation(script, dialect));
    Ok(match (of_lessons, ours) {
        (Reply::Confirm(guard), Some(Reply::Confirm(ours))) => {
            Reply::Confirm(paragraphs([ours, guard]))
        }
        (denial @ Reply::Deny { .. }, _) => denial,
        (of_lessons, ours) => ours.unwrap_or(of_lessons),
    })
}

/// No lesson stands before our own dialog, which is a way to change that lesson.
fn before_dialog(session: &Session, dialog: &Dialog) -> Result<Reply> {
    match (approval::before(session, dialog)?, &session.call.tool) {
        (Reply::Silent, Some(tool)) => Ok(recall::before_call(session, tool)),
        (ours, _) => Ok(ours),
    }
}

fn after_tool(session: &Session, run: &ToolRun) -> String {
    match (&run.tool, run.outcome) {
        (Tool::Skill { name }, Outcome::Ok) => {
            note_skill_call(session, name);
            recall::catch_up(session);
            return recall::with_skill(session, name);
        }
        (_, Outcome::Refused | Outcome::Protocol) => return String::new(),
        _ => {}
    }
    let failure = Failure::of(run, &session.book.config().patterns);
    let hint = hints::after_result(session, run, failure.as_ref());
    let lessons = recall::after_result(session, run, failure.as_ref());
    let known = lessons.or_else(|| or_logged(hints::last_time(session, &failure?)));
    paragraphs([known, hint].map(Option::unwrap_or_default))
}

fn paragraphs(texts: impl IntoIterator<Item = String>) -> String {
    let texts: Vec<String> = texts.into_iter().filter(|text| !text.is_empty()).collect();
    texts.join("\n\n")
}
