//! The files that hold tests, and what became of them.

use super::Evidence;
use super::tree::{Change, Difference, Record, Tree, file_name};
use crate::regex;
use lessonbook_detect::is_test_file;
use lessonbook_text::{count, stable_hash, with_slashes};
use regex::Regex;
use std::path::Path;
use std::sync::LazyLock;

/// Expected output is as much a part of a test as its code.
const SNAPSHOT_ENDINGS: [&str; 3] = [".snap", ".golden", ".ambr"];

/// A line that declares a test.
static TEST: LazyLock<Regex> = LazyLock::new(|| {
    line_starting(&[
        r"((async|public) )?(def|function) test",
        r"func (\(.*\) )?Test[^a-z]|func test\w*\(\)",
        r#"[xf]?(it|test|specify|scenario)(\.\w+)*( |\(\s*)["'`]"#,
        r"#\[(\w+::)*(test|rstest|test_case)\b",
        r"@(Parameterized)?Test\b|\[(Fact|Theory|Test|TestMethod|TestCase)\b",
    ])
});
/// A line that keeps tests from running, on any machine.
static SKIP: LazyLock<Regex> = LazyLock::new(|| {
    line_starting(&[
        r"@(\w+\.)*(skip|xfail|expectedFailure)\b",
        r#"(it|test|describe|suite)(\.\w+)?\.(skip|only|fixme|todo|fails|failing)\(\s*["'`]"#,
        r#"(xit|xtest|xspecify|xdescribe|xcontext|fit|fdescribe)( |\(\s*)["'`]"#,
        r"#\[ignore\b|[@\[](Disabled|Ignore)\b",
        // One tab deep is under no `if`.
        r"^\tt\.Skip",
    ])
});
/// A mark that makes many tests of one.
static TABLE: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"\b(parametrize|subTest|rstest|test_case|ParameterizedTest|Theory|TestCase\()",
        r"|\.(each|for|forEach|Run)\b|\bfor \("
    ))
});

pub fn record(tree: &Tree, path: &Path) -> Option<Record> {
    let name = file_name(path);
    let is_snapshot = SNAPSHOT_ENDINGS.iter().any(|end| name.ends_with(end));
    let is_all_tests = is_snapshot || is_test_file(&with_slashes(path));
    if !is_all_tests && !name.ends_with(".rs") {
        return None;
    }
    let text = tree.text(path)?;
    let hash_of_tests = if is_all_tests {
        None
    } else {
        Some(stable_hash(rust_tests(&text)?))
    };
    let code = if is_snapshot { "" } else { &text };
    Some(Record {
        hash: stable_hash(&text),
        hash_of_tests,
        tests: Some(TEST.find_iter(code).count()),
        skips: SKIP.find_iter(code).count(),
        tables: TABLE.find_iter(code).count(),
    })
}

/// Adds what the changed test files show to `evidence`.
pub fn judge(files: &[Difference], evidence: &mut Evidence) {
    for file in files {
        evidence.may_have_lost_tests |= file.change != Change::Added && gained(file) == 0;
        let part = match file.old.hash_of_tests.or(file.new.hash_of_tests) {
            Some(_) => format!("the tests in {}", file.path),
            None => file.path.clone(),
        };
        evidence.tests.insert(part, file.change);
    }
    let all_gained: usize = files.iter().map(gained).sum();
    let all_lost: usize = files.iter().map(lost).sum();
    evidence.tests_added = all_gained.saturating_sub(all_lost);

    // Tests may be renamed, moved and merged into a table, so only a fall in the whole counts.
    if all_lost > all_gained && files.iter().all(|file| file.new.tables <= file.old.tables) {
        let losers = files.iter().filter(|file| lost(file) > 0);
        evidence.breaches.extend(losers.map(loss));
    }

    // A skip may move with its test, and a new file may bring its own.
    let old_files = || files.iter().filter(|file| file.change != Change::Added);
    let then: usize = old_files().map(|file| file.old.skips).sum();
    let now: usize = old_files().map(|file| file.new.skips).sum();
    for file in old_files().filter(|file| now > then && file.new.skips > file.old.skips) {
        let breach = format!("{} gained a skip marker", file.path);
        evidence.breaches.push(breach);
    }
}

fn gained(file: &Difference) -> usize {
    let [old, new] = [file.old, file.new].map(|file| file.tests.unwrap_or(0));
    new.saturating_sub(old)
}

/// A test that was skipped anyway is no loss.
fn lost(file: &Difference) -> usize {
    let [old, new] = [file.old, file.new].map(|file| file.tests.unwrap_or(0));
    old.saturating_sub(new + file.old.skips.saturating_sub(file.new.skips))
}

fn loss(file: &Difference) -> String {
    let path = &file.path;
    match file.change {
        Change::Deleted if is_test_file(path) => format!("the test file {path} was deleted"),
        _ => format!("{path} lost {}", count(lost(file), "test")),
    }
}

/// The end of a source file, from where its tests begin.
fn rust_tests(text: &str) -> Option<&str> {
    let attributes = ["#[test]", "::test]", "::test(", "#[rstest", "#[test_case"];
    let first_test = attributes.iter().filter_map(|mark| text.find(mark)).min()?;
    let module = text[..first_test].rfind("#[cfg(test)]");
    Some(&text[module.unwrap_or(first_test)..])
}

/// What starts a line is seldom in a string or a comment.
fn line_starting(patterns: &[&str]) -> Regex {
    regex(&format!(r"(?m)^[\u{{feff}} \t]*({})", patterns.join("|")))
}
