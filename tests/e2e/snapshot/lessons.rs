//! The commands that read and change lessons, and the files that they write.

use super::page::{MEMORY, Page};
use super::samples::*;
use crate::support::*;

const SKILL: &str = ".claude/skills/ship/SKILL.md";
const SKILL_GOTCHAS: &str = ".claude/skills/ship/gotchas.md";
const SKILL_ARCHIVE: &str = ".claude/skills/ship/gotchas.archive.md";

#[test]
fn add_and_list() {
    let mut page = Page::default();
    let world = page.case("Each kind").world;
    page.cli("list");
    page.add(&["--dry-run"], GOTCHA);
    for draft in EVERY_KIND {
        page.add(&[], draft);
    }
    for file in [
        ".claude/skills/project-lessons/SKILL.md",
        PROJECT_GOTCHAS,
        ".claude/skills/project-lessons/knowledge.md",
        "tasks/lessons.md",
        ".ralph/guardrails.md",
        &format!("{MEMORY}/reply-style.md"),
        &format!("{MEMORY}/MEMORY.md"),
    ] {
        page.file(file);
    }
    let id = world.id_of("pnpm");
    for line in [
        "list",
        "list --json",
        "list tasks/lessons.md absent.md",
        &format!("show {id}"),
        &format!("show {} --json", &id[..4]),
        "show ffff",
    ] {
        page.cli(line);
    }

    let flags = "add gotcha --title Quote-globs --symptom Aborts --fix Quote --prevention Look";
    for (more, folder) in [
        ("--scope user", "~/skills/general-lessons"),
        ("--skill new --scope project", ".claude/skills/new"),
        ("--skill plug:in --scope user", "~/skills/plug--in"),
    ] {
        page.case(more);
        page.cli(&format!(
            "{flags} --on-command rm --on-error no-matches {more}"
        ));
        page.file(&format!("{folder}/SKILL.md"));
        page.file(&format!("{folder}/gotchas.md"));
    }

    for (title, text) in [
        ("A file of headings", "# Traps\n\n## Old\n\nSome words.\n"),
        (
            "A file with CRLF and no final newline",
            "# Traps\r\n\r\n- Old",
        ),
    ] {
        page.case(title).world.write(PROJECT_GOTCHAS, text);
        page.cli(flags);
        page.file(PROJECT_GOTCHAS);
    }

    let session = page.case("A finding supplies the triggers");
    session.npm_trap().stop().asked();
    page.add(&[], &for_finding(&session.world, GOTCHA));
    page.file(PROJECT_GOTCHAS);
    page.check("add_and_list");
}

#[test]
fn add_beside_what_is_recorded() {
    let mut page = Page::default();
    for (title, old, new) in [
        ("The same gotcha", GOTCHA, GOTCHA),
        ("A close gotcha", GOTCHA, CLOSE_GOTCHA),
        ("A conflict", GOTCHA, OPPOSITE_GOTCHA),
        ("A close lesson", LESSON, CLOSE_LESSON),
        ("A memory whose name is taken", NOTE, NOTE),
    ] {
        save(&page.case(title).world, old);
        page.add(&[], new);
        page.add(&["--force"], new);
    }

    for draft in [LESSON, KOREAN_LESSON] {
        save(&page.case("The same lesson").world, draft);
        page.add(&[], draft);
        page.add(&["--dry-run"], draft);
        page.file("tasks/lessons.md");
    }

    let world = page.case("A rule in CLAUDE.md").world;
    world.write(
        "CLAUDE.md",
        "Install with pnpm, not npm. Run pnpm install.\n",
    );
    page.add(&[], GOTCHA);
    page.add(&[], OPPOSITE_GOTCHA);

    let world = page.case("A full file").world;
    let id = world.write(PROJECT_GOTCHAS, bullets(50)).id_of("Entry 3");
    page.add(&[], GOTCHA);
    page.add(&[], &format!("{GOTCHA}\nreplace: {id}"));
    page.add(&["--force"], KOREAN_GOTCHA);
    page.file(PROJECT_GOTCHAS);
    page.file(".claude/skills/project-lessons/gotchas.archive.md");
    page.check("add_rivals");
}

#[test]
fn promote_retire_and_undo() {
    let mut page = Page::default();
    for (command, written) in [
        ("retire", SKILL_ARCHIVE),
        ("promote", SKILL),
        ("promote --to claude-md", "CLAUDE.md"),
        ("promote --to guard", SKILL_ARCHIVE),
    ] {
        let world = page.case(command).world;
        world
            .skill(".claude/skills/ship")
            .write("AGENTS.md", "Hi\n");
        world.write(SKILL_GOTCHAS, format!("# Gotchas\n\n{PNPM_LESSON}- Kept\n"));
        let line = format!("{command} {}", world.id_of("pnpm"));
        page.cli(&format!("{line} --dry-run"));
        page.cli(&line);
        page.file(SKILL_GOTCHAS);
        page.file(written);
        for line in [&line, "undo --dry-run", "undo", "undo"] {
            page.cli(line);
        }
    }

    for (title, draft) in [
        ("A personal gotcha", &format!("{GOTCHA}\nscope: user")[..]),
        (
            "A plugin's gotcha",
            &format!("{GOTCHA}\nskill: a:b\nscope: user"),
        ),
        ("Knowledge", KNOWLEDGE_DRAFT),
        ("A repeated mistake", LESSON),
        ("A sign", SIGN),
    ] {
        let world = page.case(title).world;
        save(&world, draft);
        let id = world.id_of("");
        for to in ["guard", "skill --dry-run", "claude-md", "claude-md"] {
            page.cli(&format!("promote {id} --to {to}"));
        }
    }

    let world = page.case("A guard").world;
    let guard = format!("{PNPM_LESSON}  - Guard: always deny this command\n");
    let id = world.write(PROJECT_GOTCHAS, guard).id_of("pnpm");
    page.cli(&format!("promote {id}"));

    let world = page.case("The changed lines were edited by hand").world;
    save(&world, GOTCHA);
    let edited = world.read(PROJECT_GOTCHAS).replace("Run", "Type");
    world.write(PROJECT_GOTCHAS, edited);
    page.cli("undo");
    page.check("promote_retire_undo");
}

#[test]
fn migrate() {
    let mut page = Page::default();
    let world = page.case("A skill with a Gotchas section").world;
    let text = "# Ship\n\n## Gotchas\n\n- Tag first\n- Sign the tag\n\n## Steps\n\nPush.\n";
    world.write(SKILL, text);
    for line in ["migrate absent", "migrate ship --dry-run", "migrate"] {
        page.cli(line);
    }
    page.file(SKILL);
    page.file(SKILL_GOTCHAS);
    page.cli("migrate");
    page.cli("undo");
    page.check("migrate");
}
