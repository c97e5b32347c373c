//! The arguments of `/guardrails-loop`.

use lessonbook_book::{BookError, Session};
use lessonbook_core::shell::{Dialect, parse};
use lessonbook_text::stable_hash;
use serde::{Deserialize, Serialize};

const USAGE: &str = "the form is /guardrails-loop [--max N] [--target N] [--band N] CHECK, \
    or /guardrails-loop stop";
/// As for `loop_max`.
const MOST_ITERATIONS: usize = 1000;

pub enum Request {
    Start {
        check: String,
        conditions: Conditions,
        max: usize,
    },
    Stop,
}

/// What a run must be to count, and what it must reach.
#[derive(Serialize, Deserialize)]
pub struct Conditions {
    /// A hash, since the command may hold a secret.
    check: u64,
    pub check_changes_dir: bool,
    pub dir: String,
    pub target: Option<f64>,
    pub band: f64,
}

impl Conditions {
    pub fn is_check(&self, command: &str) -> bool {
        stable_hash(command.trim()) == self.check
    }
}

impl Request {
    pub fn parse(args: &str, session: &Session) -> Result<Self, BookError> {
        let mut rest = args.trim();
        if rest.eq_ignore_ascii_case("stop") {
            return Ok(Self::Stop);
        }
        let mut max = session.book.config().loop_max;
        let mut band = session.book.config().loop_band.unwrap_or(5.0);
        let mut target = None;
        while rest.starts_with("--") {
            let ends_option = |c: char| c == '=' || c.is_whitespace();
            let (option, after) = rest.split_once(ends_option).unwrap_or((rest, ""));
            let after = after.trim_start();
            let (value, after) = after.split_once(char::is_whitespace).unwrap_or((after, ""));
            match option {
                "--max" => max = iterations(value)?,
                "--target" => target = Some(number(option, value)?),
                "--band" => band = number(option, value)?.abs(),
                _ => return Err(refusal(&format!("{option} is not an option"))),
            }
            rest = after.trim_start();
        }

        let check = unquoted(rest).trim();
        if check.is_empty() {
            return Err(refusal("no check command was given"));
        }
        let dir = session
            .call
            .cwd
            .as_ref()
            .unwrap_or(&session.places().project.root);
        let commands = parse(check, Dialect::Posix);
        let conditions = Conditions {
            check: stable_hash(check),
            check_changes_dir: commands
                .iter()
                .any(|command| command.changes_dir_to().is_some()),
            dir: dir.to_string_lossy().into_owned(),
            target,
            band,
        };
        Ok(Self::Start {
            check: check.to_owned(),
            conditions,
            max,
        })
    }
}

/// People quote a command, as they would for a shell or in Markdown.
fn unquoted(check: &str) -> &str {
    for quote in ['"', '\'', '`'] {
        let inner = check
            .strip_prefix(quote)
            .and_then(|rest| rest.strip_suffix(quote));
        if let Some(inner) = inner.filter(|inner| !inner.contains(quote)) {
            return inner;
        }
    }
    check
}

fn iterations(value: &str) -> Result<usize, BookError> {
    let max = value
        .parse()
        .ok()
        .filter(|max| (1..=MOST_ITERATIONS).contains(max));
    max.ok_or_else(|| {
        refusal(&format!(
            "--max needs a whole number from 1 to {MOST_ITERATIONS}"
        ))
    })
}

fn number(option: &str, value: &str) -> Result<f64, BookError> {
    let number = value
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_finite());
    number.ok_or_else(|| refusal(&format!("{option} needs a number")))
}

fn refusal(problem: &str) -> BookError {
    BookError::Refused(format!("{problem}; {USAGE}"))
}
