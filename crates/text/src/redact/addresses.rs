//! Passwords that are part of an address: a URL, a database's DSN, a line of `.pgpass`.

use super::look::{Look, is_number};
use super::scan::{Span, is_listed, leading_word, runs};

pub fn find(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    for span in runs(text, |b| {
        b.is_ascii_graphic() && !matches!(b, b'"' | b'\'' | b'`')
    }) {
        let word = &text[span.clone()];
        if !word.contains(':') {
            continue;
        }
        let secret = match word.split_once("://") {
            Some(_) => in_urls(word),
            None => in_dsn(word)
                .or_else(|| in_pgpass(word))
                .into_iter()
                .collect(),
        };
        for part in secret {
            found.push(span.start + part.start..span.start + part.end);
        }
    }
    found
}

fn in_urls(word: &str) -> Vec<Span> {
    let mut found = Vec::new();
    let mut start = 0;
    for (index, url) in word.split("://").enumerate() {
        if let Some(secret) = in_url(url).filter(|_| index > 0) {
            found.push(start + secret.start..start + secret.end);
        }
        start += url.len() + "://".len();
    }
    found
}

/// `user:password@host` or `token@host`. People leave `@` and `/` in passwords unescaped.
fn in_url(url: &str) -> Option<Span> {
    let (login, _) = url.rsplit_once('@')?;
    let Some((user, password)) = login.split_once(':') else {
        let is_token = !login.contains('/') && Look::of(login) == Look::Random;
        return is_token.then_some(0..login.len());
    };
    let has_port = password
        .split_once('/')
        .is_some_and(|(port, _)| is_number(port));
    if user.contains(['/', '[']) || has_port {
        return None;
    }
    let is_secret = password
        .split(['/', '.'])
        .any(|part| Look::of(part) > Look::Harmless);
    let is_variable = password.starts_with(['{', '<']) || password.contains("${");
    (is_secret && !is_variable).then_some(user.len() + 1..login.len())
}

/// `user:password@tcp(host)`. Without a scheme, `image:tag@sha256` and `npm:name@2` look alike.
fn in_dsn(word: &str) -> Option<Span> {
    let (login, host) = word.rsplit_once('@')?;
    let (user, password) = login.rsplit_once(':')?;
    if !host.starts_with(char::is_alphabetic)
        || is_listed(leading_word(host), &["sha256", "latest"])
    {
        return None;
    }
    let is_certain = host.starts_with("tcp(") || host.starts_with("unix(");
    let least = if is_certain { Look::Plain } else { Look::Mixed };
    let is_secret = !user.ends_with("mailto") && Look::of(password) >= least;
    is_secret.then_some(user.len() + 1..login.len())
}

/// `host:port:database:user:password`.
fn in_pgpass(word: &str) -> Option<Span> {
    let mut fields = word.splitn(5, ':');
    let port = fields.nth(1)?;
    let user = fields.nth(1)?;
    let password = fields.next()?;
    let is_port = port == "*" || port.len() >= "5432".len() && is_number(port);
    let is_entry = is_port && user.starts_with(char::is_alphabetic);
    let is_secret = is_entry && Look::of(password) >= Look::Plain;
    is_secret.then_some(word.len() - password.len()..word.len())
}

#[cfg(test)]
mod tests {
    use super::super::samples::*;
    use super::*;

    #[test]
    fn a_password_in_an_address_is_masked() {
        let samples = [
            "postgres://app:§@db/main",
            "redis://:§@cache:6379,redis://:§@spare",
            "app:§@tcp(db:3306)/main",
            "localhost:5432:*:app:§",
        ];
        assert_masks(find, &samples);
        assert_masks_secret(find, "p@ss/w", &["postgres://me:§@db/x"]);
        assert_masks_secret(find, &hex(), &["https://§@git.example/a.git"]);
    }

    #[test]
    fn addresses_without_a_password_stay() {
        assert_keeps(&[
            "git@git.example:org/repo.git ssh://git@host/x https://a.example:8080/a@b",
            "mysql://app:$DB_PASS@db amqp://user:<password>@mq",
            "node:alpine3@sha256:0f npm:base64js@1.5.1 12:30:45:00:01",
        ]);
    }
}
