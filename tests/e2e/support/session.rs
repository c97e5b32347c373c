use super::{GOTCHAS, HEALTH, KNOWLEDGE, LESSONBOOK, Ran, World, text};
use serde_json::{Value, json};
use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

pub const WORKSPACE_ERROR: &str =
    "Exit code 1\nnpm error Unsupported URL Type \"workspace:\": workspace:*";

/// Plays Claude Code: writes a transcript and calls the hooks.
#[derive(Clone)]
pub struct Session {
    pub world: World,
    pub id: String,
    pub transcript: PathBuf,
    pub skill: Option<String>,
}

fn unique() -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    format!("id{}", COUNT.fetch_add(1, Ordering::Relaxed))
}

fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut()
        .unwrap()
        .extend(more.as_object().cloned().unwrap_or_default());
    base
}

impl Session {
    pub fn new(world: &World, id: &str) -> Self {
        let path = format!("~/projects/-p/{id}.jsonl");
        world.write(&path, "");
        Self {
            world: world.clone(),
            id: id.to_owned(),
            transcript: world.path(&path),
            skill: None,
        }
    }

    pub fn under(&self, skill: &str) -> Self {
        Self {
            skill: Some(skill.to_owned()),
            ..self.clone()
        }
    }

    pub fn append(&self, text: &str) -> &Self {
        std::fs::create_dir_all(self.transcript.parent().unwrap()).unwrap();
        OpenOptions::new()
            .append(true)
            .create(true)
            .open(&self.transcript)
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
        self
    }

    pub fn record(&self, kind: &str, content: Value, more: Value) -> &Self {
        let record = json!({
            "type": kind,
            "uuid": unique(),
            "cwd": self.world.project,
            "timestamp": chrono::Utc::now().to_rfc3339(),
            "attributionSkill": self.skill, "message": {"content": content},
        });
        self.append(&format!("{}\n", merged(record, more)))
    }

    pub fn user(&self, words: &str) -> &Self {
        self.record("user", words.into(), Value::Null)
    }

    pub fn claude(&self, words: &str) -> &Self {
        self.record(
            "assistant",
            json!([{"type": "text", "text": words}]),
            Value::Null,
        )
    }

    pub fn tool(&self, name: &str, input: Value, output: &str, more: Value) -> &Self {
        let (id, is_error) = (unique(), output.starts_with("Exit code"));
        self.record(
            "assistant",
            json!([{"type": "tool_use", "id": id, "name": name, "input": input}]),
            Value::Null,
        );
        self.record(
            "user",
            json!([{
                "type": "tool_result",
                "tool_use_id": id,
                "content": output,
                "is_error": is_error,
            }]),
            more,
        )
    }

    /// It fails if `output` starts `Exit code`.
    pub fn bash(&self, command: &str, output: &str) -> &Self {
        self.tool("Bash", json!({"command": command}), output, Value::Null)
    }

    pub fn edit(&self, path: &str, new_text: &str) -> &Self {
        self.tool(
            "Edit",
            json!({"file_path": self.world.path(path), "new_string": new_text}),
            "updated",
            Value::Null,
        )
    }

    /// A turn in which npm fails and pnpm works.
    pub fn npm_trap(&self) -> &Self {
        self.user("Install it")
            .bash("npm install", WORKSPACE_ERROR)
            .bash("pnpm install", "Done")
            .claude("Installed.")
    }

    /// A turn in which `tool` is missing and another works.
    pub fn missing(&self, tool: &str) -> &Self {
        let error = format!("Exit code 127\nbash: {tool}: command not found");
        self.bash(&format!("{tool} {tool}.txt"), &error)
            .bash(&format!("g{tool} {tool}.txt"), "ok")
    }

    pub fn payload(&self, event: &str, more: Value) -> String {
        let base = json!({
            "session_id": self.id,
            "transcript_path": self.transcript,
            "cwd": self.world.project,
            "hook_event_name": event,
        });
        merged(base, more).to_string()
    }

    pub fn stop_with(&self, more: Value) -> Ran {
        self.world.run(GOTCHAS, &[], &self.payload("Stop", more))
    }

    pub fn stop(&self) -> Ran {
        self.stop_with(Value::Null)
    }

    pub fn knowledge_stop(&self) -> Ran {
        self.world
            .run(KNOWLEDGE, &[], &self.payload("Stop", Value::Null))
    }

    pub fn health(&self) -> Ran {
        self.world.run(
            HEALTH,
            &[],
            &self.payload("UserPromptSubmit", json!({"prompt": "hi"})),
        )
    }

    pub fn hook(&self, event: &str, more: Value) -> Ran {
        self.world
            .run(LESSONBOOK, &["hook"], &self.payload(event, more))
    }

    pub fn start(&self, source: &str) -> Ran {
        self.hook("SessionStart", json!({"source": source}))
    }

    /// Types a prompt.
    pub fn prompt(&self, words: &str) -> Ran {
        let ran = self.hook("UserPromptSubmit", json!({"prompt": words}));
        self.user(words);
        ran
    }

    pub fn slash(&self, name: &str, args: &str) -> Ran {
        self.hook(
            "UserPromptExpansion",
            json!({"command_name": name, "command_args": args}),
        )
    }

    pub fn before_bash(&self, command: &str) -> Ran {
        self.hook(
            "PreToolUse",
            json!({"tool_name": "Bash", "tool_input": {"command": command}}),
        )
    }

    pub fn after_bash(&self, command: &str, output: &str) -> Ran {
        let call = json!({"tool_name": "Bash", "tool_input": {"command": command}});
        match output.starts_with("Exit code") {
            true => self.hook("PostToolUseFailure", merged(call, json!({"error": output}))),
            false => self.hook(
                "PostToolUse",
                merged(
                    call,
                    json!({"tool_response": {"stdout": output, "stderr": ""}}),
                ),
            ),
        }
    }

    pub fn propose(&self, questions: &[&str]) -> Ran {
        let question = |text: &&str| {
            json!({
                "question": text,
                "header": "H",
                "options": [{"label": "A"}, {"label": "B"}],
            })
        };
        let input = json!({"questions": questions.iter().map(question).collect::<Vec<_>>()});
        self.hook(
            "PreToolUse",
            json!({"tool_name": "AskUserQuestion", "tool_use_id": "ask", "tool_input": input}),
        )
    }

    /// The questions as the user would see them.
    pub fn dialog(&self, questions: &[&str]) -> Vec<Value> {
        let reply = self.propose(questions).reply("hookSpecificOutput");
        reply["updatedInput"]["questions"]
            .as_array()
            .unwrap_or_else(|| panic!("{reply}"))
            .clone()
    }

    pub fn answer(&self, shown: &[Value], answers: &[&str]) -> Ran {
        let answers: serde_json::Map<String, Value> = shown
            .iter()
            .zip(answers)
            .map(|(asked, answer)| (text(&asked["question"]), json!(answer)))
            .collect();
        self.hook(
            "PostToolUse",
            json!({
                "tool_name": "AskUserQuestion",
                "tool_use_id": "ask",
                "tool_response": {"answers": answers},
            }),
        )
    }

    /// Proposes one draft and answers it. Returns what Claude is told.
    pub fn decide(&self, draft: &str, answer: &str) -> String {
        self.answer(&self.dialog(&[draft]), &[answer]).context()
    }
}
