//! The patterns that users add in their settings.

use regex::{Regex, RegexBuilder};
use std::sync::OnceLock;

/// A user's own regular expression, compiled when it is first needed.
#[derive(Debug, Clone)]
pub struct Pattern {
    pub source: String,
    regex: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        Self {
            source: source.to_owned(),
            regex: OnceLock::new(),
        }
    }

    /// `None` if it is no regular expression.
    pub fn regex(&self) -> Option<&Regex> {
        let compile = || RegexBuilder::new(&self.source).multi_line(true).build();
        self.regex.get_or_init(|| compile().ok()).as_ref()
    }

    pub fn find(&self, text: &str) -> Option<usize> {
        Some(self.regex()?.find(text)?.start())
    }
}

/// What the user added to the built-in rules.
#[derive(Debug, Clone, Default)]
pub struct UserPatterns {
    pub traps: Vec<Pattern>,
    pub corrections: Vec<Pattern>,
    pub ignore: Vec<Pattern>,
}

impl UserPatterns {
    pub(crate) fn ignores(&self, text: &str) -> bool {
        self.ignore
            .iter()
            .any(|pattern| pattern.find(text).is_some())
    }
}
