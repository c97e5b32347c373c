//! Runs a hook so that no fault of ours is ever in the user's way: it exits 0, in time, and leaves
//! a line in the log.

use anyhow::{Result, bail};
use lessonbook_book::{Book, Session};
use lessonbook_core::hook::{Hook, Output, Reply};
use lessonbook_host::{Adapters, Agent, Host};
use lessonbook_store::log;
use std::io::{self, BufRead, IsTerminal, Write};
use std::panic;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// The host writes the input at once, so a longer wait means that there is none.
const SECONDS_FOR_INPUT: u64 = 2;
/// Longer than the wait for a lock.
const SECONDS_FOR_A_CALL: u64 = 10;
/// A first Stop reads the whole transcript.
const SECONDS_FOR_A_STOP: u64 = 60;
/// Only a tool's whole output could come near this.
const LARGEST_INPUT: usize = 64 * 1024 * 1024;

const WATCHDOG_STACK: usize = 128 * 1024;

/// In seconds since the start.
static DEADLINE: AtomicU64 = AtomicU64::new(SECONDS_FOR_INPUT);

#[derive(Clone, Copy)]
pub struct Program {
    pub host: &'static dyn Host,
    /// The other hosts that it serves.
    pub others: Adapters,
    pub name: &'static str,
    /// The event that it is made for, if that is only one.
    pub event: &'static str,
}

pub fn is_switched_off() -> bool {
    std::env::var_os("LESSONBOOK").is_some_and(|value| value.eq_ignore_ascii_case("off"))
}

impl Program {
    /// For a hook with an executable of its own. No argument makes it exit 2, which would block.
    pub fn run_with_arguments(
        self,
        usage: &str,
        handle: impl FnOnce(&Session) -> Result<Reply>,
    ) -> ExitCode {
        let stdout = match std::env::args_os().nth(1) {
            None if io::stdin().is_terminal() => self.help(usage),
            None => return self.run(handle),
            Some(arg) if arg == "--help" || arg == "-h" => self.help(usage),
            Some(arg) if arg == "--version" || arg == "-V" => {
                format!("{} {}\n", self.name, env!("CARGO_PKG_VERSION"))
            }
            Some(arg) => {
                self.log(&format!("unknown argument {}", arg.display()));
                String::new()
            }
        };
        finish(&Output::printed(stdout))
    }

    pub fn run(self, handle: impl FnOnce(&Session) -> Result<Reply>) -> ExitCode {
        panic::set_hook(Box::new(move |panic| self.give_up(&panic.to_string())));
        let watchdog = std::thread::Builder::new().stack_size(WATCHDOG_STACK);
        watchdog.spawn(move || self.give_up_at_the_deadline()).ok();
        match self.answer(handle) {
            Ok(output) => finish(&output),
            Err(fault) => self.give_up(&fault.to_string()),
        }
    }

    fn answer(self, handle: impl FnOnce(&Session) -> Result<Reply>) -> Result<Output> {
        // Read even when off: the host reports a closed pipe as an error.
        let (input, sender) = read_input()?;
        let Some(host) = self.host_for(sender).filter(|_| !is_switched_off()) else {
            return Ok(Output::default());
        };
        let call = host.parse_call(input.as_bytes(), self.event)?;
        let seconds = match call.hook {
            Hook::Stop(_) => SECONDS_FOR_A_STOP,
            _ => SECONDS_FOR_A_CALL,
        };
        DEADLINE.store(seconds, Ordering::Relaxed);
        let book = Book::for_call(host, &call)?;
        if host.is_spare_call(&book.places) {
            return Ok(Output::default());
        }
        let reply = handle(&Session { book, call: &call })?;
        Ok(host.output(&call, reply))
    }

    /// A registration of ours names its agent. One that was made for Claude Code does not.
    fn host_for(self, sender: Option<Agent>) -> Option<&'static dyn Host> {
        let named = std::env::args_os()
            .skip_while(|arg| arg != "--agent")
            .nth(1);
        let name = named.or(sender.map(|agent| agent.name().into()))?;
        let others = self.others.iter().map(|other| *other as &dyn Host);
        std::iter::once(self.host)
            .chain(others)
            .find(|host| name == host.facts().agent.name())
    }

    fn give_up_at_the_deadline(self) {
        let mut waited = 0;
        while waited < DEADLINE.load(Ordering::Relaxed) {
            std::thread::sleep(Duration::from_secs(1));
            waited += 1;
        }
        self.give_up(&format!("gave up after {waited} seconds"))
    }

    /// Ends the process from any thread. Nothing has to unwind, since a kill must be safe too.
    fn give_up(self, fault: &str) -> ! {
        self.log(fault);
        std::process::exit(0)
    }

    fn log(self, fault: &str) {
        if !is_switched_off() {
            log::open();
            log::record(self.name, fault);
        }
    }

    fn help(self, usage: &str) -> String {
        format!(
            "Usage: {}{usage}\n\nA {} hook for {}, which gives it JSON on stdin. \
             `lessonbook install` registers it.\n",
            self.name,
            self.event,
            self.host.facts().product
        )
    }
}

/// Stops at the end of the JSON, so that a stdin which stays open costs nothing.
fn read_input() -> Result<(String, Option<Agent>)> {
    let mut input = Vec::new();
    let mut stdin = io::stdin().lock();
    loop {
        let chunk = stdin.fill_buf()?;
        let length = chunk.len();
        input.extend_from_slice(chunk);
        stdin.consume(length);
        let is_last = length == 0 || input.len() > LARGEST_INPUT;
        if !is_last && !input.trim_ascii_end().ends_with(b"}") {
            continue;
        }
        let text = String::from_utf8_lossy(&input);
        let text = text.trim_start_matches('\u{feff}');
        match Agent::that_sent(text) {
            Ok(sender) => return Ok((text.to_owned(), sender)),
            Err(error) if error.is_eof() && !is_last => {}
            Err(error) => {
                let place = format!("line {} column {}", error.line(), error.column());
                bail!("the hook's input is not a JSON object, at {place}");
            }
        }
    }
}

pub fn finish(output: &Output) -> ExitCode {
    io::stdout().write_all(output.stdout.as_bytes()).ok();
    io::stderr().write_all(output.stderr.as_bytes()).ok();
    ExitCode::from(output.exit_code)
}
