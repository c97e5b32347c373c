//! A throwaway home and project in which programs are timed.

use serde_json::{Value, json};
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub struct Sandbox {
    root: tempfile::TempDir,
}

impl Sandbox {
    pub fn new() -> io::Result<Self> {
        let root = tempfile::tempdir()?;
        fs::create_dir_all(root.path().join("project/.git"))?;
        Ok(Self { root })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn command(&self, program: impl AsRef<OsStr>, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(self.path("project"))
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .env("HOME", self.path("home"))
            .env("CLAUDE_CONFIG_DIR", self.path("config"))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    }

    pub fn time(
        &self,
        program: impl AsRef<OsStr>,
        args: &[&str],
        stdin: &str,
    ) -> io::Result<Duration> {
        time(&mut self.command(program, args), stdin)
    }

    /// A hook's input: `fields`, and those that every event has.
    pub fn payload(
        &self,
        session: &str,
        transcript: &Path,
        event: &str,
        mut fields: Value,
    ) -> String {
        fields["session_id"] = json!(session);
        fields["hook_event_name"] = json!(event);
        fields["cwd"] = json!(self.path("project"));
        fields["transcript_path"] = json!(transcript);
        fields.to_string()
    }
}

pub fn time(command: &mut Command, stdin: &str) -> io::Result<Duration> {
    let started = Instant::now();
    let mut child = command.spawn()?;
    if let Some(mut pipe) = child.stdin.take() {
        // A program that reads nothing may be gone already.
        pipe.write_all(stdin.as_bytes()).ok();
    }
    child.wait()?;
    Ok(started.elapsed())
}

/// The median milliseconds of each. They take turns, so that a change in load falls on both.
pub fn compare(
    runs: usize,
    mut first: impl FnMut() -> io::Result<Duration>,
    mut second: impl FnMut() -> io::Result<Duration>,
) -> io::Result<(f64, f64)> {
    let mut first_times = Vec::new();
    let mut second_times = Vec::new();
    for _ in 0..runs {
        first_times.push(first()?);
        second_times.push(second()?);
    }
    Ok((median_ms(first_times), median_ms(second_times)))
}

fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}
