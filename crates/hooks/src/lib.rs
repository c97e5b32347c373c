//! What each hook does.

mod approval;
pub mod collect;
pub mod guardrails;
mod health;
mod own_commands;
mod recall;
pub mod retro;
mod run;
mod wording;

pub use own_commands::READ_ONLY_COMMANDS;
pub use run::is_switched_off;

use collect::Collector;
use lessonbook_book::{Book, BookError};
use lessonbook_host::{Hook, HookCall, Reply, StartSource, Tool};
use run::Session;
use std::process::ExitCode;

pub fn gotchas_collector() -> ExitCode {
    collector(Collector::Gotchas, "gotchas-collector")
}

pub fn knowledge_collector() -> ExitCode {
    collector(Collector::Knowledge, "knowledge-collector")
}

fn collector(collector: Collector, name: &'static str) -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    match &args[..] {
        [flag, files @ ..] if flag == "--replay" => {
            collect::replay_one_stop(collector, name, files)
        }
        _ => run::executable(name, " [--replay FILE]", "Stop", |session| {
            match &session.call.hook {
                Hook::Stop(stop) => collect::at_stop(session, stop, collector),
                _ => Ok(Reply::Silent),
            }
        }),
    }
}

pub fn memory_health_check() -> ExitCode {
    run::executable(
        "memory-health-check",
        "",
        "UserPromptSubmit",
        health::once_a_session,
    )
}

/// `lessonbook hook`: every event that the three other executables do not take.
pub fn hook() -> ExitCode {
    run::hook("lessonbook hook", "", dispatch)
}

fn dispatch(session: &Session) -> Result<Reply, BookError> {
    let HookCall { hook, .. } = session.call;
    match hook {
        Hook::SessionStart(source) => {
            let signs = if *source == StartSource::Emptied {
                guardrails::reminder(session)
            } else {
                String::new()
            };
            let lessons = recall::at_start(session, *source, wording::length(&signs));
            let user = run::or_logged(retro::daily_notice(session));
            run::or_logged(prune_old_sessions(&session.book));
            Ok(Reply::Tell {
                claude: [signs, lessons].join("\n").trim().to_owned(),
                user,
            })
        }
        Hook::SubagentStart => Ok(Reply::context(recall::at_start(
            session,
            StartSource::StartupOrResume,
            0,
        ))),
        Hook::SessionEnd => collect::catch_up(session).map(|()| Reply::Silent),
        Hook::Expansion { name, args } if name == guardrails::SKILL => {
            Ok(guardrails::command(session, args))
        }
        Hook::Expansion { name, .. } if name == retro::SKILL && retro::is_ours(&session.book) => {
            retro::begin(session)
        }
        Hook::Expansion { name, .. } => Ok(Reply::context(recall::with_skill(session, name))),
        Hook::BeforeTool(call) => match (&call.dialog, &call.tool) {
            (Some(dialog), _) => approval::before(session, &call.id, dialog),
            // A forked skill's subagent starts before the call ends, and is not told which skill it runs.
            (_, Tool::Skill { name }) => recall::note_skill(session, name).map(|()| Reply::Silent),
            (
                _,
                Tool::Shell {
                    command,
                    powershell,
                    ..
                },
            ) => {
                let dialect = if *powershell {
                    lessonbook_shell::Dialect::PowerShell
                } else {
                    lessonbook_shell::Dialect::Posix
                };
                let denial = recall::before_command(session, command, dialect);
                Ok(denial
                    .or_else(|| own_commands::confirmation(command, dialect))
                    .unwrap_or(Reply::Silent))
            }
            _ => Ok(Reply::Silent),
        },
        Hook::AfterTool(run) => Ok(Reply::context(match &run.tool {
            Tool::Skill { name } if run.outcome == lessonbook_host::Outcome::Ok => {
                recall::with_skill(session, name)
            }
            _ => recall::after_result(session, run),
        })),
        Hook::Answers { call_id, answers } => approval::after(session, call_id, answers),
        Hook::Stop(stop) => Ok(guardrails::at_stop(session, stop)),
        Hook::Prompt | Hook::Other => Ok(Reply::Silent),
    }
}

fn prune_old_sessions(book: &Book) -> Result<(), BookError> {
    const KEPT_FOR: std::time::Duration = std::time::Duration::from_secs(30 * 24 * 60 * 60);
    if book.take_turn("prune", 1)? {
        book.places.state().child("sessions").prune(KEPT_FOR);
    }
    Ok(())
}
