//! Something in a session that may deserve a lesson.

use lessonbook_host::{Event, Position, Skill, What};
use lessonbook_text::{Redacted, keep_last, short_id};
use serde::{Deserialize, Serialize};

const MOST_RECORDS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Mistake,
    Correction,
    Decision,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fix {
    /// The commands that got past the failure in this session.
    Worked(Redacted),
    /// The rule's own advice.
    Known(String),
}

/// Whether Claude has put the finding into CLAUDE.md, a rules file or memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Written {
    No,
    /// It wrote there in answer, but in words that we cannot match, such as another language.
    Perhaps,
    Yes,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The fingerprint: the same trap has the same id in every session and worktree.
    pub id: String,
    pub kind: Kind,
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
    /// It lost data, touched security or changed a forbidden file.
    pub harmful: bool,
    /// The command that failed, or that the user stopped.
    pub command: Option<Redacted>,
    /// The error, the user's words, or the statement of the choice.
    pub evidence: Redacted,
    pub fix: Option<Fix>,
    pub on_command: Option<Redacted>,
    pub on_error: Option<Redacted>,
    pub written: Written,
}

impl Finding {
    pub(crate) fn new(
        kind: Kind,
        rule: &str,
        fingerprint: &str,
        evidence: Redacted,
        event: &Event,
    ) -> Self {
        Self {
            id: id_of(kind, fingerprint),
            kind,
            worth: Worth::Skip,
            rule: rule.to_owned(),
            why: String::new(),
            at: event.at.clone(),
            records: event.at.record.into_iter().collect(),
            strikes: 1,
            cause: Cause::Work,
            skill: event.skill.clone(),
            harmful: false,
            command: None,
            evidence,
            fix: None,
            on_command: None,
            on_error: None,
            written: Written::No,
        }
    }

    /// A sign written in a guardrails loop, as a candidate gotcha.
    pub fn of_sign(title: &str, instruction: &str, check: Redacted, time: String) -> Self {
        let event = Event {
            at: Position {
                time,
                ..Position::default()
            },
            agent: None,
            skill: None,
            what: What::Turn,
        };
        let evidence = Redacted::line(&format!("{title}: {instruction}"), 240);
        let mut finding = Self {
            command: Some(check),
            ..Self::new(Kind::Mistake, "loop-sign", title, evidence, &event)
        };
        finding.judge(Worth::Queue, "a loop wrote it as a sign");
        finding
    }

    pub(crate) fn judge(&mut self, worth: Worth, why: &str) {
        (self.worth, self.why) = (worth, why.to_owned());
    }

    pub(crate) fn strike_again(&mut self, at: &Position) {
        self.strikes += 1;
        self.records.extend(at.record);
        keep_last(&mut self.records, MOST_RECORDS);
    }

    pub fn what_worked(&self) -> Option<&Redacted> {
        match &self.fix {
            Some(Fix::Worked(commands)) => Some(commands),
            _ => None,
        }
    }

    /// Takes in a later report of the same finding, keeping whichever tells more.
    pub fn absorb(&mut self, later: Self) {
        let earlier = std::mem::replace(self, later);
        if (earlier.worth, earlier.what_worked().is_some())
            > (self.worth, self.what_worked().is_some())
        {
            let later = std::mem::replace(self, earlier);
            if self.what_worked().is_none() && later.what_worked().is_some() {
                self.fix = later.fix;
            }
            (self.strikes, self.records) = (later.strikes, later.records);
            self.written = self.written.max(later.written);
        } else {
            self.at = earlier.at;
        }
    }

    /// One line for a person.
    pub fn summary(&self) -> String {
        let command = self.command.as_ref().filter(|_| self.kind == Kind::Mistake);
        let failure = command.map_or_else(
            || self.evidence.to_string(),
            |command| format!("{command}: {}", self.evidence),
        );
        self.what_worked()
            .map_or_else(|| failure.clone(), |fix| format!("{failure} → {fix}"))
    }
}

pub(crate) fn id_of(kind: Kind, fingerprint: &str) -> String {
    short_id(&[kind.name(), fingerprint], 6)
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mistake => "mistake",
            Self::Correction => "correction",
            Self::Decision => "decision",
        }
    }
}

impl Worth {
    pub fn name(self) -> &'static str {
        match self {
            Self::Skip => "skip",
            Self::Queue => "queue",
            Self::Ask => "ask",
        }
    }
}
