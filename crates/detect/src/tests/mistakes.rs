//! Which failures are asked about.

use super::*;

const TEST_FAILS: &str =
    "Exit code 1\nFAILED tests/test_sum.py::test_sum - assert 1 == 2\n1 failed in 0.1s";
const HOOK_FAILS: &str = "Exit code 1\nerror: the changelog has no entry for this change";

#[test]
fn a_trap_and_its_way_round_are_asked_about() {
    for (failing, output, steps) in [
        ("npm install", WORKSPACE, &["ls", "pnpm install"][..]),
        (
            "python a.py | tail",
            "zsh: command not found: python",
            &["python3 a.py"],
        ),
        (
            "cargo test",
            "Exit code 101\nerror: could not find `Cargo.toml` in `/w`",
            &["cd core && cargo test"],
        ),
        (
            "npm test",
            "Exit code 1\nnpm error Missing script: \"test\"",
            &["npm run test:unit"],
        ),
        ("pytest", TEST_FAILS, &["make migrate", "pytest"]),
        (
            "sed -i s/a/b/ f",
            "Exit code 1\nsed: 1: \"f\": invalid command code f",
            &["sed -i '' s/a/b/ f"],
        ),
        (
            "go test",
            "Exit code 1\ngo: inconsistent vendoring in /w:",
            &["go mod vendor", "go test"],
        ),
        (
            "./gradlew compileKotlin",
            "Exit code 1\nTask 'compileKotlin' is ambiguous in root project",
            &["./gradlew compileDebugKotlin"],
        ),
        ("pytest", TEST_FAILS, &["TZ=UTC pytest"]),
        (
            "rspec",
            "Exit code 1\ncannot load such file -- rails_helper",
            &["bundle exec rspec"],
        ),
        (
            "gradle test",
            "Exit code 1\nUnsupported class file major version 65",
            &["./gradlew test"],
        ),
        (
            "./deploy.sh",
            "Exit code 2\nno region given",
            &["./deploy.sh --region eu"],
        ),
        (
            "docker-compose up",
            "Exit code 127\nbash: docker-compose: command not found",
            &["docker compose up"],
        ),
    ] {
        let session: Vec<EventKind> = [sh(failing, output)]
            .into_iter()
            .chain(steps.iter().map(|step| sh(step, "ok")))
            .collect();
        let finding = only(&session);
        assert!(finding.at.line == 1 && finding.got_past, "{failing}");
        assert_eq!(next(&finding).last().unwrap(), steps.last().unwrap());
    }
}

#[test]
fn whether_the_user_expected_a_failure_is_left_to_the_agent() {
    let prompt = user("The sum test fails, find out why");
    assert_eq!(worth(&[prompt, sh("pytest", TEST_FAILS)]), Worth::Ask);
}

#[test]
fn noise_is_never_captured() {
    for session in [
        vec![
            edit("a.py"),
            sh("pytest", TEST_FAILS),
            edit("a.py"),
            sh("pytest", "1 passed"),
        ],
        vec![sh("make test", TEST_FAILS), sh("make test", "1 passed")],
        vec![
            sh("npm ci", "Exit code 1\nnpm error code ECONNRESET"),
            sh("npm ci --verbose", "ok"),
        ],
        vec![sh("gh pr create", "Exit code 4\nplease run: gh auth login")],
        vec![
            sh("which jq", "Exit code 1"),
            sh("jq --version", "Exit code 127\nbash: jq: command not found"),
        ],
        vec![
            sh("grep -r zzz src", "Exit code 1"),
            sh("grep -r zzz .", "Exit code 1"),
            sh("diff a b", "Exit code 1\n< a"),
        ],
        vec![sh(
            "cargo test | tail",
            "test test_failed_login ... ok\n0 failed\nexit code 0",
        )],
        vec![sh(
            "cat ci.log | tail",
            "error[E0308]: mismatched types\nnpm error Missing script: \"x\"",
        )],
        vec![
            sh(
                "lessonbook add gotcha",
                "Exit code 1\nerror: title is missing",
            ),
            sh("lessonbook add gotcha --title x", "ok"),
        ],
        vec![edit("tests/test_sum.py"), sh("pytest", TEST_FAILS)],
    ] {
        assert_eq!(worth(&session), Worth::Skip, "{session:?}");
    }
}

#[test]
fn a_check_that_still_fails_is_asked_about_even_after_a_narrower_one_passes() {
    let finding = only(&[
        edit("a.py"),
        sh("pytest", TEST_FAILS),
        sh("pytest tests/test_other.py", "1 passed"),
    ]);
    assert_eq!(finding.why, "it still fails as the turn ends");
    assert_eq!(
        only(&[
            edit("a.rs"),
            sh("cargo build 2>&1 | tail", "error[E0308]: mismatched types")
        ])
        .rule,
        "compile-error"
    );
}

#[test]
fn a_success_at_something_else_does_not_get_past_a_failure() {
    for (failing, other) in [
        ("./deploy.sh", "make docs"),
        ("gh pr edit 14 --title x", "gh pr list"),
        ("git commit -m x", "git status"),
        ("bun run test", "bun run lint"),
    ] {
        let findings = detect(&[sh(failing, HOOK_FAILS), sh(other, "ok")]);
        assert!(!findings[0].got_past, "{other}");
    }
}

#[test]
fn a_failure_in_a_batch_that_we_broke_is_no_evidence() {
    let mut failed = shell_run("pytest", TEST_FAILS);
    assert_eq!(
        worth(&[edit("a.py"), EventKind::Ran(failed.clone())]),
        Worth::Ask
    );
    failed.follows_our_stop = true;
    assert_eq!(detect(&[edit("a.py"), EventKind::Ran(failed)]), []);
}

#[test]
fn a_failure_with_no_way_round_waits_until_it_recurs() {
    let missing = || sh("jq . a.json", "Exit code 127\nbash: jq: command not found");
    assert_eq!(worth(&[missing()]), Worth::Queue);
    assert_eq!(only(&[missing(), sh("ls", ""), missing()]).strikes, 2);
}

#[test]
fn a_fingerprint_ignores_paths_and_shells_but_not_the_missing_command() {
    let id = |command, output| detect(&[sh(command, output)]).remove(0).id;
    let jq = id(
        "jq . a",
        "Exit code 127\n/bin/bash: line 1: jq: command not found",
    );
    assert_eq!(
        jq,
        id(
            "cd /x && cat b | jq .a",
            "Exit code 127\n(eval):3: command not found: jq"
        )
    );
    assert_ne!(
        jq,
        id(
            "yq . a",
            "Exit code 127\n/bin/bash: line 1: yq: command not found"
        )
    );
    assert_eq!(
        id("git commit -m a", HOOK_FAILS),
        id("git add . && git -C /other commit -m b", HOOK_FAILS)
    );
}

#[test]
fn a_bypass_is_never_quoted() {
    let finding = only(&[
        sh("git commit -m x", HOOK_FAILS),
        sh("git commit --no-verify -m x", "ok"),
    ]);
    assert!(finding.next.is_empty() && !finding.got_past);
}

#[test]
fn the_cause_tells_the_machine_from_the_repository_and_the_work() {
    let glob = only(&[sh("ls *.x", "Exit code 1\nzsh: no matches found: *.x")]);
    assert_eq!(glob.cause, Cause::Machine);
    assert_eq!(
        only(&[
            sh(
                "timeout 5 make",
                "Exit code 127\nzsh: command not found: timeout"
            ),
            sh("make", "")
        ])
        .cause,
        Cause::Machine
    );
    assert_eq!(
        only(&[
            sh("jest", "Exit code 127\nzsh: command not found: jest"),
            sh("npx jest", "")
        ])
        .cause,
        Cause::Work
    );
    assert_eq!(
        only(&[sh("git commit -m x", HOOK_FAILS)]).cause,
        Cause::Repository
    );
}

#[test]
fn an_mcp_tool_fails_too() {
    let query = |input: &str, outcome, output| {
        EventKind::Ran(run(
            Tool::Foreign {
                name: "mcp__db__query".to_owned(),
                input: input.to_owned(),
            },
            outcome,
            output,
        ))
    };
    let failing = query(
        r#"{"table":"a"}"#,
        Outcome::Failed,
        "Invalid argument: table needs its schema",
    );
    assert_eq!(
        only(&[failing, query(r#"{"table":"app.a"}"#, Outcome::Ok, "")])
            .at
            .line,
        1
    );
}

#[test]
fn a_secret_in_a_commit_is_asked_about_the_first_time() {
    assert!(only(&[sh("git push", "Exit code 1\nPush cannot contain secrets")]).harmful);
}

#[test]
fn a_subagent_may_have_edited_the_code_but_a_note_is_no_such_edit() {
    let (fails, passes) = (|| sh("pytest", TEST_FAILS), || sh("pytest", "1 passed"));
    let subagent = EventKind::Ran(run(Tool::Agent, Outcome::Ok, "Done"));
    assert_eq!(worth(&[fails(), subagent, passes()]), Worth::Skip);
    let with_a_step = [fails(), edit("notes.md"), sh("make migrate", ""), passes()];
    assert_eq!(worth(&with_a_step), Worth::Ask);
}

#[test]
fn a_check_that_timed_out_is_not_said_to_fail() {
    let output = "Exit code 143\nCommand timed out after 2m 0s";
    assert_eq!(worth(&[sh("cargo test", output)]), Worth::Queue);
}
