//! Times the real executables, as ratios to an empty Rust process and to `wc -l` in the same run.
//!
//!     cargo bench -p lessonbook --bench hooks [-- FOLDER_OF_TRANSCRIPTS]

mod input;

use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const LESSONBOOK: &str = env!("CARGO_BIN_EXE_lessonbook");
const GOTCHAS: &str = env!("CARGO_BIN_EXE_gotchas-collector");
const KNOWLEDGE: &str = env!("CARGO_BIN_EXE_knowledge-collector");
const HEALTH: &str = env!("CARGO_BIN_EXE_memory-health-check");
const WARM_RUNS: usize = 300;
const COLD_RUNS: usize = 7;

/// How many times the usual size each input is.
#[derive(Clone, Copy)]
struct Scale {
    transcript: usize,
    lessons: usize,
    past_sessions: usize,
}

/// A throwaway home and project.
struct Bench {
    root: tempfile::TempDir,
    empty: PathBuf,
}

fn main() -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = std::env::args_os()
        .skip(1)
        .find(|arg| arg != "--bench")
        .map(PathBuf::from);
    let sessions = match &folder {
        Some(folder) => input::transcripts_in(folder)?,
        None => input::generate_sessions(scratch.path())?,
    };
    let empty = scratch.path().join("empty");
    fs::write(empty.with_extension("rs"), "fn main() {}")?;
    Command::new("rustc")
        .arg("-O")
        .arg(empty.with_extension("rs"))
        .arg("-o")
        .arg(&empty)
        .status()?;

    let usual = Scale {
        transcript: 1,
        lessons: 1,
        past_sessions: 1,
    };
    for (name, scale) in [
        ("500 lessons in 50 skills, 100 past sessions", usual),
        (
            "10 × the transcript",
            Scale {
                transcript: 10,
                ..usual
            },
        ),
        (
            "10 × the lessons: 5,000 in 500 skills",
            Scale {
                lessons: 10,
                ..usual
            },
        ),
        (
            "10 × the past sessions",
            Scale {
                past_sessions: 10,
                ..usual
            },
        ),
    ] {
        println!("\n{name}");
        Bench {
            root: tempfile::tempdir()?,
            empty: empty.clone(),
        }
        .measure(&sessions, scale)?;
    }

    println!("\nFor comparison");
    let bench = Bench {
        root: tempfile::tempdir()?,
        empty,
    };
    fs::create_dir(bench.path("project"))?;
    for (program, args) in [("node", ["-e", "0"]), ("python3", ["-c", "0"])] {
        if bench.time(program, &args, "").is_ok() {
            bench.against_empty(&format!("{program} {}", args.join(" ")), 30, || {
                bench.time(program, &args, "")
            })?;
        }
    }
    Ok(())
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}

/// Takes turns between the two, so that a change in the machine's load falls on both.
fn compare(
    runs: usize,
    mut ours: impl FnMut() -> io::Result<Duration>,
    mut base: impl FnMut() -> io::Result<Duration>,
) -> io::Result<(f64, f64)> {
    let (ours, base) = (0..runs)
        .map(|_| Ok((ours()?, base()?)))
        .collect::<io::Result<(Vec<_>, Vec<_>)>>()?;
    Ok((median(ours), median(base)))
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(self.path("project"))
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command
            .env("HOME", self.path("home"))
            .env("CLAUDE_CONFIG_DIR", self.path("config"));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    }

    fn time(
        &self,
        program: impl AsRef<std::ffi::OsStr>,
        args: &[&str],
        stdin: &str,
    ) -> io::Result<Duration> {
        let (mut command, started) = (self.command(program, args), Instant::now());
        let mut child = command.spawn()?;
        child
            .stdin
            .take()
            .map(|mut pipe| pipe.write_all(stdin.as_bytes()));
        child.wait().map(|_| started.elapsed())
    }

    fn payload(&self, session: &str, event: &str, mut fields: Value) -> String {
        fields["session_id"] = json!(session);
        fields["hook_event_name"] = json!(event);
        fields["cwd"] = json!(self.path("project"));
        fields["transcript_path"] = json!(self.path(if session.starts_with("past") {
            "past.jsonl"
        } else {
            "big.jsonl"
        }));
        fields.to_string()
    }

    fn against_empty(
        &self,
        name: &str,
        runs: usize,
        ours: impl FnMut() -> io::Result<Duration>,
    ) -> io::Result<()> {
        let (ours, empty) = compare(runs, ours, || self.time(&self.empty, &[], "{}"))?;
        println!(
            "  {name:<44}{ours:8.2} ms {:6.1} × an empty process ({empty:.2} ms)",
            ours / empty
        );
        Ok(())
    }

    fn measure(&self, sessions: &[PathBuf], scale: Scale) -> io::Result<()> {
        fs::create_dir_all(self.path("project/.git"))?;
        input::write_lessons(&self.path("project/.claude/skills"), 50 * scale.lessons)?;
        let size = input::join(sessions, scale.transcript, &self.path("big.jsonl"))?;
        for past in 0..100 * scale.past_sessions {
            fs::write(self.path("past.jsonl"), input::trap(past))?;
            self.time(
                GOTCHAS,
                &[],
                &self.payload(&format!("past{past}"), "Stop", json!({})),
            )?;
        }
        self.cold(size)?;
        self.warm()?;
        if scale.lessons == 1 && scale.transcript == 1 {
            self.mine(sessions, scale.past_sessions)?;
        }
        // A hook that gives up is fast too.
        match fs::read_to_string(self.path("config/lessonbook/errors.log")) {
            Ok(faults) => Err(io::Error::other(faults)),
            Err(_) => Ok(()),
        }
    }

    fn cold(&self, size: u64) -> io::Result<()> {
        let (mut unseen, big) = (0.., self.path("big.jsonl"));
        let mut first_stop = || {
            self.payload(
                &format!("cold{}", unseen.next().unwrap_or_default()),
                "Stop",
                json!({}),
            )
        };
        let (ours, wc) = compare(
            COLD_RUNS,
            || self.time(GOTCHAS, &[], &first_stop()),
            || self.time("wc", &["-l", &big.to_string_lossy()], ""),
        )?;
        let peak = self
            .peak_mib(&first_stop())
            .map_or("GNU time is needed for memory".to_owned(), |peak| {
                format!("{peak:.1} MiB")
            });
        println!(
            "  {:<44}{ours:8.2} ms {:6.1} × wc -l ({wc:.2} ms), {peak}",
            format!("First Stop, {} MB", size / 1_000_000),
            ours / wc
        );
        Ok(())
    }

    fn peak_mib(&self, stop: &str) -> Option<f64> {
        let report = self.path("peak");
        self.time("time", &["-f", "%M", "-o", report.to_str()?, GOTCHAS], stop)
            .ok()?;
        Some(
            fs::read_to_string(report)
                .ok()?
                .lines()
                .last()?
                .parse::<f64>()
                .ok()?
                / 1024.0,
        )
    }

    fn warm(&self) -> io::Result<()> {
        let (mut turns, mut transcript) = (
            0..,
            File::options().append(true).open(self.path("big.jsonl"))?,
        );
        let stop = self.payload(
            "cold0",
            "Stop",
            json!({"last_assistant_message": "The tests pass."}),
        );
        for (name, collector) in [
            ("gotchas-collector", GOTCHAS),
            ("knowledge-collector", KNOWLEDGE),
        ] {
            self.against_empty(
                &format!("Stop after one more turn, {name}"),
                WARM_RUNS,
                || {
                    transcript.write_all(
                        input::ordinary_turn(turns.next().unwrap_or_default()).as_bytes(),
                    )?;
                    self.time(collector, &[], &stop)
                },
            )?;
        }
        let call = json!({"tool_name": "Bash", "tool_input": {"command": input::COMMAND}, "tool_response": {"stdout": input::passing_tests()}});
        for event in ["PreToolUse", "PostToolUse"] {
            let payload = self.payload("cold0", event, call.clone());
            self.against_empty(&format!("{event} that matches nothing"), WARM_RUNS, || {
                self.time(LESSONBOOK, &["hook"], &payload)
            })?;
        }
        let prompt = self.payload("cold0", "UserPromptSubmit", json!({"prompt": "Go on"}));
        self.against_empty("A later prompt's health check", WARM_RUNS, || {
            self.time(HEALTH, &[], &prompt)
        })
    }

    fn mine(&self, sessions: &[PathBuf], copies: usize) -> io::Result<()> {
        let folder = self.path("sessions");
        fs::create_dir(&folder)?;
        for (index, session) in sessions
            .iter()
            .cycle()
            .take(sessions.len() * copies)
            .enumerate()
        {
            fs::copy(session, folder.join(format!("{index}.jsonl")))?;
        }
        let mine = |threads: usize| {
            let (mut command, started) = (
                self.command(LESSONBOOK, &["mine", "--dry-run"]),
                Instant::now(),
            );
            command
                .arg(Path::new(&folder))
                .env("RAYON_NUM_THREADS", threads.to_string())
                .status()
                .map(|_| started.elapsed())
        };
        let cores = std::thread::available_parallelism()?.get();
        let (all, one) = compare(3, || mine(cores), || mine(1))?;
        println!(
            "  {:<44}{all:8.2} ms {:6.1} × as fast on {cores} cores as on one",
            format!("mine, {} sessions", sessions.len() * copies),
            one / all
        );
        Ok(())
    }
}
