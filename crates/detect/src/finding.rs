//! Something in a session that may deserve a lesson.

use lessonbook_core::event::{Position, Skill};
use lessonbook_text::{Redacted, keep_last, prose, short_id};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use strum::Display;

/// About three lines of a dialog.
pub(crate) const LONGEST_QUOTE: usize = 240;
/// Stands for a newline in a call that is quoted on one line.
pub(crate) const LINE_BREAK: &str = " ⏎ ";
/// Enough to tell a forked session's copy of a finding from a new occurrence.
const MOST_RECORDS: usize = 8;
/// Short enough to type. Ids are stored, so this cannot change.
const ID_LENGTH: usize = 6;
/// The agent answers a failure or a correction first, and then goes on to other things.
const OPENING_LINES: usize = 3;
/// Fewer words in a row could be from another error.
const WORDS_OF_A_QUOTE: usize = 3;
/// More than any real session has. It bounds the memory that a strange one takes.
const MOST_FINDINGS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum FindingKind {
    Mistake,
    Correction,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Worth {
    Skip,
    Queue,
    Ask,
}

/// What a finding is about, which decides where its lesson goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The shell, the OS or this machine.
    Machine,
    /// The repository's hooks, layout or conventions.
    Repository,
    /// The work in hand, and so the active skill if there is one.
    Work,
}

/// Whether the agent has put the finding into its instructions or memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Written {
    No,
    /// It wrote there in answer, but in words that we cannot match, such as another language.
    Perhaps,
    Yes,
}

/// A call that came after a failure. Whether it was the fix is for the agent to say.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NextCall {
    pub text: Redacted,
    pub failed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The fingerprint: the same trap has the same id in every session and worktree.
    pub id: String,
    pub kind: FindingKind,
    pub worth: Worth,
    pub rule: String,
    /// Why it has this worth.
    pub why: String,
    /// Its first occurrence.
    pub at: Position,
    /// The records of its latest occurrences, oldest first.
    pub records: Vec<u64>,
    pub strikes: u32,
    pub cause: Cause,
    pub skill: Option<Skill>,
    /// It touched security or changed a forbidden file.
    pub harmful: bool,
    /// The call that failed, or that the user stopped.
    pub command: Option<Redacted>,
    /// The user's words, or the lines of the error with the most telling first.
    pub evidence: Redacted,
    pub next: Vec<NextCall>,
    /// The last of `next` was a like call, and the failure did not come again.
    pub got_past: bool,
    /// What the agent said about it.
    pub said: Option<Redacted>,
    pub written: Written,
}

impl Finding {
    /// It is worth nothing until it is judged.
    pub fn new(kind: FindingKind, rule: &str, fingerprint: &str, evidence: Redacted) -> Self {
        Self {
            id: id_of(kind, fingerprint),
            kind,
            worth: Worth::Skip,
            rule: rule.to_owned(),
            why: String::new(),
            at: Position::default(),
            records: Vec::new(),
            strikes: 1,
            cause: Cause::Work,
            skill: None,
            harmful: false,
            command: None,
            evidence,
            next: Vec::new(),
            got_past: false,
            said: None,
            written: Written::No,
        }
    }

    /// A sign written in a guardrails loop, as a candidate gotcha.
    pub fn of_sign(title: &str, instruction: &str, check: Redacted, time: String) -> Self {
        let evidence = Redacted::line(&format!("{title}: {instruction}"), LONGEST_QUOTE);
        let mut sign = Self::new(FindingKind::Mistake, "loop-sign", title, evidence);
        sign.command = Some(check);
        sign.at.time = time;
        sign.judged(Worth::Queue, "a loop wrote it as a sign")
    }

    pub(crate) fn seen_at(self, at: &Position, skill: Option<&Skill>) -> Self {
        Self {
            at: at.clone(),
            records: at.record.into_iter().collect(),
            skill: skill.cloned(),
            ..self
        }
    }

    pub fn judged(self, worth: Worth, why: &str) -> Self {
        Self {
            worth,
            why: why.to_owned(),
            ..self
        }
    }

    pub(crate) fn strike_again(&mut self, at: &Position) {
        self.strikes += 1;
        self.records.extend(at.record);
        keep_last(&mut self.records, MOST_RECORDS);
    }

    /// Keeps the opening of the agent's words about it.
    pub(crate) fn keep_said(&mut self, text: &str) {
        let lines = prose::unfenced_lines(text).filter(|line| !line.trim().is_empty());
        let opening: Vec<&str> = lines.take(OPENING_LINES).collect();
        if !opening.is_empty() {
            self.said = Some(Redacted::line(&opening.join(" "), LONGEST_QUOTE));
        }
    }

    /// The call that failed, as far as it is quoted, for a shell's reader.
    pub fn script(&self) -> String {
        let call = self.command.as_deref().unwrap_or_default();
        call.replace(LINE_BREAK, "\n").replace("… ", "\n")
    }

    /// The most telling line of the evidence.
    pub fn headline(&self) -> &str {
        self.evidence.lines().next().unwrap_or_default()
    }

    /// Each stretch of the headline by which a folded text would quote it.
    pub fn quotes_of_error(&self) -> Vec<String> {
        let words: Vec<&str> = self.headline().split_whitespace().collect();
        let stretches = words.windows(words.len().clamp(1, WORDS_OF_A_QUOTE));
        let quote = |words: &[&str]| prose::fold(words.join(" ").trim_end_matches([':', '.', ',']));
        let has_words = |quote: &String| quote.contains(char::is_alphabetic);
        stretches.map(quote).filter(has_words).collect()
    }

    /// Of two reports of one finding, `findings` keeps whichever tells more.
    pub fn add_to(self, findings: &mut Vec<Self>) {
        let Some(old) = findings.iter_mut().find(|old| old.id == self.id) else {
            if findings.len() >= MOST_FINDINGS {
                findings.sort_by_key(|old| Reverse(old.worth));
                findings.pop();
            }
            findings.push(self);
            return;
        };
        // A check that still failed at one Stop and was mended by the next was only iteration.
        let was_iteration = self.worth == Worth::Skip && !old.got_past;
        if was_iteration || (self.worth, self.got_past) >= (old.worth, old.got_past) {
            *old = Self {
                at: old.at.clone(),
                said: self.said.or(old.said.take()),
                ..self
            };
            return;
        }
        if self.got_past && !old.got_past {
            old.next = self.next;
            old.got_past = true;
        }
        old.strikes = self.strikes;
        old.records = self.records;
        old.written = old.written.max(self.written);
    }

    /// One line for a person.
    pub fn summary(&self) -> String {
        let mut line = match (self.kind, &self.command) {
            (FindingKind::Mistake, Some(command)) => format!("{command}: {}", self.headline()),
            _ => self.headline().to_owned(),
        };
        for call in self.next.iter().filter(|_| self.got_past) {
            line += &format!(" → {}{}", call.text, call.mark());
        }
        line
    }
}

impl NextCall {
    /// No mark says that a call worked, since a pipe or a later command can hide its status.
    pub fn mark(&self) -> &'static str {
        if self.failed { " (failed)" } else { "" }
    }
}

pub(crate) fn id_of(kind: FindingKind, fingerprint: &str) -> String {
    short_id(&[&kind.to_string(), fingerprint], ID_LENGTH)
}
