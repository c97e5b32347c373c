//! Whole lines of a file that is still being written, in bounded memory.

use lessonbook_text::stable_hash;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

/// A longer record is skipped. Only pasted images and documents come near it.
pub const LONGEST_LINE: usize = 12 * 1024 * 1024;
const BUFFER: usize = 128 * 1024;
const TAIL: usize = 256;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Offset {
    pub bytes: u64,
    /// Newlines passed.
    lines: u64,
    /// The length and hash of the last bytes read.
    tail: (usize, u64),
}

impl Offset {
    pub fn seek(&self, file: &mut impl Seek) -> io::Result<u64> {
        file.seek(SeekFrom::Start(self.bytes))
    }

    pub fn still_holds(&self, file: &mut (impl Read + Seek)) -> bool {
        let (length, hash) = self.tail;
        let mut tail = vec![0; length.min(TAIL)];
        let start = SeekFrom::Start(self.bytes.saturating_sub(tail.len() as u64));
        self.bytes == 0
            || (file.seek(start).is_ok() && file.read_exact(&mut tail).is_ok() && stable_hash(&tail) == hash)
    }
}

pub struct Lines<'a, R> {
    source: BufReader<R>,
    offset: &'a mut Offset,
    line: Vec<u8>,
}

impl<'a, R: Read> Lines<'a, R> {
    pub fn new(source: R, offset: &'a mut Offset) -> Self {
        Self { source: BufReader::with_capacity(BUFFER, source), offset, line: Vec::new() }
    }

    /// The next line and its number. Half a last line is left for the next read.
    pub fn next(&mut self) -> io::Result<Option<(u64, &[u8])>> {
        let mut length = 0;
        loop {
            self.line.clear();
            length += self.source.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut self.line)?;
            if self.line.len() < LONGEST_LINE || self.line.ends_with(b"\n") {
                break;
            }
        }
        let has_newline = self.line.ends_with(b"\n");
        if !has_newline && (!self.line.ends_with(b"}") || serde_json::from_slice::<IgnoredAny>(&self.line).is_err()) {
            return Ok(None);
        }
        let number = self.offset.lines + 1;
        let tail = &self.line[self.line.len().saturating_sub(TAIL)..];
        self.offset.tail = (tail.len(), stable_hash(tail));
        self.offset.bytes += length as u64;
        self.offset.lines += u64::from(has_newline);
        let is_whole = length == self.line.len();
        Ok(Some((number, if is_whole { self.line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&self.line) } else { b"" })))
    }
}
