//! The shell commands that run our hooks.

use anyhow::{Context, Result, ensure};
use lessonbook_host::settings::REGISTRATIONS;
use lessonbook_shell::{Dialect, parse};
use lessonbook_store::Places;
use lessonbook_text::shell_word;
use std::env;
use std::path::{Path, PathBuf};

fn file_in(folder: &Path, program: &str) -> PathBuf {
    folder.join(format!("{program}{}", env::consts::EXE_SUFFIX))
}

fn path_folders() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .filter(|folder| folder.is_absolute())
        .collect()
}

/// The folder with our four executables. A package manager's links outlive the versioned folder that they lead to, so
/// the way by which we were started is preferred to the real place.
pub fn installed_folder() -> Result<PathBuf> {
    let own = env::current_exe()
        .and_then(|own| own.canonicalize())
        .context("cannot find this executable")?;
    let started_as = env::args_os()
        .next()
        .and_then(|typed| std::path::absolute(typed).ok());
    let candidates = started_as
        .iter()
        .filter_map(|path| path.parent())
        .map(Path::to_owned)
        .chain(path_folders());
    let has_all = |folder: &Path| {
        REGISTRATIONS
            .iter()
            .all(|hook| file_in(folder, hook.program).is_file())
    };
    let leads_here = |folder: &PathBuf| {
        !folder.iter().any(|part| part == "..")
            && file_in(folder, "lessonbook")
                .canonicalize()
                .is_ok_and(|real| real == own)
    };
    let real = dunce::simplified(own.parent().unwrap_or(&own)).to_owned();
    let folder = candidates
        .filter(leads_here)
        .find(|folder| has_all(folder))
        .unwrap_or(real);
    ensure!(
        has_all(&folder),
        "{} does not hold all four executables; keep them in one folder",
        folder.display()
    );
    Ok(folder)
}

/// With forward slashes, since the host gives it to a POSIX shell on Windows too.
pub fn quoted_path(folder: &Path, program: &str) -> String {
    let path = file_in(folder, program).to_string_lossy().into_owned();
    shell_word(&if cfg!(windows) {
        path.replace('\\', "/")
    } else {
        path
    })
}

pub fn command_for(folder: &Path, program: &str) -> String {
    format!(
        "{}{}",
        quoted_path(folder, program),
        if program == "lessonbook" { " hook" } else { "" }
    )
}

/// The program of ours that a hook's command runs, if that is all it does.
pub fn recognise(command: &str) -> Option<&'static str> {
    let [only] = &parse(command, Dialect::Posix)[..] else {
        return None;
    };
    let typed = only.layers().next()?;
    let program = REGISTRATIONS
        .iter()
        .map(|hook| hook.program)
        .find(|program| *program == typed.program())?;
    (program != "lessonbook" || typed.args().first().is_some_and(|arg| arg == "hook"))
        .then_some(program)
}

/// The executable that a command of ours would run, if it is there.
pub fn executable_of(command: &str, places: &Places) -> Option<PathBuf> {
    let word = parse(command, Dialect::Posix)
        .into_iter()
        .next()?
        .words
        .into_iter()
        .next()?;
    let (home, project) = (env::home_dir().unwrap_or_default(), &places.project.root);
    let prefixes = [
        ("~/", &home),
        ("$HOME/", &home),
        ("${HOME}/", &home),
        ("$CLAUDE_PROJECT_DIR/", project),
        ("${CLAUDE_PROJECT_DIR}/", project),
    ];
    let path = prefixes
        .iter()
        .find_map(|(prefix, folder)| Some(folder.join(word.strip_prefix(prefix)?)))
        .unwrap_or(PathBuf::from(&word));
    let candidates = if word.contains(['/', '\\']) {
        vec![path]
    } else {
        path_folders()
            .iter()
            .map(|folder| file_in(folder, &word))
            .collect()
    };
    candidates.into_iter().find(|path| {
        path.metadata()
            .is_ok_and(|file| file.is_file() && is_executable(&file))
    })
}

#[cfg(unix)]
fn is_executable(file: &std::fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(file) & 0o111 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &std::fs::Metadata) -> bool {
    true
}
