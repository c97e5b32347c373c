//! Streams a transcript as events, from where the last read stopped.

mod conversation;
mod glance;
mod lines;
mod queue;
mod replies;
mod typed;
mod wire;

pub use lines::LONGEST_LINE;

use crate::Event;
use conversation::Conversation;
use lines::{Lines, Offset};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc;

const WORTH_A_THREAD: u64 = 8 * 1024 * 1024;
const BATCH_BYTES: usize = 256 * 1024;

/// A session in which `npm install` fails and `pnpm install` works, for a self-test.
pub const SAMPLE: &str = include_str!("sample.jsonl");

/// How far a transcript has been read, and what is needed to understand its next lines.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Cursor {
    offset: Offset,
    conversation: Conversation,
}

impl Cursor {
    pub fn for_subagent(agent: u64) -> Self {
        Self {
            conversation: Conversation::of_subagent(agent),
            ..Self::default()
        }
    }

    pub fn bytes_read(&self) -> u64 {
        self.offset.bytes
    }

    /// Whether any line so far was a JSON record.
    pub fn has_records(&self) -> bool {
        self.conversation.has_records
    }

    /// Hands `visit` the events of the lines that `source` holds after this cursor.
    pub fn read_from(&mut self, source: impl Read, visit: &mut dyn FnMut(Event)) -> io::Result<()> {
        let mut lines = Lines::new(source, &mut self.offset);
        while let Some((number, line)) = lines.next()? {
            self.conversation.read(number, line, visit);
        }
        self.conversation.pause(visit);
        Ok(())
    }
}

pub struct Transcript(File);

impl Transcript {
    /// Opens a regular file only: opening a pipe could wait for ever.
    pub fn open(path: &Path) -> io::Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        File::open(path).map(Self)
    }

    /// Whether this is still the file that `cursor` read. If it shrank or was rewritten, start with a new cursor.
    pub fn continues(&mut self, cursor: &Cursor) -> bool {
        cursor.offset.still_holds(&mut self.0)
    }

    /// Where the session was started.
    pub fn first_cwd(self) -> Option<String> {
        let mut offset = Offset::default();
        let mut lines = Lines::new(self.0, &mut offset);
        while let Some((_, line)) = lines.next().ok()? {
            if let Some(cwd) = serde_json::from_slice::<wire::Record>(line)
                .ok()
                .and_then(|record| record.cwd.text())
            {
                return Some(cwd);
            }
        }
        None
    }

    pub fn read(mut self, cursor: &mut Cursor, visit: &mut dyn FnMut(Event)) -> io::Result<()> {
        cursor.offset.seek(&mut self.0)?;
        if self.0.metadata()?.len().saturating_sub(cursor.bytes_read()) < WORTH_A_THREAD {
            return cursor.read_from(self.0, visit);
        }
        // Parsing and detection cost about the same, so a long read does them side by side.
        let (sender, batches) = mpsc::sync_channel::<Vec<Event>>(2);
        let parse = move || {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            let result = cursor.read_from(self.0, &mut |event| {
                bytes += event.size();
                batch.push(event);
                if bytes > BATCH_BYTES {
                    bytes = 0;
                    sender.send(std::mem::take(&mut batch)).ok();
                }
            });
            sender.send(batch).ok();
            result
        };
        std::thread::scope(|scope| {
            let parser = std::thread::Builder::new().spawn_scoped(scope, parse)?;
            batches.into_iter().flatten().for_each(visit);
            parser
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

#[cfg(test)]
mod tests;

/// Keeps what waits for a later record, such as a call for its result, within bounds.
fn push_bounded<T>(items: &mut VecDeque<T>, item: T) {
    const MOST_WAITING: usize = 64;
    if items.len() == MOST_WAITING {
        items.pop_front();
    }
    items.push_back(item);
}
