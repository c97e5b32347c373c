//! Takes secrets out of text.

mod rules;

use crate::{clip, one_line, printable};
use regex::bytes::{Captures, Regex, RegexBuilder};
use rules::{RULES, Rule};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

const MASK: &str = "[REDACTED]";

/// Printable text with no secret that a rule knows. Prompts, state, logs and lessons accept nothing else.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Redacted(String);

impl Redacted {
    pub fn new(text: &str) -> Self {
        static PATTERNS: [OnceLock<Regex>; RULES.len()] = [const { OnceLock::new() }; RULES.len()];
        let mut text = printable(text);
        let lower = text.to_ascii_lowercase();
        for (rule, pattern) in RULES.iter().zip(&PATTERNS) {
            // Compiling costs more than a hook's whole run, so only text that could match pays for it.
            if (rule.applies)(&lower) {
                text = mask(&text, rule, pattern.get_or_init(|| compile(rule)));
            }
        }
        Self(text)
    }

    /// One line of at most `max` characters. It is cut after redaction, so no part of a secret is left.
    pub fn line(text: &str, max: usize) -> Self {
        Self(clip(&one_line(&Self::new(text)), max))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn compile(rule: &Rule) -> Regex {
    RegexBuilder::new(rule.pattern)
        .unicode(false)
        .build()
        .expect("a test compiles every rule")
}

/// Masks the last group that took part in each match, or the whole match if there is none.
fn mask(text: &str, rule: &Rule, pattern: &Regex) -> String {
    let masked = pattern.replace_all(text.as_bytes(), |found: &Captures| {
        let whole = found.get_match();
        let secret = found.iter().flatten().last().unwrap_or(whole);
        let (before, after) = (
            &text.as_bytes()[whole.start()..secret.start()],
            &text.as_bytes()[secret.end()..whole.end()],
        );
        let value = String::from_utf8_lossy(secret.as_bytes());
        if value.starts_with("[REDACTED") || (rule.spares)(&String::from_utf8_lossy(before), &value)
        {
            return whole.as_bytes().to_vec();
        }
        [before, MASK.as_bytes(), after].concat()
    });
    String::from_utf8_lossy(&masked).into_owned()
}

impl std::ops::Deref for Redacted {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Display for Redacted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Made up, and put together here so that secret scanners do not take the samples for real ones.
    fn secret() -> String {
        "Zq7Xw2Kp9".repeat(4)
    }

    #[test]
    fn every_rule_masks_its_samples_alone_and_inside_other_text() {
        for rule in &RULES {
            assert!(!rule.samples.is_empty(), "{} has no sample", rule.name);
            for sample in rule
                .samples
                .iter()
                .map(|sample| sample.replace('§', &secret()))
            {
                assert!(
                    (rule.applies)(&sample.to_ascii_lowercase()),
                    "{}: {sample}",
                    rule.name
                );
                assert!(
                    !mask(&sample, rule, &compile(rule)).contains("Zq7X"),
                    "{}: {sample}",
                    rule.name
                );
                let inside = Redacted::new(&format!("앞 before {sample}\nafter 뒤"));
                assert!(
                    inside.starts_with("앞 before ") && !inside.contains("Zq7X"),
                    "{}: {inside}",
                    rule.name
                );
                assert_eq!(Redacted::new(&inside), inside, "redacting twice changed it");
            }
        }
    }

    #[test]
    fn short_and_spaced_passwords_are_masked_whole() {
        for (text, expected) in [
            ("DB_PASSWORD=hunter", "DB_PASSWORD=[REDACTED]"),
            ("password: swordfish", "password: [REDACTED]"),
            ("--password 'two words' -v", "--password '[REDACTED]' -v"),
            ("postgres://me:p@ss/w@db/x", "postgres://me:[REDACTED]@db/x"),
            (
                "use `API_TOKEN=abc1` here",
                "use `API_TOKEN=[REDACTED]` here",
            ),
            ("API_\x1b[1mTOKEN=\u{200b}abc1", "API_TOKEN=[REDACTED]"),
        ] {
            assert_eq!(Redacted::new(text).as_str(), expected);
        }
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        for text in [
            "SyntaxError: Unexpected token: export",
            "max_tokens=4096 and tokenizer=bert",
            "export GITHUB_TOKEN=$(gh auth token) API_KEY=<your key> SECRET=${SECRET}",
            "password: required",
            "Pass the --token flag; --password-stdin is safer",
            "git@github.com:org/repo.git https://example.com:8080/a@b ssh://git@host/x",
            "mkdir -p out && docker run -p 80:80 -u 1000:1000 img",
            "commit 3f9a1c0de3f9a1c0de3f9a1c0de3f9a1c0de3f9a",
            "PWD=/work author=kim --- PASS: TestLogin task-runner-configuration-file",
            "sort --key=2; echo $TOKEN | docker login --password-stdin; set -x TOKEN_FILE a",
            "Use Bearer authentication; if token == other",
        ] {
            assert_eq!(Redacted::new(text).as_str(), text);
        }
    }
}
