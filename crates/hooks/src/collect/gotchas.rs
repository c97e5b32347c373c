//! gotchas-collector's three filters.

use super::asks::{Asks, MOST_GOTCHA_ASKS, Occasion};
use super::prompts::{self, Subject};
use super::{Collector, LazyInbox, Verdict};
use lessonbook_book::{Book, BookError, Lesson, Recorded};
use lessonbook_detect::{Finding, Written};
use lessonbook_lessons::LessonKind;
use lessonbook_text::has_phrase;

pub const SUCCESS_SKIP: &str = "success-skip";
const FAILURE_DETECT: &str = "failure-detect";
pub const ALREADY_RECORDED: &str = "already-recorded";
pub const TIMING: &str = "timing";
pub const FILTERS: [&str; 3] = [SUCCESS_SKIP, FAILURE_DETECT, ALREADY_RECORDED];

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
        return verdict.stopped(SUCCESS_SKIP, "the closing message has a completion marker");
    }
    verdict.passed(SUCCESS_SKIP, "there is no completion marker");
    if pending.is_empty() {
        return verdict.stopped(FAILURE_DETECT, "no finding is worth asking about");
    }
    verdict.passed(
        FAILURE_DETECT,
        format!("{} worth asking about", pending.len()),
    );
    let is_spent =
        (asks.gotcha_asks >= MOST_GOTCHA_ASKS).then_some("the session has had its three asks");
    if let Some(reason) = occasion.reason_for_silence().or(is_spent) {
        return verdict.stopped(TIMING, reason);
    }

    let records = book.records()?;
    let (mut subjects, mut reasons) = (Vec::new(), Vec::new());
    for finding in &pending {
        match records.of(finding, inbox) {
            None if finding.written == Written::Perhaps => {
                reasons.push("Claude wrote to its instructions in answer".to_owned())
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
            Some(recorded) => reasons.push(recorded.reason()),
        }
    }
    if subjects.is_empty() {
        return verdict.stopped(ALREADY_RECORDED, reasons.join("; "));
    }
    verdict.passed(
        ALREADY_RECORDED,
        format!("{} not recorded yet", subjects.len()),
    );
    if let Some(reason) = asks.reason_to_wait(Collector::Gotchas, occasion) {
        asks.pending = subjects
            .iter()
            .map(|subject| subject.finding.clone())
            .collect();
        return verdict.stopped(TIMING, format!("it waits, as {reason}"));
    }

    let (prompt, fitted) = prompts::gotchas(book, &subjects);
    verdict.asked = subjects[..fitted]
        .iter()
        .map(|subject| subject.finding.id.clone())
        .collect();
    verdict.offered_to_replace = subjects[..fitted]
        .iter()
        .filter_map(|subject| Some(subject.replaces?.id.clone()))
        .collect();
    asks.closed.extend(verdict.asked.iter().cloned());
    asks.gotcha_asks += 1;
    Ok(Verdict {
        prompt: Some(prompt),
        ..verdict
    })
}

/// Whether Claude got past the failure by a way of which the lesson says nothing.
fn did_not_hold(lesson: &Lesson, finding: &Finding) -> bool {
    let (Some(failed), Some(fix)) = (&finding.command, finding.what_worked()) else {
        return false;
    };
    let text = lesson.entry.prose().to_lowercase();
    let is_plain = |word: &&str| {
        word.len() > 2
            && word
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_:=".contains(c))
    };
    let outside_quotes = fix
        .split(['\'', '('])
        .step_by(2)
        .flat_map(|part| part.split([' ', ';']));
    let new_words: Vec<&str> = outside_quotes
        .filter(|word| is_plain(word) && !failed.split(' ').any(|old| old == *word))
        .collect();
    lesson.file.kind == LessonKind::Gotcha
        && !new_words.is_empty()
        && !new_words
            .iter()
            .any(|word| has_phrase(&text, &word.to_lowercase()))
}
