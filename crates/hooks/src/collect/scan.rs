//! Feeds a session's transcript, and its subagents', to the detector.

use super::asks::Closing;
use lessonbook_book::{Book, BookError};
use lessonbook_detect::{Detector, Finding, UserPatterns, Worth};
use lessonbook_host::transcript::{Cursor, Transcript};
use lessonbook_host::{Event, What, layout};
use lessonbook_text::stable_hash;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io;
use std::path::Path;

#[derive(Default, Serialize, Deserialize)]
pub struct Scan {
    cursor: Cursor,
    subagents: BTreeMap<u64, Cursor>,
    pub detector: Detector,
    /// Of Claude's latest message, for a Stop that does not bring it.
    pub closing: Closing,
    /// Where the latest turn began.
    pub turn_line: u64,
}

pub fn unreadable(path: &Path) -> impl Fn(io::Error) -> BookError {
    move |error| {
        BookError::Refused(format!(
            "cannot read the transcript {}: {error}",
            path.display()
        ))
    }
}

/// Keeps one finding for each id, in the order in which they were first found.
#[derive(Default)]
pub struct Merged(pub Vec<Finding>);

impl Merged {
    pub fn add(&mut self, finding: Finding) {
        match self.0.iter_mut().find(|old| old.id == finding.id) {
            // A check that still failed at one Stop and was mended by the next was only iteration.
            Some(old) if finding.worth == Worth::Skip && old.fix.is_none() => {
                *old = Finding {
                    at: old.at.clone(),
                    ..finding
                }
            }
            Some(old) => old.absorb(finding),
            None => self.0.push(finding),
        }
        if self.0.len() > 1000 {
            let weakest = self
                .0
                .iter()
                .enumerate()
                .min_by_key(|(_, old)| old.worth)
                .map_or(0, |(index, _)| index);
            self.0.remove(weakest);
        }
    }
}

impl Scan {
    /// The findings in the lines that are new.
    pub fn read(&mut self, path: &Path, book: &Book) -> Result<Vec<Finding>, BookError> {
        let mut findings = Merged::default();
        self.walk(path, book, &mut |scan, _| {
            scan.detector
                .stop()
                .into_iter()
                .for_each(|finding| findings.add(finding))
        })?;
        Ok(findings.0)
    }

    /// Reads the new lines, calling `at_stop` where the host made a Stop, and last, with `true`, at their end.
    pub fn walk(
        &mut self,
        path: &Path,
        book: &Book,
        at_stop: &mut dyn FnMut(&mut Self, bool),
    ) -> Result<(), BookError> {
        let mut transcript = Transcript::open(path).map_err(unreadable(path))?;
        if !transcript.continues(&self.cursor) {
            *self = Self::default();
        }
        let (patterns, mut cursor) = (book.patterns(), std::mem::take(&mut self.cursor));
        let (mut is_working, mut latest_words) = (false, None);
        let mut visit = |event: Event| {
            if event.what == What::Turn {
                self.note_closing(latest_words.take(), book);
                if is_working {
                    at_stop(self, false);
                }
                (self.turn_line, self.closing) = (event.at.line, Closing::default());
            }
            self.detector.observe(&event, &patterns);
            // An interrupt fires no Stop.
            is_working = matches!(event.what, What::Said(_) | What::Ran(_))
                || (is_working && !matches!(event.what, What::Interrupted | What::Turn));
            match event.what {
                What::Said(text) if event.agent.is_none() => latest_words = Some(text),
                What::Ran(_) => latest_words = Some(String::new()),
                _ => {}
            }
        };
        transcript
            .read(&mut cursor, &mut visit)
            .map_err(unreadable(path))?;
        self.cursor = cursor;
        self.note_closing(latest_words, book);
        self.read_subagents(path, &patterns);
        at_stop(self, true);
        Ok(())
    }

    fn note_closing(&mut self, words: Option<String>, book: &Book) {
        self.closing = words.map_or(self.closing, |words| Closing::of(&words, book.config()));
    }

    fn read_subagents(&mut self, main: &Path, patterns: &UserPatterns) {
        for path in layout::subagent_transcripts(main) {
            let agent = stable_hash(path.file_name().unwrap_or_default().as_encoded_bytes());
            let cursor = self
                .subagents
                .entry(agent)
                .or_insert_with(|| Cursor::for_subagent(agent));
            let has_news = path
                .metadata()
                .is_ok_and(|file| file.len() != cursor.bytes_read());
            let Some(mut transcript) = has_news.then(|| Transcript::open(&path).ok()).flatten()
            else {
                continue;
            };
            if !transcript.continues(cursor) {
                *cursor = Cursor::for_subagent(agent);
            }
            transcript
                .read(cursor, &mut |event| self.detector.observe(&event, patterns))
                .ok();
        }
    }

    /// Fails for a file with text in it but no record, which is some other kind of file.
    pub fn require_records(&self, path: &Path) -> Result<(), BookError> {
        if self.cursor.has_records() || path.metadata().is_ok_and(|file| file.len() == 0) {
            return Ok(());
        }
        Err(unreadable(path)(io::Error::other(
            "no line of it is a JSON record in UTF-8",
        )))
    }
}

/// The findings of a whole transcript.
pub fn findings_in(path: &Path, book: &Book) -> Result<Vec<Finding>, BookError> {
    let mut scan = Scan::default();
    let mut findings = scan.read(path, book)?;
    scan.require_records(path)?;
    findings.retain(|finding| finding.worth > Worth::Skip);
    Ok(findings)
}
