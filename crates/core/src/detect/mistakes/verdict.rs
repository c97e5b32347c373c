//! What an episode is worth, and why.

use super::attempt::Change;
use super::episode::{Edited, Episode};
use super::rules;
use super::task::Task;
use crate::detect::Worth;
use crate::detect::rule_fields::{Class, Role};

const ITERATION: &str = "ordinary iteration on the code";
const WORKED_ROUND: &str = "it was worked round";
const NO_WAY_ROUND: &str = "no way round was seen";

pub struct Verdict {
    pub worth: Worth,
    pub why: String,
}

/// The same aim has succeeded, with this change to the command.
pub fn after_success(episode: &Episode, change: Change) -> Verdict {
    let only_retried = change == Change::Nothing && !episode.has_steps();
    match episode.class {
        Class::Noise | Class::Harm => without_success(episode),
        _ if only_retried && episode.edited == Edited::Nothing => skip("a retry just worked"),
        _ if change == Change::Spelling => skip("a typo"),
        Class::Convention => of_convention(episode),
        Class::Code => of_code(episode, change),
        _ if episode.role() == Role::CommitHook => ask(WORKED_ROUND),
        _ if only_retried && episode.edited == Edited::Code => skip(ITERATION),
        Class::Trap | Class::Usage => ask(WORKED_ROUND),
        Class::Unclear => of_unclear(episode, change),
    }
}

pub fn without_success(episode: &Episode) -> Verdict {
    match episode.class {
        Class::Noise => skip(rules::named(&episode.seen.rule).map_or("", |rule| rule.reason)),
        Class::Harm => ask("it did harm"),
        _ if episode.has_remedy() => ask("the way round is known"),
        Class::Code => skip(ITERATION),
        _ if episode.seen.strikes > 1 => ask("it struck again and again"),
        Class::Trap | Class::Usage if episode.explained => ask("Claude said what it had wrong"),
        _ => queue(NO_WAY_ROUND),
    }
}

/// The turn is ending with no success seen.
pub fn at_end_of_turn(episode: &Episode) -> Verdict {
    let verdict = without_success(episode);
    let is_gate = episode.attempt.task.is_check() || episode.attempt.task == Task::Commit;
    let still_fails = is_gate && episode.agent.is_none() && episode.edited == Edited::Nothing;
    if verdict.worth == Worth::Ask || !still_fails {
        verdict
    } else if episode.expected && episode.is_about_code() {
        skip("it was written to fail, or is what the user reported")
    } else if episode.role() == Role::Timeout {
        queue(NO_WAY_ROUND)
    } else {
        ask("it still fails as the turn ends")
    }
}

fn of_convention(episode: &Episode) -> Verdict {
    if episode.seen.strikes > 1 {
        ask("the same rule was broken again")
    } else if episode.has_steps() && episode.edited != Edited::Code {
        ask("it passed after another step")
    } else {
        queue("the code was changed to satisfy it")
    }
}

fn of_code(episode: &Episode, change: Change) -> Verdict {
    let was_edited = episode.edited != Edited::Nothing;
    if episode.edited == Edited::Code || (episode.expected && was_edited) {
        skip(ITERATION)
    } else if episode.has_steps() || change == Change::Launcher {
        ask("it passed with no change to the code")
    } else if !was_edited && change == Change::Options && !episode.expected {
        queue("it passed with other options")
    } else {
        skip(ITERATION)
    }
}

fn of_unclear(episode: &Episode, change: Change) -> Verdict {
    let changed_the_way = episode.has_steps()
        || matches!(
            change,
            Change::Launcher | Change::Directory | Change::Options
        );
    if episode.seen.strikes > 1 {
        ask("it struck again, then was worked round")
    } else if episode.explained {
        ask("Claude said what it had wrong, and worked round it")
    } else if episode.edited == Edited::Code {
        skip(ITERATION)
    } else if changed_the_way && episode.flagged && episode.role() == Role::Fallback {
        ask(WORKED_ROUND)
    } else {
        queue("another try worked")
    }
}

fn ask(why: &str) -> Verdict {
    Verdict {
        worth: Worth::Ask,
        why: why.to_owned(),
    }
}

fn queue(why: &str) -> Verdict {
    Verdict {
        worth: Worth::Queue,
        why: why.to_owned(),
    }
}

fn skip(why: &str) -> Verdict {
    Verdict {
        worth: Worth::Skip,
        why: why.to_owned(),
    }
}
