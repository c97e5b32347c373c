//! Reads and examines a long transcript on a thread of its own. That is about half of a scan's
//! work, and needs nothing from the other half.

use crate::agent::{Agent, Cursor};
use lessonbook_core::detect::{Examined, UserPatterns};
use std::io;
use std::path::Path;
use std::sync::mpsc::{self, SyncSender};

/// Below this many bytes, starting a thread costs more than it saves.
const WORTH_A_THREAD: u64 = 8 * 1024 * 1024;
/// Large enough for the threads to meet rarely, and small enough to keep memory flat.
const BATCH_BYTES: usize = 128 * 1024;
/// Either thread is the slower one for a stretch, and the other should not have to wait for it.
const BATCHES_IN_FLIGHT: usize = 8;

/// The part of a transcript after a cursor.
pub struct Unread<'a> {
    pub agent: &'a dyn Agent,
    pub path: &'a Path,
    pub cursor: &'a mut Cursor,
    pub bytes: u64,
}

impl Unread<'_> {
    pub fn visit(self, patterns: &UserPatterns, mut visit: impl FnMut(Examined)) -> io::Result<()> {
        if self.bytes < WORTH_A_THREAD {
            return self.read(patterns, &mut visit);
        }
        let (sender, batches) = mpsc::sync_channel(BATCHES_IN_FLIGHT);
        std::thread::scope(|scope| {
            let read = move || self.read_in_batches(patterns, &sender);
            let reader = std::thread::Builder::new().spawn_scoped(scope, read)?;
            batches.into_iter().flatten().for_each(visit);
            reader
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn read(self, patterns: &UserPatterns, visit: &mut dyn FnMut(Examined)) -> io::Result<()> {
        self.agent.read(self.path, self.cursor, &mut |event| {
            visit(Examined::new(event, patterns))
        })
    }

    fn read_in_batches(
        self,
        patterns: &UserPatterns,
        sender: &SyncSender<Vec<Examined>>,
    ) -> io::Result<()> {
        let mut batch = Vec::new();
        let mut bytes = 0;
        let result = self.read(patterns, &mut |examined| {
            bytes += examined.event.size();
            batch.push(examined);
            if bytes > BATCH_BYTES {
                bytes = 0;
                sender.send(std::mem::take(&mut batch)).ok();
            }
        });
        sender.send(batch).ok();
        result
    }
}
