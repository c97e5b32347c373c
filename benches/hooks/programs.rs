//! Builds the programs that are timed.

use serde_json::Value;
use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// What packaging/dist.toml asks for on this system.
const LINKED_LIKE_OURS: &[&str] = if cfg!(target_os = "linux") {
    &["-Ctarget-feature=+crt-static", "-Crelocation-model=static"]
} else if cfg!(target_env = "msvc") {
    &["-Ctarget-feature=+crt-static"]
} else {
    &[]
};

pub struct Programs {
    pub lessonbook: PathBuf,
    pub gotchas: PathBuf,
    pub knowledge: PathBuf,
    pub health: PathBuf,
    /// `fn main() {}`, linked as rustc does by default.
    pub empty: PathBuf,
    pub empty_like_ours: PathBuf,
}

impl Programs {
    /// Each is timed from a copy in `folder`, as it would be when installed.
    pub fn build(folder: &Path) -> io::Result<Self> {
        let built = match std::env::var_os("EXECUTABLES") {
            Some(given) => PathBuf::from(given),
            None => build_as_shipped()?,
        };
        let copy = |from: &Path, name: &str| -> io::Result<PathBuf> {
            let file = Path::new(name).with_extension(EXE_EXTENSION);
            fs::copy(from.join(&file), folder.join(&file))?;
            Ok(folder.join(file))
        };
        let empty = |name: &str, flags: &[&str]| {
            let output = tempfile::tempdir()?;
            build_empty(&output.path().join(name), flags)?;
            copy(output.path(), name)
        };
        Ok(Self {
            lessonbook: copy(&built, "lessonbook")?,
            gotchas: copy(&built, "gotchas-collector")?,
            knowledge: copy(&built, "knowledge-collector")?,
            health: copy(&built, "memory-health-check")?,
            empty: empty("empty", &[])?,
            empty_like_ours: empty("empty-like-ours", LINKED_LIKE_OURS)?,
        })
    }
}

/// Returns the executables' folder. Those that `cargo bench` builds would differ from the shipped
/// ones, since the tests' dependencies turn on features of ours.
fn build_as_shipped() -> io::Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--locked", "--bins", "--profile", "dist"])
        .args(["--config", "packaging/dist.toml"])
        .arg("--message-format=json-render-diagnostics")
        .env_remove("RUSTFLAGS");
    let messages = output_of(&mut cargo)?;
    let folder_in = |line: &str| {
        let message: Value = serde_json::from_str(line).ok()?;
        let executable = Path::new(message["executable"].as_str()?);
        executable.parent().map(Path::to_owned)
    };
    let folder = messages.lines().find_map(folder_in);
    folder.ok_or_else(|| io::Error::other("cargo built no executable"))
}

fn build_empty(program: &Path, flags: &[&str]) -> io::Result<()> {
    let source = program.with_extension("rs");
    fs::write(&source, "fn main() {}")?;
    let mut rustc = Command::new("rustc");
    rustc.arg("-O").args(flags).arg(source);
    rustc.arg("-o").arg(program.with_extension(EXE_EXTENSION));
    output_of(&mut rustc).map(drop)
}

fn output_of(command: &mut Command) -> io::Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(io::Error::other(format!("{command:?} failed")));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
