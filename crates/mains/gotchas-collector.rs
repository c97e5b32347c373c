fn main() -> std::process::ExitCode {
    lessonbook_hooks::gotchas_collector()
}
