//! A value that is given to a secret's name: in a variable, a flag, a header, code or markup.

use super::look::{Look, is_number, span_if};
use super::names::{Name, parts};
use super::scan::{
    Span, Value, is_listed, leading_word, rest_of_line, skip, skip_spaces, value_at, words,
};

/// As short as a PIN.
const SHORTEST_PLAIN_SECRET: usize = 4;
/// A single word after an assignment is more likely a command than the rest of a passphrase.
const FEWEST_MORE_WORDS: usize = 2;

#[rustfmt::skip]
const SCHEMES: &[&str] = &[
    "basic", "bearer", "token", "bot", "apikey", "digest", "negotiate",
];
#[rustfmt::skip]
const RUNNERS: &[&str] = &[
    "bash", "bun", "bundle", "cargo", "docker", "dotnet", "go", "make", "mvn", "node", "npm", "npx",
    "php", "pnpm", "poetry", "psql", "pytest", "python", "python3", "rails", "sh", "sudo", "uv",
    "yarn", "and", "or", "in", "is", "to", "for", "before", "when",
];

/// How a name is joined to its value.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// `NAME=value` or `<name>value`, where even a bare word is text.
    Literal,
    /// `name: value` or `name = value`, where a bare word may be code or prose.
    Assignment,
    /// `--name value`.
    Flag,
    /// `name value`, `"name", "value"`, `name("value")` or `name | value`.
    Beside,
}

pub fn find(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    let mut previous = "";
    for span in words(text) {
        let word = &text[span.clone()];
        let name = match word {
            // "API key" is one name.
            "key" | "Key" => Name::of_word(word, previous).filter(|name| *name == Name::Token),
            _ => None,
        };
        previous = word;
        let Some(name) = name.or(Name::of(word)).filter(|_| !word.ends_with('.')) else {
            continue;
        };
        if parts(word).any(|part| part.eq_ignore_ascii_case("cookie")) {
            found.extend(cookies(text, span.end));
        }
        found.extend(second_of_a_pair(text, span.end));
        found.extend(secret_after(text, span, name));
    }
    found
}

fn secret_after(text: &str, name_span: Span, name: Name) -> Option<Span> {
    let word = &text[name_span.clone()];
    let (link, at) = link_after(text, value_label(text, name_span.end).unwrap_or(name_span))?;
    let value = value_at(text, at)?;
    if let Some(credential) = after_scheme(text, value.start) {
        return span_if(&credential, Look::Mixed);
    }
    // What follows is a setting of its own, as in `--secret id=npmrc`.
    if link == Link::Beside && value.text.contains('=') && !value.text.ends_with('=') {
        return None;
    }
    match Look::of(value.text) {
        Look::Random if name > Name::Vague || link != Link::Beside => Some(value.span()),
        Look::Mixed if name > Name::Vague && !is_prose(word, name, link) => Some(value.span()),
        Look::Plain if is_plain_secret(text, word, name, link, &value) => {
            Some(value.start..passphrase_end(text, link, &value))
        }
        _ => None,
    }
}

/// A name such as `test_token_refresh` is followed by all sorts of words.
fn is_prose(word: &str, name: Name, link: Link) -> bool {
    let is_a_setting = word.contains('.') || !word.contains(char::is_lowercase);
    link == Link::Beside
        && name == Name::Hint
        && !is_a_setting
        && !is_listed(word, &["auth", "bearer"])
}

/// The label `value`, where it follows the name: `name: DB_PASSWORD, value: …`.
fn value_label(text: &str, name_end: usize) -> Option<Span> {
    let start = skip(text, name_end, " \t\n,\"'\\");
    let word = leading_word(&text[start..]);
    is_listed(word, &["value", "--value", "--body"]).then_some(start..start + word.len())
}

/// The link that follows a name, and where its value starts.
fn link_after(text: &str, name: Span) -> Option<(Link, usize)> {
    let name_end = skip(text, name.end, "\"'\\]*`");
    let at = skip_spaces(text, name_end);
    let rest = &text[at..];
    let value_start = skip_spaces(text, skip(text, at, ":=>：*,(|"));
    let is_quoted = text[value_start..].starts_with(['"', '\'', '\\']);
    if rest.starts_with("::") {
        return None;
    }
    if rest.starts_with('>') {
        let is_tag = text[..name.start].ends_with('<');
        return is_tag.then_some((Link::Literal, at + 1));
    }
    if rest.starts_with([',', '(']) || rest.starts_with("==") {
        return is_quoted.then_some((Link::Beside, value_start));
    }
    if rest.starts_with('=') && at == name_end && !rest.starts_with("=>") {
        return Some((Link::Literal, at + 1));
    }
    if rest.starts_with(['=', ':', '：']) {
        return Some((Link::Assignment, after_type(text, value_start)));
    }
    if rest.starts_with('|') {
        return Some((Link::Beside, value_start));
    }
    let is_flag = text[name.start..].starts_with('-') && name_end == name.end;
    let link = if is_flag { Link::Flag } else { Link::Beside };
    (at > name_end).then_some((link, at))
}

/// Skips the type in `password: str = …`.
fn after_type(text: &str, at: usize) -> usize {
    let start = skip(text, at, "&");
    let end = start + leading_word(&text[start..]).len();
    if text[end..].starts_with(" = ") {
        return end + " = ".len();
    }
    at
}

/// The credential in `Bearer …`.
fn after_scheme(text: &str, at: usize) -> Option<Value<'_>> {
    let scheme = leading_word(&text[at..]);
    let end = at + scheme.len();
    if !is_listed(scheme, SCHEMES) || !text[end..].starts_with(' ') {
        return None;
    }
    value_at(text, end + 1)
}

/// Whether ordinary words are a secret here, and not code or a message.
fn is_plain_secret(text: &str, word: &str, name: Name, link: Link, value: &Value) -> bool {
    if value.text.len() < SHORTEST_PLAIN_SECRET || name < Name::Token {
        return false;
    }
    let is_variable = link == Link::Literal && !word.contains(char::is_lowercase);
    if is_variable {
        return true;
    }
    // `new_password` is a variable, and "Wrong password" a message.
    let is_about_a_secret = parts(value.text).any(|part| Name::of(part).is_some());
    if is_about_a_secret || !value.text.is_ascii() {
        return false;
    }
    let after = rest_of_line(text, value.next).trim_end();
    if name == Name::Token {
        let is_specific = parts(word).count() > 1
            || is_listed(word, &["secret", "pwd", "apikey"])
            || word == "pass" && !text[..value.start].ends_with('`');
        let is_text = value.is_quoted && !value.text.contains(' ') || after.starts_with(';');
        let is_set = link == Link::Literal || link == Link::Assignment && value.is_quoted;
        return is_specific && is_text && is_set && !is_number(value.text);
    }
    let is_code_style = value
        .text
        .contains(|c: char| c == '_' || c.is_ascii_uppercase());
    match link {
        Link::Flag => value.is_quoted || value.text.contains(char::is_lowercase),
        Link::Beside => value.is_quoted && text[..value.start].ends_with(&format!("{word} '")),
        _ if value.is_quoted => true,
        Link::Literal => !after.starts_with([',', ')']),
        Link::Assignment => after.is_empty() && !is_code_style,
    }
}

/// In an env file, a passphrase needs no quotes and runs to the end of its line.
fn passphrase_end(text: &str, link: Link, value: &Value) -> usize {
    let end = value.span().end;
    let rest = rest_of_line(text, end).trim_end();
    let more: Vec<&str> = rest.split_whitespace().collect();
    let is_word = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric())
            && !word.trim_end_matches('=').contains('=')
            && !is_listed(word, RUNNERS)
    };
    let goes_on = link == Link::Literal && rest.starts_with(' ') && more.iter().all(is_word);
    if goes_on && more.len() >= FEWEST_MORE_WORDS {
        return end + rest.len();
    }
    end
}

/// The password in `auth=("user", "password")` and `login("user", "password")`.
fn second_of_a_pair(text: &str, name_end: usize) -> Option<Span> {
    let open = skip(text, name_end, " =:");
    let is_a_list = text[open..].starts_with(['(', '[']);
    let user = value_at(text, is_a_list.then_some(open + 1)?)?;
    let comma = text[user.next..].starts_with(',').then_some(user.next)?;
    let password = value_at(text, skip(text, comma, ", "))?;
    span_if(&password, Look::Mixed).filter(|_| password.is_quoted)
}

/// The values in `Cookie: a=…; b=…`, whatever their names.
fn cookies(text: &str, name_end: usize) -> Vec<Span> {
    let start = skip(text, name_end, " :=\"'");
    let header = rest_of_line(text, start).split(['"', '\'']).next();
    let mut found = Vec::new();
    let mut at = start;
    for pair in header.unwrap_or_default().split_inclusive("; ") {
        let name = leading_word(pair);
        if pair[name.len()..].starts_with('=') {
            let value = value_at(text, at + name.len() + 1);
            found.extend(value.and_then(|value| span_if(&value, Look::Mixed)));
        }
        at += pair.len();
    }
    found
}

#[cfg(test)]
mod tests {
    use super::super::samples::*;
    use super::*;

    #[test]
    fn a_value_given_to_a_secrets_name_is_masked() {
        assert_masks(
            find,
            &[
                "use `DEPLOY_PAT=§` here",
                "$env:SECRET_KEY = \"§\"",
                r#"{\"apiKey\":\"§\"}"#,
                "Host=pg;Pwd=§;Pooling=true",
                "/callback?token=§&next=1",
                "let db_pass: &str = \"§\";",
                "tool --api-key § -v",
                "Created access key: §",
                "set -gx MAIL_PASSWORD §",
                "-H 'Authorization: Basic §'",
                "Cookie: theme=dark; who=§",
                "<ClientSecret>§</ClientSecret>",
                "- name: SMTP_PASSWORD\n  value: §",
                "put(\"db.password\", \"§\")",
                "BasicAuth('ci', '§')",
            ],
        );
    }

    #[test]
    fn ordinary_words_are_masked_where_only_a_password_can_stand() {
        let samples = [
            "JWT_SECRET=§ make test",
            "password: §",
            "tool --password § -v",
        ];
        assert_masks_secret(find, "swordfish", &samples);
        let samples = ["--password '§' -v", "ADMIN_PASSWORD=§"];
        assert_masks_secret(find, "three plain words", &samples);
    }

    #[test]
    fn code_settings_and_messages_stay() {
        assert_keeps(&[
            "export GH_TOKEN=$(gh auth token) API_KEY=<your key> SECRET=${SECRET}",
            "connect(password=db_password, token=cfg.token)",
            "password: required",
            "{ password: hashed, credentials: 'omit' }",
            "TOKEN_FILE=token2.txt max_tokens=4096 PWD=/srv",
            "Unexpected token: export",
            "--- PASS: TestLogin",
            "Give the --password flag, or --password-stdin",
            "print(\"Password: \", \"again\")",
            "Use Bearer authentication if token == other",
        ]);
    }
}
