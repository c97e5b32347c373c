//! The command line. Help and completions come from here.

use crate::commands::{edit, list, restore};
use crate::field_flags::AddOptions;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use lessonbook_core::lesson::{Promotion, Scope};
use std::path::PathBuf;

/// Stops Claude Code from repeating its mistakes.
#[derive(Parser)]
#[command(name = "lessonbook", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args, Clone, Copy)]
pub struct Format {
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}

#[derive(Args, Clone, Copy)]
pub struct Mode {
    /// Show what would change, and change nothing
    #[arg(long, global = true)]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct SetupOptions {
    /// For this repository only, in files that are not committed
    #[arg(long)]
    pub project: bool,
    #[command(flatten)]
    pub mode: Mode,
}

#[derive(Args)]
pub struct InboxOptions {
    /// Those of every project
    #[arg(long)]
    pub all: bool,
    /// The five strongest, as /retro is given them
    #[arg(long, conflicts_with_all = ["all", "json"])]
    pub retro: bool,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Args)]
pub struct ReplayOptions {
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Also print each prompt that the collectors would have sent
    #[arg(long, conflicts_with = "json")]
    pub prompts: bool,
    #[command(flatten)]
    pub format: Format,
}

#[derive(Subcommand)]
pub enum Command {
    /// Register the hooks, the two skills and a block in CLAUDE.md
    Install(SetupOptions),
    /// Remove what `install` added. Lessons stay
    Uninstall(SetupOptions),
    /// Check the set-up, and show recent hook errors and what to tidy
    Doctor {
        #[command(flatten)]
        format: Format,
    },
    /// Write one entry. With no kind, read a `[lessonbook KIND]` draft from stdin
    Add(AddOptions),
    /// List or search the entries in scope, or those in the named files
    List(list::Options),
    /// Print one entry
    Show {
        id: String,
        #[command(flatten)]
        format: Format,
    },
    /// Change an entry's fields or triggers in place, or move it to another skill
    Edit(edit::Options),
    /// Move a lesson into SKILL.md or CLAUDE.md, or make its denial permanent
    Promote {
        id: String,
        /// Where it goes [default: its own skill, or else claude-md]
        #[arg(long, value_parser = promotion_parser())]
        to: Option<Promotion>,
        #[command(flatten)]
        mode: Mode,
    },
    /// Move an entry to the archive file beside it
    Retire {
        id: String,
        #[command(flatten)]
        mode: Mode,
    },
    /// Bring back a retired lesson or a dismissed finding
    Restore(restore::Options),
    /// Reverse Lessonbook's last change to a lesson file
    Undo {
        #[command(flatten)]
        mode: Mode,
    },
    /// Move the Gotchas section of a SKILL.md into gotchas.md
    Migrate {
        /// [default: every skill in scope]
        #[arg(value_name = "SKILL")]
        skills: Vec<String>,
        #[command(flatten)]
        mode: Mode,
    },
    /// Show the project's waiting findings, strongest first
    Inbox(InboxOptions),
    /// Decline a finding for good
    Dismiss {
        id: String,
        #[command(flatten)]
        mode: Mode,
    },
    /// Search past transcripts, and fill each project's inbox
    Mine {
        /// Transcripts, or folders of them [default: all under the config folder]
        #[arg(value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        mode: Mode,
        #[command(flatten)]
        format: Format,
    },
    /// Walk transcripts Stop by Stop and explain each finding. Writes nothing
    Replay(ReplayOptions),
    /// Show what each lesson has done
    Stats {
        #[command(flatten)]
        format: Format,
    },
    /// Show this worktree's latest guardrails loop
    Loop {
        #[command(flatten)]
        format: Format,
    },
    /// Print a completion script
    Completions { shell: clap_complete::Shell },
    /// Handle one hook event, given as JSON on stdin. Claude Code runs this
    Hook,
}

impl SetupOptions {
    pub fn scope(&self) -> Scope {
        if self.project {
            Scope::Project
        } else {
            Scope::User
        }
    }
}

fn promotion_parser() -> impl TypedValueParser<Value = Promotion> {
    let names = PossibleValuesParser::new(Promotion::ALL.map(Promotion::name));
    names.try_map(|name| Promotion::named(&name).ok_or("unknown place"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::CommandFactory;

    #[test]
    fn no_command_that_claude_may_run_unasked_changes_a_file() {
        Cli::command().debug_assert();
        for command in Cli::command()
            .get_subcommands()
            .filter(|command| command.get_name() != "hook")
        {
            let changes_files = command.get_arguments().any(|arg| arg.get_id() == "dry_run");
            assert_ne!(
                lessonbook_hooks::READ_ONLY_COMMANDS.contains(&command.get_name()),
                changes_files,
                "{command}"
            );
        }
    }
}
