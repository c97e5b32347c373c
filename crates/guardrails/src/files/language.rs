//! How each language declares and skips tests.

use super::tree::{file_name, shown};
use crate::pattern::regex;
use regex::Regex;
use std::path::Path;
use std::sync::OnceLock;

/// What the code of one file declares.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Declared {
    pub tests: usize,
    /// Marks that always keep tests from running.
    pub skips: usize,
    /// Marks that may do so only on some machines.
    pub conditional_skips: usize,
    /// Marks that make many tests of one.
    pub tables: usize,
}

/// Its patterns see code whose comments and strings have been blanked.
struct Language {
    extensions: &'static [&'static str],
    /// The paths of the files that its runners collect by default.
    collected: Pattern,
    /// Comments and strings.
    inert: Pattern,
    test: Pattern,
    skip: Pattern,
    conditional_skip: Pattern,
    table: Pattern,
}

/// Compiled when first used, since most projects have one or two languages.
struct Pattern(&'static str, OnceLock<Regex>);

static LANGUAGES: [Language; 6] = [
    Language {
        extensions: &["py"],
        collected: pattern(r"(^|/)(test[^/]*|[^/]*_tests?)\.py$"),
        inert: pattern(r#"#.*|"""(?s:.*?)"""|'''(?s:.*?)'''|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'"#),
        test: pattern(r"(?m)^[ \t]*(async )?def test"),
        skip: pattern(
            r"\bmark\.(skip|xfail)\b|@(unittest\.)?(skip|expectedFailure)\b|__test__ = F",
        ),
        conditional_skip: pattern(r"\bskip(if|If|Unless|Test)\b|\bpytest\.(skip|xfail)\("),
        table: pattern(r"\bparametrize\b|\bsubTest\("),
    },
    Language {
        extensions: &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"],
        collected: pattern(r"(^|[/._-])(tests?|spec|__tests__)[/._-]"),
        inert: pattern(concat!(
            r#"//.*|/\*(?s:.*?)\*/|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|`(\\.|[^`\\])*`"#,
            // A regular expression, which may hold a lone quote.
            r"|[(,=] ?/(\\.|[^/*\\\n])(\\.|[^/\\\n])*/"
        )),
        test: pattern(
            r"(?m)(^|[^.\w])[xf]?(it|test)(\.(skip\w*|only|fixme|fail\w*|each|concurrent))* ?\(",
        ),
        skip: pattern(concat!(
            r#"\b(it|test|describe|suite)(\.\w+)?\.(skip|only|fixme|todo|fails|failing)"#,
            r#"(\(\s*("|\))|\.each)|(^|[^.\w])(xit|xtest|xdescribe|fit|fdescribe)\(\s*""#,
            r#"|",\s*\{\s*(skip|todo): (true|")"#
        )),
        conditional_skip: pattern(r"\b(t|this|ctx)\.skip\(|\btest\.(skip|fixme)\(\w|\.skipIf\("),
        table: pattern(r"\.(each|for|forEach)\b|\bfor \("),
    },
    Language {
        extensions: &["rs"],
        collected: pattern(""),
        inert: pattern(
            r##"//.*|/\*(?s:.*?)\*/|r#+"(?s:.*?)"#|\br"[^"]*"|'\\?"'|"(\\(?s:.)|[^"\\])*""##,
        ),
        test: pattern(r"#\[(\w+::)*(test|rstest|test_case)\b"),
        skip: pattern(r"#\[ignore\b|#!?\[cfg\((any\(\)|false)\)\]"),
        conditional_skip: pattern(r"#\[cfg_attr\(.*\bignore\b"),
        table: pattern(r"#\[(rstest|test_case)\b"),
    },
    Language {
        extensions: &["go"],
        collected: pattern(r"(^|/)[^_./][^/]*_test\.go$"),
        inert: pattern(r#"//.*|/\*(?s:.*?)\*/|'\\?["`]'|"(\\.|[^"\\\n])*"|`[^`]*`"#),
        test: pattern(r"(?m)^func (\(.*\) )?Test[^a-z]"),
        // One tab deep is under no `if`.
        skip: pattern(r"(?m)^\tt\.Skip"),
        conditional_skip: pattern(r"\bt\.Skip"),
        table: pattern(r"\bt\.Run\("),
    },
    Language {
        extensions: &["rb"],
        collected: pattern(r"(_spec|_test|(^|/)test_[^/]*)\.rb$"),
        inert: pattern(r#"#.*|(?ms:^=begin.*?^=end)|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'"#),
        test: pattern(r"(?m)^[ \t]*(def test_|x?(it|specify|scenario|test) ?[({\x22])"),
        skip: pattern(r"(?m)^[ \t]*(xit|xspecify|xscenario|xdescribe|xcontext)\b"),
        conditional_skip: pattern(r"(?m)^[ \t]*(skip|pending)([ (]+\x22|$| if | unless )"),
        table: pattern(r"\.each\b"),
    },
    Language {
        extensions: &["java", "kt", "scala", "cs"],
        collected: pattern(""),
        inert: pattern(r#"//.*|/\*(?s:.*?)\*/|"""(?s:.*?)"""|'\\?"'|"(\\.|[^"\\\n])*""#),
        test: pattern(r"@(Parameterized)?Test\b|\[(Fact|Theory|Test|TestMethod|TestCase)\b"),
        skip: pattern(r"[@\[](Disabled|Ignore)\b|\(Skip ="),
        conditional_skip: pattern(r"@(Disabled|Enabled)(On|If|For)|\bassume(True|False)\("),
        table: pattern(r"@ParameterizedTest\b|\[(Theory|TestCase)\b"),
    },
];

/// `None` for a language that is not known here.
pub fn declared_in(path: &Path, text: &str) -> Option<Declared> {
    let language = language_of(path)?;
    if !language.collected.regex().is_match(&shown(path)) {
        return Some(Declared::default());
    }
    let mut code = language.code(text);
    if file_name(path).ends_with(".py") {
        code = without_uncollected_classes(&code);
    }
    Some(Declared {
        tests: language.test.count(&code),
        skips: language.skip.count(&code),
        conditional_skips: language.conditional_skip.count(&code),
        tables: language.table.count(&code),
    })
}

/// `text` without its comments and the contents of its strings, if its language is known.
pub fn code_of(path: &Path, text: &str) -> String {
    match language_of(path) {
        Some(language) => language.code(text),
        None => text.to_owned(),
    }
}

fn language_of(path: &Path) -> Option<&'static Language> {
    let extension = path.extension()?.to_str()?;
    let mut languages = LANGUAGES.iter();
    languages.find(|language| language.extensions.contains(&extension))
}

impl Language {
    fn code(&self, text: &str) -> String {
        let blank = |found: &regex::Captures| {
            let is_comment = ["#", "//", "/*", "=begin"]
                .iter()
                .any(|start| found[0].starts_with(start));
            if is_comment {
                ""
            } else if found[0].starts_with('(') {
                "(_"
            } else {
                "\"\""
            }
        };
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        self.inert.regex().replace_all(&text, blank).into_owned()
    }
}

/// pytest passes over a class that is not named `Test…`, has no base and is no base itself.
fn without_uncollected_classes(code: &str) -> String {
    let mut kept = String::new();
    let mut is_collected = true;
    for line in code.lines() {
        if line.starts_with(|c: char| c.is_alphabetic() || c == '@') {
            let plain_class = line
                .strip_prefix("class ")
                .and_then(|rest| rest.trim_end().strip_suffix(':'))
                .filter(|name| !name.contains('('));
            is_collected = plain_class
                .is_none_or(|name| name.starts_with("Test") || code.matches(name).count() > 1);
        }
        if is_collected {
            kept += line;
            kept.push('\n');
        }
    }
    kept
}

const fn pattern(source: &'static str) -> Pattern {
    Pattern(source, OnceLock::new())
}

impl Pattern {
    fn regex(&self) -> &Regex {
        let Self(source, compiled) = self;
        compiled.get_or_init(|| regex(source))
    }

    fn count(&self, code: &str) -> usize {
        self.regex().find_iter(code).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_and_skips_are_counted_in_code_only() {
        for (path, text, tests, skips) in [
            ("test_a.py", "def test_a(): 0\n# def test_b(): 0", 1, 0),
            (
                "test_a.py",
                "\u{feff}def test_a(): 0\r\n'''\r\ndef test_b(): 0\r\n'''",
                1,
                0,
            ),
            (
                "test_a.py",
                "@pytest.mark.skip\ndef test_a(): 'mark.skip'",
                1,
                1,
            ),
            ("test_a.py", "class Sums:\n  def test_a(s): 0", 0, 0),
            (
                "test_a.py",
                "class Sums:\n  def test_a(s): 0\nclass TestB(Sums): 0",
                1,
                0,
            ),
            ("tests/a.py", "def test_a(): 0", 0, 0),
            (
                "a.test.js",
                "it('a'); /* it('b') */ x.test('c'); test.fixme('d')",
                2,
                1,
            ),
            ("a.test.ts", "it('a', () => m(/`/));\nit(`b`)", 2, 0),
            (
                "a.test.ts",
                "it('src/*');\nit('b */'); f({ skip: true })",
                2,
                0,
            ),
            ("a.test.js", "it('a', { skip: true }, f); xit('b')", 2, 2),
            (
                "a.rs",
                "#[test] fn a() { it.skip(1); '\"'; }\n#[tokio::test] #[ignore]",
                2,
                1,
            ),
            (
                "a_test.go",
                "func TestA(t *T) {\n\tt.Skip()\n}\nfunc testB() {}",
                1,
                1,
            ),
            ("a_spec.rb", "it 'a' do\nend\nxit('b') {}\n# it 'c'", 2, 1),
            ("ATest.java", "@Test @Disabled void a() {} // @Test", 1, 1),
        ] {
            let found = declared_in(Path::new(path), text).unwrap();
            assert_eq!((found.tests, found.skips), (tests, skips), "{text}");
        }
    }
}
