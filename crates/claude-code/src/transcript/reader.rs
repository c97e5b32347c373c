//! Streams one transcript as events, from where the last read stopped.

use super::conversation::Conversation;
use super::lines::{Lines, Offset};
use lessonbook_book::agent::{Cursor, Visit};
use lessonbook_core::event::Event;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Read};
use std::sync::mpsc;

/// Below this, starting a thread costs more than it saves.
const WORTH_A_THREAD: u64 = 8 * 1024 * 1024;
/// Large enough for the threads to meet rarely, and small enough to keep memory flat.
const BATCH_BYTES: usize = 256 * 1024;
const BATCHES_IN_FLIGHT: usize = 2;

/// How far a transcript has been read, and what is needed to understand its next lines.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Reader {
    offset: Offset,
    conversation: Conversation,
}

impl Reader {
    /// `None` if the cursor is damaged.
    pub fn at(cursor: &Cursor) -> Option<Self> {
        match &cursor.0 {
            Some(json) => serde_json::from_str(json.get()).ok(),
            None => Some(Self::default()),
        }
    }

    pub fn of_subagent(agent: u64) -> Self {
        Self {
            offset: Offset::default(),
            conversation: Conversation::of_subagent(agent),
        }
    }

    pub fn cursor(&self) -> io::Result<Cursor> {
        Ok(Cursor(Some(serde_json::value::to_raw_value(self)?)))
    }

    pub fn bytes_read(&self) -> u64 {
        self.offset.bytes
    }

    pub fn has_records(&self) -> bool {
        self.conversation.has_records
    }

    pub fn continues(&self, file: &mut File) -> bool {
        self.offset.still_holds(file)
    }

    /// `source` starts where this reader stands.
    pub fn read(&mut self, source: impl Read, visit: Visit) -> io::Result<()> {
        let mut lines = Lines::new(source, &mut self.offset);
        while let Some((number, line)) = lines.next()? {
            self.conversation.read(number, line, visit);
        }
        self.conversation.pause(visit);
        Ok(())
    }

    pub fn read_file(&mut self, mut file: File, visit: Visit) -> io::Result<()> {
        self.offset.seek(&mut file)?;
        if file.metadata()?.len().saturating_sub(self.bytes_read()) < WORTH_A_THREAD {
            return self.read(file, visit);
        }
        // Parsing and detection cost about the same, so a long read does them side by side.
        let (sender, batches) = mpsc::sync_channel(BATCHES_IN_FLIGHT);
        std::thread::scope(|scope| {
            let parse = move || self.read_in_batches(file, &sender);
            let parser = std::thread::Builder::new().spawn_scoped(scope, parse)?;
            batches.into_iter().flatten().for_each(visit);
            parser
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn read_in_batches(
        &mut self,
        file: File,
        sender: &mpsc::SyncSender<Vec<Event>>,
    ) -> io::Result<()> {
        let mut batch = Vec::new();
        let mut bytes = 0;
        let result = self.read(file, &mut |event| {
            bytes += event.size();
            batch.push(event);
            if bytes > BATCH_BYTES {
                bytes = 0;
                sender.send(std::mem::take(&mut batch)).ok();
            }
        });
        sender.send(batch).ok();
        result
    }
}
