fn main() -> std::process::ExitCode {
    lessonbook_hooks::knowledge_collector()
}
