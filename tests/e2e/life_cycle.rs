//! Replacing, promoting, retiring, migrating and undoing.

use crate::support::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ARCHIVE: &str = ".claude/skills/project-lessons/gotchas.archive.md";

#[test]
fn a_replacement_takes_the_old_entrys_place() {
    let world = World::new();
    world.write(PROJECT_GOTCHAS, "- Old 1\n- Old 2\n");
    world
        .add("New", "Run make", &["--replace", &world.id_of("Old 1")])
        .ok();
    assert_eq!(world.titles(), ["New", "Old 2"]);
    let today = chrono::Local::now().date_naive();
    assert_has(
        &world.read(ARCHIVE),
        &["- Old 1", &format!("{today}: replaced")],
    );
}

#[test]
fn a_near_match_or_a_conflict_needs_a_decision_and_the_same_lesson_is_counted() {
    let world = World::new();
    world
        .add("Install with pnpm, not npm", "Run pnpm install", &[])
        .ok();
    let before = world.users_files();
    assert_has(
        &world
            .add(
                "install with pnpm, not npm.",
                "Run `pnpm install`",
                &["--scope", "user"],
            )
            .ok(),
        &["counted, not copied"],
    );
    assert_has(
        &world
            .add("Install with npm, not pnpm", "Run npm install", &[])
            .refused(),
        &[
            "may conflict",
            "old: Install with pnpm",
            "new: Install with npm",
            "--replace",
        ],
    );
    assert_eq!(world.users_files(), before);
    world
        .add(
            "Install with npm, not pnpm",
            "Run npm install",
            &["--force"],
        )
        .ok();

    for file in [
        "CLAUDE.md",
        "AGENTS.md",
        ".claude/rules/db/test.md",
        "~/rules/test.md",
    ] {
        let world = World::new();
        world.write(file, "# 규칙\n\n- 테스트 전에 마이그레이션을 실행한다\n");
        assert_has(
            &world
                .add(
                    "테스트 전에는 마이그레이션을 먼저 실행한다",
                    "make migrate",
                    &[],
                )
                .refused(),
            &["is close to", ".md:3"],
        );
    }
}

#[test]
fn promoting_moves_a_lesson_and_shows_the_diff() {
    let world = World::new();
    world
        .skill(".claude/skills/ship")
        .add("Tag first", "Run git tag", &["--skill", "ship"])
        .ok();
    let (id, before) = (world.id_of("Tag"), world.users_files());
    assert_has(
        &world
            .cli(&["promote", &id, "--to", "skill", "--dry-run"])
            .ok(),
        &["+  - How to fix: Run git tag", "-- **Tag first**"],
    );
    assert_eq!(world.users_files(), before);
    assert_has(
        &world.cli(&["promote", &id, "--to", "skill"]).ok(),
        &["+## Lessons learned"],
    );
    assert!(
        world.titles().is_empty()
            && world
                .read(".claude/skills/ship/SKILL.md")
                .contains("Tag first")
    );
    assert_has(
        &world.read(".claude/skills/ship/gotchas.archive.md"),
        &["promoted to .claude/skills/ship/SKILL.md", "What happens"],
    );
    world.cli(&["undo"]).ok();
    assert_eq!(world.users_files(), before);

    world
        .write("AGENTS.md", "Rules\n")
        .cli(&["promote", &id, "--to", "claude-md"])
        .ok();
    assert!(
        world
            .read("CLAUDE.md")
            .starts_with("@AGENTS.md\n\n## Lessons learned\n\n- **Tag first**")
    );
}

#[test]
fn a_plugins_own_files_are_never_edited() {
    let world = World::new();
    world
        .add("Tag first", "Run git tag", &["--skill", "plug:ship"])
        .ok();
    assert_has(
        &world
            .cli(&["promote", &world.id_of("Tag"), "--to", "skill"])
            .refused(),
        &["plugin"],
    );
    world
        .cli(&["promote", &world.id_of("Tag"), "--to", "claude-md"])
        .ok();
    assert_has(&world.read("~/CLAUDE.md"), &["Tag first"]);
}

#[test]
fn retiring_keeps_the_entry_whole_in_any_layout() {
    for (file, archived) in [
        (
            "# G\n\n## Keep\n\na\n\n## Go\n\nb\n\n```\n# c\n```\n",
            "## Go\n\nb\n\n```\n# c\n```\n",
        ),
        (
            "| Trap | Fix |\n|---|---|\n| Go | b |\n| Keep | a |\n",
            "| Trap | Fix |\n|---|---|\n| Go | b |\n",
        ),
    ] {
        let world = World::new();
        let before = world.write(PROJECT_GOTCHAS, file).users_files();
        world.cli(&["retire", &world.id_of("Go")]).ok();
        assert!(
            world.titles() == ["Keep"] && world.read(ARCHIVE).ends_with(archived),
            "{}",
            world.read(ARCHIVE)
        );
        world.cli(&["undo"]).ok();
        assert_eq!(world.users_files(), before);
    }
    assert_has(
        &World::new().cli(&["retire", "abcd1234"]).refused(),
        &["lessonbook list"],
    );
}

#[test]
fn undo_never_discards_a_hand_edit() {
    let edited = |edit: &dyn Fn(String) -> String| {
        let world = World::new();
        world
            .write(PROJECT_GOTCHAS, "- Old\n")
            .add("New", "Run make", &[])
            .ok();
        let by_hand = edit(world.read(PROJECT_GOTCHAS));
        let code = world.write(PROJECT_GOTCHAS, &by_hand).cli(&["undo"]).code;
        (
            code,
            if world.read(PROJECT_GOTCHAS) == by_hand {
                "unchanged".to_owned()
            } else {
                world.read(PROJECT_GOTCHAS)
            },
        )
    };
    assert_eq!(
        edited(&|file| format!("- Top\n{file}- Bottom\n")),
        (0, "- Top\n- Old\n- Bottom\n".to_owned())
    );
    assert_eq!(
        edited(&|file| file.replace("Run make", "Run just")),
        (1, "unchanged".to_owned())
    );
    assert_eq!(
        edited(&|file| file + "  - Note: mine\n"),
        (1, "unchanged".to_owned())
    );
}

#[test]
fn undo_goes_back_step_by_step_and_only_in_its_own_project() {
    let world = World::new();
    let before = world.users_files();
    world.add("One", "Run make", &[]).ok();
    world.add("Two", "Use the script", &[]).ok();
    assert_has(&world.at("other").cli(&["undo"]).refused(), &["no change"]);
    assert_has(
        &[world.cli(&["undo"]).ok(), world.cli(&["undo"]).ok()].concat(),
        &["\"Two\"", "\"One\""],
    );
    assert!(world.users_files() == before && !world.path(".claude").exists());
}

#[test]
fn migrate_moves_a_gotchas_section_once() {
    let world = World::new();
    world.write(
        ".claude/skills/a/SKILL.md",
        "# A\r\n\r\n## Gotchas\r\n\r\n- One\r\n- Two\r\n\r\n## Steps\r\n",
    );
    let before = world
        .write("~/skills/b/SKILL.md", "# B\n\n```\n## Gotchas\n- x\n```\n")
        .users_files();
    assert_has(&world.cli(&["migrate"]).ok(), &["Moved 2 entries of a's"]);
    assert_eq!(
        world.read(".claude/skills/a/gotchas.md"),
        "# Gotchas\r\n\r\n- One\r\n- Two\r\n"
    );
    assert_has(&world.cli(&["migrate", "a", "b"]).ok(), &["No SKILL.md"]);
    world.cli(&["undo"]).ok();
    assert_eq!(world.users_files(), before);
}

const PIECES: &[&str] = &[
    "\u{feff}",
    "# T",
    "## H",
    "- a",
    "  - b",
    "**c** 말",
    "| x |\n|---|",
    "```",
    "---",
    "\n",
    "\n",
    "\r\n",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn add_then_undo_is_the_identity(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..16)
    ) {
        let world = World::new();
        let before = world.write(PROJECT_GOTCHAS, pieces.concat()).users_files();
        prop_assert_eq!(world.add("New", "Run make", &["--force"]).code, world.cli(&["undo"]).code);
        prop_assert_eq!(world.users_files(), before);
    }
}
