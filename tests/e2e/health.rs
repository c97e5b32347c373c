//! memory-health-check.

use crate::support::*;
use std::time::{Duration, SystemTime};

fn bullets(count: usize) -> String {
    (0..count)
        .map(|number| format!("- Entry {number}\n"))
        .collect()
}

#[test]
fn four_lines_come_once_a_session() {
    let world = World::new();
    world
        .write(&world.memory("MEMORY.md"), bullets(130))
        .write(&world.memory("new.md"), "")
        .write(&world.memory("old.md"), "");
    let old = std::fs::File::options()
        .write(true)
        .open(world.path(&world.memory("old.md")))
        .unwrap();
    old.set_modified(SystemTime::now() - Duration::from_secs(31 * 86_400))
        .unwrap();
    world
        .write("CLAUDE.md", bullets(20))
        .write("~/CLAUDE.md", bullets(90));
    world
        .write(".claude/skills/unit-test/gotchas.md", bullets(6))
        .write("~/skills/ship/gotchas.md", bullets(4));
    let session = world.session("s");
    assert_eq!(
        session.health().ok(),
        "[HEALTH] MEMORY.md: 130/150 lines | 2 memory files | stale (30d+): 1\n\
         [HEALTH] CLAUDE.md: 90/120 lines\n\
         [HEALTH] Gotchas: ship(4) unit-test(6) | total 10\n[HEALTH] Knowledge: none\n"
    );
    session.health().silent();
    assert_has(
        &world.cli(&["doctor"]).stdout,
        &[
            "unchanged for 30 days: old.md",
            "missing from the index: new.md, old.md",
        ],
    );
}

#[test]
fn a_warning_is_marked_every_session_and_offered_once_a_week() {
    let world = World::new();
    world
        .write("CLAUDE.md", bullets(191))
        .write(".claude/skills/ship/gotchas.md", bullets(11));
    let first = world.session("a").health().ok();

    assert_has(
        &first,
        &[
            "CLAUDE.md: 191/120 lines ⚠️\n",
            "total 11 ⚠️\n",
            "[HEALTH] After the user's own request",
            "has 11 entries",
        ],
    );
    assert_eq!(first.lines().count(), 5);
    assert_eq!(
        world.session("b").health().ok().lines().collect::<Vec<_>>(),
        first.lines().take(4).collect::<Vec<_>>()
    );
    assert_has(&world.cli(&["doctor"]).stdout, &["has 11 entries"]);
    world
        .write(
            "~/lessonbook/config.toml",
            "max_claude_md_lines = 200\nmax_entries = 5",
        )
        .write(".claude/lessonbook.toml", "max_entries = 20");
    assert!(!world.session("c").health().ok().contains('⚠'));
    assert_has(
        &world
            .write(".claude/lessonbook.toml", "max_entrys = 20")
            .session("d")
            .health()
            .ok(),
        &["`max_entrys` is not a setting"],
    );
}

#[test]
fn it_warns_before_the_hosts_cut_and_names_the_entries_beyond_it() {
    let health = |index: String| {
        let world = World::new();
        world
            .write("~/lessonbook/config.toml", "max_memory_lines = 500")
            .write(&world.memory("MEMORY.md"), index);
        world.session("s").health().ok()
    };
    assert_has(
        &health(bullets(200) + "- [Newest](n.md) — x\n"),
        &["201/500 lines ⚠️", "never sees \"Newest\""],
    );
    assert_has(&health(bullets(185)), &["185/500 lines ⚠️"]);
    assert_has(
        &health(format!("- {}\n", "가".repeat(297)).repeat(100)),
        &["100/500 lines, 30000/25000 characters ⚠️", "never sees"],
    );
    assert!(!health(format!("- {}\n", "가".repeat(100)).repeat(100)).contains('⚠'));
}

#[test]
fn memory_is_found_where_claude_code_keeps_it() {
    let world = World::new().at("my_app v1.2");
    world.write(&world.memory("MEMORY.md"), bullets(7));
    let tree = world.worktree();
    for (id, place) in [world.clone(), world.at("my_app v1.2/pkg/a"), tree]
        .iter()
        .enumerate()
    {
        assert_has(
            &place.session(&id.to_string()).health().ok(),
            &["MEMORY.md: 7/150"],
        );
    }
    world.write("../home/notes/MEMORY.md", bullets(3)).write(
        ".claude/settings.json",
        r#"{"autoMemoryDirectory": "~/notes"}"#,
    );
    assert_has(&world.session("moved").health().ok(), &["MEMORY.md: 3/150"]);
}

#[test]
fn projects_whose_slugs_are_equal_keep_apart() {
    let world = World::new();
    world.at("가나").session("s").npm_trap().stop().asked();
    assert_eq!(
        (
            world.at("가나").inbox().len(),
            world.at("다라").inbox().len()
        ),
        (1, 0)
    );
}

#[test]
fn a_subfolder_belongs_to_its_checkout() {
    let world = World::new();
    world.write("tasks/lessons.md", PNPM_LESSON);
    let (inner, before) = (world.at("project/pkg/a"), world.users_files());
    inner.session("s").npm_trap().stop().silent();
    assert_has(
        &inner.session("s").start("startup").context(),
        &["Install with pnpm"],
    );
    assert_eq!(world.users_files(), before);
    inner.add("Build first", "Run make", &[]).ok();
    assert_has(&world.read(PROJECT_GOTCHAS), &["Build first"]);

    let plain = world.at("plain");
    world
        .at("plain/sub")
        .with_env("CLAUDE_PROJECT_DIR", plain.project.to_str().unwrap())
        .add("No git here", "Run make", &[])
        .ok();
    assert_has(&plain.read(PROJECT_GOTCHAS), &["No git here"]);
}
