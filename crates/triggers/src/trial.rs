//! Tries a draft's triggers on what really happened. It refuses only what the calls prove wrong: a
//! prohibition matches a command that succeeded.

use crate::{Live, matching_result};
use anyhow::{Result, bail};
use lessonbook_book::Session;
use lessonbook_core::event::{Event, EventKind, Outcome, Tool, ToolRun};
use lessonbook_core::quote::quoted;
use lessonbook_decide::{Rule, Scene, decide};
use lessonbook_detect::{Failure, Finding, FindingKind};
use lessonbook_format::{Draft, TriggerKind, Triggers};
use lessonbook_host::{Cursor, SubagentCursors};
use lessonbook_shell::{Command, CommandPattern, CommandTrigger, Dialect, ScriptPattern};
use lessonbook_store::Places;
use lessonbook_text::{Redacted, nfc};
use std::collections::VecDeque;
use std::slice::from_ref;

/// A lesson is about recent work, and each call that is kept is parsed.
const MOST_CALLS: usize = 500;
/// Of a command or an error in a reason.
const LONGEST_QUOTE: usize = 160;
/// One good run could be `--version`.
const GOOD_RUNS_OF_A_SOUND_PROGRAM: usize = 2;

/// The triggers that a draft brings itself.
struct Trial<'a> {
    places: &'a Places,
    facts: Live<'a>,
    rule: Rule,
    calls: Vec<Tried>,
}

struct Tried {
    run: ToolRun,
    scene: Scene,
    /// The finding says that this is one of its failures.
    is_of_the_finding: bool,
}

/// Refuses a draft whose triggers miss its failure or stop its fix, with the reason for the agent.
/// `draft` is as the agent wrote it, with nothing inherited.
pub fn try_on_session(session: &Session, draft: &Draft, finding: Option<&Finding>) -> Result<()> {
    let rule = Rule::new(String::new(), true, draft.triggers(&Triggers::default()));
    if !rule.has(TriggerKind::OnCommand) && !rule.has(TriggerKind::OnError) {
        return Ok(());
    }
    let facts = Live::new(session.places(), None);
    let trial = Trial {
        places: session.places(),
        calls: calls_of(session, finding, &facts),
        facts,
        rule,
    };
    let is_a_mistake = finding.is_none_or(|finding| finding.kind == FindingKind::Mistake);
    let reason = trial.commands().find_map(|it| trial.sees_only_quotes(it));
    let reason = reason.or_else(|| trial.on_the_failure().filter(|_| is_a_mistake));
    reason.map_or(Ok(()), |reason| bail!(reason))
}

impl Trial<'_> {
    fn commands(&self) -> impl Iterator<Item = &String> {
        self.rule.triggers.get(TriggerKind::OnCommand).iter()
    }

    fn sees_only_quotes(&self, value: &str) -> Option<String> {
        let pattern = ScriptPattern::new(ScriptPattern::source_in(value)?).ok()?;
        let has_it = |call: &&Tried| call.does_work() && pattern.matches(call.text());
        let quoting = self.quote(self.calls.iter().rfind(has_it)?);
        (!self.calls.iter().any(|call| call.meets(value))).then(|| {
            format!(
                "on-command `{value}` misses {quoting}, as it does not see quoted text; give the \
                 command's leading words, and this pattern as `if-match`"
            )
        })
    }

    fn on_the_failure(&self) -> Option<String> {
        let calls = &self.calls;
        let has_the_error = |call: &Tried| {
            !matching_result(self.places, from_ref(&self.rule), &call.run).is_empty()
        };
        let is_a_failure = |call: &Tried| call.is_of_the_finding || has_the_error(call);
        let first = calls.iter().position(is_a_failure)?;
        let last = calls.iter().rposition(is_a_failure)?;
        if self.rule.has(TriggerKind::OnError) && !calls[first..].iter().any(has_the_error) {
            let reason = "`on-error` is not in the output of the failure; copy a few of its words \
                          exactly, with … for what varies";
            return Some(reason.to_owned());
        }
        if !self.rule.has(TriggerKind::OnCommand) {
            return None;
        }
        let is_stopped = |call: &Tried| is_a_failure(call) && self.could_stop(call);
        if !calls[first..].iter().any(is_stopped) {
            return self.misses(&calls[last], &calls[..last]);
        }
        let next = calls[last + 1..].iter().find(|call| call.does_work());
        next.filter(|call| call.surely_worked())
            .and_then(|fix| self.stops_the_fix(&calls[last], fix))
            .or_else(|| self.stops_good_runs(&calls[..first]))
    }

    /// The command to stop may be an earlier one that laid the trap, such as a push before a
    /// failed check.
    fn misses(&self, failure: &Tried, earlier: &[Tried]) -> Option<String> {
        failure.run.tool.script()?;
        let command = self.quote(failure);
        if self.commands().any(|value| failure.meets(value)) {
            return Some(format!(
                "`unless` or a condition lets through the command that failed, {command}; give \
                 text that only the right command has"
            ));
        }
        let could_be_the_cause = |call: &Tried| call.does_work() && self.could_stop(call);
        (!earlier.iter().any(could_be_the_cause)).then(|| {
            format!(
                "`on-command` does not match the command that failed, {command}; give its \
                 leading words, or a /pattern/, which does not see quoted text"
            )
        })
    }

    /// Where the fix is to do something first and run the same command again, it is right to stop
    /// that command.
    fn stops_the_fix(&self, failure: &Tried, fix: &Tried) -> Option<String> {
        let value = self.stopping(fix)?;
        let words = CommandPattern::new(&value);
        let is_meant = |command: &&Command| match &words {
            Some(words) => words.matches(from_ref(command)),
            None => !command.reads_pipe,
        };
        let failed = failure.scene.commands();
        let is_again = |command: &Command| failed.iter().any(|old| is_same(old, command));
        (!fix.scene.commands().iter().filter(is_meant).any(is_again)).then(|| {
            format!(
                "on-command `{value}` also matches the fix, {}; narrow it, or add `unless` with \
                 text that only the fix has",
                self.quote(fix)
            )
        })
    }

    fn stops_good_runs(&self, earlier: &[Tried]) -> Option<String> {
        let is_whole =
            |value: &str| CommandPattern::new(value).is_some_and(|it| it.is_a_whole_program());
        let good = earlier.iter().filter(|call| call.surely_worked());
        let stopped = good.filter_map(|call| Some((call, self.stopping(call)?)));
        let mut stopped = stopped.filter(|(_, value)| is_whole(value));
        let (call, value) = stopped.nth(GOOD_RUNS_OF_A_SOUND_PROGRAM - 1)?;
        Some(format!(
            "on-command `{value}` is too broad: it also matches {}, which worked; add the \
             subcommand or option that makes the mistake",
            self.quote(call)
        ))
    }

    /// A condition about the session may have held or not.
    fn could_stop(&self, call: &Tried) -> bool {
        let decision = decide(from_ref(&self.rule), &call.scene, &self.facts);
        !decision.rulings.is_empty() || !decision.unjudged.is_empty()
    }

    /// The `on-command` value that surely stops the call.
    fn stopping(&self, call: &Tried) -> Option<String> {
        let decision = decide(from_ref(&self.rule), &call.scene, &self.facts);
        let mut rulings = decision.rulings.into_iter();
        Some(rulings.find(|it| it.kind == TriggerKind::OnCommand)?.value)
    }

    fn quote(&self, call: &Tried) -> String {
        let command = self.places.portable(call.text());
        quoted(&Redacted::new(&command), LONGEST_QUOTE)
    }
}

impl Tried {
    fn text(&self) -> &str {
        self.run.tool.script().map_or("", |(text, _)| text)
    }

    fn meets(&self, on_command: &str) -> bool {
        CommandTrigger::new(&nfc(on_command)).is_ok_and(|it| it.matches(&self.scene.script))
    }

    fn does_work(&self) -> bool {
        !Failure::is_only_a_view(&self.run)
    }

    /// No failure could have hidden behind a pipe.
    fn surely_worked(&self) -> bool {
        let mut commands = self.scene.commands().iter();
        self.run.outcome == Outcome::Ok && commands.all(|command| !command.status_hidden)
    }
}

/// The latest calls that ran or changed something: the subagents', then the main agent's.
fn calls_of(session: &Session, finding: Option<&Finding>, facts: &Live) -> Vec<Tried> {
    let Some(path) = session.transcript() else {
        return Vec::new();
    };
    let records = finding.map_or(&[][..], |finding| &finding.records);
    let mut main = VecDeque::new();
    let mut of_subagents = VecDeque::new();
    let mut visit = |event: Event| {
        if let EventKind::Ran(run) = event.kind
            && run.tool != Tool::Other
            && !matches!(run.outcome, Outcome::Refused | Outcome::Protocol)
        {
            let runs = match event.agent {
                Some(_) => &mut of_subagents,
                None => &mut main,
            };
            let is_of_the_finding = event.at.record.is_some_and(|it| records.contains(&it));
            runs.push_back((run, is_of_the_finding));
            if runs.len() > MOST_CALLS {
                runs.pop_front();
            }
        }
    };
    let host = session.book.host;
    // With no calls to go by, nothing is refused.
    host.read(&path, &mut Cursor::default(), &mut visit).ok();
    host.read_subagents(&path, &mut SubagentCursors::new(), &mut visit);
    let tried = |(run, is_of_the_finding): (ToolRun, bool)| {
        let (text, dialect) = run.tool.script().unwrap_or(("", Dialect::Posix));
        Tried {
            scene: Scene::of_script(text, dialect, facts),
            run,
            is_of_the_finding,
        }
    };
    of_subagents.into_iter().chain(main).map(tried).collect()
}

/// A message in quotes may differ.
fn is_same(a: &Command, b: &Command) -> bool {
    let is_plain = |word: &&String| !word.contains(char::is_whitespace);
    let [words, others] = [a, b].map(|command| command.words.iter().filter(is_plain));
    a.env == b.env && a.dir == b.dir && words.eq(others)
}
