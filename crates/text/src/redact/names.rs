//! What a name says about the value that it is given.

use super::scan::is_listed;

/// From the name that says least to the one that says most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    /// Mostly about something else: `key`, `session`.
    Vague,
    /// Often about a secret: `auth`, `STRIPE_KEY`, `PASSWORD_PROD`.
    Hint,
    /// A secret that is seldom a word: `token`, `api_key`.
    Token,
    /// A secret that may be any text.
    Password,
}

#[rustfmt::skip]
const SECRET_KEYS: &[&str] = &[
    "api", "access", "secret", "private", "master", "signing", "encryption", "license", "licence",
    "account", "subscription", "auth", "app", "client", "consumer", "admin",
];
#[rustfmt::skip]
const OTHER_KEYS: &[&str] = &[
    "primary", "foreign", "sort", "cache", "partition", "public", "pub", "idempotency", "unique",
    "object", "row", "hash", "range", "routing", "storage", "host", "s3", "translation", "project",
    "issue",
];
/// A name that ends in one of these describes a secret and does not hold it.
#[rustfmt::skip]
const DESCRIPTIONS: &[&str] = &[
    "file", "path", "dir", "name", "type", "id", "ids", "url", "uri", "endpoint", "method", "mode",
    "provider", "algorithm", "alg", "encoding", "format", "version", "count", "limit", "length",
    "len", "size", "ttl", "expiry", "expires", "at", "time", "timeout", "ref", "hash", "user",
    "username", "env", "var", "header", "prefix", "policy", "field", "label", "class", "error",
    "helper",
];

impl Name {
    pub fn of(name: &str) -> Option<Self> {
        let mut last = "";
        let mut before_last = "";
        let mut of_last = None;
        let mut strongest = None;
        for part in parts(name) {
            let part = part.trim_end_matches(|c: char| c.is_ascii_digit());
            if !part.is_empty() {
                before_last = last;
                last = part;
                of_last = Self::of_word(part, before_last);
                strongest = strongest.max(of_last);
            }
        }
        if strongest < Some(Self::Token) || of_last >= Some(Self::Hint) {
            return of_last;
        }
        let is_negated = before_last.eq_ignore_ascii_case("no");
        (!is_negated && !is_listed(last, DESCRIPTIONS)).then_some(Self::Hint)
    }

    /// What one word of a name says, given the word before it.
    pub fn of_word(word: &str, before: &str) -> Option<Self> {
        let ends_with = |ending: &str| {
            let start = word.len().checked_sub(ending.len());
            start.is_some_and(|at| word.as_bytes()[at..].eq_ignore_ascii_case(ending.as_bytes()))
        };
        let is = |other: &&str| word.eq_ignore_ascii_case(other);
        if ["password", "passwd", "passphrase", "passcode"]
            .into_iter()
            .any(ends_with)
        {
            return Some(Self::Password);
        }
        if ["secret", "token", "pwd", "pw", "psk"]
            .into_iter()
            .any(ends_with)
            || is(&"pat")
        {
            return Some(Self::Token);
        }
        if ends_with("pass") {
            return (!is_listed(word, &["bypass", "compass", "surpass"])).then_some(Self::Token);
        }
        if ends_with("key") {
            return Self::of_key(&word[..word.len() - "key".len()], before);
        }
        let hints = [
            "auth",
            "authorization",
            "bearer",
            "creds",
            "salt",
            "pepper",
            "sid",
            "sig",
        ];
        let endings = ["credential", "credentials", "sessid", "sessionid"];
        if hints.iter().any(is) || endings.into_iter().any(ends_with) {
            return Some(Self::Hint);
        }
        let vague = ["session", "signature", "cookie", "login", "jwt"];
        vague.iter().any(is).then_some(Self::Vague)
    }

    /// `joined` is the `api` of `apikey`, and `before` the `api` of `api_key`.
    fn of_key(joined: &str, before: &str) -> Option<Self> {
        let kind = if joined.is_empty() { before } else { joined };
        if is_listed(kind, SECRET_KEYS) {
            return Some(Self::Token);
        }
        if !joined.is_empty() || is_listed(kind, OTHER_KEYS) {
            return None;
        }
        Some(if kind.is_empty() {
            Self::Vague
        } else {
            Self::Hint
        })
    }
}

/// The words of a name in any style: `db.adminPassword` has three.
pub fn parts(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
        let ends_part = |pair: &[u8]| {
            !pair[1].is_ascii_alphanumeric()
                || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
        };
        let last = rest.as_bytes().windows(2).position(ends_part);
        let (part, after) = rest.split_at(last.map_or(rest.len(), |last| last + 1));
        rest = after;
        (!part.is_empty()).then_some(part)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_ranked_by_their_last_word() {
        for (expected, names) in [
            (Some(Name::Password), "PGPASSWORD db.adminPassword2"),
            (Some(Name::Token), "_authToken x-api-key GH_PAT -storepass"),
            (Some(Name::Hint), "MAPS_KEY auth DB_PASSWORD_PROD"),
            (Some(Name::Vague), "key session"),
            (None, "TOKEN_FILE cache_key max_tokens bypass monkey author"),
        ] {
            for name in names.split(' ') {
                assert_eq!(Name::of(name), expected, "{name}");
            }
        }
    }
}
