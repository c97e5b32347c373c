//! Each form of the approval dialog, and the reply to each answer.

use super::page::{MEMORY, Page};
use super::samples::*;
use crate::support::*;

/// Shows the dialog for `draft`, and the reply to each of `answers` in a dialog of its own.
fn ask(page: &mut Page, session: &Session, draft: &str, answers: &[&str]) {
    page.hook(&format!("Claude asks:\n{draft}"), session.propose(&[draft]));
    for answer in answers {
        let reply = session.answer(&session.dialog(&[draft]), &[answer]);
        page.hook(&format!("The user answers {answer:?}"), reply);
    }
}

#[test]
fn each_kind() {
    let mut page = Page::default();
    let session = page.case("A draft of each kind");
    for draft in EVERY_KIND {
        ask(&mut page, &session, draft, &["Save"]);
    }

    let session = page.case("Several questions, one of them not ours");
    let questions = [GOTCHA, "Which database?", KNOWLEDGE_DRAFT];
    page.hook("Claude asks", session.propose(&questions));
    let reply = session.answer(&session.dialog(&questions), &["Skip", "A", "Save"]);
    page.hook("The user answers Skip, A and Save", reply);
    ask(&mut page, &session, "Which database?", &[]);
    page.check("dialog_kinds");
}

#[test]
fn each_answer() {
    let mut page = Page::default();
    let session = page.case("Answers that write nothing");
    let answers = ["Skip", "", "save it, but shorter", "Never"];
    ask(&mut page, &session, GOTCHA, &answers);
    ask(&mut page, &session, GOTCHA, &[]);

    let session = page.case("A finding under a skill").under("ship");
    session.world.skill(".claude/skills/ship");
    session.npm_trap().stop().asked();
    let draft = for_finding(&session.world, GOTCHA);
    let elsewhere = "Save to project-lessons (this project)";
    ask(&mut page, &session, &draft, &[elsewhere]);
    page.file(PROJECT_GOTCHAS);

    let session = page.case("A finding about the machine");
    session.missing("tar").stop().asked();
    let draft = for_finding(&session.world, KOREAN_GOTCHA);
    ask(&mut page, &session, &draft, &["Save"]);

    let session = page.case("A draft that does not name its finding");
    session.npm_trap().stop().asked();
    let draft = GOTCHA.replace("stops", "stops with Unsupported URL Type workspace");
    ask(&mut page, &session, &draft, &["Never"]);
    page.cli("inbox");

    let session = page.case("In a retrospective");
    session.world.session("old").npm_trap().stop().asked();
    session.npm_trap().slash("retro", "").ok();
    let draft = for_finding(&session.world, LESSON);
    ask(&mut page, &session, &draft, &["End", "Save"]);

    let session = page.case("A memory whose name is taken");
    save(&session.world, NOTE);
    let draft = NOTE.replace("Short replies", "Brief");
    let answers = ["Rename", "Cancel", "Overwrite"];
    ask(&mut page, &session, &draft, &answers);

    let session = page.case("The name is taken while the dialog is open");
    let shown = session.dialog(&[NOTE]);
    let note = format!("{MEMORY}/reply-style.md");
    session.world.write(&note, "Mine\n");
    page.hook("Save", session.answer(&shown, &["Save"]));

    let session = page.case("The entry is saved while the dialog is open");
    let shown = session.dialog(&[GOTCHA]);
    save(&session.world, GOTCHA);
    page.hook("Save", session.answer(&shown, &["Save"]));
    page.check("dialog_answers");
}

#[test]
fn beside_what_is_recorded() {
    let mut page = Page::default();
    for (title, old, new, answers) in [
        ("The same gotcha", GOTCHA, GOTCHA, &[][..]),
        ("A close gotcha", GOTCHA, CLOSE_GOTCHA, &["Save"]),
        ("A conflict", GOTCHA, OPPOSITE_GOTCHA, &["Replace"]),
        ("The same lesson", LESSON, LESSON, &["Save"]),
        ("A close lesson", LESSON, CLOSE_LESSON, &["Count a repeat"]),
    ] {
        let session = page.case(title);
        save(&session.world, old);
        ask(&mut page, &session, new, answers);
        page.cli("list");
    }

    let session = page.case("A rule in CLAUDE.md");
    let rule = "Install with pnpm, not npm. Run pnpm install.\n";
    session.world.write("CLAUDE.md", rule);
    ask(&mut page, &session, GOTCHA, &[]);
    ask(&mut page, &session, OPPOSITE_GOTCHA, &[]);

    let session = page.case("A draft that replaces a lesson");
    save(&session.world, GOTCHA);
    let draft = format!("{CLOSE_GOTCHA}\nreplace: {}", session.world.id_of("pnpm"));
    ask(&mut page, &session, &draft, &["Save"]);

    let session = page.case("A full file");
    session.world.write(PROJECT_GOTCHAS, bullets(50));
    ask(&mut page, &session, GOTCHA, &["Save"]);
    page.check("dialog_rivals");
}

#[test]
fn life_cycle() {
    let mut page = Page::default();
    let file = ".claude/skills/ship/gotchas.md";
    for (verb, field) in [
        ("retire", ""),
        ("promote", ""),
        ("promote", "\nto: claude-md"),
        ("promote", "\nto: guard"),
    ] {
        let session = page.case(&format!("{verb} {}", field.trim()));
        let world = session.world.skill(".claude/skills/ship");
        let id = world.write(file, PNPM_LESSON).id_of("pnpm");
        let draft = format!("[lessonbook {verb} {id}]{field}");
        ask(&mut page, &session, &draft, &["Save"]);
    }

    let session = page.case("The lesson is edited while the dialog is open");
    let id = session.world.write(file, "- Old\n").id_of("Old");
    let draft = format!("[lessonbook retire {id}]");
    let shown = session.dialog(&[&draft]);
    session.world.write(file, "- Old\n  - and edited\n");
    page.hook("Save", session.answer(&shown, &["Save"]));
    ask(&mut page, &session, &draft, &["Never"]);
    ask(&mut page, &session, &draft, &[]);

    let session = page.case("Claude runs one of our commands");
    for command in ["lessonbook undo", "lessonbook list"] {
        page.hook(command, session.before_bash(command));
    }
    page.check("dialog_life_cycle");
}
