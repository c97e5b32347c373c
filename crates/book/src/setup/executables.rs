//! Our four executables, and the shell commands that run them.

use crate::store::EXECUTABLE_MARK;
use anyhow::{Context, Result, ensure};
use lessonbook_core::names::{CLI, PROGRAMS};
use lessonbook_text::shell_word;
use std::env;
use std::path::{Path, PathBuf};

/// The folder with our four executables. A package manager's links outlive the versioned folder
/// that they lead to, so the way by which we were started is preferred to the real place.
pub fn installed_folder() -> Result<PathBuf> {
    let own = env::current_exe()
        .and_then(dunce::canonicalize)
        .context("cannot find this executable")?;
    let started_as = env::args_os().next().map(std::path::absolute);
    let on_path = which::which_all(CLI).into_iter().flatten();
    for candidate in started_as.into_iter().flatten().chain(on_path) {
        let folder = candidate.parent().unwrap_or(&candidate);
        let is_plain = folder.is_absolute() && !folder.iter().any(|part| part == "..");
        let real = dunce::canonicalize(file_in(folder, CLI));
        if is_plain && real.is_ok_and(|real| real == own) && holds_all(folder) {
            return Ok(folder.to_owned());
        }
    }
    let folder = own.parent().unwrap_or(&own);
    ensure!(
        holds_all(folder),
        "{} does not hold all four executables; keep them in one folder",
        folder.display()
    );
    Ok(folder.to_owned())
}

pub fn arguments_of(program: &str) -> &'static [&'static str] {
    if program == CLI { &["hook"] } else { &[] }
}

/// With forward slashes, which need no escape in JSON or in a shell, on Windows too.
pub fn path_of(folder: &Path, program: &str) -> String {
    let path = file_in(folder, program).to_string_lossy().into_owned();
    if cfg!(windows) {
        return path.replace('\\', "/");
    }
    path
}

pub fn quoted_path(folder: &Path, program: &str) -> String {
    shell_word(&path_of(folder, program))
}

pub fn is_our_executable(path: &Path) -> bool {
    let has_mark = |bytes: Vec<u8>| memchr::memmem::find(&bytes, EXECUTABLE_MARK.as_bytes());
    path.is_file() && std::fs::read(path).ok().and_then(has_mark).is_some()
}

/// How the agent's shell can run our CLI: by name if the PATH has it, or else by its path.
pub fn cli_command() -> String {
    let own = env::current_exe().ok();
    match own.as_deref().and_then(Path::parent) {
        Some(folder) if which::which(CLI).is_err() => quoted_path(folder, CLI),
        _ => CLI.to_owned(),
    }
}

fn holds_all(folder: &Path) -> bool {
    PROGRAMS
        .iter()
        .all(|program| is_our_executable(&file_in(folder, program)))
}

fn file_in(folder: &Path, program: &str) -> PathBuf {
    folder.join(format!("{program}{}", env::consts::EXE_SUFFIX))
}
