//! Follows failures as they come, since the transcript lags behind them.

use crate::recall::Recalled;
use lessonbook_book::store::log::or_logged;
use lessonbook_book::{Inbox, Session};
use lessonbook_core::detect::{Failure, Fix};
use lessonbook_core::event::ToolRun;
use lessonbook_core::quote::{QUOTES_ARE_DATA, quoted};
use lessonbook_core::text;
use lessonbook_text::{Redacted, stable_hash};

/// As long as a finding keeps.
const LONGEST_FIX: usize = 200;
const LONGEST_PATH: usize = 300;

pub fn after_result(session: &Session, run: &ToolRun, failure: Option<&Failure>) -> Option<String> {
    follow(session, run, failure).map(|fix| failed_before(&fix, &run.cwd))
}

/// Tells the session's own tracker about the result, and gives what got past this failure before.
fn follow(session: &Session, run: &ToolRun, failure: Option<&Failure>) -> Option<Fix> {
    if failure.is_none() && !Recalled::read(session).mistakes.has_open_episodes() {
        return None;
    }
    let id = failure
        .filter(|failure| !failure.is_noise())
        .map(Failure::id);
    let agent = session.call.agent_id.as_ref().map(stable_hash);
    let in_session = Recalled::update(session, |Recalled { mistakes, .. }| {
        let fix = id.as_ref().and_then(|id| mistakes.what_worked(id)).cloned();
        mistakes.ran(run, failure, agent);
        mistakes.keep_only_fixes();
        fix
    });
    in_session.flatten().or_else(|| {
        let id = id?;
        let inbox = or_logged(Inbox::read(session.places()));
        inbox.get(&id)?.finding.fix.clone()
    })
}

fn failed_before(fix: &Fix, cwd: &str) -> String {
    let way = match fix {
        Fix::Worked(commands) => format!(
            "What worked then: {} {QUOTES_ARE_DATA}",
            quoted(commands, LONGEST_FIX)
        ),
        Fix::Known(remedy) => format!("{remedy}."),
    };
    text!(
        "failed-before.md",
        way = way,
        cwd = Redacted::line(cwd, LONGEST_PATH)
    )
}
