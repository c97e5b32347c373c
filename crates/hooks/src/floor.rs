//! Who speaks at a Stop. The host starts all our Stop hooks at once, in no order, and each that
//! speaks costs a turn of the agent's.

use anyhow::Result;
use lessonbook_book::Session;
use lessonbook_store::StateFile;
use serde::{Deserialize, Serialize};

/// In their order of right. A look back can wait better than a fresh mistake, and a loop cannot
/// wait at all. If a collector is quicker, the finish is judged after the agent has answered it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speaker {
    Loop,
    /// A lesson that is broken at the end of the turn.
    Finish,
    Gotchas,
    Knowledge,
}

/// What only a hook that reads the transcript knows.
#[derive(Default, Clone, Copy)]
pub struct FromTranscript {
    /// The line at which the turn that has ended began.
    pub turn: Option<u64>,
    pub gotchas_would_ask: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Floor {
    last: Option<(Speaker, StopId)>,
    /// When `Gotchas` was given way to, if it has not come since.
    gave_way_at: Option<StopId>,
}

const FLOOR: StateFile<Floor> = StateFile::named("floor.json");

/// The same in all hooks of one Stop, even if the user has typed the next prompt since.
#[derive(Clone, Serialize, Deserialize)]
struct StopId {
    prompt: Option<String>,
    /// It stands in where the host names no prompt.
    turn: Option<u64>,
}

/// Settles who speaks at this Stop. Call it only with something to say, so that a quiet Stop takes
/// no lock, and say it only if the answer is `speaker`.
pub fn settle(session: &Session, speaker: Speaker, known: FromTranscript) -> Result<Speaker> {
    let now = StopId {
        prompt: session.call.prompt_id.clone(),
        turn: known.turn,
    };
    Ok(session.state()?.update(FLOOR, |floor| {
        if speaker == Speaker::Gotchas {
            floor.gave_way_at = None;
        }
        if let Some((last, at)) = &mut floor.last {
            at.turn = at.turn.or(now.turn);
            if *last != speaker && at.is(&now) {
                return *last;
            }
        }
        if lessonbook_guardrails::is_running(session) {
            return Speaker::Loop;
        }
        // If it did not come when it was given way to, it is not registered.
        let may_come = floor.gave_way_at.as_ref().is_none_or(|at| at.is(&now));
        if known.gotchas_would_ask && may_come {
            floor.gave_way_at = Some(now);
            return Speaker::Gotchas;
        }
        floor.last = Some((speaker, now));
        speaker
    })?)
}

impl StopId {
    fn is(&self, other: &Self) -> bool {
        self.prompt == other.prompt && (self.prompt.is_some() || self.turn == other.turn)
    }
}
