//! The crate's own regular expressions. None comes from a user.

use regex::Regex;

pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are valid")
}
