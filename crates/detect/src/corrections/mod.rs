//! What the user says that holds beyond the task in hand.

mod cues;
mod sentence;

pub use cues::CUES;

use crate::UserPatterns;
use crate::files::is_instruction_file;
use crate::finding::{Cause, Finding, Kind, Worth, Written};
use cues::{ACKNOWLEDGES, ONE_TASK, PROMISES, TABLE};
use lessonbook_host::{Event, Outcome, Skill, Tool, Typed, Via, What};
use lessonbook_text::{Redacted, Terms, has_any, keep_last, prose};
use sentence::score;
use serde::{Deserialize, Serialize};
use std::cell::LazyCell;

const ASK_FROM: i32 = 5;
const QUEUE_FROM: i32 = 3;
/// People do not type more than this in one go; they paste it.
const LONGEST_TYPED: usize = 1500;
const MOST_REMEMBERED: usize = 4;
/// Names a correction that only Claude's answer shows to be one.
const ACKNOWLEDGED: &str = "acknowledged";

#[derive(Debug, Serialize, Deserialize)]
struct Candidate {
    finding: Finding,
    score: i32,
    /// How many of Claude's next messages can still bear on it.
    replies_left: u8,
    /// Its turn is not over.
    is_current: bool,
    has_news: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Corrections {
    claude_has_acted: bool,
    /// The user has just interrupted Claude or refused a call.
    stopped_claude: bool,
    refused_command: Option<Redacted>,
    previous_skill: Option<Skill>,
    candidates: Vec<Candidate>,
    /// The user's latest words, if they had no cue. They are kept only if Claude answers as one who was corrected.
    #[serde(skip)]
    without_cue: Option<Words>,
}

#[derive(Debug)]
struct Words {
    reading: Reading,
    score: i32,
    cause: Cause,
    command: Option<Redacted>,
    event: Event,
}

impl Words {
    fn into_candidate(self) -> Candidate {
        let Self {
            reading,
            score,
            cause,
            command,
            event,
        } = self;
        let fingerprint = Terms::of(&Redacted::new(&reading.sentence)).fingerprint();
        let new = Finding::new(
            Kind::Correction,
            reading.rule,
            &fingerprint,
            Redacted::line(&reading.quote, 240),
            &event,
        );
        let finding = Finding {
            cause,
            command,
            harmful: reading.rule == cues::FORBIDDEN_FILE,
            ..new
        };
        Candidate {
            finding,
            score,
            replies_left: 2,
            is_current: true,
            has_news: true,
        }
    }
}

/// The sentence of a message that most reads as a correction.
#[derive(Debug)]
struct Reading {
    score: i32,
    rule: &'static str,
    /// That sentence, with a neighbour that is too short to stand alone.
    quote: String,
    sentence: String,
}

impl Corrections {
    pub fn observe(&mut self, event: &Event, patterns: &UserPatterns) {
        match &event.what {
            _ if event.agent.is_some() => {}
            What::Turn => self
                .candidates
                .iter_mut()
                .for_each(|old| (old.is_current, old.replies_left) = (false, 0)),
            What::Interrupted => self.stopped_claude = true,
            What::Typed(typed) if !patterns.ignores(&typed.text) => {
                self.typed(typed, event, patterns)
            }
            What::Said(text) => {
                self.acted(event);
                self.replied(text);
            }
            What::Ran(run) => {
                self.acted(event);
                self.stopped_claude = run.outcome == Outcome::Refused;
                match (&run.tool, run.outcome) {
                    (Tool::Shell { command, .. }, Outcome::Refused) => {
                        self.refused_command = Some(Redacted::line(command, 120))
                    }
                    (Tool::Edit { path, text }, Outcome::Ok) if is_instruction_file(path) => {
                        self.wrote_down(path, text)
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn acted(&mut self, event: &Event) {
        (
            self.claude_has_acted,
            self.stopped_claude,
            self.refused_command,
        ) = (true, false, None);
        self.previous_skill.clone_from(&event.skill);
    }

    fn typed(&mut self, typed: &Typed, event: &Event, patterns: &UserPatterns) {
        self.without_cue = None;
        let Some(reading) = read(&typed.text, patterns) else {
            return;
        };
        let context = match typed.via {
            Via::Refusal => 2,
            _ if self.stopped_claude => 1,
            // With nothing to correct yet, the words are part of the request.
            _ if !self.claude_has_acted => -2,
            _ => 0,
        };
        let (score, terms) = (
            reading.score + context,
            LazyCell::new(|| Terms::of(&reading.quote)),
        );
        let is_same_point = |old: &&mut Candidate| {
            let is_alike = |said: Terms| terms.shared(&said) >= 2 && terms.similarity(&said) >= 0.5;
            old.score.max(score) >= QUEUE_FROM && is_alike(Terms::of(&old.finding.evidence))
        };
        if let Some(old) = self.candidates.iter_mut().find(is_same_point) {
            old.finding.strike_again(&event.at);
            // Having to say it twice shows that it lasts.
            old.score = old.score.max(score) + 1;
            (old.is_current, old.has_news) = (true, true);
            return;
        }
        let mut event = event.clone();
        let mut cause = Cause::Work;
        if event.skill.is_none() {
            event.skill.clone_from(&self.previous_skill);
            let names_it = event
                .skill
                .as_ref()
                .is_some_and(|skill| typed.text.contains(&format!("/{}", skill.name)));
            cause = if self.stopped_claude || names_it {
                Cause::Work
            } else {
                Cause::Repository
            };
        }
        let words = Words {
            reading,
            score,
            cause,
            command: self.refused_command.clone(),
            event,
        };
        if words.reading.rule == ACKNOWLEDGED {
            self.without_cue = Some(words);
        } else {
            self.candidates.push(words.into_candidate());
        }
    }

    /// Claude's answer says how it took the user's words.
    fn replied(&mut self, text: &str) {
        if self.without_cue.is_none()
            && self
                .candidates
                .iter()
                .all(|candidate| candidate.replies_left == 0)
        {
            return;
        }
        let opening = prose::fold(&text[..text.floor_char_boundary(300)]);
        let took_it_so = has_any(&opening, ACKNOWLEDGES);
        self.candidates.extend(
            self.without_cue
                .take()
                .filter(|_| took_it_so)
                .map(Words::into_candidate),
        );
        let bonus = 2 * i32::from(took_it_so || has_any(&opening, PROMISES));
        for candidate in self
            .candidates
            .iter_mut()
            .filter(|candidate| candidate.replies_left > 0)
        {
            candidate.score += bonus;
            candidate.has_news |= bonus > 0;
            candidate.replies_left = if bonus > 0 {
                0
            } else {
                candidate.replies_left - 1
            };
        }
    }

    fn wrote_down(&mut self, path: &str, text: &str) {
        if !self.candidates.iter().any(|candidate| candidate.is_current) {
            return;
        }
        // A long text has half of anyone's words by chance, so it is compared a line at a time too.
        let (whole, lines) = (
            Terms::of(text),
            text.lines().map(Terms::of).collect::<Vec<_>>(),
        );
        for candidate in self
            .candidates
            .iter_mut()
            .filter(|candidate| candidate.is_current)
        {
            let evidence = &candidate.finding.evidence;
            let said = Terms::of(evidence);
            let is_translated = evidence.contains(prose::is_cjk) != text.contains(prose::is_cjk);
            let names_file = path
                .rsplit(['/', '\\'])
                .next()
                .is_some_and(|name| evidence.to_lowercase().contains(&name.to_lowercase()));
            let now = match () {
                () if lines.iter().any(|line| said.share_in(line) >= 0.6)
                    && candidate.finding.rule != ACKNOWLEDGED =>
                {
                    Written::Yes
                }
                () if said.share_in(&whole) >= 0.25 || is_translated || names_file => {
                    Written::Perhaps
                }
                () => continue,
            };
            if candidate.finding.written == Written::No {
                candidate.score += 1;
            }
            candidate.finding.written = candidate.finding.written.max(now);
            candidate.has_news = true;
        }
    }

    pub fn stop(&mut self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for candidate in self
            .candidates
            .iter_mut()
            .filter(|candidate| candidate.has_news)
        {
            candidate.has_news = false;
            match candidate.score {
                ASK_FROM.. => candidate.finding.judge(Worth::Ask, "a lasting correction"),
                QUEUE_FROM.. => candidate
                    .finding
                    .judge(Worth::Queue, "a correction that may be for this task only"),
                _ => continue,
            }
            findings.push(candidate.finding.clone());
        }
        keep_last(&mut self.candidates, MOST_REMEMBERED);
        findings
    }
}

/// The part of a message that the user wrote: no fenced or quoted text, and nothing from the first heading on.
fn own_lines(text: &str) -> Vec<&str> {
    let lines = prose::unfenced_lines(text).take_while(|line| {
        !line.starts_with('#') || line.chars().nth(1).is_some_and(char::is_numeric)
    });
    let own: Vec<&str> = lines
        .filter(|line| !line.starts_with(['>', '|', '\t', '$']) && !line.starts_with("    "))
        .collect();
    let length = |lines: &[&str]| lines.iter().map(|line| line.chars().count()).sum::<usize>();
    match &own[..] {
        _ if length(&own) <= LONGEST_TYPED && own.len() <= 20 => own,
        [first, ..] if length(&[first]) <= 300 => vec![first],
        _ => Vec::new(),
    }
}

fn read(text: &str, patterns: &UserPatterns) -> Option<Reading> {
    let sentences: Vec<&str> = own_lines(text)
        .into_iter()
        .flat_map(prose::sentences)
        .collect();
    let scored = sentences
        .iter()
        .enumerate()
        .filter_map(|(index, sentence)| {
            let is_users_pattern = patterns
                .corrections
                .iter()
                .any(|pattern| pattern.find(sentence).is_some());
            let (score, rule) = if is_users_pattern {
                (ASK_FROM + 2, "your-pattern")
            } else {
                score(sentence)?
            };
            Some((score, rule, index))
        });
    let scored: Vec<_> = scored.collect();
    let without_cue = || {
        let against = TABLE
            .hits(&prose::fold(sentences.first()?))
            .iter()
            .filter(|hit| hit.rule.name != ONE_TASK)
            .map(|hit| hit.rule.weight.min(0))
            .sum::<i32>();
        Some((1 + against, ACKNOWLEDGED, 0))
    };
    let (best, rule, index) = scored
        .iter()
        .rev()
        .max_by_key(|(score, ..)| *score)
        .copied()
        .or_else(without_cue)?;
    let seconded = i32::from(scored.iter().filter(|(score, ..)| *score >= 2).count() > 1);
    let whole = sentences.join(" ");
    let quote = if whole.chars().count() <= 160 {
        whole
    } else {
        sentences[index..sentences.len().min(index + 2)].join(" ")
    };
    Some(Reading {
        score: best + seconded,
        rule,
        quote,
        sentence: sentences[index].to_owned(),
    })
}
