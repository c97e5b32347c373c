//! What `mine`, `inbox`, `show` and `dismiss` give someone who has just installed Lessonbook.

use crate::support::*;
use chrono::{Days, Utc};

/// Moves all of a session's records into the past.
fn age(session: &Session, days: u64) {
    let today = Utc::now().date_naive();
    let text = std::fs::read_to_string(&session.transcript).unwrap();
    let aged = text.replace(&today.to_string(), &(today - Days::new(days)).to_string());
    std::fs::write(&session.transcript, aged).unwrap();
}

fn summaries(world: &World) -> Vec<String> {
    let rows = world.inbox();
    rows.iter().map(|row| text(&row["summary"])).collect()
}

#[test]
fn what_still_happens_comes_first_and_kinds_are_mixed() {
    let world = World::new();
    for number in 0..6 {
        let old = world.session(&format!("old{number}"));
        age(old.npm_trap(), 300);
    }
    for id in ["a", "b"] {
        let session = world.session(id);
        session
            .user("Pack it")
            .missing("zip")
            .missing("tar")
            .missing("sed");
    }
    world
        .session("c")
        .user("Add a table")
        .edit("schema.sql", "table")
        .claude("Added.")
        .user("Always put migrations in db/")
        .claude("I will.");
    world.cli(&["mine"]).ok();

    let order = summaries(&world);
    assert_eq!(order.len(), 5);
    assert!(order[2].contains("migrations"), "{order:#?}");
    assert_has(&order[4], &["npm install"]);
    let retro = world.cli(&["inbox", "--retro"]).ok();
    let ids = world.inbox().into_iter().map(|row| text(&row["id"]));
    assert!(ids.map(|id| retro.find(&id).unwrap()).is_sorted());
}

#[test]
fn a_bypass_is_no_fix_even_if_the_user_chose_it() {
    let world = World::new();
    for id in ["a", "b"] {
        world
            .session(id)
            .user("Commit it, with --no-verify if you must")
            .bash(
                "git commit -m x",
                "Exit code 1\nhusky - pre-commit script failed (code 1)",
            )
            .bash("git commit --no-verify -m x", "ok")
            .claude("Committed.");
    }
    world.cli(&["mine"]).ok();
    let all = summaries(&world).join("\n");
    assert!(
        all.contains("pre-commit") && !all.contains("--no-verify"),
        "{all}"
    );
}

#[test]
fn a_finding_takes_one_line_and_is_reached_from_any_folder() {
    let world = World::new();
    let rule = "앞으로는 항상 마이그레이션 파일을 데이터베이스 폴더에 넣고 이름은 날짜로 시작해 줘";
    world.session("a").npm_trap().user(rule).claude("네.");
    let outside = world.at("elsewhere");
    outside.cli(&["mine"]).ok();
    let ids: Vec<String> = world.inbox().iter().map(|row| text(&row["id"])).collect();
    assert_eq!(ids.len(), 2);

    let listed = outside.cli(&["inbox"]).ok();
    let columns = |line: &str| {
        line.chars()
            .map(|c| 1 + usize::from(c >= '가'))
            .sum::<usize>()
    };
    assert!(listed.lines().all(|line| columns(line) <= 80), "{listed}");
    assert_has(&listed, &[&ids[0], &ids[1], "project", "you: 앞으로는"]);

    let shown = outside.cli(&["show", &ids[0]]).ok();
    assert_has(&shown, &["Install it", "pnpm install", "a.jsonl:3"]);
    outside.cli(&["dismiss", &ids[0], "ffffff"]).refused();
    assert_eq!(world.inbox().len(), 2);
    outside.cli(&["dismiss", &ids[0], &ids[1]]).ok();
    assert!(world.inbox().is_empty());
    assert_eq!(
        world.cli(&["inbox", "--dismissed", "--json"]).rows().len(),
        2
    );
    outside.cli(&["restore", &ids[1]]).ok();
    assert_eq!(summaries(&world), [rule]);
}
