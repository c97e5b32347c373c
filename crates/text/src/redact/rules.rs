//! What a secret looks like.

pub struct Rule {
    #[cfg_attr(not(test), expect(dead_code, reason = "names a failing sample"))]
    pub name: &'static str,
    /// A cheap test of the lower-cased text, true wherever the pattern could match.
    pub applies: fn(&str) -> bool,
    /// The last group that takes part is the secret.
    pub pattern: &'static str,
    /// Given the match up to the value, and the value: whether that is no secret after all.
    pub spares: fn(&str, &str) -> bool,
    /// `§` stands for the secret.
    #[cfg_attr(not(test), expect(dead_code, reason = "checked by tests"))]
    pub samples: &'static [&'static str],
}

/// A quoted or bare value, as groups.
macro_rules! value {
    () => {
        r#"(?:\\"([^"\\\n]+)\\"|"((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'|["']?([^\s"'`=][^\s"'`]*))"#
    };
}

const SECRET_WORDS: [&str; 10] = [
    "secret",
    "token",
    "pass",
    "pwd",
    "key",
    "credential",
    "auth",
    "signature",
    "sig=",
    "_pw",
];

#[rustfmt::skip]
pub const RULES: [Rule; 15] = [
    Rule {
        name: "private key block",
        applies: |text| text.contains("private key"),
        pattern: r"(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z0-9 ]*-----|\z)|(?:[A-Za-z0-9+/=]+\n)+-----END [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----",
        spares: nothing,
        samples: &["-----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----", "-----BEGIN PRIVATE KEY-----\n§", "§\n§\n-----END PRIVATE KEY-----"],
    },
    Rule {
        name: "token with a vendor's prefix",
        applies: |text| starts_a_word(text, &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "sk-", "sk_", "rk_", "whsec_", "xox", "xapp-", "npm_", "pypi-", "hf_", "dop_v1_", "shpat_", "sbp_", "gsk_", "xai-", "hvs.", "ya29.", "dckr_pat_", "lin_api_", "gocspx-"]),
        pattern: r"(?-u:\b)(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|whsec_|xox[a-z]-|xapp-|npm_|pypi-|hf_|dop_v1_|shpat_|sbp_|gsk_|xai-|hvs\.|ya29\.|dckr_pat_|lin_api_|GOCSPX-)([\w-]{16,})",
        spares: |_, value| value.split(['_', '-']).all(|part| part.len() < 14 && part.bytes().all(|b| b.is_ascii_lowercase())),
        samples: &["ghp_§", "github_pat_§", "glpat-§", "sk-ant-api03-§", "sk_live_§", "xoxb-1-§", "npm_§", "hf_§"],
    },
    Rule {
        name: "cloud key",
        applies: |text| starts_a_word(text, &["akia", "asia", "aiza", "sg."]),
        pattern: r"(?-u:\b)(?:A[KS]IA[A-Za-z0-9]{16,}|AIza[\w-]{30,}|SG\.[\w-]{16,}\.[\w-]{16,})",
        spares: nothing,
        samples: &["AKIA§", "AIza§", "SG.§.§"],
    },
    Rule {
        name: "JSON web token",
        applies: |text| text.contains("eyj"),
        pattern: r"eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?",
        spares: nothing,
        samples: &["eyJ§.§.§"],
    },
    Rule {
        name: "webhook or bot address",
        applies: |text| holds(text, &["hooks.slack.com", "/api/webhooks/", "telegram.org/bot"]),
        pattern: r"(?:hooks\.slack\.com/\w+/|/api/webhooks/|telegram\.org/bot)([\w/:-]{16,})",
        spares: nothing,
        samples: &["https://hooks.slack.com/services/T0/B0/§", "https://discord.com/api/webhooks/1/§"],
    },
    Rule {
        name: "password in a URL",
        applies: |text| text.contains("://") && text.contains('@'),
        pattern: r#"://(?:[^\s/:@"']*:([^\s"'`]+)|([\w-]{20,}))@[\w\[]"#,
        spares: |_, value| is_placeholder(value) || value.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok()),
        samples: &["postgres://app:§@db/main", "redis://:§@cache", "https://§@github.com/a/b"],
    },
    Rule {
        name: "header",
        applies: |text| holds(text, &["authorization", "bearer ", "cookie"]),
        pattern: r#"(?i)authorization["']?[ \t]*[:=][ \t]*["']?(?:(?:basic|bearer|token|digest|bot|apikey)[ \t]+)?([^\s"'`]+)|cookie["']?:[ \t]*["']?([^\s="']+=[^\n"'`]+)|bearer[ \t]+([\w.~+/=-]{8,})"#,
        spares: |before, value| is_placeholder(value) || is_prose(value) || (before.trim().eq_ignore_ascii_case("bearer") && !looks_random(value)),
        samples: &["Authorization: Basic §", "-H 'authorization: Bearer §'", "Cookie: a=1; sid=§", "Bearer §"],
    },
    Rule {
        name: "assignment",
        applies: |text| SECRET_WORDS.iter().any(|word| text.match_indices(word).any(|(at, _)| is_assigned(&text[at..]))),
        pattern: concat!(r#"(?i)(?:[\w.-]*(?:secret|token|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|secret|account|master|signing|encryption|license|app)key|[_-](?:key|pass|pwd|pw|auth|signature))(?:[_-][\w-]*|key)?|[?&;](?:key|sig|pwd|auth))\\?["']?[ \t]*(?::=|=>|=|:)[ \t]*"#, value!()),
        spares: |before, value| is_placeholder(value) || value.starts_with([':', '>']) || (before == "--key=" && !looks_random(value)) || names_no_secret(before) || (before.trim_end().ends_with(':') && reads_as_a_message(before, value)),
        samples: &["API_TOKEN=§", "export DB_PASSWORD='§'", "\"client_secret\": \"§\"", r#"{\"apiKey\":\"§\"}"#, "x-api-key: §", "//r/:_authToken=§", "https://a/b?key=§", "$env:SECRET_KEY = \"§\"", "token: §"],
    },
    Rule {
        name: "flag",
        applies: |text| text.split_whitespace().any(|word| word.starts_with('-') && holds(word, &SECRET_WORDS) || holds(word, &["_secret_", "authtoken"])),
        pattern: concat!(r"(?i)(?:(?:^|\s)--?[\w-]*(?:secret|token|passw(?:or)?d|passphrase|pass|api-?key|access-key|secret-key|auth)|set[ \t]+\S*(?:_secret_access_key|_authtoken))[ \t]+", value!()),
        spares: |before, value| is_placeholder(value) || is_prose(value) || value.starts_with(['-', '|', '&']) || before.contains("--no-"),
        samples: &["tool --password §", "tool --api-key '§'", "aws configure set aws_secret_access_key §"],
    },
    Rule {
        name: "short flag of a known tool",
        applies: |text| text.contains(" -") && holds(text, &["mysql", "mariadb", "mongo", "sshpass", "login", "redis-cli", "curl", "sqlcmd"]),
        pattern: concat!(r#"(?:(?:mysql|mariadb)\w*(?: [^\n|;&]*?)? -p|(?:sshpass|mongo\w*|login)(?: [^\n|;&]*?)? -p ?|sqlcmd(?: [^\n|;&]*?)? -P ?|redis-cli(?: [^\n|;&]*?)? -a |curl(?: [^\n|;&]*?)? (?:-[a-zA-Z]*u ?|--user[ =])["']?[^\s:"']*:)"#, value!()),
        spares: |_, value| is_placeholder(value),
        samples: &["mysql -u root -p§ app", "sshpass -p § ssh h", "docker login -u me -p §", "redis-cli -a §", "curl -su me:§ https://a"],
    },
    Rule {
        name: "command that sets a variable or a secret",
        applies: |text| holds(text, &["set -", "setx ", "setenv ", "secret set ", "--from-literal"]),
        pattern: concat!(r"(?:(?-u:\b)(?:set(?: -\w+)+|setx|setenv) \w*(?i:secret|token|passw(?:or)?d|_key|_pass) +|secret set [^\n|;&]*?(?:--body[ =]|-b ?)|--from-literal[ =][\w.-]+=)", value!()),
        spares: |_, value| is_placeholder(value),
        samples: &["set -gx API_TOKEN §", "setx DB_PASSWORD \"§\"", "gh secret set DEPLOY --body §", "kubectl create secret generic db --from-literal=pw=§"],
    },
    Rule {
        name: "password piped to a login",
        applies: |text| text.contains('|') && holds(text, &["-stdin", "--with-token", "sudo -s", "secret "]),
        pattern: concat!(r"(?:echo(?: -n)?|printf(?: '?%s'?)?) +", value!(), r" *\|[^\n|;&]*(?:-stdin|--with-token|sudo -S|secret (?:set|put))"),
        spares: |_, value| is_placeholder(value),
        samples: &["echo § | docker login -u me --password-stdin", "echo '§' | sudo -S ls", "printf %s § | gh auth login --with-token"],
    },
    Rule {
        name: "password in SQL",
        applies: |text| holds(text, &["identified ", "password '"]),
        pattern: r"(?i)(?:identified(?: with \w+)? by|(?:with|login|encrypted|alter (?:user|role) \S+) password) '([^'\n]+)'",
        spares: |_, value| is_placeholder(value),
        samples: &["CREATE USER app IDENTIFIED BY '§'", "alter role app with password '§'"],
    },
    Rule {
        name: "XML element",
        applies: |text| text.contains("</") && holds(text, &["password>", "secret>", "token>", "apikey>"]),
        pattern: r"(?i)<[\w.-]*(?:password|secret|token|apikey)>([^<\n]+)</",
        spares: |_, value| is_placeholder(value),
        samples: &["<password>§</password>", "<ClientSecret>§</ClientSecret>"],
    },
    Rule {
        name: "password in a sentence",
        applies: |text| holds(text, &["password is", "token is", "key is", "비밀번호", "암호", "토큰", "密码", "密钥", "パスワード", "トークン"]),
        pattern: r#"(?:(?i:password|token|key) is |(?u:비밀번호|암호|토큰|密码|密钥|パスワード|トークン)(?u:는|은|是|为|は|：|[:= ])+)["'`]?([!#-&(-_a-~]{6,})"#,
        spares: |_, value| is_placeholder(value) || !looks_random(value),
        samples: &["the password is §", "비밀번호는 §", "密码：§", "パスワードは§"],
    },
];

fn nothing(_: &str, _: &str) -> bool {
    false
}

fn holds(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}

fn starts_a_word(text: &str, prefixes: &[&str]) -> bool {
    let at_word_start = |at: usize| !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
    prefixes.iter().any(|prefix| {
        text.contains(prefix) && text.match_indices(prefix).any(|(at, _)| at_word_start(at))
    })
}

fn is_assigned(from_name: &str) -> bool {
    let after_name =
        from_name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c));
    after_name
        .trim_start_matches(['\\', '"', '\'', ' ', '\t'])
        .starts_with([':', '='])
}

fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        let name = name.trim_end_matches([',', '.', ';', ')']);
        name.starts_with(['{', '('])
            || name.starts_with("env:")
            || name.bytes().all(|b| b.is_ascii_uppercase() || b == b'_')
    });
    is_variable
        || value.starts_with('<')
        || value.starts_with("{{")
        || value.chars().all(|c| "*.…x".contains(c))
        || ["true", "false", "null", "none", "0", "1"]
            .contains(&value.to_ascii_lowercase().as_str())
}

fn is_prose(value: &str) -> bool {
    const WORDS: [&str; 30] = [
        "a",
        "and",
        "argument",
        "bearer",
        "basic",
        "cannot",
        "command",
        "denied",
        "empty",
        "expired",
        "failed",
        "flag",
        "for",
        "in",
        "incorrect",
        "instead",
        "invalid",
        "is",
        "missing",
        "must",
        "no",
        "not",
        "option",
        "or",
        "required",
        "string",
        "the",
        "to",
        "undefined",
        "with",
    ];
    WORDS.contains(
        &value
            .trim_end_matches([',', '.', ';'])
            .to_ascii_lowercase()
            .as_str(),
    )
}

fn looks_random(value: &str) -> bool {
    value.len() >= 20 || (value.len() >= 6 && value.bytes().any(|b| b.is_ascii_digit()))
}

/// Names such as `TOKEN_FILE` and `primary_key` say where a secret is, or are about something else.
fn names_no_secret(before: &str) -> bool {
    let name = before.to_ascii_lowercase().replace('-', "_");
    let name = name.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
    let endings = [
        "_file", "_path", "_dir", "_name", "_type", "_count", "_limit", "_length", "_ttl",
    ];
    endings.iter().any(|ending| name.ends_with(ending))
        || holds(
            name,
            &["primary_key", "foreign_key", "sort_key", "cache_key"],
        )
}

/// `Unexpected token: export` is a message, but `password: swordfish` is a setting.
fn reads_as_a_message(before: &str, value: &str) -> bool {
    let is_setting = holds(
        &before.to_ascii_lowercase(),
        &["pass", "_", "-", "secret", "key"],
    );
    is_prose(value) || !(is_setting || looks_random(value))
}
