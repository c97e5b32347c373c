//! The arguments of `/guardrails-loop`.

use crate::run::Session;
use lessonbook_book::BookError;
use lessonbook_text::stable_hash;
use serde::{Deserialize, Serialize};

const USAGE: &str = "the form is /guardrails-loop [--max N] [--target N] [--band N] CHECK, or /guardrails-loop stop";

pub enum Request {
    Start {
        check: String,
        terms: Terms,
        max: usize,
    },
    Stop,
}

/// What a run must be to count, and what it must reach.
#[derive(Serialize, Deserialize)]
pub struct Terms {
    /// A hash, since the command may hold a secret.
    check: u64,
    pub check_changes_dir: bool,
    pub dir: String,
    pub target: Option<f64>,
    pub band: f64,
}

impl Terms {
    pub fn is_check(&self, command: &str) -> bool {
        stable_hash(command.trim()) == self.check
    }
}

impl Request {
    pub fn parse(args: &str, session: &Session) -> Result<Self, BookError> {
        let refuse = |problem: &str| BookError::Refused(format!("{problem}; {USAGE}"));
        let config = session.book.config();
        let (mut rest, mut max, mut target, mut band) =
            (args.trim(), config.loop_max, None, config.loop_band);
        if rest.eq_ignore_ascii_case("stop") {
            return Ok(Self::Stop);
        }
        while rest.starts_with("--") {
            let (option, after) = rest
                .split_once(|c: char| c == '=' || c.is_whitespace())
                .unwrap_or((rest, ""));
            let (value, after) = after
                .trim_start()
                .split_once(char::is_whitespace)
                .unwrap_or((after.trim_start(), ""));
            let number = || {
                value
                    .parse::<f64>()
                    .ok()
                    .filter(|number| number.is_finite())
                    .ok_or_else(|| refuse(&format!("{option} needs a number")))
            };
            match option {
                "--max" => {
                    max = value
                        .parse()
                        .ok()
                        .filter(|max| (1..=1000).contains(max))
                        .ok_or_else(|| refuse("--max needs a whole number from 1 to 1000"))?
                }
                "--target" => target = Some(number()?),
                "--band" => band = number()?.abs(),
                _ => return Err(refuse(&format!("{option} is not an option"))),
            }
            rest = after.trim_start();
        }
        // People quote a command, as they would for a shell or in Markdown.
        let unquoted = ['"', '\'', '`'].iter().find_map(|&quote| {
            rest.strip_prefix(quote)?
                .strip_suffix(quote)
                .filter(|inner| !inner.contains(quote))
        });
        let check = unquoted.unwrap_or(rest).trim();
        if check.is_empty() {
            return Err(refuse("no check command was given"));
        }
        let dir = session
            .call
            .cwd
            .as_ref()
            .unwrap_or(&session.book.places.project.root)
            .to_string_lossy()
            .into_owned();
        let check_changes_dir = lessonbook_shell::parse(check, lessonbook_shell::Dialect::Posix)
            .iter()
            .any(|command| command.changes_dir_to().is_some());
        Ok(Self::Start {
            check: check.to_owned(),
            terms: Terms {
                check: stable_hash(check),
                check_changes_dir,
                dir,
                target,
                band,
            },
            max,
        })
    }
}
