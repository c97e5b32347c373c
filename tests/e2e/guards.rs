//! A guard that the user approved holds, and stands in the way of nothing else.

use crate::support::*;
use serde_json::json;

const DENY: &str = "Guard: always deny this command";

#[test]
fn it_sees_the_monitor_tool_and_so_does_the_confirmation_of_our_commands() {
    let session = World::with_lesson(&["On command: `just wipe`", DENY]).session("s");
    session
        .before("Monitor", json!({"command": "just wipe"}))
        .denial();
    let ours = session.before("Monitor", json!({"command": "lessonbook retire 1234"}));
    assert_eq!(ours.reply("permissionDecision"), "ask");
}

#[test]
fn a_personal_skills_guard_applies_before_the_skill_is_used() {
    let world = World::new();
    let lessons = format!(
        "- **Never**\n  - On command: `just wipe`\n  - {DENY}\n\
         - **Once**\n  - On command: `just ship`\n"
    );
    world
        .skill("~/skills/ops")
        .write("~/skills/ops/gotchas.md", lessons);
    world.session("s").before_bash("just wipe").denial();
    world.session("s").before_bash("just ship").silent();
}

#[test]
fn a_name_matches_in_either_normal_form() {
    let (composed, decomposed) = ("\u{d55c}", "\u{1112}\u{1161}\u{11ab}");
    for (written, used) in [(composed, decomposed), (decomposed, composed)] {
        let session = World::with_lesson(&[&format!("On file: `{written}/**`"), DENY]).session("s");
        session.before_write(&format!("{used}/a.md"), "x").denial();
        session
            .before_bash(&format!("echo x > {used}/a.md"))
            .denial();
    }
}

#[test]
fn a_link_does_not_lead_round_it() {
    let world = World::with_lesson(&["On file: `gen/**`", DENY]);
    world.sh("mkdir gen; ln -s gen out; ln -s gen/not-yet.rs dangling.rs");
    for path in ["out/new.rs", "dangling.rs"] {
        world.session("s").before_write(path, "x").denial();
    }
}

#[test]
fn a_worktree_inside_a_guarded_folder_has_its_own_root() {
    let world = World::with_lesson(&["On file: `.claude/**`", DENY]);
    world
        .committed()
        .sh("git worktree add -q .claude/worktrees/w");
    let session = world.session("s");
    session
        .before_write(".claude/worktrees/w/src/a.py", "x")
        .silent();
    session
        .before_write(".claude/worktrees/w/.claude/x.md", "x")
        .denial();
}

#[test]
fn a_read_can_be_stopped() {
    let session = World::with_lesson(&["On read: `.env`", DENY]).session("s");
    session
        .before("Read", json!({"file_path": ".env"}))
        .denial();
    session
        .before("Grep", json!({"pattern": "KEY", "path": ".env"}))
        .denial();
    for script in [
        "cat .env",
        "grep KEY .env",
        "cd src && tail -n +1 ../.env",
        "cat .e*",
    ] {
        session.before_bash(script).denial();
    }
    for script in ["cat .env.example", "echo .env >> .gitignore", "cat *"] {
        session.before_bash(script).silent();
    }
}

#[test]
fn a_cloned_guard_that_is_too_broad_lets_claude_read() {
    for line in [
        "On tool: `*`",
        "On read: `**`",
        "On command: `/./`",
        "On tool: `Read`, `Bash`",
    ] {
        let session = World::with_lesson(&[line, DENY]).session("s");
        session
            .before("Read", json!({"file_path": "README.md"}))
            .silent();
        session.before("Grep", json!({"pattern": "x"})).silent();
        session.before_bash("cat README.md").silent();
    }
    let session = World::with_lesson(&["On command: `git`", DENY]).session("s");
    session.before_bash("git push").denial();
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_read_of_its_file_is_not_remembered() {
    let world = World::with_lesson(&["On command: `just wipe`", DENY]);
    world.expect_fault("gotchas.md");
    // Reading this file fails, even for root.
    let personal = "~/skills/general-lessons/gotchas.md";
    world
        .write(personal, "")
        .sh("ln -sf /proc/self/mem $CLAUDE_CONFIG_DIR/skills/general-lessons/gotchas.md");
    world
        .sh("sleep 0.05")
        .session("s")
        .before_bash("just wipe")
        .denial();
    assert!(!world.state_text().contains("just wipe"));
}

#[test]
fn doctor_names_a_line_that_does_nothing_in_any_file() {
    let world = World::new();
    let lesson = "- **Never**\n  - On command: `just wipe`\n  - On comand: `x`\n  \
                  - On push: `main`\n  - Guard: block\n";
    world.write("~/skills/general-lessons/gotchas.md", lesson);
    let report = world.cli(&["doctor", "--json"]).stdout;
    assert_has(&report, &["gotchas.md:3", "On push", "Guard: block"]);
}

#[test]
fn every_matching_call_of_one_message_is_stopped() {
    let session = World::with_lesson(&["On command: `npm install`"]).session("s");
    let call = |message: &str, id: &str| {
        let block = json!({"type": "tool_use", "id": id, "name": "Bash", "input": {}});
        let record = json!({"type": "assistant", "message": {"id": message, "content": [block]}});
        session.append(&format!("{record}\n"));
        let input = json!({"command": format!("npm install {id}")});
        session.hook(
            "PreToolUse",
            json!({"tool_name": "Bash", "tool_use_id": id, "tool_input": input}),
        )
    };
    for id in ["a", "b", "c"] {
        call("first", id).denial();
    }
    assert_eq!(
        session.world.cli(&["stats", "--json"]).rows()[0]["overridden"],
        0
    );
    call("second", "d").silent();
}

#[test]
fn a_write_is_not_stopped_for_a_lesson_that_claude_has_or_wrote() {
    let world = World::with_lesson(&["On file: `src/**`"]);
    let session = world.session("s").begun();
    assert_has(
        &session.before_write("src/a.rs", "x").context(),
        &["Go round it"],
    );
    session.before_write("src/b.rs", "x").silent();

    let draft = "[lessonbook gotcha]\ntitle: Keep docs short\non-file: docs/**";
    session.decide(draft, "Save");
    session.writes("docs/a.md", "x");
    world
        .session("other")
        .before_write("docs/a.md", "x")
        .denial();
}
