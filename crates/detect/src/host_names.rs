//! All that this crate knows of Claude Code.

/// What the reasons that users read call the agent.
pub const AGENT: &str = "Claude";

/// The skill that runs a retrospective.
pub const RETROSPECTIVE_SKILL: &str = "retro";

/// The project's instructions file, in lower case.
pub const INSTRUCTIONS_FILE: &str = "claude.md";

/// The folder of the agent's throwaway files.
pub const SCRATCH_FOLDER: &str = "scratchpad";

/// Whether the host gives this file to the agent in later sessions.
pub fn is_loaded_by_host(folders: &[&str], name: &str) -> bool {
    let is_memory = folders.last() == Some(&"memory");
    let is_rule = folders
        .windows(2)
        .any(|pair| pair[0].ends_with("claude") && pair[1] == "rules");
    ["CLAUDE.md", "CLAUDE.local.md", "MEMORY.md"].contains(&name)
        || ((is_memory || is_rule) && name.ends_with(".md"))
}

/// What the user types to run a skill.
pub fn skill_command(skill: &str) -> String {
    format!("/{skill}")
}

/// The part of an MCP tool's name that names its server. `None` for any other name.
pub fn mcp_server(tool: &str) -> Option<&str> {
    let (server, _) = tool.rsplit_once("__")?;
    tool.starts_with("mcp__").then_some(server)
}
