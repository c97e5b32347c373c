//! The flags that several commands have.

use clap::Args;
use lessonbook_format::Scope;
use lessonbook_host::{Adapters, Agent, Setup};
use strum::VariantNames;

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
    /// The agent to do it for. It may be repeated
    #[arg(long, value_name = "NAME", default_value = "claude")]
    #[arg(value_parser = Agent::VARIANTS.to_vec())]
    agent: Vec<String>,
    #[command(flatten)]
    pub mode: Mode,
}

impl SetupOptions {
    /// The adapters that were named, and the others.
    pub fn chosen(&self, adapters: Adapters) -> (Vec<&'static dyn Setup>, Vec<&'static dyn Setup>) {
        let is_named = |adapter: &&dyn Setup| {
            self.agent
                .iter()
                .any(|name| name == adapter.facts().agent.name())
        };
        adapters.iter().copied().partition(is_named)
    }

    pub fn scope(&self) -> Scope {
        if self.project {
            Scope::Project
        } else {
            Scope::User
        }
    }
}
