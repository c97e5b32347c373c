//! The health check's lines and advice.

use super::page::{MEMORY, Page};
use super::samples::*;
use crate::support::*;
use filetime::FileTime;

#[test]
fn lines_and_advice() {
    let mut page = Page::default();
    let index = format!("{MEMORY}/MEMORY.md");
    let session = page.case("Nothing yet");
    page.hook("The first prompt", session.health());
    page.hook("The second prompt", session.health());

    let session = page.case("All within its limits");
    let world = session.world.write(&index, bullets(130));
    world.write("CLAUDE.md", bullets(20));
    world.write("~/skills/ship/gotchas.md", bullets(4));
    world.write(PROJECT_GOTCHAS, bullets(6));
    save(world, KNOWLEDGE_DRAFT);
    page.hook("The first prompt", session.health());

    let session = page.case("All over its limits");
    let world = session.world.write(&index, bullets(160));
    let old_note = format!("{MEMORY}/old.md");
    world.write(&old_note, "");
    filetime::set_file_mtime(world.path(&old_note), FileTime::zero()).unwrap();
    world.write("CLAUDE.md", bullets(191));
    world.write(PROJECT_GOTCHAS, bullets(57));
    world.write("~/skills/ship/knowledge.md", bullets(11));
    page.hook("The first prompt", session.health());
    page.hook("The next session", world.session("next").health());

    let session = page.case("MEMORY.md has lines that are never loaded");
    let text = bullets(200) + "- [Newest](n.md) — x\n";
    page.hook(
        "Prompt",
        session.world.write(&index, text).session("s").health(),
    );

    let session = page.case("MEMORY.md has too many characters");
    let text = format!("- {}\n", "가".repeat(297)).repeat(85);
    session.world.write(&index, text);
    page.hook("The first prompt", session.health());

    let session = page.case("Files that cannot be read, and bad settings");
    let world = session.world.write(&index, b"\xe9");
    world.write(PROJECT_GOTCHAS, b"\xe9");
    world.write(".claude/lessonbook.toml", "max_entrys = 2\nloop_max = 1");
    page.hook("The first prompt", session.health());

    let session = page.case("tasks/lessons.md needs pruning");
    let today = chrono::Utc::now().date_naive().to_string();
    let entry = |date: &str, title: &str, count: u32| {
        let seen = format!("{count} (first {date} / last {date})");
        format!("## [{date}] {title}\n- Rule: {title}\n- Occurrences: {seen}\n\n")
    };
    let mut text: String = (0..18)
        .map(|n| entry(&today, &format!("w{n}"), 1))
        .collect();
    text += &entry(&today, "Run the linter first", 3);
    text += &entry(&today, "Run linter first", 1);
    text += &entry("2020-01-01", "Ancient", 1);
    session.world.write("tasks/lessons.md", text);
    page.hook("The first prompt", session.health());
    page.hook("/retro", session.slash("retro", ""));

    let session = page.case("It is long, and nothing stands out");
    session.world.write("tasks/lessons.md", bullets(21));
    page.hook("The first prompt", session.health());
    page.check("health");
}
