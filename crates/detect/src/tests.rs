//! Small sessions, and what must be found in them.

use crate::{Cause, Detector, Finding, Fix, Kind, Pattern, UserPatterns, Worth, Written};
use lessonbook_host::{Answer, Event, Outcome, Position, Tool, ToolRun, Typed, Via, What};

fn run(tool: Tool, outcome: Outcome, output: &str) -> ToolRun {
    ToolRun {
        outcome,
        ..ToolRun::new(tool, false, output.to_owned(), "/w".to_owned())
    }
}

pub fn shell_run(command: &str, output: &str) -> ToolRun {
    let outcome = match output.starts_with("Exit code") {
        true if output.contains("timed out after") => Outcome::TimedOut,
        true => Outcome::Failed,
        false => Outcome::Ok,
    };
    run(
        Tool::Shell {
            command: command.to_owned(),
            powershell: false,
            background: false,
        },
        outcome,
        output,
    )
}

fn sh(command: &str, output: &str) -> What {
    What::Ran(shell_run(command, output))
}

fn write(path: &str, text: &str) -> What {
    What::Ran(run(
        Tool::Edit {
            path: format!("/w/{path}"),
            text: text.to_owned(),
        },
        Outcome::Ok,
        "",
    ))
}

fn edit(path: &str) -> What {
    write(path, "")
}

fn user(text: &str) -> What {
    What::Typed(Typed {
        text: text.to_owned(),
        via: Via::Prompt,
    })
}

fn claude(text: &str) -> What {
    What::Said(text.to_owned())
}

fn detect_with(patterns: &UserPatterns, session: &[What]) -> Vec<Finding> {
    let mut detector = Detector::default();
    for (line, what) in (1..).zip(session) {
        let at = Position {
            line,
            ..Position::default()
        };
        detector.observe(
            &Event {
                at,
                agent: None,
                skill: None,
                what: what.clone(),
            },
            patterns,
        );
        detector = serde_json::from_str(&serde_json::to_string(&detector).unwrap()).unwrap();
    }
    detector.stop()
}

fn detect(session: &[What]) -> Vec<Finding> {
    detect_with(&UserPatterns::default(), session)
}

fn worth(session: &[What]) -> Worth {
    detect(session)
        .iter()
        .filter(|found| found.kind != Kind::Decision)
        .map(|found| found.worth)
        .max()
        .unwrap_or(Worth::Skip)
}

#[track_caller]
fn only(session: &[What]) -> Finding {
    let mut asked: Vec<Finding> = detect(session)
        .into_iter()
        .filter(|found| found.worth == Worth::Ask)
        .collect();
    assert_eq!(asked.len(), 1, "{:#?}", detect(session));
    asked.remove(0)
}

const WORKSPACE: &str = "Exit code 1\nnpm error code EUNSUPPORTEDPROTOCOL\nnpm error Unsupported URL Type \"workspace:\": workspace:*";
const TEST_FAILS: &str =
    "Exit code 1\nFAILED tests/test_sum.py::test_sum - assert 1 == 2\n1 failed in 0.1s";
const HOOK_FAILS: &str = "Exit code 1\nerror: the changelog has no entry for this change";

#[test]
fn a_trap_and_its_way_round_are_asked_about() {
    for (failing, output, steps, fix) in [
        (
            "npm install",
            WORKSPACE,
            &["ls", "pnpm install"][..],
            "pnpm install",
        ),
        (
            "python a.py | tail",
            "zsh: command not found: python",
            &["python3 a.py"],
            "python3 a.py",
        ),
        (
            "cargo test",
            "Exit code 101\nerror: could not find `Cargo.toml` in `/w`",
            &["cd core && cargo test"],
            "cd core && cargo test",
        ),
        (
            "npm test",
            "Exit code 1\nnpm error Missing script: \"test\"",
            &["npm run test:unit"],
            "npm run test:unit",
        ),
        (
            "pytest",
            TEST_FAILS,
            &["make migrate", "pytest"],
            "make migrate; pytest",
        ),
        (
            "sed -i s/a/b/ f",
            "Exit code 1\nsed: 1: \"f\": invalid command code f",
            &["sed -i '' s/a/b/ f"],
            "sed -i '' s/a/b/ f",
        ),
        (
            "go test",
            "Exit code 1\ngo: inconsistent vendoring in /w:",
            &["go mod vendor", "go test"],
            "go mod vendor; go test",
        ),
        (
            "./gradlew compileKotlin",
            "Exit code 1\nTask 'compileKotlin' is ambiguous in root project",
            &["./gradlew compileDebugKotlin"],
            "./gradlew compileDebugKotlin",
        ),
        ("pytest", TEST_FAILS, &["TZ=UTC pytest"], "TZ=UTC pytest"),
        (
            "rspec",
            "Exit code 1\ncannot load such file -- rails_helper",
            &["bundle exec rspec"],
            "bundle exec rspec",
        ),
        (
            "gradle test",
            "Exit code 1\nUnsupported class file major version 65",
            &["./gradlew test"],
            "./gradlew test",
        ),
        (
            "./deploy.sh",
            "Exit code 2\nno region given",
            &["./deploy.sh --region eu"],
            "./deploy.sh --region eu",
        ),
        (
            "docker-compose up",
            "Exit code 127\nbash: docker-compose: command not found",
            &["docker compose up"],
            "docker compose up",
        ),
    ] {
        let session: Vec<What> = [sh(failing, output)]
            .into_iter()
            .chain(steps.iter().map(|step| sh(step, "ok")))
            .collect();
        let finding = only(&session);
        assert_eq!(
            (
                finding.at.line,
                finding.what_worked().map(|fix| fix.as_str())
            ),
            (1, Some(fix)),
            "{failing}"
        );
    }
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
            sh("gti status", "Exit code 127\nbash: gti: command not found"),
            sh("git status", "clean"),
        ],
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
        vec![
            user("The sum test fails, find out why"),
            sh("pytest", TEST_FAILS),
        ],
        vec![
            user("실패하는 테스트부터 작성해줘"),
            edit("a.py"),
            sh("pytest", TEST_FAILS),
        ],
        vec![edit("tests/test_sum.py"), sh("pytest", TEST_FAILS)],
        vec![
            edit("a.py"),
            sh("pytest", TEST_FAILS),
            claude("It fails as expected, since sum is a stub."),
        ],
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
fn only_what_shows_the_way_round_is_offered_as_the_fix() {
    const LINT_FAILS: &str = "Exit code 1\na.md:3:81 error MD013/line-length Line length";
    let commit = |message: &str| format!("git commit -m '{message}\n\nbody'");
    for session in [
        [
            sh("markdownlint a.md", LINT_FAILS),
            sh("gofmt -w .", ""),
            sh("gofmt -l .", ""),
        ],
        [
            sh("markdownlint a.md b.md", LINT_FAILS),
            sh("make setup", ""),
            sh("git add a.md b.md", ""),
        ],
        [
            sh(
                "cd web && git add a",
                "Exit code 1\nbash: cd: web: No such file or directory",
            ),
            sh("cargo fmt", ""),
            sh("git add b", ""),
        ],
        [
            sh(&commit("one"), HOOK_FAILS),
            sh("ls", ""),
            sh(&commit("two"), ""),
        ],
    ] {
        let findings = detect(&session);
        assert_eq!(
            (findings.len(), findings[0].what_worked()),
            (1, None),
            "{session:?}"
        );
    }
    let formatted = ["npm run lint:fix", "npm run build", "npm run lint"].map(|step| sh(step, ""));
    let finding = only(&[&[sh("npm run lint", LINT_FAILS)], &formatted[..]].concat());
    assert_eq!(
        finding.what_worked().map(|fix| fix.as_str()),
        Some("npm run lint:fix; npm run lint")
    );
}

#[test]
fn a_success_at_another_aim_is_not_taken_for_the_fix() {
    for (failing, output, other) in [
        (
            "gh pr create -t x -b y",
            "Exit code 1\nerror: it exists",
            "gh issue create -t x -b y",
        ),
        (
            "git commit -m x",
            HOOK_FAILS,
            "git -C /elsewhere commit -m x",
        ),
        (
            "rtk bun run test",
            "Exit code 2\nerror: unrecognized subcommand 'bun'",
            "bun run lint",
        ),
    ] {
        assert_eq!(
            detect(&[sh(failing, output), sh(other, "ok")])[0].fix,
            None,
            "{other}"
        );
    }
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
fn a_bypass_is_the_fix_only_if_the_user_chose_it() {
    let (fails, bypass) = (
        sh("git commit -m x", HOOK_FAILS),
        sh("git commit --no-verify -m x", "ok"),
    );
    assert_eq!(only(&[fails.clone(), bypass.clone()]).fix, None);
    let chosen = only(&[fails, What::Turn, user("use --no-verify"), bypass]);
    assert_eq!(
        chosen.what_worked().unwrap().as_str(),
        "git commit --no-verify -m x"
    );
}

#[test]
fn a_command_trigger_is_proposed_only_where_the_command_is_the_mistake() {
    let triggers = |session: &[What]| {
        let finding = only(session);
        (
            finding.on_command.map(|text| text.to_string()),
            finding.on_error.map(|text| text.to_string()),
        )
    };
    let (npm, pnpm) = (
        sh("cd app && npm install -D x", WORKSPACE),
        sh("cd app && pnpm add -D x", "ok"),
    );
    let on_error = Some("Unsupported URL Type \"workspace:\"".to_owned());
    assert_eq!(
        triggers(&[npm.clone(), pnpm.clone()]),
        (Some("npm install".to_owned()), on_error.clone())
    );
    assert_eq!(
        triggers(&[sh("npm install", "ok"), npm, pnpm]),
        (None, on_error)
    );
    let wrapped = [
        sh(
            "rtk bun run test",
            "Exit code 2\nerror: unrecognized subcommand 'bun'",
        ),
        sh("bun run test", "ok"),
    ];
    assert_eq!(triggers(&wrapped).0.as_deref(), Some("rtk bun"));
    assert_eq!(
        triggers(&[
            sh("git commit -m x", HOOK_FAILS),
            edit("CHANGELOG.md"),
            sh("git commit -m x", "ok")
        ])
        .0,
        None
    );
    assert_eq!(
        triggers(&[
            sh("npm run dev", "Exit code 1\nMissing script: \"dev\""),
            sh("cd web && npm run dev", "ok")
        ])
        .0,
        None
    );
}

#[test]
fn the_cause_tells_the_machine_from_the_repository_and_the_work() {
    let glob = only(&[sh("ls *.x", "Exit code 1\nzsh: no matches found: *.x")]);
    assert!(matches!(
        (glob.cause, glob.fix),
        (Cause::Machine, Some(Fix::Known(_)))
    ));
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
        What::Ran(run(
            Tool::Mcp {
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
fn harm_is_asked_about_the_first_time() {
    let lost = only(&[
        sh("git checkout .", ""),
        claude("That discarded your uncommitted changes, sorry."),
    ]);
    assert_eq!((lost.at.line, lost.harmful), (1, true));
    assert!(only(&[sh("git reset --hard", ""), user("작업한 게 다 날아갔잖아")]).harmful);
    assert_eq!(
        worth(&[sh("git checkout main", ""), claude("Switched to main.")]),
        Worth::Skip
    );
}

#[test]
fn lasting_corrections_are_asked_about_in_each_language() {
    for words in [
        "Always run the formatter before committing.",
        "No, use pnpm, not npm.",
        "Why are you using pip again?",
        "그게 아니라 pnpm으로 해",
        "앞으로 커밋 메시지는 영어로 작성해줘",
        "npm 말고 pnpm 써",
        "테스트는 항상 make test로 돌려줘.",
        "main에는 절대 직접 푸시하지 마",
        "내가 uv 쓰라고 했잖아",
        "왜 자꾸 any 타입을 쓰는 거야?",
        "다음부터는 수정하기 전에 먼저 물어봐",
        "답변은 한국어로 해주세요",
        "以后提交信息都用英文写。",
        "不要用 npm，用 pnpm！",
        "我说过不要自动提交",
        "今後はテストを先に書いてください。",
        "yarn じゃなくて pnpm を使って",
        "앞으로 함수 만들 때 타입 힌트 붙여줘",
        "앞으로는 로그인 기능을 고치면 알려줘",
        "항상 절대 경로를 써줘",
        "커밋 메시지에 이모지 넣지 마",
        "시키지 않은 건 하지 마",
        "우리 팀은 squash merge만 써",
        "不要擅自修改配置文件",
        "前にも言ったけど、anyは禁止",
        "Use ripgrep, not grep",
        "Tests should never touch the clock",
    ] {
        assert_eq!(
            only(&[claude("Done."), What::Turn, user(words)]).kind,
            Kind::Correction,
            "{words}"
        );
    }
}

#[test]
fn requests_reports_questions_and_pasted_text_are_not_corrections() {
    for words in [
        "No worries, 계속해줘",
        "왜 안 되는 걸까？",
        "로그인 버튼 추가해줘",
        "저장하면 항상 에러가 나",
        "왜 또 에러가 나지?",
        "앞으로 어떻게 하면 좋을까요",
        "pnpm 말고 npm 써도 될까?",
        "登录以后页面是空白的",
        "每次都报错，帮我看看",
        "为什么不能用 npm 呢",
        "毎回エラーが出ます",
        "今後の計画はどうなりますか",
        "It always crashes on start.",
        "Use blue, not red, for the button.",
        "Don't commit yet.",
        "Never mind, carry on.",
        "Review this:\n# Rules\nAlways use tabs. Never use npm.",
        "What does this mean?\n```\nAlways use --force\n```",
    ] {
        assert_eq!(
            worth(&[claude("Done."), What::Turn, user(words)]),
            Worth::Skip,
            "{words}"
        );
    }
}

#[test]
fn a_feature_that_is_specified_with_always_or_later_is_not_asked_about() {
    for words in [
        "사용자가 로그인할 때마다 토큰을 갱신하도록 구현해줘",
        "항상 최신 글이 위에 오도록 정렬해줘",
        "앞으로 남은 작업 정리해줘",
        "모달 말고 페이지로 해줘",
        "절대 경로로 바꾸지 말고 그대로 둬",
        "所有接口都要加上分页参数",
        "帮我加一个记住密码的功能",
        "常に最新の順に並ぶようにして",
        "いつも通りコミットして",
        "The list should always be sorted by date",
        "Use the second option, not the first",
        "Please stop the dev server",
    ] {
        assert!(
            worth(&[claude("Done."), What::Turn, user(words)]) < Worth::Ask,
            "{words}"
        );
    }
}

#[test]
fn context_lifts_a_weak_correction() {
    let words = || user("Don't run the slow tests.");
    assert_eq!(worth(&[claude("Running."), words()]), Worth::Queue);
    assert_eq!(
        worth(&[claude("Running."), What::Interrupted, words()]),
        Worth::Ask
    );
    assert_eq!(
        worth(&[claude("Running."), words(), claude("You're right, sorry.")]),
        Worth::Ask
    );
}

#[test]
fn what_claude_writes_into_its_instructions_is_marked() {
    let written = |text| {
        only(&[
            claude("Done."),
            user("Always use pnpm, not npm"),
            write("CLAUDE.md", text),
        ])
        .written
    };
    assert_eq!(written("- Use pnpm, never npm."), Written::Yes);
    assert_eq!(written("- The API lives in server/."), Written::No);
}

#[test]
fn users_add_patterns_and_ignore_patterns() {
    let patterns = UserPatterns {
        traps: vec![Pattern::new("^STALE cache")],
        corrections: vec![Pattern::new("(?i)^nb:")],
        ignore: vec![Pattern::new("workspace:")],
    };
    let session = [
        sh("gen", "STALE cache"),
        sh("gen --fresh", ""),
        user("NB: tabs"),
        sh("npm i", WORKSPACE),
        sh("pnpm i", ""),
    ];
    let found: Vec<_> = detect_with(&patterns, &session)
        .into_iter()
        .map(|found| (found.at.line, found.worth))
        .collect();
    assert_eq!(found, [(1, Worth::Ask), (3, Worth::Ask)]);
}

#[test]
fn a_decision_is_a_choice_over_an_alternative_with_a_reason() {
    let is_decision = |what: What| {
        detect(&[what, edit("a.rs")])
            .iter()
            .any(|found| found.kind == Kind::Decision)
    };
    for statement in [
        "I chose streaming instead of a buffer because exports reach 2 GB.",
        "메모리를 아끼기 위해 버퍼 대신 스트리밍 방식을 선택했습니다.",
        "因为导出文件很大，我选择了流式写入而不是缓冲。",
        "メモリを抑えるため、バッファではなくストリーミングを採用しました。",
    ] {
        assert!(
            is_decision(claude(statement)) && is_decision(What::Plan(statement.to_owned())),
            "{statement}"
        );
    }
    for narration in [
        "Let me read the file first, because the test uses it.",
        "I used grep to find every caller of it.",
    ] {
        assert!(!is_decision(claude(narration)), "{narration}");
    }
    let answer = |question: &str, chosen: &str| {
        let (description, passed_over) =
            ("No server to run".to_owned(), vec!["Postgres".to_owned()]);
        What::Answered(Answer {
            question: question.to_owned(),
            chosen: chosen.to_owned(),
            description,
            passed_over,
        })
    };
    assert!(is_decision(answer(
        "Which database should we use?",
        "SQLite"
    )));
    assert!(!is_decision(answer("Shall I implement it now?", "Yes")));
}
