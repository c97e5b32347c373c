//! Runs a hook so that no fault of ours is ever in the user's way: it exits 0, in time, and leaves a line in the log.

use lessonbook_book::{Book, BookError};
use lessonbook_host::{Hook, HookCall, Output, Reply, layout};
use lessonbook_store::{Folder, StopChannel, log};
use std::io::{self, IsTerminal, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

const SECONDS_FOR_INPUT: u64 = 2;
const SECONDS_FOR_A_CALL: u64 = 10;
/// A first Stop reads the whole transcript.
const SECONDS_FOR_A_STOP: u64 = 60;
const LARGEST_INPUT: usize = 64 * 1024 * 1024;

static DEADLINE: AtomicU64 = AtomicU64::new(SECONDS_FOR_INPUT);

/// One hook call, in its project.
pub struct Session<'a> {
    pub book: Book,
    pub call: &'a HookCall,
}

impl Session<'_> {
    /// A call without an id has no state, since it could be any session's.
    pub fn id(&self) -> Result<&str, BookError> {
        self.call
            .session_id
            .as_deref()
            .ok_or_else(|| BookError::Refused("the hook's input has no session_id".to_owned()))
    }

    pub fn state(&self) -> Result<Folder, BookError> {
        Ok(self.book.places.session_state(self.id()?))
    }

    pub fn transcript(&self) -> Option<PathBuf> {
        layout::find_transcript(self.call.transcript_path.as_deref()?)
    }

    pub fn can_be_answered(&self) -> bool {
        lessonbook_host::is_attended() && !self.call.never_asks
    }

    /// Sends Claude back from a Stop by the channel that the user chose.
    pub fn send_back(&self, prompt: String) -> Reply {
        match self.book.config().stop_channel {
            StopChannel::Stderr => Reply::SendBack(prompt),
            StopChannel::Context => Reply::context(prompt),
        }
    }
}

pub fn is_switched_off() -> bool {
    std::env::var_os("LESSONBOOK").is_some_and(|value| value.eq_ignore_ascii_case("off"))
}

/// For a step whose failure should not cost the rest of the hook's work.
pub fn or_logged<T: Default, E: std::fmt::Display>(result: Result<T, E>) -> T {
    result.unwrap_or_else(|fault| {
        log::record("hook", &fault.to_string());
        T::default()
    })
}

/// A hook with an executable of its own. No argument makes it exit 2, which would block a prompt.
pub fn executable(
    name: &'static str,
    usage: &str,
    event: &str,
    handle: impl FnOnce(&Session) -> Result<Reply, BookError>,
) -> ExitCode {
    let help = || {
        format!(
            "Usage: {name}{usage}\n\nA {event} hook for Claude Code, which gives it JSON on stdin. `lessonbook install` registers it.\n"
        )
    };
    let stdout = match std::env::args_os().nth(1) {
        None if io::stdin().is_terminal() => help(),
        None => return hook(name, event, handle),
        Some(arg) if arg == "--help" || arg == "-h" => help(),
        Some(arg) if arg == "--version" || arg == "-V" => {
            format!("{name} {}\n", env!("CARGO_PKG_VERSION"))
        }
        Some(arg) => {
            log::record(name, &format!("unknown argument {}", arg.display()));
            String::new()
        }
    };
    finish(&Output {
        stdout,
        ..Output::default()
    })
}

pub fn hook(
    name: &'static str,
    default_event: &str,
    handle: impl FnOnce(&Session) -> Result<Reply, BookError>,
) -> ExitCode {
    let is_off = is_switched_off();
    let record = move |fault: &str| {
        if !is_off {
            log::record(name, fault);
        }
    };
    panic::set_hook(Box::new(move |panic| record(&panic.to_string())));
    let watchdog = move || {
        let mut waited = 0;
        while waited < DEADLINE.load(Ordering::Relaxed) {
            std::thread::sleep(Duration::from_secs(1));
            waited += 1;
        }
        record(&format!("gave up after {waited} seconds"));
        std::process::exit(0)
    };
    std::thread::Builder::new()
        .stack_size(128 * 1024)
        .spawn(watchdog)
        .ok();

    let work = || -> Result<Output, Box<dyn std::error::Error>> {
        // Read even when off: the host reports a closed pipe as an error.
        let call = read_call(default_event)?;
        if is_off {
            return Ok(Output::default());
        }
        DEADLINE.store(
            if matches!(call.hook, Hook::Stop(_)) {
                SECONDS_FOR_A_STOP
            } else {
                SECONDS_FOR_A_CALL
            },
            Ordering::Relaxed,
        );
        let session = Session {
            book: Book::open(call.cwd.as_deref())?,
            call: &call,
        };
        Ok(handle(&session)?.output(&call.event_name))
    };
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(output)) => return finish(&output),
        Ok(Err(fault)) => record(&fault.to_string()),
        Err(_) => {}
    }
    ExitCode::SUCCESS
}

/// Stops at the end of the JSON, so that a stdin which stays open costs nothing.
fn read_call(default_event: &str) -> Result<HookCall, Box<dyn std::error::Error>> {
    let (mut input, mut chunk) = (Vec::new(), [0; 16 * 1024]);
    loop {
        let length = io::stdin().read(&mut chunk)?;
        input.extend_from_slice(&chunk[..length]);
        let is_last = length == 0 || input.len() > LARGEST_INPUT;
        if is_last || input.trim_ascii_end().ends_with(b"}") {
            match HookCall::parse(&input, default_event) {
                Err(error) if error.is_eof() && !is_last => {}
                Err(error) => {
                    return Err(format!(
                        "the hook's input is not a JSON object, at line {} column {}",
                        error.line(),
                        error.column()
                    )
                    .into());
                }
                Ok(call) => return Ok(call),
            }
        }
    }
}

pub fn finish(output: &Output) -> ExitCode {
    io::stdout().write_all(output.stdout.as_bytes()).ok();
    io::stderr().write_all(output.stderr.as_bytes()).ok();
    ExitCode::from(output.exit_code)
}
