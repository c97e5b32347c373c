//! Typing a `lessonbook` command is the approval, so one that Claude runs needs the user's.

use lessonbook_core::hook::Reply;
use lessonbook_core::shell::{Command, Dialect, parse};

pub const READ_ONLY_COMMANDS: [&str; 9] = [
    "list",
    "show",
    "inbox",
    "stats",
    "loop",
    "doctor",
    "replay",
    "completions",
    "help",
];

pub fn confirmation(script: &str, dialect: Dialect) -> Option<Reply> {
    let is_named = script
        .replace(['"', '\'', '\\'], "")
        .to_ascii_lowercase()
        .contains("lessonbook");
    (is_named && parse(script, dialect).iter().any(may_change_something)).then(|| {
        Reply::Confirm(
            "This lessonbook command changes your lessons or its set-up. Allow it only if you \
             want that."
                .to_owned(),
        )
    })
}

fn may_change_something(command: &Command) -> bool {
    let core = command.core();
    let args = core.args();
    // After an option that takes a value, `--dry-run` is that value.
    let is_flag_at =
        |at: usize| at == 0 || !args[at - 1].starts_with("--") || args[at - 1] == "--force";
    let is_harmless = args.iter().enumerate().any(|(at, arg)| {
        ["--dry-run", "--help", "-h", "--version"].contains(&arg.as_str()) && is_flag_at(at)
    });
    let is_run_by_xargs = command.words[0] == "xargs";
    let changes = core
        .operands()
        .first()
        .map_or(is_run_by_xargs, |subcommand| {
            !READ_ONLY_COMMANDS.contains(subcommand)
        });
    match core.program().as_str() {
        "lessonbook" => changes && !is_harmless,
        "eval" => args.iter().any(|arg| arg.contains("lessonbook")),
        // A program named by a variable or a substitution could be ours.
        _ => core.typed_program().starts_with(['$', '`']) && changes,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_that_change_something_need_confirming() {
        for (script, expected) in [
            ("lessonbook add gotcha --title x", true),
            ("cd x && '/a b/lessonbook' undo", true),
            ("echo '{}' | lessonbook hook", true),
            ("bash -c 'lessonbook retire ab12'", true),
            ("$(which lessonbook) dismiss ab12", true),
            ("lesson\"book\" undo", true),
            ("lessonbook add gotcha --fix --dry-run", true),
            ("lessonbook retire ab12 --dry-run", false),
            ("lessonbook list --json | jq .", false),
            ("echo lessonbook add", false),
        ] {
            assert_eq!(
                confirmation(script, Dialect::Posix).is_some(),
                expected,
                "{script}"
            );
        }
    }
}
