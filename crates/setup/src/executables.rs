//! Our four executables, and the shell commands that run them.

use anyhow::{Context, Result, ensure};
use lessonbook_core::names::{CLI, PROGRAMS};
use lessonbook_store::{EXECUTABLE_MARK, Places, StoreError, real_path};
use lessonbook_text::{shell_word, with_slashes};
use serde_json::{Value, json};
use std::env;
use std::path::{Path, PathBuf};

/// A file of our state with one line: the folder that the latest `install` used. The plugin's
/// shell script reads it.
const NOTED_FOLDER: &str = "executables-folder";

/// The folder with our four executables. A package manager's links outlive the versioned folder
/// that they lead to, so the way by which we were started is preferred to the real place.
pub fn installed_folder() -> Result<PathBuf> {
    let own = env::current_exe()
        .and_then(dunce::canonicalize)
        .context("cannot find this executable")?;
    let started_as = env::args_os().next().map(std::path::absolute);
    let on_path = which::which_all(CLI).into_iter().flatten();
    let mut ways = Vec::new();
    for candidate in started_as.into_iter().flatten().chain(on_path) {
        let folder = candidate.parent().unwrap_or(&candidate);
        let is_plain = folder.is_absolute() && !folder.iter().any(|part| part == "..");
        if is_plain && is_same_file(&file_in(folder, CLI), &own) && holds_all(folder) {
            ways.push(folder.to_owned());
        }
    }
    if let Some(best) = ways.into_iter().min_by_key(|way| is_in_python_env(way)) {
        return Ok(best);
    }
    let folder = own.parent().unwrap_or(&own);
    ensure!(
        holds_all(folder),
        "{} does not hold all four executables; keep them in one folder",
        folder.display()
    );
    Ok(folder.to_owned())
}

/// Whether the executables in `folder` may vanish without the user meaning to uninstall us.
pub fn is_fleeting(places: &Places, folder: &Path) -> bool {
    let cli = real_path(&file_in(folder, CLI));
    // On macOS these are two folders.
    let temporary = [env::temp_dir(), "/tmp".into()].map(|folder| real_path(&folder));
    // A copy in a temporary config folder would last no longer.
    let config = real_path(&places.config);
    let is_temporary = temporary
        .iter()
        .any(|top| cli.starts_with(top) && !config.starts_with(top));
    is_temporary || is_in_python_env(folder) || cli.iter().any(|part| part == "node_modules")
}

/// `uvx` and `pipx run` use one in their cache. `uv tool install` and `pipx install` link to theirs
/// from a lasting folder.
fn is_in_python_env(folder: &Path) -> bool {
    folder.with_file_name("pyvenv.cfg").exists()
}

pub fn note_folder(places: &Places, folder: &Path) -> Result<(), StoreError> {
    let line = format!("{}\n", with_slashes(folder));
    places.state().cache(NOTED_FOLDER, &line)
}

pub fn noted_folder(places: &Places) -> Option<PathBuf> {
    let text = places.state().cached(NOTED_FOLDER)?;
    text.lines().next().map(PathBuf::from)
}

pub fn path_of(folder: &Path, program: &str) -> String {
    with_slashes(&file_in(folder, program))
}

pub fn quoted_path(folder: &Path, program: &str) -> String {
    shell_word(&path_of(folder, program))
}

/// A handler's `bash` and `powershell` commands, which exit 0 even if the program is gone or is
/// killed.
pub fn never_failing(path: &str, arguments: &str) -> Value {
    let for_powershell = path.replace('\'', "''").replace('’', "’’");
    json!({
        "bash": format!("{} {arguments} 2>/dev/null || true", shell_word(path)),
        "powershell": format!("try {{ & '{for_powershell}' {arguments} }} catch {{}}; exit 0"),
    })
}

pub fn is_our_executable(path: &Path) -> bool {
    let has_mark = |bytes: Vec<u8>| memchr::memmem::find(&bytes, EXECUTABLE_MARK.as_bytes());
    path.is_file() && std::fs::read(path).ok().and_then(has_mark).is_some()
}

/// How the agent's shell can run our CLI: by name if that leads to it, or else by its path.
pub fn cli_command() -> String {
    let own = env::current_exe().unwrap_or_default();
    let is_on_path =
        |folder| which::which(CLI).is_ok_and(|found| is_same_file(&found, &file_in(folder, CLI)));
    match own.parent() {
        Some(folder) if !is_on_path(folder) => quoted_path(folder, CLI),
        _ => CLI.to_owned(),
    }
}

/// Whether both paths lead to one place, which exists.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!([one, other].map(dunce::canonicalize), [Ok(one), Ok(other)] if one == other)
}

pub fn holds_all(folder: &Path) -> bool {
    let files = PROGRAMS.map(|program| file_in(folder, program));
    files.iter().all(|file| is_our_executable(file))
}

pub(super) fn file_in(folder: &Path, program: &str) -> PathBuf {
    folder.join(format!("{program}{}", env::consts::EXE_SUFFIX))
}
