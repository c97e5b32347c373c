//! The lessons that come back to Claude, and their counts.

use super::page::Page;
use super::samples::*;
use crate::support::*;
use serde_json::json;

#[test]
fn loading() {
    let mut page = Page::default();
    let session = page.case("No lessons");
    page.hook("SessionStart", session.start("startup"));

    let session = page.case("The start of a session and of a subagent");
    for draft in [GOTCHA, KNOWLEDGE_DRAFT, LESSON, SIGN] {
        save(&session.world, draft);
    }
    save(&session.world, &format!("{KOREAN_GOTCHA}\nscope: user"));
    for source in ["startup", "resume", "compact"] {
        page.hook(&format!("SessionStart: {source}"), session.start(source));
    }
    let fork = session.world.session("fork");
    page.hook("SessionStart: fork", fork.start("fork"));
    let agent = json!({"agent_id": "a"});
    page.hook("SubagentStart", session.hook("SubagentStart", agent));

    let session = page.case("A skill");
    let world = session.world.skill("~/skills/ship");
    world.write("~/skills/ship/gotchas.md", PNPM_LESSON);
    world.write(".claude/skills/ship/knowledge.md", "### Tag releases\n");
    page.hook("/ship", session.slash("ship", ""));
    page.hook("/ship again", session.slash("ship", ""));
    let call = json!({"tool_name": "Skill", "tool_input": {"skill": "ship"}});
    let reply = world.session("other").hook("PostToolUse", call);
    page.hook("The Skill tool", reply);

    let session = page.case("More than the budget holds");
    let world = session.world.write(PROJECT_GOTCHAS, bullets(40));
    world.write(".claude/lessonbook.toml", "recall_budget = 500");
    page.hook("SessionStart", session.start("startup"));
    page.check("recall_loading");
}

#[test]
fn commands_and_errors() {
    let mut page = Page::default();
    let session = page.case("A command that a lesson names");
    session.world.write(PROJECT_GOTCHAS, PNPM_LESSON);
    page.hook("npm install", session.before_bash("npm install"));
    page.hook("npm install again", session.before_bash("npm install"));

    let session = page.case("A guard");
    let guard = format!("{PNPM_LESSON}  - Guard: always deny this command\n");
    session.world.write(PROJECT_GOTCHAS, guard);
    page.hook("npm install", session.before_bash("npm install"));
    page.hook("npm install again", session.before_bash("npm install"));

    let session = page.case("An error that a lesson knows");
    session.world.write(PROJECT_GOTCHAS, PNPM_LESSON);
    page.hook("It fails", session.after_bash("npm ci", WORKSPACE_ERROR));

    let session = page.case("A failure that was worked round before");
    let fail = |session: &Session| session.after_bash("npm install", WORKSPACE_ERROR);
    page.hook("It fails", fail(&session));
    page.hook("pnpm works", session.after_bash("pnpm install", "Done"));
    page.hook("It fails again", fail(&session));
    session.npm_trap().stop().asked();
    page.hook("In a later session", fail(&session.world.session("later")));

    let session = page.case("A repeated failure with a known way round");
    let error = "Exit code 1\n(eval):1: no matches found: *.log";
    session.bash("rm *.log", error).stop();
    page.hook("It fails again", session.after_bash("rm *.log", error));
    page.check("recall_triggers");
}

#[test]
fn stats() {
    let mut page = Page::default();
    page.case("No lessons");
    page.cli("stats");

    let mut after_five_sessions = |title: &str, play: fn(&Session)| {
        let world = page.case(title).world;
        world.write(PROJECT_GOTCHAS, format!("{PNPM_LESSON}- Unused\n"));
        for id in ["a", "b", "c", "d", "e"] {
            play(&world.session(id));
        }
        page.cli("stats");
        page.cli("stats --json");
    };
    after_five_sessions("Denials that were heeded", |session| {
        session.before_bash("npm install").ok();
    });
    after_five_sessions("Denials that were overridden", |session| {
        session.before_bash("npm install").ok();
        session.before_bash("npm install").ok();
    });
    after_five_sessions("An error that was recalled", |session| {
        session.after_bash("npm ci", WORKSPACE_ERROR).ok();
    });
    after_five_sessions("An error that came back", |session| {
        session.start("startup").ok();
        session.after_bash("npm ci", WORKSPACE_ERROR).ok();
    });
    page.check("stats");
}
