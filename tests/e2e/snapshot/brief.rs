//! The brief, the reminder and the hints.

use super::page::Page;
use crate::support::*;

#[test]
fn brief() {
    let mut page = Page::default();
    let session = page.case("A session");
    page.hook("SessionStart", session.start("startup"));
    page.hook("A typed prompt", session.prompt("Install it"));
    for label in ["A failure", "The same again"] {
        page.hook(label, session.after_bash("npm install", WORKSPACE_ERROR));
    }
    page.hook("The way round", session.after_bash("pnpm install", "Done"));

    let session = page.case("A failure that a lesson knows");
    session.world.write(PROJECT_GOTCHAS, PNPM_LESSON);
    session.after_bash("npm install", WORKSPACE_ERROR).ok();
    page.hook("Another way round", session.after_bash("bun install", "ok"));

    let session = page.case("asks_per_session = 0");
    let world = &session.world;
    world.write("~/lessonbook/config.toml", "asks_per_session = 0");
    page.hook("SessionStart", session.start("startup"));

    let session = page.case("The dialog's tool is denied");
    let settings = r#"{"permissions": {"deny": ["AskUserQuestion"]}}"#;
    session.world.write("~/settings.json", settings);
    page.hook("SessionStart", session.start("startup"));
    page.check("brief");
}
