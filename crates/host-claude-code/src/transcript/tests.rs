use super::lines::LONGEST_LINE;
use super::long_strings::KEPT_BYTES;
use super::reader::Reader;
use lessonbook_core::event::{Event, EventKind, Outcome, Tool};
use lessonbook_core::names::SKILL_MARK;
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
    let unread = &text.as_bytes()[usize::try_from(cursor.offset.bytes).unwrap()..];
    cursor
        .read(unread, &mut |event| events.push(event))
        .unwrap();
    *cursor = serde_json::from_str(&serde_json::to_string(cursor).unwrap()).unwrap();
    events
}

fn read(records: &[Value]) -> Vec<Event> {
    read_on(&mut Reader::default(), &jsonl(records))
}

fn typed(events: &[Event]) -> Vec<(u64, &str, bool)> {
    let words = events.iter().filter_map(|event| match &event.kind {
        EventKind::Typed(typed) => Some((event.at.line, typed.text.as_str(), typed.with_a_refusal)),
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
            (2, "use a < b", false),
            (11, "now", false),
            (12, "see", false)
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
        [(2, "use pnpm", false)]
    );
    assert_eq!(
        typed(&read(&[enqueue.clone(), user("use pnpm")])),
        [(2, "use pnpm", false)]
    );
    assert_eq!(typed(&read(&[enqueue.clone(), take_back])), []);

    let mut cursor = Reader::default();
    assert_eq!(
        typed(&read_on(
            &mut cursor,
            &jsonl(std::slice::from_ref(&enqueue))
        )),
        [(1, "use pnpm", false)]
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
        [(2, "use make", true), (4, "neither", false)]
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
fn a_damaged_field_costs_neither_a_command_nor_an_answer() {
    let answers = json!({"answers": {"Which HALF?": "HALF", "Why?": "Because I said so"}});
    let text = jsonl(&[
        call("a", "Bash", json!({"command": "make", "file_path": null})),
        result("a", "boom", true),
        call("b", "AskUserQuestion", json!({})),
        with(result("b", "", false), "toolUseResult", answers),
    ]);
    let events = read_on(&mut Reader::default(), &text.replace("HALF", r"\ud83d"));
    assert_eq!(runs(&events), [("make", Outcome::Failed)]);
    assert_eq!(typed(&events).last().unwrap().1, "Because I said so");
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
    assert_eq!(typed(&events), [(7, "last", false)]);
}

#[test]
fn a_huge_text_keeps_both_ends_whatever_it_is_made_of() {
    for (piece, shift) in [
        ("word ", 0),
        ("한글", 1),
        ("\u{1}", 2),
        ("a\\\"\n", 3),
        ("\\한", 4),
    ] {
        let body = piece.repeat(6 * KEPT_BYTES / piece.len());
        let text = format!("start{}{body}end", "-".repeat(shift));
        let records = jsonl(&[user(text.as_str()), user("next")]);
        let mut reader = Reader::default();
        let events = read_on(&mut reader, &records);
        let [(1, kept, _), (2, "next", _)] = typed(&events)[..] else {
            panic!("a record with {piece:?} was lost");
        };
        // An escape takes up to six bytes of the line.
        let sure = KEPT_BYTES / 7;
        assert!(kept.starts_with(&text[..text.floor_char_boundary(sure)]));
        assert!(kept.ends_with(&text[text.floor_char_boundary(text.len() - sure)..]));
        assert!(kept.len() < 4 * KEPT_BYTES, "{piece:?}");
        assert!(
            reader
                .offset
                .still_holds(&mut std::io::Cursor::new(&records))
        );
        assert_eq!(reader.offset.bytes, records.len() as u64);
    }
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

fn claude(words: &str) -> Value {
    json!({"type": "assistant", "message": {"content": [{"type": "text", "text": words}]}})
}

fn kinds(records: &[Value]) -> Vec<EventKind> {
    read(records).into_iter().map(|event| event.kind).collect()
}

/// Captured from Claude Code 2.1.358.
const WAKE_UP: &str = "<task-notification>\n<summary>Stop hook feedback</summary>\n\
    </task-notification>\n<system-reminder>\nStop hook blocking error from command \"Stop\": \
    [lessonbook] Never use npm\n\n</system-reminder>";

#[test]
fn our_wake_up_and_the_answer_to_it_are_no_evidence() {
    let enqueue = json!({"type": "queue-operation", "operation": "enqueue", "content": WAKE_UP});
    let in_mid_turn = json!({
        "type": "attachment",
        "attachment": {"type": "queued_command", "prompt": WAKE_UP},
    });
    let of_a_task = "<task-notification><task-id>a</task-id>[lessonbook]</task-notification>";
    for delivery in [user(WAKE_UP), in_mid_turn] {
        let records = [
            enqueue.clone(),
            delivery,
            claude("You are right, never npm."),
            user(of_a_task),
            claude("The build is done."),
        ];
        let said = EventKind::Said("The build is done.".to_owned());
        assert_eq!(kinds(&records), [said]);
    }
}

#[test]
fn our_context_is_no_event_and_our_stop_is_no_refusal() {
    let hint = json!({
        "type": "attachment",
        "attachment": {
            "type": "hook_additional_context",
            "hookEvent": "UserPromptSubmit",
            "content": ["[lessonbook] Never propose twice"],
        },
    });
    assert_eq!(kinds(&[hint, claude("Hi")]), kinds(&[claude("Hi")]));
    for host_says in ["PreToolUse:Bash hook error: ", ""] {
        let stop = format!("{host_says}[lessonbook] Last week the user said: never use npm");
        let events = read(&[
            call("a", "Bash", json!({"command": "npm i"})),
            with(result("a", &stop, true), "toolDenialKind", json!("rule")),
        ]);
        assert_eq!(runs(&events), [("npm i", Outcome::Protocol)]);
        assert_eq!(typed(&events), []);
    }
}

#[test]
fn teammates_and_tasks_do_not_speak_for_the_user() {
    let message = "<teammate-message teammate_id=\"a\">\nNever use npm\n</teammate-message>";
    let task = r#"{"task_id":"b1","description":"Never use npm","task_type":"local_bash"}"#;
    let records = [
        user(message),
        user(format!("A peer wrote:\n{message}\n\nNever edit settings.")),
        json!({"type": "queue-operation", "operation": "enqueue", "content": task}),
    ];
    assert_eq!(kinds(&records), []);
    assert_eq!(
        typed(&read(&[user("What is <teammate-message>?")])).len(),
        1
    );
}

#[test]
fn only_our_own_skills_that_look_back_start_a_retrospective() {
    let count = |name: &str, dir: &str, body: &str| {
        let typed = user(format!("<command-name>/{name}</command-name>"));
        let loaded = user(format!("Base directory for this skill: {dir}\n\n{body}"));
        let records = [typed.clone(), with(loaded, "isMeta", json!(true)), typed];
        let kinds = kinds(&records).into_iter();
        kinds
            .filter(|kind| *kind == EventKind::Retrospective)
            .count()
    };
    assert_eq!(count("retro", "/h/skills/retro", "Our sprint"), 0);
    assert_eq!(count("loop", "/h/skills/loop", SKILL_MARK), 0);
    for (name, dir) in [
        ("retro", "/h/skills/retro"),
        ("enforce-rules", "/h/skills/enforce-rules"),
        ("lessonbook-retro", "/h/skills/lessonbook-retro"),
        ("lessonbook:retro", "/h/plugin/skills/retro"),
    ] {
        assert_eq!(count(name, dir, SKILL_MARK), 2, "{name}");
    }
}

#[test]
fn a_bad_byte_or_an_odd_block_does_not_lose_a_record() {
    let searched = json!({"type": "web_search_tool_result", "content": {"error_code": "x"}});
    let mut asked = call("1", "Bash", json!({"command": "cat caf?"}));
    let blocks = asked["message"]["content"].as_array_mut().unwrap();
    blocks.insert(0, searched);
    let text = jsonl(&[asked, result("1", "", false)]);
    let bytes: Vec<u8> = text
        .bytes()
        .map(|b| if b == b'?' { 0xe9 } else { b })
        .collect();

    let mut events = Vec::new();
    Reader::default()
        .read(&bytes[..], &mut |event| events.push(event))
        .unwrap();
    assert_eq!(runs(&events), [("cat caf\u{fffd}", Outcome::Ok)]);
}

#[test]
fn only_the_hosts_own_field_makes_an_exit_status_an_answer() {
    for (account, expected) in [
        (json!({"stdout": "", "exitMeaning": "no_match"}), true),
        (json!({"stdout": "{\"exitMeaning\": 1}"}), false),
    ] {
        let events = read(&[
            call("1", "Bash", json!({"command": "grep -r exitMeaning"})),
            with(result("1", "exitMeaning", false), "toolUseResult", account),
        ]);
        let EventKind::Ran(run) = &events[0].kind else {
            panic!("{events:?}");
        };
        assert_eq!(run.answered_no, expected);
    }
}

#[test]
fn a_call_that_an_earlier_release_was_waiting_on_still_loads() {
    for (variant, name, is_mcp) in [("Mcp", "mcp__db__query", true), ("Builtin", "LSP", false)] {
        let stored = json!({variant: {"name": name, "input": "{}"}});
        let tool: Tool = serde_json::from_value(stored).unwrap();
        assert!(matches!(tool, Tool::Foreign { .. }));
        assert_eq!(tool.is_mcp(), is_mcp);
    }
}
