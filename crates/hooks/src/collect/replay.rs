//! Judges saved transcripts as the collectors would have, and writes nothing.

use super::asks::{Asks, Occasion};
use super::gotchas::SUCCESS_SKIP;
use super::scan::{Merged, Scan};
use super::{Collector, Verdict, gotchas, knowledge};
use crate::run::finish;
use lessonbook_book::{Book, BookError, Inbox, Standing};
use lessonbook_detect::{Finding, Kind, Worth, Written};
use lessonbook_host::Output;
use lessonbook_text::printable;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

/// Every finding of a transcript, with the worth and reason of what became of it.
pub struct Replayed {
    pub findings: Vec<Finding>,
    pub prompts: Vec<String>,
}

/// A session with someone at the keyboard. At the end of the file there is no later Stop to wait for.
fn occasion(scan: &Scan, may_wait: bool) -> Occasion {
    let closing = super::asks::Closing {
        asks_the_user: may_wait && scan.closing.asks_the_user,
        ..scan.closing
    };
    Occasion {
        can_be_answered: true,
        is_continuation: false,
        has_background_tasks: false,
        closing,
        in_loop: false,
        counts_against_the_day: false,
    }
}

fn judge(
    collector: Collector,
    book: &Book,
    asks: &mut Asks,
    scan: &Scan,
    inbox: &Inbox,
    may_wait: bool,
) -> Result<Verdict, BookError> {
    match collector {
        Collector::Gotchas => {
            gotchas::judge(book, asks, &occasion(scan, may_wait), &inbox, &|_| false)
        }
        Collector::Knowledge => knowledge::judge(
            book,
            asks,
            scan.detector.implementation(),
            &occasion(scan, may_wait),
            &inbox,
        ),
    }
}

/// Walks a transcript Stop by Stop.
pub fn replay(path: &Path, book: &Book) -> Result<Replayed, BookError> {
    let (inbox, mut scan, mut asks) = (book.inbox()?, Scan::default(), Asks::default());
    let (mut found, mut prompts, mut fault) = (Merged::default(), Vec::new(), None);
    let mut fates: HashMap<String, (Worth, String)> = HashMap::new();
    scan.walk(path, book, &mut |scan, is_end| {
        for finding in scan.detector.stop() {
            found.add(finding.clone());
            asks.note(finding, Standing::First);
        }
        let pending: Vec<(String, String)> = asks
            .pending
            .iter()
            .map(|finding| (finding.id.clone(), finding.why.clone()))
            .collect();
        // Whether an ask with nothing to quote was due depends on the day's other sessions, so it is left out.
        asks.blind_ask_is_spent = true;
        for collector in [Collector::Gotchas, Collector::Knowledge] {
            let verdict =
                judge(collector, book, &mut asks, scan, &inbox, !is_end).unwrap_or_else(|error| {
                    fault = Some(error);
                    Verdict::default()
                });
            let held_back = verdict
                .filters
                .last()
                .filter(|_| verdict.prompt.is_none())
                .map(|(_, said)| said.trim_start_matches("stopped: "));
            for (id, why) in pending.iter().filter(|_| collector == Collector::Gotchas) {
                let not_asked = || {
                    (
                        Worth::Queue,
                        format!(
                            "{why}, but {}",
                            held_back.unwrap_or("the ask had no room for it")
                        ),
                    )
                };
                fates.insert(
                    id.clone(),
                    if verdict.asked.contains(id) {
                        (Worth::Ask, why.clone())
                    } else {
                        not_asked()
                    },
                );
            }
            for id in verdict
                .asked
                .iter()
                .filter(|_| collector == Collector::Knowledge)
            {
                fates.insert(
                    id.clone(),
                    (
                        Worth::Ask,
                        "it is the best evidence of a decision".to_owned(),
                    ),
                );
            }
            prompts.extend(verdict.prompt);
        }
    })?;
    scan.require_records(path)?;
    fault.map_or(Ok(()), Err)?;

    let records = book.records()?;
    for finding in &mut found.0 {
        let fate = fates
            .remove(&finding.id)
            .filter(|(worth, _)| *worth == Worth::Ask || finding.worth > Worth::Skip);
        (finding.worth, finding.why) = match (fate, records.of(finding, &inbox)) {
            (Some((Worth::Ask, why)), _) => (Worth::Ask, why),
            (_, Some(recorded)) if finding.worth > Worth::Skip => (
                Worth::Skip,
                format!("already recorded: {}", recorded.reason()),
            ),
            _ if finding.written == Written::Perhaps => (
                Worth::Queue,
                "Claude wrote to its instructions in answer".to_owned(),
            ),
            (fate, _) => fate.unwrap_or((finding.worth.min(Worth::Queue), finding.why.clone())),
        };
    }
    found.0.sort_by_key(|finding| finding.at.line);
    Ok(Replayed {
        findings: found.0,
        prompts,
    })
}

/// `--replay FILE`: the whole transcript as a single Stop.
pub(crate) fn replay_one_stop(collector: Collector, name: &str, args: &[OsString]) -> ExitCode {
    let output = match args {
        [file] => one_stop(collector, Path::new(file)).map_err(|error| error.to_string()),
        _ => Err("--replay takes one transcript".to_owned()),
    };
    finish(&output.unwrap_or_else(|error| Output {
        stderr: printable(&format!("{name}: {error}\n")),
        exit_code: 1,
        ..Output::default()
    }))
}

fn one_stop(collector: Collector, path: &Path) -> Result<Output, BookError> {
    let (book, mut scan, mut asks) = (Book::open(None)?, Scan::default(), Asks::default());
    let findings = scan.read(path, &book)?;
    scan.require_records(path)?;
    let is_all_well = findings
        .iter()
        .all(|finding| finding.kind == Kind::Decision);
    findings
        .into_iter()
        .for_each(|finding| asks.note(finding, Standing::First));
    let verdict = match collector {
        Collector::Gotchas if is_all_well => Verdict::default().stopped(
            SUCCESS_SKIP,
            "nothing failed, and the user corrected nothing",
        ),
        _ => judge(collector, &book, &mut asks, &scan, &book.inbox()?, true),
    }?;
    let mut lines: Vec<String> = verdict
        .filters
        .iter()
        .map(|(filter, said)| format!("{filter}: {said}\n"))
        .collect();
    let unreached = gotchas::FILTERS.iter().filter(|filter| {
        collector == Collector::Gotchas
            && verdict
                .filters
                .iter()
                .all(|(reached, _)| reached != *filter)
    });
    lines.extend(unreached.map(|filter| format!("{filter}: not reached\n")));
    let exit_code = if verdict.prompt.is_some() { 2 } else { 0 };
    Ok(Output {
        stdout: printable(&lines.concat()),
        stderr: verdict
            .prompt
            .map(|prompt| prompt + "\n")
            .unwrap_or_default(),
        exit_code,
    })
}
