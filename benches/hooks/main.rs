//! Times the real executables, as ratios to an empty Rust process and to `wc -l` in the same run.
//!
//!     cargo bench -p lessonbook --bench hooks [-- FOLDER_OF_TRANSCRIPTS]

mod input;
mod sandbox;

use sandbox::{Sandbox, compare};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

const LESSONBOOK: &str = env!("CARGO_BIN_EXE_lessonbook");
const GOTCHAS: &str = env!("CARGO_BIN_EXE_gotchas-collector");
const KNOWLEDGE: &str = env!("CARGO_BIN_EXE_knowledge-collector");
const HEALTH: &str = env!("CARGO_BIN_EXE_memory-health-check");

// The shorter a run, the more of them a steady median needs.
const WARM_RUNS: usize = 300;
const INTERPRETER_RUNS: usize = 30;
const COLD_RUNS: usize = 7;
const MINE_RUNS: usize = 3;

const USUAL_SKILLS: usize = 50;
const USUAL_PAST_SESSIONS: usize = 100;

/// The one input that is ten times its usual size.
#[derive(Clone, Copy, PartialEq)]
enum Tenfold {
    Nothing,
    Transcript,
    Lessons,
    PastSessions,
}

const SCENARIOS: [(&str, Tenfold); 4] = [
    (
        "500 lessons in 50 skills, 100 past sessions",
        Tenfold::Nothing,
    ),
    ("10 × the transcript", Tenfold::Transcript),
    ("10 × the lessons: 5,000 in 500 skills", Tenfold::Lessons),
    ("10 × the past sessions", Tenfold::PastSessions),
];

fn main() -> io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let sessions = match std::env::args_os().skip(1).find(|arg| arg != "--bench") {
        Some(folder) => input::transcripts_in(Path::new(&folder))?,
        None => input::generate_sessions(scratch.path())?,
    };
    let empty_program = build_empty_program(scratch.path())?;

    for (name, tenfold) in SCENARIOS {
        println!("\n{name}");
        Bench::new(&empty_program)?.measure(&sessions, tenfold)?;
    }
    println!("\nFor comparison");
    Bench::new(&empty_program)?.interpreters()
}

fn build_empty_program(folder: &Path) -> io::Result<PathBuf> {
    let source = folder.join("empty.rs");
    let program = folder.join("empty");
    fs::write(&source, "fn main() {}")?;
    let mut rustc = Command::new("rustc");
    rustc.arg("-O").arg(source).arg("-o").arg(&program);
    rustc.status()?;
    Ok(program)
}

fn report(name: &str, milliseconds: f64, ratio: f64, compared_with: &str) {
    println!("  {name:<44}{milliseconds:8.2} ms {ratio:6.1} × {compared_with}");
}

struct Bench<'a> {
    sandbox: Sandbox,
    /// The large transcript of every session that is timed.
    transcript: PathBuf,
    empty_program: &'a Path,
}

impl<'a> Bench<'a> {
    fn new(empty_program: &'a Path) -> io::Result<Self> {
        let sandbox = Sandbox::new()?;
        Ok(Self {
            transcript: sandbox.path("big.jsonl"),
            sandbox,
            empty_program,
        })
    }

    fn measure(&self, sessions: &[PathBuf], tenfold: Tenfold) -> io::Result<()> {
        let factor = |input: Tenfold| if input == tenfold { 10 } else { 1 };
        let skills = self.sandbox.path("project/.claude/skills");
        input::write_lessons(&skills, USUAL_SKILLS * factor(Tenfold::Lessons))?;
        input::join(sessions, factor(Tenfold::Transcript), &self.transcript)?;
        self.play_past_sessions(USUAL_PAST_SESSIONS * factor(Tenfold::PastSessions))?;

        self.first_stops()?;
        // The session of the first of those Stops, which has read the whole transcript.
        self.later_calls("cold0")?;
        if matches!(tenfold, Tenfold::Nothing | Tenfold::PastSessions) {
            self.mine(sessions, factor(Tenfold::PastSessions))?;
        }
        // A hook that gives up is fast too.
        match fs::read_to_string(self.sandbox.path("config/lessonbook/errors.log")) {
            Ok(faults) => Err(io::Error::other(faults)),
            Err(_) => Ok(()),
        }
    }

    fn play_past_sessions(&self, count: usize) -> io::Result<()> {
        let sandbox = &self.sandbox;
        let transcript = sandbox.path("past.jsonl");
        for number in 0..count {
            fs::write(&transcript, input::trap(number))?;
            let stop = sandbox.payload(&format!("past{number}"), &transcript, "Stop", json!({}));
            sandbox.time(GOTCHAS, &[], &stop)?;
        }
        Ok(())
    }

    fn first_stops(&self) -> io::Result<()> {
        let mut sessions = 0;
        let mut stop_of_new_session = || {
            let stop = self.payload(&format!("cold{sessions}"), "Stop", json!({}));
            sessions += 1;
            stop
        };
        let transcript = self.transcript.to_string_lossy();
        let (ours, wc) = compare(
            COLD_RUNS,
            || self.sandbox.time(GOTCHAS, &[], &stop_of_new_session()),
            || self.sandbox.time("wc", &["-l", &transcript], ""),
        )?;
        let memory = match self.peak_mib(&stop_of_new_session()) {
            Some(peak) => format!("{peak:.1} MiB"),
            None => "GNU time is needed for memory".to_owned(),
        };
        let megabytes = self.transcript.metadata()?.len() / 1_000_000;
        let name = format!("First Stop, {megabytes} MB");
        report(
            &name,
            ours,
            ours / wc,
            &format!("wc -l ({wc:.2} ms), {memory}"),
        );
        Ok(())
    }

    fn peak_mib(&self, stop: &str) -> Option<f64> {
        let file = self.sandbox.path("peak");
        let args = ["-f", "%M", "-o", file.to_str()?, GOTCHAS];
        self.sandbox.time("time", &args, stop).ok()?;
        let output = fs::read_to_string(file).ok()?;
        let kib: f64 = output.lines().last()?.parse().ok()?;
        Some(kib / 1024.0)
    }

    fn later_calls(&self, session: &str) -> io::Result<()> {
        let mut transcript = File::options().append(true).open(&self.transcript)?;
        let mut turns = 0;
        let closing = json!({"last_assistant_message": "The tests pass."});
        let stop = self.payload(session, "Stop", closing);
        for (name, collector) in [
            ("gotchas-collector", GOTCHAS),
            ("knowledge-collector", KNOWLEDGE),
        ] {
            let name = format!("Stop after one more turn, {name}");
            self.against_empty(&name, WARM_RUNS, || {
                transcript.write_all(input::ordinary_turn(turns).as_bytes())?;
                turns += 1;
                self.sandbox.time(collector, &[], &stop)
            })?;
        }

        let call = json!({
            "tool_name": "Bash",
            "tool_input": {"command": input::COMMAND},
            "tool_response": {"stdout": input::passing_tests()},
        });
        for event in ["PreToolUse", "PostToolUse"] {
            let payload = self.payload(session, event, call.clone());
            self.against_empty(&format!("{event} that matches nothing"), WARM_RUNS, || {
                self.sandbox.time(LESSONBOOK, &["hook"], &payload)
            })?;
        }

        let file = self.sandbox.path("project/src/main.rs");
        let read = json!({"tool_name": "Read", "tool_input": {"file_path": file}});
        let read = self.payload(session, "PreToolUse", read);
        self.against_empty("A read that matches nothing", WARM_RUNS, || {
            self.sandbox.time(LESSONBOOK, &["hook"], &read)
        })?;

        let prompt = self.payload(session, "UserPromptSubmit", json!({"prompt": "Go on"}));
        self.against_empty("A later prompt's health check", WARM_RUNS, || {
            self.sandbox.time(HEALTH, &[], &prompt)
        })
    }

    fn mine(&self, sessions: &[PathBuf], copies: usize) -> io::Result<()> {
        let folder = self.sandbox.path("sessions");
        fs::create_dir(&folder)?;
        let count = sessions.len() * copies;
        for index in 0..count {
            let copy = folder.join(format!("{index}.jsonl"));
            fs::copy(&sessions[index % sessions.len()], copy)?;
        }
        let mine = |threads: usize| {
            let mut command = self.sandbox.command(LESSONBOOK, &["mine", "--dry-run"]);
            command.arg(&folder);
            command.env("RAYON_NUM_THREADS", threads.to_string());
            sandbox::time(&mut command, "")
        };
        let cores = std::thread::available_parallelism()?.get();
        let (on_all, on_one) = compare(MINE_RUNS, || mine(cores), || mine(1))?;
        report(
            &format!("mine, {count} sessions"),
            on_all,
            on_one / on_all,
            &format!("as fast on {cores} cores as on one"),
        );
        Ok(())
    }

    /// What a hook written as a script would pay before its first line.
    fn interpreters(&self) -> io::Result<()> {
        for (program, args) in [("node", ["-e", "0"]), ("python3", ["-c", "0"])] {
            let start = || self.sandbox.time(program, &args, "");
            let is_installed = start().is_ok();
            if is_installed {
                let name = format!("{program} {}", args.join(" "));
                self.against_empty(&name, INTERPRETER_RUNS, start)?;
            }
        }
        Ok(())
    }

    fn payload(&self, session: &str, event: &str, fields: Value) -> String {
        self.sandbox
            .payload(session, &self.transcript, event, fields)
    }

    fn against_empty(
        &self,
        name: &str,
        runs: usize,
        ours: impl FnMut() -> io::Result<Duration>,
    ) -> io::Result<()> {
        let start_empty = || self.sandbox.time(self.empty_program, &[], "{}");
        let (ours, empty) = compare(runs, ours, start_empty)?;
        let compared_with = format!("an empty process ({empty:.2} ms)");
        report(name, ours, ours / empty, &compared_with);
        Ok(())
    }
}
