//! What an edited file is, going by its path.

fn parts(path: &str) -> (Vec<String>, String) {
    let mut folders: Vec<String> = path.split(['/', '\\']).map(str::to_owned).collect();
    let name = folders.pop().unwrap_or_default();
    (folders, name)
}

fn extension(name: &str) -> String {
    name.rsplit_once('.')
        .map_or("", |(_, extension)| extension)
        .to_ascii_lowercase()
}

/// Code and its configuration, as against prose, data and Claude's own notes.
pub fn is_source_file(path: &str) -> bool {
    const NOT_SOURCE: [&str; 14] = [
        "md",
        "mdx",
        "markdown",
        "txt",
        "rst",
        "adoc",
        "org",
        "tex",
        "csv",
        "tsv",
        "log",
        "lock",
        "svg",
        "gitignore",
    ];
    let (folders, name) = parts(path);
    let is_prose = [
        "LICENSE",
        "README",
        "NOTICE",
        "CHANGELOG",
        "AUTHORS",
        "COMMIT_EDITMSG",
        "",
    ]
    .contains(&name.as_str());
    let is_scratch = folders.iter().any(|folder| folder == "scratchpad");
    name == "CMakeLists.txt"
        || !(NOT_SOURCE.contains(&extension(&name).as_str()) || is_prose || is_scratch)
}

/// Settings of tools, whose edit can be a trap's fix, where an edit of code is only iteration.
pub fn is_settings_file(path: &str) -> bool {
    let (_, name) = parts(path);
    name.starts_with('.')
        || name.contains(".config.")
        || [
            "json",
            "toml",
            "yaml",
            "yml",
            "ini",
            "cfg",
            "properties",
            "nix",
        ]
        .contains(&extension(&name).as_str())
}

/// `path` is best given from the project's root.
pub fn is_test_file(path: &str) -> bool {
    const CODE: [&str; 24] = [
        "rs", "go", "py", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "rb", "java", "kt",
        "scala", "cs", "swift", "c", "cc", "cpp", "php", "exs", "dart", "sh", "bats",
    ];
    let (folders, name) = parts(path);
    let stem = name.rsplit_once('.').map_or("", |(stem, _)| stem);
    let by_name = stem
        .split(['_', '.', '-'])
        .any(|word| ["test", "tests", "spec"].contains(&word))
        || ["Test", "Tests", "Spec"]
            .iter()
            .any(|ending| stem.ends_with(ending));
    let by_folder = folders
        .iter()
        .any(|folder| ["test", "tests", "__tests__", "spec"].contains(&folder.as_str()));
    (by_name || by_folder) && CODE.contains(&extension(&name).as_str())
}

/// A file that Claude is given in later sessions.
pub fn is_instruction_file(path: &str) -> bool {
    let (folders, name) = parts(path);
    let names = [
        "CLAUDE.md",
        "CLAUDE.local.md",
        "AGENTS.md",
        "MEMORY.md",
        "gotchas.md",
        "knowledge.md",
        "lessons.md",
    ];
    let in_folder = folders.last().is_some_and(|folder| folder == "memory")
        || folders
            .windows(2)
            .any(|pair| pair[0].ends_with("claude") && pair[1] == "rules");
    names.contains(&name.as_str()) || (in_folder && name.ends_with(".md"))
}
