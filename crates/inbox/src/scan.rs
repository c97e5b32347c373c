//! Feeds a session's transcript, and its subagents', to the detector.

use crate::read_ahead::{self, WORTH_A_THREAD};
use anyhow::{Result, anyhow};
use lessonbook_book::Book;
use lessonbook_core::event::{Event, EventKind};
use lessonbook_detect::{Detector, Finding, Worth};
use lessonbook_host::{Cursor, SubagentCursors};
use lessonbook_store::Config;
use lessonbook_text::prose;
use serde::{Deserialize, Serialize};
use std::io;
use std::path::Path;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Scan {
    cursor: Cursor,
    /// The transcript's size when it was last read.
    size: u64,
    subagents: SubagentCursors,
    pub detector: Detector,
    /// Of the agent's latest message, for a Stop that does not bring it.
    pub closing: Closing,
    /// Where the latest turn began.
    pub turn_line: u64,
    /// The same for the latest turn in which the agent has done anything. A prompt that is typed
    /// just after a Stop does not move it.
    pub worked_turn_line: u64,
    /// The line of the latest event.
    pub last_line: u64,
    /// The agent's proposals in the new lines, each with its line.
    #[serde(skip)]
    pub proposals: Vec<(u64, String)>,
}

/// What matters in the agent's closing message.
#[derive(Debug, Default, Clone, Copy, Serialize, Deserialize)]
pub struct Closing {
    pub has_marker: bool,
    pub asks_the_user: bool,
}

/// The findings of a whole transcript that are worth keeping.
pub fn findings_in(book: &Book, path: &Path) -> Result<Vec<Finding>> {
    let mut scan = Scan::default();
    let mut findings = scan.read(book, path)?;
    scan.require_records(book, path)?;
    findings.retain(|finding| finding.worth > Worth::Skip);
    Ok(findings)
}

impl Scan {
    /// The findings in the lines that are new.
    pub fn read(&mut self, book: &Book, path: &Path) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        let mut at_stop = |scan: &mut Self| {
            for finding in scan.detector.stop() {
                finding.add_to(&mut findings);
            }
        };
        self.walk(book, path, &mut at_stop)?;
        at_stop(self);
        Ok(findings)
    }

    /// Reads the new lines, and calls `at_stop` at each Stop after which the session went on.
    pub fn walk(
        &mut self,
        book: &Book,
        path: &Path,
        at_stop: &mut dyn FnMut(&mut Self),
    ) -> Result<()> {
        let host = book.host;
        let continues = host.continues(path, &self.cursor);
        if !continues.map_err(unreadable(path))? {
            *self = Self::default();
        }
        let patterns = &book.config().patterns;
        let mut cursor = std::mem::take(&mut self.cursor);
        let size = path.metadata().map_err(unreadable(path))?.len();
        let is_long = size.saturating_sub(self.size) >= WORTH_A_THREAD;
        let mut is_working = false;
        let mut latest_words = None;
        let mut visit = |event: Event| {
            if event.kind == EventKind::Turn && is_working {
                self.note_closing(latest_words.take(), book);
                at_stop(self);
            }
            self.detector.observe(&event, patterns);
            self.last_line = event.at.line;
            if matches!(event.kind, EventKind::Said(_) | EventKind::Ran(_)) {
                is_working = true;
                self.worked_turn_line = self.turn_line;
            }
            match event.kind {
                EventKind::Said(text) if event.agent.is_none() => {
                    latest_words = Some(text);
                }
                EventKind::Ran(_) => latest_words = Some(String::new()),
                EventKind::Proposed(text) => self.proposals.push((self.last_line, text)),
                EventKind::Turn => {
                    self.turn_line = self.last_line;
                    latest_words = Some(String::new());
                    is_working = false;
                }
                // An interrupt fires no Stop.
                EventKind::Interrupted => is_working = false,
                _ => {}
            }
        };
        let read = if is_long {
            read_ahead::read(host, path, &mut cursor, &mut visit)
        } else {
            host.read(path, &mut cursor, &mut visit)
        };
        read.map_err(unreadable(path))?;
        self.size = size;
        self.cursor = cursor;
        self.note_closing(latest_words, book);
        host.read_subagents(path, &mut self.subagents, &mut |event| {
            self.detector.observe(&event, patterns)
        });
        Ok(())
    }

    fn note_closing(&mut self, words: Option<String>, book: &Book) {
        if let Some(words) = words {
            self.closing = Closing::of(&words, book.config());
        }
    }

    /// Fails for a file with text in it but no record, which is some other kind of file.
    pub fn require_records(&self, book: &Book, path: &Path) -> Result<()> {
        let is_empty = path.metadata().is_ok_and(|file| file.len() == 0);
        if is_empty || book.host.has_records(&self.cursor) {
            return Ok(());
        }
        let cause = io::Error::other("no line of it is a JSON record in UTF-8");
        Err(unreadable(path)(cause))
    }
}

impl Closing {
    pub fn of(message: &str, config: &Config) -> Self {
        let lines: Vec<&str> = prose::unfenced_lines(message)
            .filter(|line| !line.trim().is_empty())
            .collect();
        // A question may be followed by the list of its answers.
        let is_item = |line: &str| {
            line.trim_start()
                .starts_with(|c: char| c.is_ascii_digit() || c == '-')
        };
        let endings = [lines.last(), lines.iter().rfind(|line| !is_item(line))];
        Self {
            has_marker: lines.iter().any(|line| config.is_success_marker(line)),
            asks_the_user: endings
                .into_iter()
                .flatten()
                .any(|line| prose::is_question(line)),
        }
    }
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> anyhow::Error {
    let path = path.display();
    move |error| anyhow!("cannot read the transcript {path}: {error}")
}
