//! A secret that someone states in English, Korean, Japanese or Chinese. A sentence says less than
//! a setting does, so its value must look like a password.

use super::look::{Look, span_if};
use super::names::Name;
use super::scan::{Span, Value, is_listed, rest_of_line, runs, skip, trailing_word, value_at};
use crate::prose::is_cjk;

/// Enough for "password for the staging database is now".
const MOST_WORDS_BETWEEN: usize = 7;
/// Enough for `를 방금 새로` or `已经改成了`, and too little for another clause.
const MOST_CHARACTERS_BETWEEN: usize = 12;

/// What leads from the noun to its value.
#[rustfmt::skip]
const LINKS: &[&str] = &[
    "is", "are", "was", "be", "to", "now", "still", "its", "s", "use", "try", "=", "-", "->", "=>",
    ":",
];
/// After one of these, the sentence is still about the secret: "the token for CI is …".
#[rustfmt::skip]
const CONTINUATIONS: &[&str] = &[
    "for", "of", "on", "in", "at", "has", "got", "should", "must", "will", "value", "here", "i",
    "we",
];
/// After one of these, it is about something else.
const CONJUNCTIONS: &[&str] = &["and", "but", "so", "because", "when", "if", "since"];
/// What leads back from the noun to its value, as in "… as the password".
const BACK_LINKS: &[&str] = &[
    " as the ", " as my ", " as ", " is the ", " is my ", "가 ", "이 ", "が", "作为", "是",
];
#[rustfmt::skip]
const CJK_NOUNS: &[&str] = &[
    "비밀번호", "비번", "패스워드", "암호", "토큰", "시크릿", "인증키", "키는", "키가", "키를",
    "키값", "키:", "パスワード", "パスフレーズ", "パスは", "パス：", "暗証番号", "合言葉",
    "トークン", "シークレット", "キーは", "キーを", "キー：", "鍵は", "密码", "密碼", "口令",
    "密钥", "密鑰", "秘钥", "金鑰", "令牌",
];
const ACCOUNT_NOUNS: &[&str] = &["login", "account", "creds", "credentials"];
#[rustfmt::skip]
const CJK_ACCOUNT_NOUNS: &[&str] = &[
    "계정", "로그인", "アカウント", "ログイン", "账号", "账户", "帳號", "登录",
];

pub fn find(text: &str) -> Vec<Span> {
    let mut found = in_cjk(text);
    let mut previous = "";
    for span in runs(text, |byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        let word = &text[span.clone()];
        let name = Name::of_word(word, previous);
        if name >= Some(Name::Token) {
            found.extend(after_english_noun(text, span.end, Look::Mixed));
            found.extend(before_noun(text, span.start));
            if text[skip(text, span.end, " ")..].starts_with(is_cjk) {
                found.extend(after_cjk_noun(text, span.end));
            }
        } else if word.eq_ignore_ascii_case("key") && name.is_some() {
            found.extend(after_english_noun(text, span.end, Look::Random));
        }
        if is_listed(word, ACCOUNT_NOUNS) || word == "in" && is_listed(previous, &["log", "sign"]) {
            found.extend(login_pair(text, span.end));
        }
        previous = word;
    }
    found
}

fn in_cjk(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    if text.is_ascii() || !text.contains(is_cjk) {
        return found;
    }
    // `contains` is several times faster than `match_indices`, and most nouns are absent.
    let is_there = |noun: &&&str| text.contains(**noun);
    for noun in CJK_NOUNS.iter().filter(is_there) {
        for (start, _) in text.match_indices(noun) {
            found.extend(after_cjk_noun(text, start + noun.len()));
            found.extend(before_noun(text, start));
        }
    }
    for noun in CJK_ACCOUNT_NOUNS.iter().filter(is_there) {
        for (start, _) in text.match_indices(noun) {
            found.extend(login_pair(text, start + noun.len()));
        }
    }
    found
}

/// The words from `at` to the end of the sentence, as far as a value could be from its noun.
fn words_after(text: &str, mut at: usize) -> Vec<Value<'_>> {
    let mut found = Vec::new();
    while found.len() <= MOST_WORDS_BETWEEN {
        let Some(word) = value_at(text, skip(text, at, " :,*")) else {
            break;
        };
        if is_listed(word.text, CONJUNCTIONS) {
            break;
        }
        at = word.next;
        found.push(word);
    }
    found
}

fn after_english_noun(text: &str, noun_end: usize, least: Look) -> Option<Span> {
    let start = noun_end + usize::from(text[noun_end..].starts_with("'s "));
    if !text[start..].starts_with([' ', 's']) {
        return None;
    }
    let words = words_after(text, start);
    let first = words.first()?.text;
    if !is_listed(first, LINKS) && !is_listed(first, CONTINUATIONS) && !first.ends_with("ed") {
        return None;
    }
    for (link, value) in words.iter().zip(words.iter().skip(1)) {
        let is_owned = is_listed(first, &["for", "of"]) && text[link.next..].starts_with(':');
        if (is_listed(link.text, LINKS) || is_owned) && Look::of(value.text) >= least {
            return Some(value.span());
        }
    }
    None
}

/// The first Latin word after the noun, if only a particle or a verb lies between.
fn after_cjk_noun(text: &str, noun_end: usize) -> Option<Span> {
    let rest = rest_of_line(text, noun_end);
    for (at, c) in rest.char_indices().take(MOST_CHARACTERS_BETWEEN) {
        if ".。?？!！".contains(c) {
            return None;
        }
        if c.is_ascii_graphic() && !":=,()*".contains(c) {
            return span_if(&value_at(text, noun_end + at)?, Look::Mixed);
        }
    }
    None
}

fn before_noun(text: &str, noun_start: usize) -> Option<Span> {
    let before = &text[..noun_start];
    let before = BACK_LINKS
        .iter()
        .find_map(|link| before.strip_suffix(link))?;
    let before = before.trim_end_matches([' ', '"', '\'', '`']);
    let start = before
        .trim_end_matches(|c: char| c.is_ascii_graphic() && !"\"'`".contains(c))
        .len();
    (Look::of(&before[start..]) >= Look::Mixed).then_some(start..before.len())
}

/// The password in "log in with user / password" or "user:password".
fn login_pair(text: &str, noun_end: usize) -> Option<Span> {
    let rest = rest_of_line(text, noun_end);
    if !rest.starts_with(|c| c == ' ' || c == ':' || !char::is_ascii(&c)) {
        return None;
    }
    let start = skip(rest, 0, " :");
    let separator = start + rest[start..].find(['/', ':'])?;
    let lead = rest[..separator].trim_end();
    let is_near = lead.split_whitespace().count() <= MOST_WORDS_BETWEEN;
    // "login failed: timeout2" is a message.
    let is_pair = !rest[separator..].starts_with(": ") && !trailing_word(lead).is_empty();
    let password = value_at(text, skip(text, noun_end + separator + 1, " "))?;
    span_if(&password, Look::Mixed).filter(|_| is_near && is_pair)
}

#[cfg(test)]
mod tests {
    use super::super::samples::*;
    use super::*;

    #[test]
    fn a_stated_secret_is_masked_in_each_language() {
        assert_masks(
            find,
            &[
                "The password for the test box is §.",
                "our token's §, I think",
                "I set the API key to `§`",
                "type § as the password",
                "sign in as demo / §",
                "비번을 §로 바꿨어요",
                "§가 비밀번호예요",
                "테스트 계정: demo / §",
                "パスワードは「§」にしました",
                "tokenは§です",
                "密码已经改成§了",
                "令牌：§",
            ],
        );
    }

    #[test]
    fn talk_about_secrets_stays() {
        assert_keeps(&[
            "The password is hashed with argon2id, and the token is in .env",
            "The token bug was fixed in 3f9a1c2",
            "The tests pass, and HEAD is 3f9a1c2",
            "The key is user42name",
            "비밀번호는 SHA256으로 저장하지 마",
            "トークンはsessionStorageに置く",
            "密码至少12位",
        ]);
    }
}
