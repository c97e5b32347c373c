//! What a command's output says, whichever rule names its failure.

use lessonbook_text::has_any;

/// Longer text in brackets is a message, not a task's name.
const LONGEST_TASK_NAME: usize = 29;
/// A tool gives its reason for stopping near the end. Earlier lines are its ordinary log.
const CLOSING_LINES: usize = 12;

/// Blanks the `[task]` that task runners put before each line, so that phrases anchored to a
/// line's start still match. Offsets stay the same.
pub fn without_task_prefixes(lower: &str) -> String {
    let mut text = String::with_capacity(lower.len());
    for line in lower.split_inclusive('\n') {
        let prefix = match line
            .strip_prefix('[')
            .and_then(|rest| rest.split_once("] "))
        {
            Some((task, _)) if task.len() <= LONGEST_TASK_NAME && task != "error" => {
                task.len() + "[]".len()
            }
            _ => 0,
        };
        text.extend(std::iter::repeat_n(' ', prefix));
        text.push_str(&line[prefix..]);
    }
    text
}

/// `cmd; echo "exit: $?"` succeeds, and prints the status that matters.
pub fn echoes_failed_status(script: &str, lower: &str) -> bool {
    const STATUSES: &[&str] = &[
        "^exit: №$",
        "^exit=№$",
        "^exit №$",
        "^exit code: №$",
        "^exit code №$",
        "^exit_code=№$",
        "^rc=№$",
        "^status: №$",
    ];
    (script.contains("$?") || script.contains("$LASTEXITCODE")) && has_any(lower, STATUSES)
}

pub fn reports_a_pass(output: &str) -> bool {
    const PASSES: &[&str] = &[
        "№ passed",
        "№ pass$",
        "№ passing",
        "^ok",
        "^pass$",
        "build successful",
        "build success",
    ];
    const FAILURES: &[&str] = &[
        "№ failed",
        "№ fail$",
        "№ failing",
        "^fail",
        "№ error",
        "№ errors",
    ];
    let lower = output.to_ascii_lowercase();
    has_any(&lower, PASSES) && !has_any(&lower, FAILURES)
}

/// The line that ends a Python traceback.
pub fn exception(output: &str) -> Option<&str> {
    output
        .lines()
        .skip_while(|line| !line.starts_with("Traceback"))
        .skip(1)
        .find(|line| !line.starts_with(' '))
}

/// The line that is likeliest to say why a command failed, where no rule knows its wording.
pub fn likeliest_reason(output: &str) -> Option<&str> {
    const TELLING: &[&str] = &[
        "error",
        "failed",
        "cannot",
        "could not",
        "not found",
        "invalid",
        "denied",
        "missing",
        "must",
        "required",
        "exists",
        "no such",
    ];
    let is_status = |line: &str| line.to_ascii_lowercase().starts_with("exit");
    let lines: Vec<&str> = output
        .lines()
        .filter(|line| line.contains(char::is_alphabetic) && !is_status(line))
        .collect();
    let closing = &lines[lines.len().saturating_sub(CLOSING_LINES)..];
    let telling = closing
        .iter()
        .find(|line| has_any(&line.to_ascii_lowercase(), TELLING));
    telling.or(lines.last()).copied()
}
