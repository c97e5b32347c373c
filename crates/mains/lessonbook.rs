fn main() -> std::process::ExitCode {
    lessonbook_cli::main()
}
