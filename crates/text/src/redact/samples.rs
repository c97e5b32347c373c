//! Checks a rule against its samples, in which `§` stands for the secret.
//!
//! The secrets are made up, and put together here so that scanners do not take them for real.

use super::{MASK, Redacted, Rule, mask};

pub fn random() -> String {
    ["Zq7X", "w2Kp", "9Lm4"].concat()
}

pub fn hex() -> String {
    "9f3c07be".repeat(4)
}

/// Checks each sample with strong and weak secrets.
pub fn assert_masks(rule: Rule, samples: &[&str]) {
    let base64 = ["c2Vj", "cmV0", "+/dm", "Fsd1", "WU9x", "Qg=="].concat();
    for secret in [&random(), &hex(), &base64, "hunter2", "Summer2024!"] {
        assert_masks_secret(rule, secret, samples);
    }
}

/// The rule masks exactly the secret, and so do all the rules together inside other text.
pub fn assert_masks_secret(rule: Rule, secret: &str, samples: &[&str]) {
    for sample in samples {
        let text = sample.replace('§', secret);
        let expected = sample.replace('§', MASK);
        assert_eq!(mask(&text, rule(&text)), expected, "{text}");
        let inside = Redacted::new(&surrounded(&text));
        assert_eq!(inside.as_str(), surrounded(&expected), "{text}");
    }
}

pub fn assert_keeps(samples: &[&str]) {
    for sample in samples {
        for text in [sample.to_string(), surrounded(sample)] {
            assert_eq!(Redacted::new(&text).as_str(), text);
        }
    }
}

fn surrounded(text: &str) -> String {
    format!("첫 line\n앞 before {text}\nafter 뒤")
}
