//! `lessonbook completions`.

use crate::args::Cli;
use crate::output;
use anyhow::Result;
use clap::CommandFactory;
use lessonbook_core::names::CLI;

pub fn run(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), CLI, &mut script);
    output::write(&String::from_utf8(script)?);
    Ok(())
}
