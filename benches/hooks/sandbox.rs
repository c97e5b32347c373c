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
        let git = root.path().join("project/.git");
        fs::create_dir_all(git.join("objects"))?;
        fs::create_dir_all(git.join("refs"))?;
        fs::write(git.join("HEAD"), "ref: refs/heads/main\n")?;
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
            .env("CLAUDE_PROJECT_DIR", self.path("project"))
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

/// The median milliseconds of each. They take turns, so that a change in load falls on all.
pub fn compare<const N: usize>(
    runs: usize,
    mut rivals: [&mut dyn FnMut() -> io::Result<Duration>; N],
) -> io::Result<[f64; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..runs {
        for (rival, times) in rivals.iter_mut().zip(&mut times) {
            times.push(rival()?);
        }
    }
    Ok(times.map(median_ms))
}

fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}
