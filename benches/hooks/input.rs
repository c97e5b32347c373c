//! Generated transcripts and lessons.

use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const SMALLEST_TRANSCRIPT: u64 = 50_000_000;
pub const COMMAND: &str = "cd crates/export && cargo test 2>&1 | tail -40";

pub fn passing_tests() -> String {
    let lines: String = (0..36)
        .map(|number| format!("test export::writes_row_{number} ... ok\n"))
        .collect();
    lines + "\ntest result: ok. 36 passed; 0 failed; 0 ignored; finished in 0.42s"
}

fn record(id: &str, kind: &str, content: Value, result: Value) -> String {
    let record = json!({
        "parentUuid": null, "isSidechain": false, "cwd": "/bench/project", "type": kind, "message": {"role": kind, "content": content},
        "uuid": format!("{kind}-{id}"), "timestamp": "2026-01-01T00:00:00.000Z", "toolUseResult": result,
    });
    format!("{record}\n")
}

fn tool(id: &str, name: &str, input: Value, output: &str) -> String {
    let result = json!([{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": output.starts_with("Exit code")}]);
    record(
        id,
        "assistant",
        json!([{"type": "tool_use", "id": id, "name": name, "input": input}]),
        Value::Null,
    ) + &record(id, "user", result, json!({"stdout": output}))
}

/// A prompt, a read, an edit, a passing test run and a reply.
pub fn ordinary_turn(number: usize) -> String {
    let source: String = (0..120)
        .map(|line| {
            format!("{line}\t    let row_{line} = table.get(\"column\").unwrap_or_default();\n")
        })
        .collect();
    let (id, file) = (
        |step| format!("{number}-{step}"),
        format!("/bench/project/src/part_{}.rs", number % 7),
    );
    let reply =
        "I added the column to the export and kept the header in step with it. The tests pass.";
    [
        record(
            &id(0),
            "user",
            json!("Add the next column to the export, and run the tests"),
            Value::Null,
        ),
        tool(&id(1), "Read", json!({"file_path": file}), &source),
        tool(
            &id(2),
            "Edit",
            json!({"file_path": file, "old_string": &source[..400], "new_string": &source[..500]}),
            "Updated.",
        ),
        tool(
            &id(3),
            "Bash",
            json!({"command": COMMAND}),
            &passing_tests(),
        ),
        record(
            &id(4),
            "assistant",
            json!([{"type": "text", "text": reply}]),
            Value::Null,
        ),
    ]
    .concat()
}

/// A missing command and its way round. There are 40 different ones.
pub fn trap(number: usize) -> String {
    let name = format!("tool{}", number % 40);
    tool(
        &format!("t{number}"),
        "Bash",
        json!({"command": format!("{name} input")}),
        &format!("Exit code 127\nbash: {name}: command not found"),
    ) + &tool(
        &format!("f{number}"),
        "Bash",
        json!({"command": format!("npx {name} input")}),
        "Done",
    )
}

pub fn generate_sessions(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let write = |session: usize| {
        let turns = (session * 25..(session + 1) * 25).map(|turn| {
            ordinary_turn(turn)
                + &if turn % 10 == 0 {
                    trap(turn / 10)
                } else {
                    String::new()
                }
        });
        let path = folder.join(format!("{session}.jsonl"));
        fs::write(&path, turns.collect::<String>()).map(|()| path)
    };
    (0..100).map(write).collect()
}

pub fn transcripts_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "subagents");
    let paths = entries
        .map(|entry| Ok(entry?.into_path()))
        .collect::<io::Result<Vec<_>>>()?;
    let found: Vec<PathBuf> = paths
        .into_iter()
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "jsonl")
        })
        .collect();
    if found.is_empty() {
        Err(io::Error::other(format!(
            "{} has no .jsonl file",
            folder.display()
        )))
    } else {
        Ok(found)
    }
}

/// Joins the sessions, as often as it takes to reach 50 MB and then `times` over. Returns the size.
pub fn join(sessions: &[PathBuf], times: usize, target: &Path) -> io::Result<u64> {
    let once = sessions
        .iter()
        .map(|session| Ok(session.metadata()?.len() + 1))
        .sum::<io::Result<u64>>()?;
    let mut joined = File::create(target)?;
    for session in sessions
        .iter()
        .cycle()
        .take(sessions.len() * times * SMALLEST_TRANSCRIPT.div_ceil(once) as usize)
    {
        io::copy(&mut File::open(session)?, &mut joined)?;
        joined.write_all(b"\n")?;
    }
    joined.sync_all()?;
    Ok(joined.metadata()?.len())
}

/// Ten lessons a skill, each with both triggers.
pub fn write_lessons(skills: &Path, count: usize) -> io::Result<()> {
    for skill in 0..count {
        let lesson = |nth: usize| {
            let (program, number) = (
                ["cargo", "git", "npm", "docker", "make"][nth % 5],
                skill * 10 + nth,
            );
            format!(
                "- **Prepare before task{number}**\n  - What happens: task{number} stops half way\n  - How to fix: Run prepare{number} first\n  \
                 - Prevention: Read the task's page\n  - On command: `{program} task{number}`\n  - On error: `task{number} is not prepared`\n  - Recorded: 2026-01-01\n"
            )
        };
        fs::create_dir_all(skills.join(format!("skill-{skill}")))?;
        fs::write(
            skills.join(format!("skill-{skill}/gotchas.md")),
            (0..10).map(lesson).collect::<String>(),
        )?;
    }
    Ok(())
}
