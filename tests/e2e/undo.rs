//! `undo`, after branches, checkouts and hand edits.

use crate::support::*;

const ARCHIVE: &str = ".claude/skills/project-lessons/gotchas.archive.md";
const JOURNAL: &str = "~/lessonbook/journal.json";
const ENTRIES: &str = "- Keep\n- Go\n- Stay\n";

fn git(world: &World, args: &str) {
    let args = format!("-c user.name=t -c user.email=t@example.com {args}");
    let args: Vec<&str> = args.split(' ').collect();
    world.run("git", &args, "").ok();
}

/// gotchas.md is tracked, and the archive is not.
fn after_retiring() -> World {
    let world = World::new();
    world.write(PROJECT_GOTCHAS, ENTRIES).worktree();
    world.cli(&["retire", &world.id_of("Go")]).ok();
    world
}

#[test]
fn on_another_branch_the_change_is_kept_for_its_own() {
    let world = after_retiring();
    git(&world, "branch other");
    git(&world, "commit -qam retire");
    git(&world, "checkout -q other");
    for _ in 0..2 {
        let said = world.cli(&["undo"]).refused();
        assert_has(
            &said,
            &["gotchas.md does not hold", "archive.md still holds"],
        );
        assert_has(&world.read(ARCHIVE), &["- Go"]);
    }
    git(&world, "checkout -q -");
    assert_has(&world.cli(&["undo"]).ok(), &["Undone: Retired"]);
    assert_eq!(world.read(PROJECT_GOTCHAS), ENTRIES);
    assert!(!world.path(ARCHIVE).exists());
}

#[test]
fn a_checkout_and_a_hand_edit_double_nothing() {
    let world = after_retiring();
    git(&world, "checkout -- .");
    let edited = format!("{ENTRIES}- Mine\n");
    world
        .write(PROJECT_GOTCHAS, &edited)
        .cli(&["undo"])
        .refused();
    assert_eq!(world.read(PROJECT_GOTCHAS), edited);
}

#[test]
fn an_older_change_is_undone_only_after_it_has_been_named() {
    let world = World::new();
    world.write(PROJECT_GOTCHAS, ENTRIES);
    world.add("One", "Run make", &[]).ok();
    world.add("Two", "Use the script", &[]).ok();
    for wording in ["a script", "my script"] {
        let text = world.read(PROJECT_GOTCHAS);
        world.write(PROJECT_GOTCHAS, text.replacen("script", wording, 1));
        world.cli(&["undo", "--dry-run"]).ok();
        let said = world.cli(&["undo"]).refused();
        assert_has(&said, &["\"Two\"", "has been edited", "again", "\"One\""]);
    }
    assert_has(&world.cli(&["undo"]).ok(), &["\"One\"", "1 newer change"]);
    assert_eq!(world.titles(), ["Keep", "Go", "Stay", "Two"]);
}

#[test]
fn a_killed_writers_half_done_change_is_undone() {
    let world = after_retiring();
    let journal = world.read(JOURNAL);
    let killed = journal.replace("\"is_unfinished\":false", "\"is_unfinished\":true");
    let edited = format!("{ENTRIES}- Mine\n");
    world.write(JOURNAL, killed).write(PROJECT_GOTCHAS, &edited);
    world.cli(&["undo"]).ok();
    assert_eq!(world.read(PROJECT_GOTCHAS), edited);
    assert!(!world.path(ARCHIVE).exists());
}

#[test]
fn any_checkout_of_the_repository_can_undo() {
    let world = after_retiring();
    world.at("tree").cli(&["undo"]).ok();
    assert_eq!(world.read(PROJECT_GOTCHAS), ENTRIES);
}
