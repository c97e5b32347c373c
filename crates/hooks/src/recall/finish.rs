//! Between turns: sends the agent back, once for a prompt, if it ends in breach of a lesson.

use super::{Recalled, journal, rulings, wording};
use crate::floor::{self, Speaker};
use anyhow::Result;
use lessonbook_book::Session;
use lessonbook_core::hook::Stop;
use lessonbook_decide::{Ruling, Scene, Sifted, Told};
use lessonbook_inbox::scan::Closing;
use lessonbook_store::log;
use lessonbook_text::stable_hash;
use lessonbook_triggers::{Candidates, Journal, Live, Moment};

/// Notes where a turn begins, if any lesson will look back over it.
pub fn before_turn(session: &Session) -> Result<()> {
    let Some((journal, lessons)) = watching(session) else {
        return Ok(());
    };
    journal.note_prompt()?;
    let mut facts = Live::new(session.places(), None);
    facts.session = Some((&journal, &lessons));
    if let Err(reason) = facts.note_known_lines() {
        log::record("conditions", &reason);
    }
    Ok(())
}

/// The message that sends the agent back, if there is one.
pub fn at_finish(session: &Session, stop: &Stop) -> Result<Option<String>> {
    // In an unattended run, the agent's answer to us would replace the caller's result.
    if !stop.is_attended || stop.has_background_tasks {
        return Ok(None);
    }
    let Some((journal, mut lessons)) = watching(session) else {
        return Ok(None);
    };
    let closing = stop.closing_message.as_deref().unwrap_or_default();
    if Closing::of(closing, session.book.config()).asks_the_user
        || lessonbook_guardrails::is_running(session)
    {
        return Ok(None);
    }
    lessons.keep_for(|| Recalled::read(session).used_skills);
    let mut finishes = journal.read()?.finishes;
    let prompt = session.call.prompt_id.as_ref().map(stable_hash);
    let is_of_this_prompt = |other| stop.is_continuation || (prompt.is_some() && prompt == other);
    let sent_back = finishes.pop_if(|last| last.was_stopped && is_of_this_prompt(last.prompt));

    let mut facts = Live::new(session.places(), None);
    facts.session = Some((&journal, &lessons));
    facts.since = Some(finishes.last().map_or(0, |last| last.at));
    let rulings = rulings::of(session, &lessons.rules, &Scene::of_finish(closing), &facts);
    let mut sifted = Sifted::default();
    if sent_back.is_some() {
        let gone_on = Recalled::update(session, |it| it.told(session).go_on(&rulings));
        sifted.gone_on = gone_on.unwrap_or_default();
        rulings::count(session, &sifted);
        return Ok(None);
    }

    let stops = || sift(Recalled::read(session).told(session), &rulings).stops;
    if !rulings.is_empty() && !stops().is_empty() {
        // No collector speaks while the agent is answering a hook.
        if !stop.is_continuation
            && floor::settle(session, Speaker::Finish, Default::default())? != Speaker::Finish
        {
            return Ok(None);
        }
        let saved = Recalled::update(session, |recalled| sift(recalled.told(session), &rulings));
        sifted = saved.unwrap_or_default();
    }
    journal.note_finish(prompt, !sifted.stops.is_empty())?;
    rulings::count(session, &sifted);
    Ok(wording::at_finish(session, &sifted.stops))
}

fn watching<'a>(session: &'a Session) -> Option<(Journal<'a>, Candidates)> {
    let lessons = Candidates::for_text(session.places(), Moment::BetweenTurns, "");
    (!lessons.rules.is_empty()).then_some((journal(session)?, lessons))
}

/// The agent has read every earlier stop, and will read this one before it calls anything.
fn sift(told: &mut Told, rulings: &[Ruling]) -> Sifted {
    told.note_answer();
    let sifted = told.sift(rulings);
    told.note_answer();
    sifted
}
