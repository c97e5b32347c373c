//! Before a call: stops it for a lesson, asks the user for a guard, or gives a file's lessons.

use super::{Recalled, history, journal, rulings, wording};
use lessonbook_book::Session;
use lessonbook_core::call::ToolCall;
use lessonbook_core::hook::Reply;
use lessonbook_decide::{Ruling, Scene, Sifted};
use lessonbook_triggers::{Candidates, Live, Moment};

pub fn before_call(session: &Session, call: &ToolCall) -> Reply {
    let places = session.places();
    let journal = journal(session);
    if let Some(journal) = &journal {
        // Its end is noted too, and a fault is logged there.
        journal.note_start(call, session.cwd()).ok();
    }
    let mut lessons = Candidates::for_call(places, Moment::BeforeACall, call, session.cwd(), "");
    if lessons.rules.is_empty() {
        rulings::trace(session, &lessons.rules, &[]);
        return Reply::Silent;
    }
    lessons.keep_for(|| {
        history::catch_up(session);
        Recalled::read(session).used_skills
    });
    let mut facts = Live::new(places, Some(session.cwd()));
    facts.session = journal.as_ref().map(|journal| (journal, &lessons));
    let scene = Scene::of_call(call, &facts);
    let rulings = rulings::of(session, &lessons.rules, &scene, &facts);
    if rulings.is_empty() {
        return Reply::Silent;
    }
    history::catch_up(session);
    let sifted = sift(session, call, &rulings).unwrap_or_else(|| Sifted::of_guards(&rulings));
    rulings::count(session, &sifted);
    wording::before_a_call(session, &sifted).unwrap_or(Reply::Silent)
}

/// `None` if the outcome cannot be remembered.
fn sift(session: &Session, call: &ToolCall, rulings: &[Ruling]) -> Option<Sifted> {
    let has_answered = has_read_its_stops(session);
    Recalled::update(session, |recalled| {
        let told = recalled.told(session);
        if has_answered {
            told.note_answer();
        }
        for Ruling { id, .. } in rulings {
            if session.call.agent_id.is_none() && session.book.was_written_in_this_session(id) {
                told.note_given(id);
            }
        }
        let sifted = told.sift(rulings);
        if !sifted.stops.is_empty() {
            told.last_stopped_call.clone_from(&call.id);
        }
        let shown = sifted.stops.iter().chain(&sifted.gives);
        recalled.given.extend(shown.map(|ruling| ruling.id.clone()));
        sifted
    })
}

/// The other calls of a message were made before the agent could read that one was stopped.
fn has_read_its_stops(session: &Session) -> bool {
    let mut recalled = Recalled::read(session);
    let told = recalled.told(session);
    let host = session.book.host;
    told.has_unread_stops() && !host.is_in_one_message_with(session.call, &told.last_stopped_call)
}
