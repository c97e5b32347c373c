//! The arguments of `/guardrails-loop`.

use crate::check::Conditions;
use crate::state::Loop;
use anyhow::{Context, Result, bail};
use lessonbook_book::Session;
use lessonbook_shell::{Dialect, parse};
use lessonbook_text::stable_hash;

pub const USAGE: &str = "the form is /guardrails-loop [--max N] [--target N] [--band N] CHECK, \
    or /guardrails-loop stop";
/// As for `loop_max`.
const MOST_ITERATIONS: usize = 1000;
const OPTIONS: [&str; 3] = ["--max", "--target", "--band"];
const QUOTES: [char; 3] = ['"', '\'', '`'];
const WORDS_FOR_STOP: [&str; 5] = ["stop", "cancel", "abort", "quit", "off"];
/// Words that people try as subcommands. None of them is a check.
const NOT_CHECKS: [&str; 4] = ["help", "status", "start", "resume"];

pub fn asks_to_stop(args: &str) -> bool {
    let (_, rest) = split_options(args);
    WORDS_FOR_STOP.contains(&rest.to_lowercase().as_str())
}

/// The loop that `args` ask for.
pub fn new_loop(args: &str, session: &Session) -> Result<Loop> {
    let (options, rest) = split_options(args);
    let config = session.book.config();
    let (mut max, mut band, mut target) = (config.loop_max, config.loop_band, None);
    for (option, value) in options {
        match option {
            "--max" => max = iterations(value)?,
            "--target" => target = Some(number(option, value)?),
            "--band" => band = Some(number(option, value)?.abs()),
            _ => bail!("{option} is not an option"),
        }
    }

    let check = check_in(args);
    if check.is_empty() || NOT_CHECKS.contains(&rest) {
        bail!("no check command was given");
    }
    if let Some(option) = option_at_end(rest) {
        bail!(
            "{option} came after the check. Put it first if it is for the loop, \
             or put the whole check in quotes or backticks if it is the check's own"
        );
    }
    let commands = parse(check, Dialect::Posix);
    let conditions = Conditions {
        check: stable_hash(check),
        check_changes_dir: commands.iter().any(|it| it.changes_dir_to().is_some()),
        dir: session.cwd().to_string_lossy().into_owned(),
        target,
        band,
    };
    Ok(Loop::new(check, conditions, max))
}

/// The check among the arguments of the command. People quote it, as for a shell or in Markdown.
pub fn check_in(args: &str) -> &str {
    let (_, rest) = split_options(args);
    let inside = |quote: char| {
        let inner = rest.strip_prefix(quote)?.strip_suffix(quote)?;
        (!inner.contains(quote)).then_some(inner.trim())
    };
    QUOTES.into_iter().find_map(inside).unwrap_or(rest)
}

/// The leading options with their values, and what follows them.
fn split_options(args: &str) -> (Vec<(&str, &str)>, &str) {
    let mut options = Vec::new();
    let mut rest = args.trim();
    while rest.starts_with("--") {
        let ends_option = |c: char| c == '=' || c.is_whitespace();
        let (option, after) = rest.split_once(ends_option).unwrap_or((rest, ""));
        let after = after.trim_start();
        let (value, after) = after.split_once(char::is_whitespace).unwrap_or((after, ""));
        options.push((option, value));
        rest = after.trim_start();
    }
    (options, rest)
}

/// One of the loop's options with a number, which could be meant for the loop or for the check.
fn option_at_end(check: &str) -> Option<&str> {
    let mut words = check.rsplit([' ', '=']).filter(|word| !word.is_empty());
    words.next()?.parse::<f64>().ok()?;
    words.next().filter(|word| OPTIONS.contains(word))
}

fn iterations(value: &str) -> Result<usize> {
    match value.parse() {
        Ok(max @ 1..=MOST_ITERATIONS) => Ok(max),
        _ => bail!("--max needs a whole number from 1 to {MOST_ITERATIONS}"),
    }
}

fn number(option: &str, value: &str) -> Result<f64> {
    let number = value.parse().ok().filter(|number: &f64| number.is_finite());
    number.with_context(|| format!("{option} needs a number"))
}
