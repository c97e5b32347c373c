fn main() -> std::process::ExitCode {
    lessonbook_hooks::gotchas_collector(&lessonbook_claude_code::ClaudeCode)
}
