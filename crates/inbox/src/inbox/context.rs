//! Where a finding happened, read from its transcript when the user asks.

use super::{Inbox, InboxItem};
use lessonbook_book::Book;
use lessonbook_core::event::{Event, EventKind};
use lessonbook_host::Cursor;
use lessonbook_text::Redacted;
use std::cmp::Reverse;
use std::path::PathBuf;

/// Three lines of a terminal.
const LONGEST_QUOTE: usize = 200;

pub struct Context {
    pub transcript: PathBuf,
    /// `None` if it happened in a subagent, whose transcript is beside this one.
    pub line: Option<u64>,
    /// What the user had last typed before it, and the agent had last said.
    pub asked: Option<Redacted>,
    pub said: Option<Redacted>,
}

impl Inbox {
    /// In the session that the evidence is from, or else the latest whose transcript is there.
    pub fn context_of(&self, book: &Book, item: &InboxItem) -> Option<Context> {
        let mut sightings: Vec<_> = item.sightings.iter().collect();
        sightings.sort_by_key(|seen| Reverse((seen.records == item.finding.records, seen.date)));
        sightings.into_iter().find_map(|seen| {
            let transcript = self.transcripts.get(&seen.session)?.find(book)?;
            Context::read(book, transcript, &seen.records)
        })
    }
}

impl Context {
    /// Around the first of `records` that the transcript has.
    fn read(book: &Book, transcript: PathBuf, records: &[u64]) -> Option<Self> {
        let (mut line, mut asked, mut said) = (None, None, None);
        let mut visit = |event: Event| match event.kind {
            _ if line.is_some() => {}
            _ if event.at.record.is_some_and(|at| records.contains(&at)) => {
                line = Some(event.at.line);
            }
            EventKind::Typed(typed) => (asked, said) = (Some(typed.text), None),
            EventKind::Said(text) => said = Some(text),
            _ => {}
        };
        let read = book
            .host
            .read(&transcript, &mut Cursor::default(), &mut visit);
        read.ok()?;
        let quote = |text: Option<String>| line.and(Some(Redacted::line(&text?, LONGEST_QUOTE)));
        Some(Self {
            asked: quote(asked),
            said: quote(said),
            transcript,
            line,
        })
    }
}
