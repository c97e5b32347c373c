//! The inbox: /retro, `inbox`, `dismiss` and `mine`.

use super::page::Page;
use super::samples::*;
use crate::support::*;
use serde_json::Value;

fn end(session: &Session) {
    session.hook("SessionEnd", Value::Null).silent();
}

#[test]
fn retro() {
    let mut page = Page::default();
    let session = page.case("Nothing waits");
    page.hook("/retro", session.slash("retro", ""));

    let session = page.case("More findings than a briefing holds");
    let world = &session.world;
    end(world.session("old").npm_trap());
    page.hook("SessionStart", session.start("startup"));
    page.hook("SessionStart again", world.session("b").start("startup"));
    session.npm_trap().missing("tar").missing("zip");
    session.user("From now on answer in Korean").claude("네.");
    session.user("Never edit the generated client");
    session.claude(DECISION).edit("a.rs", "");
    page.hook("/retro", session.slash("retro", ""));

    let session = page.case("A skill gave the command that failed");
    let world = &session.world;
    world.write(".claude/skills/ship/SKILL.md", "Run `npm install`.");
    end(session.under("ship").npm_trap().missing("tar"));
    page.hook("SessionStart", world.session("next").start("startup"));
    page.cli("inbox --retro");

    let session = page.case("The user has a /retro of their own");
    session.world.skill("~/skills/retro");
    page.hook("/retro", session.npm_trap().slash("retro", ""));
    page.check("retro");
}

#[test]
fn inbox_and_mine() {
    let mut page = Page::default();
    page.case("Nothing waits");
    for line in ["inbox", "inbox --json", "mine", "mine absent", "dismiss ff"] {
        page.cli(line);
    }

    let session = page.case("Past sessions of two projects");
    let world = &session.world;
    session.npm_trap().user("Always put migrations in db/");
    session.claude(DECISION).edit("a.rs", "");
    world.session("second").npm_trap();
    let other = world.at("other");
    for id in ["x", "y", "z"] {
        other.session(id).missing("zip");
    }
    for line in [
        "mine --dry-run",
        "inbox",
        "mine",
        "mine --json",
        "inbox",
        "inbox --json",
        "inbox --all",
    ] {
        page.cli(line);
    }
    let id = text(&world.inbox()[0]["id"]);
    page.cli(&format!("dismiss {id} --dry-run"));
    page.cli(&format!("dismiss {id}"));
    page.cli("inbox");
    world.write("notes.txt", "not a transcript\n");
    page.cli("mine notes.txt");
    page.check("inbox_and_mine");
}
