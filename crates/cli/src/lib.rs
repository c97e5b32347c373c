//! The `lessonbook` command.

mod add;
mod args;
mod doctor;
mod inbox;
mod life_cycle;
mod list;
mod loop_status;
mod mine;
mod output;
mod replay;
mod setup;
mod stats;
mod undo;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use lessonbook_book::Book;
use std::process::ExitCode;

pub fn main() -> ExitCode {
    // Before clap: it runs on every tool call, and a usage error's exit status 2 would block the call.
    let mut args = std::env::args_os().skip(1);
    if args.next().is_some_and(|arg| arg == "hook")
        && args.next().is_none_or(|arg| arg != "--help" && arg != "-h")
    {
        return lessonbook_hooks::hook();
    }
    match run(Cli::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::complain(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> anyhow::Result<()> {
    let is_doctor = matches!(command, Command::Doctor { .. });
    let warn = |book: &Book| {
        book.config()
            .problems
            .iter()
            .filter(|_| !is_doctor)
            .for_each(|problem| output::complain(problem))
    };
    let book = || Book::open(None).inspect(warn);
    match command {
        Command::Install(options) => setup::install(&book()?, &options),
        Command::Uninstall(options) => setup::uninstall(&book()?, &options),
        Command::Doctor { format } => doctor::run(&book()?, format),
        Command::Add(options) => add::run(&book()?, &options),
        Command::List { files, format } => list::list(&book()?, &files, format),
        Command::Show { id, format } => list::show(&book()?, &id, format),
        Command::Promote { id, to, mode } => life_cycle::promote(&book()?, &id, to, mode),
        Command::Retire { id, mode } => life_cycle::retire(&book()?, &id, mode),
        Command::Undo { mode } => undo::run(&book()?, mode),
        Command::Migrate { skills, mode } => life_cycle::migrate(&book()?, &skills, mode),
        Command::Inbox { retro: true, .. } => inbox::for_retro(&book()?),
        Command::Inbox { all, format, .. } => inbox::show(&book()?, all, format),
        Command::Dismiss { id, mode } => inbox::dismiss(&book()?, &id, mode),
        Command::Mine {
            paths,
            mode,
            format,
        } => mine::run(&book()?, &paths, mode, format),
        Command::Replay {
            files,
            prompts,
            format,
        } => replay::run(&book()?, &files, prompts, format),
        Command::Stats { format } => stats::run(&book()?, format),
        Command::Loop { format } => loop_status::run(&book()?, format),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "lessonbook", &mut script);
            output::write(&String::from_utf8_lossy(&script));
            Ok(())
        }
        Command::Hook => unreachable!("it is run before the arguments are parsed"),
    }
}
