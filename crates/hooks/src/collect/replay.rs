//! Judges saved transcripts as the collectors would have, and writes nothing.

use super::Collector;
use super::asks::Asks;
use super::filters::{self, SUCCESS_SKIP, Verdict, WRITTEN_IN_ANSWER};
use super::occasion::Occasion;
use anyhow::{Result, anyhow};
use lessonbook_book::Book;
use lessonbook_core::hook::Output;
use lessonbook_detect::{Finding, Worth, Written};
use lessonbook_host::Host;
use lessonbook_inbox::scan::Scan;
use lessonbook_inbox::{Inbox, Records};
use lessonbook_text::printable;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;

#[derive(Default)]
pub struct Replayed {
    /// Each with the worth that became its action.
    pub findings: Vec<Finding>,
    pub prompts: Vec<String>,
    asks: Asks,
    /// What became of each finding that was up for an ask, and why.
    fates: HashMap<String, (Worth, String)>,
}

/// Walks a transcript Stop by Stop. Whether a look back was due depends on the day's other
/// sessions, so that is left out.
pub fn replay(book: &Book, path: &Path) -> Result<Replayed> {
    let inbox = Inbox::read(&book.places)?;
    let mut replayed = Replayed::default();
    let mut scan = Scan::default();
    let mut outcome = Ok(());
    scan.walk(book, path, &mut |scan| {
        if outcome.is_ok() {
            outcome = replayed.stop(book, &inbox, scan);
        }
    })?;
    scan.require_records(book, path)?;
    outcome?;
    // At the end of the file there is no later Stop to wait for.
    scan.closing.asks_the_user = false;
    replayed.stop(book, &inbox, &mut scan)?;

    let records = Records::read(book)?;
    for finding in &mut replayed.findings {
        let at_its_stop = replayed.fates.remove(&finding.id);
        (finding.worth, finding.why) = if let Some((Worth::Ask, why)) = at_its_stop {
            (Worth::Ask, why)
        } else if finding.worth == Worth::Skip {
            continue;
        } else if let Some(record) = records.of(finding, &inbox) {
            (
                Worth::Skip,
                format!("already recorded: {}", record.reason()),
            )
        } else if finding.written != Written::No {
            (Worth::Queue, WRITTEN_IN_ANSWER.to_owned())
        } else {
            at_its_stop.unwrap_or((Worth::Queue, finding.why.clone()))
        };
    }
    replayed.findings.sort_by_key(|finding| finding.at.line);
    Ok(replayed)
}

impl Replayed {
    fn stop(&mut self, book: &Book, inbox: &Inbox, scan: &mut Scan) -> Result<()> {
        for finding in scan.detector.stop() {
            finding.clone().add_to(&mut self.findings);
            self.asks.note(finding);
        }
        self.asks.note_proposals_in(scan, inbox);
        let pending = self.asks.pending.clone();
        let (asked, held_back) = match filters::gotchas(&mut self.asks, &attended(book, scan))? {
            Verdict::Ask(ask) => {
                self.asks.note_ask(&ask.findings);
                self.prompts.push(ask.prompt);
                (ask.findings, "the ask had no room for it".to_owned())
            }
            Verdict::Stopped(_, why) => (Vec::new(), why),
        };
        for finding in pending {
            let fate = if asked.contains(&finding.id) {
                (Worth::Ask, finding.why)
            } else {
                (Worth::Queue, format!("{}, but {held_back}", finding.why))
            };
            self.fates.insert(finding.id, fate);
        }
        Ok(())
    }
}

/// `--replay FILE`: the whole transcript as a single Stop.
pub(crate) fn replay_one_stop(
    host: &'static dyn Host,
    collector: Collector,
    args: &[OsString],
) -> Output {
    let verdict = match args {
        [file] => one_stop(host, collector, Path::new(file)),
        _ => Err(anyhow!("--replay takes one transcript")),
    };
    let (stdout, stderr, exit_code) = match verdict {
        Ok(Verdict::Ask(ask)) => (report(collector, "", ""), ask.prompt + "\n", 2),
        Ok(Verdict::Stopped(filter, why)) => (report(collector, filter, &why), String::new(), 0),
        Err(error) => {
            let complaint = format!("{}: {error}\n", collector.program());
            (String::new(), printable(&complaint), 1)
        }
    };
    Output {
        stdout,
        stderr,
        exit_code,
    }
}

fn one_stop(host: &'static dyn Host, collector: Collector, path: &Path) -> Result<Verdict> {
    let book = Book::open(host, None)?;
    let mut scan = Scan::default();
    let findings = scan.read(&book, path)?;
    scan.require_records(&book, path)?;
    if collector == Collector::Gotchas && findings.is_empty() {
        let why = "nothing failed, and the user corrected nothing";
        return Ok(Verdict::Stopped(SUCCESS_SKIP, why.to_owned()));
    }
    let mut asks = Asks::default();
    for finding in findings {
        asks.note(finding);
    }
    asks.note_proposals_in(&mut scan, &Inbox::read(&book.places)?);
    collector.judge(&mut asks, &attended(&book, &scan))
}

/// A line for each of the collector's filters.
fn report(collector: Collector, stopped_by: &str, why: &str) -> String {
    let filters = match collector {
        Collector::Gotchas => filters::OF_GOTCHAS,
        Collector::Knowledge => filters::OF_KNOWLEDGE,
    };
    let mut report = String::new();
    let mut verdict = "passed";
    for filter in filters {
        if *filter == stopped_by {
            report += &format!("{filter}: stopped: {why}\n");
            verdict = "not reached";
        } else {
            report += &format!("{filter}: {verdict}\n");
        }
    }
    printable(&report)
}

/// A Stop with someone at the keyboard.
fn attended<'a>(book: &'a Book, scan: &'a Scan) -> Occasion<'a> {
    Occasion {
        book,
        session: None,
        scan,
        is_continuation: false,
        has_background_tasks: false,
        closing: scan.closing,
    }
}
