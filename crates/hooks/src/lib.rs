//! What each hook does and says.

mod approval;
mod brief;
mod budget;
pub mod collect;
mod dispatch;
mod enforce;
mod floor;
mod health;
mod hints;
mod own_commands;
mod recall;
pub mod retro;
mod run;
mod watched;

pub use collect::Collector;
pub use own_commands::READ_ONLY_COMMANDS;
pub use run::is_switched_off;

use lessonbook_core::hook::{Hook, Reply};
use lessonbook_core::names::HEALTH_CHECK;
use lessonbook_host::{Adapters, Host};
use run::Program;
use std::process::ExitCode;

pub fn memory_health_check(host: &'static dyn Host) -> ExitCode {
    let program = Program {
        host,
        others: &[],
        name: HEALTH_CHECK,
        event: "UserPromptSubmit",
    };
    program.run_with_arguments("", health::once_a_session)
}

/// `lessonbook hook`: every event that the three other executables do not take.
pub fn hook(adapters: Adapters) -> ExitCode {
    let program = Program {
        host: adapters[0],
        others: &adapters[1..],
        name: "lessonbook hook",
        event: "",
    };
    program.run(dispatch::handle)
}

pub fn collector(host: &'static dyn Host, collector: Collector) -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    if let [flag, files @ ..] = &args[..]
        && flag == "--replay"
    {
        return run::finish(&collect::replay_one_stop(host, collector, files));
    }
    let program = Program {
        host,
        others: &[],
        name: collector.program(),
        event: "Stop",
    };
    program.run_with_arguments(" [--replay FILE]", |session| match &session.call.hook {
        Hook::Stop(stop) => collect::at_stop(session, stop, collector),
        _ => Ok(Reply::Silent),
    })
}
