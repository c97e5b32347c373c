use super::lines::LONGEST_LINE;
use super::reader::Reader;
use lessonbook_core::event::Event;
use lessonbook_core::event::{EventKind, Outcome, Tool, Via};
use serde_json::{Value, json};

fn user(content: impl Into<Value>) -> Value {
    json!({"type": "user", "message": {"content": content.into()}})
}

fn call(id: &str, name: &str, input: Value) -> Value {
    json!({
        "type": "assistant",
        "message": {"content": [{"type": "tool_use", "id": id, "name": name, "input": input}]},
    })
}

fn result(id: &str, text: &str, is_error: bool) -> Value {
    user(json!([{"type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error}]))
}

fn with(mut record: Value, key: &str, value: Value) -> Value {
    record[key] = value;
    record
}

fn jsonl(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

/// Reads on from `cursor`, which goes through its saved form as it does between hook calls.
fn read_on(cursor: &mut Reader, text: &str) -> Vec<Event> {
    let mut events = Vec::new();
    let unread = &text.as_bytes()[usize::try_from(cursor.bytes_read()).unwrap()..];
    cursor
        .read(unread, &mut |event| events.push(event))
        .unwrap();
    *cursor = serde_json::from_str(&serde_json::to_string(cursor).unwrap()).unwrap();
    events
}

fn read(records: &[Value]) -> Vec<Event> {
    read_on(&mut Reader::default(), &jsonl(records))
}

fn typed(events: &[Event]) -> Vec<(u64, &str, Via)> {
    let words = events.iter().filter_map(|event| match &event.kind {
        EventKind::Typed(typed) => Some((event.at.line, typed.text.as_str(), typed.via)),
        _ => None,
    });
    words.collect()
}

fn runs(events: &[Event]) -> Vec<(&str, Outcome)> {
    let shell_runs = events.iter().filter_map(|event| match &event.kind {
        EventKind::Ran(lessonbook_core::event::ToolRun {
            tool: Tool::Shell { command, .. },
            outcome,
            ..
        }) => Some((command.as_str(), *outcome)),
        _ => None,
    });
    shell_runs.collect()
}

#[test]
fn only_typed_text_is_the_users() {
    let events = read(&[
        user("<task-notification>No, that approach was wrong</task-notification>"),
        user("<system-reminder>never</system-reminder>use a < b"),
        with(user("skill body"), "isMeta", json!(true)),
        with(user("summary"), "isCompactSummary", json!(true)),
        with(user("subtask"), "isSidechain", json!(true)),
        with(user("ping"), "origin", json!({"kind": "channel"})),
        user("Stop hook feedback:\nthe build failed"),
        user("<bash-input>ls</bash-input>"),
        user("Implement the following plan:\nNever use npm"),
        user("<command-name>/compact</command-name><command-args>keep all</command-args>"),
        user(
            "<command-message>ship</command-message><command-name>/ship</command-name>\
             <command-args>now</command-args>",
        ),
        user(json!([{"type": "image"}, {"type": "text", "text": "see"}])),
    ]);
    assert_eq!(
        typed(&events),
        [
            (2, "use a < b", Via::Prompt),
            (11, "now", Via::Prompt),
            (12, "see", Via::Prompt)
        ]
    );
}

#[test]
fn a_queued_prompt_counts_once_however_it_is_delivered() {
    let enqueue = json!({"type": "queue-operation", "operation": "enqueue", "content": "use pnpm"});
    let attachment = json!({
        "type": "attachment",
        "attachment": {"type": "queued_command", "prompt": "use pnpm"},
    });
    let take_back = json!({"type": "queue-operation", "operation": "popAll"});
    assert_eq!(
        typed(&read(&[enqueue.clone(), attachment])),
        [(2, "use pnpm", Via::Queue)]
    );
    assert_eq!(
        typed(&read(&[enqueue.clone(), user("use pnpm")])),
        [(2, "use pnpm", Via::Prompt)]
    );
    assert_eq!(typed(&read(&[enqueue.clone(), take_back])), []);

    let mut cursor = Reader::default();
    assert_eq!(
        typed(&read_on(
            &mut cursor,
            &jsonl(std::slice::from_ref(&enqueue))
        )),
        [(1, "use pnpm", Via::Queue)]
    );
    assert_eq!(
        typed(&read_on(&mut cursor, &jsonl(&[enqueue, user("use pnpm")]))),
        []
    );
}

#[test]
fn refusals_and_answers_carry_the_users_words_but_answers_to_us_do_not() {
    let answered = json!({
        "answers": {"Which?": "neither", "[lessonbook gotcha] x": "never do that"},
        "questions": [],
    });
    let events = read(&[
        call("a", "Bash", json!({"command": "npm test"})),
        result(
            "a",
            "The user doesn't want to proceed. To tell you how to proceed, the user said:\n\
             use make",
            true,
        ),
        call("b", "AskUserQuestion", json!({"questions": []})),
        with(result("b", "answered", false), "toolUseResult", answered),
    ]);
    assert_eq!(
        typed(&events),
        [(2, "use make", Via::Refusal), (4, "neither", Via::Answer)]
    );
    assert_eq!(runs(&events), [("npm test", Outcome::Refused)]);
}

#[test]
fn results_find_their_calls_by_id_and_across_reads() {
    let records = [
        call("a", "Bash", json!({"command": "one"})),
        call("b", "Bash", json!({"command": "API_TOKEN=abc123 two"})),
        call("c", "Bash", json!({"command": "three"})),
        result(
            "c",
            "<tool_use_error>Sibling tool call errored</tool_use_error>",
            true,
        ),
        result("b", "Command running in background with ID: x", false),
        result("a", "Exit code 1", true),
        user(
            "<task-notification><tool-use-id>b</tool-use-id>\
             <status>failed</status></task-notification>",
        ),
    ];
    let mut cursor = Reader::default();
    assert_eq!(
        runs(&read_on(&mut cursor, &jsonl(&records[..4]))),
        [("three", Outcome::Protocol)]
    );
    let two = "API_TOKEN=[REDACTED] two";
    let rest = read_on(&mut cursor, &jsonl(&records));
    assert_eq!(
        runs(&rest),
        [
            (two, Outcome::Backgrounded),
            ("one", Outcome::Failed),
            (two, Outcome::Failed)
        ]
    );
}

#[test]
fn damage_costs_only_its_own_line() {
    let failure = result("a", "boom HALF", true)
        .to_string()
        .replace("HALF", r"\ud83d");
    let huge = user("x".repeat(LONGEST_LINE + 9));
    let start = jsonl(&[
        call("a", "Bash", json!({"command": "make"})),
        json!({"type": "new", "message": 1}),
        huge,
    ]);
    let text = format!(
        "\u{feff}{start}{{broken\n{}\n{failure}\r\n{}",
        "[".repeat(100_000),
        user("last")
    );
    let events = read_on(&mut Reader::default(), &text);
    assert_eq!(runs(&events), [("make", Outcome::Failed)]);
    assert_eq!(typed(&events), [(7, "last", Via::Prompt)]);
}

#[test]
fn reading_in_two_parts_gives_the_same_events_wherever_the_cut_is() {
    let text = jsonl(&[
        user("one}"),
        call("a", "Bash", json!({"command": "make"})),
        result("a", "ok", false),
        user("two"),
    ]);
    let whole = read_on(&mut Reader::default(), &text);
    for cut in 0..text.len() {
        let mut cursor = Reader::default();
        assert_eq!(
            [
                read_on(&mut cursor, &text[..cut]),
                read_on(&mut cursor, &text)
            ]
            .concat(),
            whole,
            "cut at {cut}"
        );
    }
}

#[test]
fn a_skill_is_active_until_the_next_prompt() {
    let loaded = |dir: &str| {
        with(
            user(format!("Base directory for this skill: {dir}\n\nBody")),
            "isMeta",
            json!(true),
        )
    };
    let run = [
        call("r", "Bash", json!({"command": "x"})),
        result("r", "", false),
    ];
    let invoke = |name: &str| {
        [
            call("s", "Skill", json!({"skill": name})),
            result("s", "Launching", false),
        ]
    };
    let active = |records: &[&[Value]]| {
        read(&records.concat())
            .pop()
            .unwrap()
            .skill
            .map(|skill| skill.name)
    };
    assert_eq!(
        active(&[&invoke("alias"), &[loaded("/h/skills/ship")], &run]).as_deref(),
        Some("ship")
    );
    let cached = loaded("/h/plugins/cache/market/plug/1.0/skills/ship");
    assert_eq!(
        active(&[&invoke("ship"), &[cached], &run]).as_deref(),
        Some("plug:ship")
    );
    assert_eq!(
        active(&[&[
            with(run[0].clone(), "attributionSkill", json!("a")),
            run[1].clone()
        ]])
        .as_deref(),
        Some("a")
    );
    assert_eq!(active(&[&invoke("ship"), &[user("next")], &run]), None);
}
