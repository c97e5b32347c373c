//! Reads a long transcript on a thread of its own, while the caller follows its events.

use lessonbook_host::{Cursor, Host, Visit};
use std::io;
use std::panic::resume_unwind;
use std::path::Path;
use std::sync::mpsc;

/// Below this many bytes, starting a thread costs more than it saves.
pub const WORTH_A_THREAD: u64 = 8 * 1024 * 1024;
/// Large enough for the threads to meet rarely, and small enough to keep memory flat.
const BATCH_BYTES: usize = 128 * 1024;
const MOST_BATCHES_WAITING: usize = 16;

/// Visits the events after `cursor`.
pub fn read(host: &dyn Host, path: &Path, cursor: &mut Cursor, visit: Visit) -> io::Result<()> {
    let (sender, batches) = mpsc::sync_channel(MOST_BATCHES_WAITING);
    let read_in_batches = move || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        let result = host.read(path, cursor, &mut |event| {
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
        let reader = std::thread::Builder::new().spawn_scoped(scope, read_in_batches)?;
        batches.into_iter().flatten().for_each(visit);
        reader.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}
