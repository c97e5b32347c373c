use lessonbook_hooks::{Collector, collector};

fn main() -> std::process::ExitCode {
    collector(&lessonbook_host_claude_code::ClaudeCode, Collector::Gotchas)
}
