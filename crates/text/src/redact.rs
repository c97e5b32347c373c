//! Takes secrets out of text.
//!
//! Each rule is a module that finds one kind of place where secrets stand, and keeps its samples.
//! Rules weigh a value's `Look` against its place: the less the place says, the more the value
//! must look like a secret. They scan by hand, since compiling a regex outlasts a whole hook call.

mod addresses;
mod commands;
mod key_blocks;
mod look;
mod names;
mod random;
#[cfg(test)]
mod samples;
mod scan;
mod sentences;
mod settings;
mod vendors;

use crate::{clip, one_line, printable, replace_folder, span_in};
use derive_more::{Deref, Display};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

pub const MASK: &str = "[REDACTED]";
/// The second pass nearly always finds nothing. The limit keeps odd text from stalling a hook.
const MOST_PASSES: usize = 16;

/// Gives the slices of a text that are secrets.
type Rule = fn(&str) -> Vec<&str>;

const RULES: [Rule; 7] = [
    key_blocks::find,
    vendors::find,
    random::find,
    addresses::find,
    settings::find,
    commands::find,
    sentences::find,
];

/// Printable text with no secret that a rule knows, and with `~` for the home folder.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Deref, Display)]
#[deref(forward)]
#[serde(transparent)]
pub struct Redacted(String);

impl Redacted {
    pub fn new(text: &str) -> Self {
        static HOME: LazyLock<String> = LazyLock::new(|| {
            let home = std::env::home_dir().unwrap_or_default();
            home.to_string_lossy().into_owned()
        });
        Self(mask_all(replace_folder(&printable(text), &HOME, "~")))
    }

    /// One line of at most `max` characters. It is cut after redaction, so no part of a secret
    /// is left.
    pub fn line(text: &str, max: usize) -> Self {
        Self(clip(&one_line(&Self::new(text)), max))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// For the user's own terminal, where a path should be shown as it is.
pub fn without_secrets(text: &str) -> String {
    mask_all(printable(text))
}

fn mask_all(mut text: String) -> String {
    // A mask changes how its neighbours read. Going on until nothing is found makes sure that
    // redacting twice is the same as redacting once.
    for _ in 0..MOST_PASSES {
        let mut secrets: Vec<&str> = RULES.iter().flat_map(|find| find(&text)).collect();
        secrets.retain(|secret| !MASK.contains(secret));
        if secrets.is_empty() {
            break;
        }
        text = mask(&text, secrets);
    }
    text
}

/// Secrets that overlap or touch get one mask.
fn mask(text: &str, mut secrets: Vec<&str>) -> String {
    secrets.sort_by_key(|secret| span_in(text, secret).start);
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets.iter().map(|secret| span_in(text, secret)) {
        if secret.start > done || masked.is_empty() {
            masked.push_str(&text[done..secret.start]);
            masked.push_str(MASK);
        }
        done = done.max(secret.end);
    }
    masked + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn invisible_characters_do_not_hide_a_secret() {
        let redacted = Redacted::new("API_\x1b[1mTOKEN=\u{200b}abc1");
        assert_eq!(redacted.as_str(), "API_TOKEN=[REDACTED]");
    }

    #[test]
    fn a_line_that_was_cut_inside_a_mask_is_not_masked_again() {
        let text = format!("DB_PASSWORD={}", samples::random());
        for max in 1..text.len() {
            let line = Redacted::line(&text, max);
            assert_eq!(Redacted::new(&line), line);
        }
    }

    const PIECES: &str = "password|TOKEN|key|value|Cookie|login|mysql|curl|sudo -S|-p|-u|--| | | \
        |\n|=|:|://|@|/|\\|\"|'|`|(|)|<|>|,|;|.|$|is|hunter2|Zq7Xw2Kp9|ghp_|[REDACTED]|비번|密码\
        |は|：|é|-----BEGIN PRIVATE KEY-----|-----END PRIVATE KEY-----";

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn redacting_twice_changes_nothing(pieces in prop::collection::vec(
            prop::sample::select(PIECES.split('|').collect::<Vec<_>>()),
            0..16,
        )) {
            let once = Redacted::new(&pieces.concat());
            prop_assert_eq!(Redacted::new(&once), once);
        }
    }
}
