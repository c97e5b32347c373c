//! gotchas-collector's three filters.

use super::asks::{Asks, Occasion};
use super::prompts::{self, Subject};
use super::verdict::{Filter, Verdict};
use super::{Collector, LazyInbox};
use lessonbook_book::{Book, BookError, Lesson, Recorded, Records};
use lessonbook_core::detect::{Finding, Written};
use lessonbook_core::lesson::LessonKind;
use lessonbook_text::has_phrase;

pub const FILTERS: [Filter; 3] = [
    Filter::SuccessSkip,
    Filter::FailureDetect,
    Filter::AlreadyRecorded,
];
pub const WRITTEN_IN_ANSWER: &str = "Claude wrote to its instructions in answer";
const MOST_ASKS: u8 = 3;

pub fn judge(
    book: &Book,
    asks: &mut Asks,
    occasion: &Occasion,
    inbox: LazyInbox,
    was_given: &dyn Fn(&str) -> bool,
) -> Result<Verdict, BookError> {
    let mut verdict = Verdict::default();
    let pending = std::mem::take(&mut asks.pending);
    if occasion.closing.has_marker {
        return Ok(verdict.stop(
            Filter::SuccessSkip,
            "the closing message has a completion marker",
        ));
    }
    verdict.pass(Filter::SuccessSkip, "there is no completion marker");

    if pending.is_empty() {
        return Ok(verdict.stop(Filter::FailureDetect, "no finding is worth asking about"));
    }
    verdict.pass(
        Filter::FailureDetect,
        format!("{} worth asking about", pending.len()),
    );
    if let Some(reason) = occasion.reason_for_silence() {
        return Ok(verdict.stop(Filter::Timing, reason));
    }
    if asks.gotcha_asks >= MOST_ASKS {
        return Ok(verdict.stop(Filter::Timing, "the session has had its three asks"));
    }

    let records = Records::read(&book.places)?;
    let mut subjects = Vec::new();
    let mut reasons = Vec::new();
    for finding in &pending {
        match records.of(finding, inbox) {
            None if finding.written == Written::Perhaps => {
                reasons.push(WRITTEN_IN_ANSWER.to_owned())
            }
            None => subjects.push(Subject {
                finding,
                replaces: None,
            }),
            Some(Recorded::Lesson(lesson))
                if did_not_hold(lesson, finding)
                    && was_given(&lesson.id)
                    && !inbox.offered_to_replace.contains(&lesson.id) =>
            {
                subjects.push(Subject {
                    finding,
                    replaces: Some(lesson),
                });
            }
            Some(recorded) => reasons.push(recorded.reason(book.agent())),
        }
    }
    if subjects.is_empty() {
        return Ok(verdict.stop(Filter::AlreadyRecorded, reasons.join("; ")));
    }
    verdict.pass(
        Filter::AlreadyRecorded,
        format!("{} not recorded yet", subjects.len()),
    );

    if let Some(reason) = asks.reason_to_wait(Collector::Gotchas, occasion) {
        asks.pending = subjects
            .iter()
            .map(|subject| subject.finding.clone())
            .collect();
        return Ok(verdict.stop(Filter::Timing, format!("it waits, as {reason}")));
    }
    let ask = prompts::gotchas(book, &subjects);
    asks.closed.extend(ask.findings.iter().cloned());
    asks.gotcha_asks += 1;
    Ok(verdict.ask(ask))
}

/// Whether the agent got past the failure by a way of which the lesson says nothing.
fn did_not_hold(lesson: &Lesson, finding: &Finding) -> bool {
    let (Some(failed), Some(fix)) = (&finding.command, finding.what_worked()) else {
        return false;
    };
    let text = lesson.entry.prose().to_lowercase();
    let is_plain = |word: &str| {
        word.len() > 2
            && word
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_:=".contains(c))
    };
    let outside_quotes = fix.split(['\'', '(']).step_by(2);
    let new_words: Vec<&str> = outside_quotes
        .flat_map(|part| part.split([' ', ';']))
        .filter(|word| is_plain(word) && !failed.split(' ').any(|old| old == *word))
        .collect();
    lesson.file.kind == LessonKind::Gotcha
        && !new_words.is_empty()
        && !new_words
            .iter()
            .any(|word| has_phrase(&text, &word.to_lowercase()))
}
