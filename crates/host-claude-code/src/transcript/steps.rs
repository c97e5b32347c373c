//! A past session as the steps at which lessons could have stopped it.

use super::files;
use super::lines::{Lines, Offset};
use super::prefilter::{self, LineKind};
use super::typed::{self, UserText};
use super::wire::{Block, Record};
use crate::tool;
use bstr::ByteSlice;
use lessonbook_core::call::{Act, Happening, Step, ToolCall};
use lessonbook_core::event::{Outcome, Tool, mcp_server};
use std::io;
use std::path::Path;

/// The steps of one file, each with its time.
#[derive(Default)]
struct Steps {
    agent: u64,
    taken: Vec<(String, Step)>,
    /// What Claude last said, unless it has called a tool since.
    closing: Option<(String, Step)>,
}

pub fn of_session(main: &Path) -> io::Result<Vec<Step>> {
    let own = Steps::read(main, 0)?;
    let mut of_subagents = Vec::new();
    for (agent, path) in (1..).zip(files::of_subagents(main)) {
        // One that cannot be read spoils no other.
        of_subagents.extend(Steps::read(&path, agent).unwrap_or_default());
    }
    of_subagents.sort_by(|a, b| a.0.cmp(&b.0));
    let mut of_subagents = of_subagents.into_iter().peekable();
    let mut steps = Vec::new();
    let mut line = 1;
    for (time, step) in own {
        while let Some((_, earlier)) = of_subagents.next_if(|(other, _)| *other < time) {
            steps.push(Step { line, ..earlier });
        }
        line = step.line;
        steps.push(step);
    }
    steps.extend(of_subagents.map(|(_, step)| Step { line, ..step }));
    Ok(steps)
}

impl Steps {
    fn read(path: &Path, agent: u64) -> io::Result<Vec<(String, Step)>> {
        let mut steps = Self {
            agent,
            ..Self::default()
        };
        let mut offset = Offset::default();
        let mut lines = Lines::open(path, &mut offset)?;
        let mut is_a_transcript = false;
        while let Some((number, line)) = lines.next()? {
            match prefilter::at(line) {
                LineKind::NoEvent => {}
                LineKind::Success(id) => {
                    if let Some(call) = steps.note_result(id, None) {
                        note_original(call, line);
                    }
                }
                LineKind::Unknown => match Record::parse(&line.to_str_lossy()) {
                    Some(record) if !record.kind.is_empty() => steps.note(number, &record),
                    _ => continue,
                },
            }
            is_a_transcript = true;
        }
        if !is_a_transcript && offset.bytes > 0 {
            return Err(io::Error::other("it is not a transcript"));
        }
        steps.taken.extend(steps.closing);
        Ok(steps.taken)
    }

    fn note(&mut self, line: u64, record: &Record) {
        // A fork repeats the records of the session that it came from.
        if record.forked_from.is_present() {
            return;
        }
        let agent = self.agent.max(record.is_sidechain.is_true().into());
        let step = |what| {
            let branch = record.git_branch.text();
            let step = Step {
                line,
                agent,
                cwd: record.cwd.text_or_empty(),
                branch: branch.filter(|it| !it.is_empty() && it != "HEAD"),
                what,
            };
            (record.time(), step)
        };
        match (record.kind, record.text()) {
            // Nobody is sent back in `claude -p`.
            ("assistant", Some(text)) if agent == 0 && record.entrypoint.name() != "sdk-cli" => {
                let is_claudes = !record.is_api_error_message.is_true();
                self.closing = is_claudes.then(|| step(Happening::Finish(text)));
            }
            ("user", _) if record.is_compact_summary.is_true() => {
                self.taken.push(step(Happening::Compaction))
            }
            ("user", Some(text)) if agent == 0 => {
                let text = typed::classify(&text);
                let closing = self.closing.take();
                let is_interrupt = matches!(text, UserText::Interrupt);
                self.taken.extend(closing.filter(|_| !is_interrupt));
                if !matches!(text, UserText::Machine) && !record.is_meta.is_true() {
                    self.taken.push(step(Happening::Prompt));
                }
            }
            _ => {}
        }
        for block in record.blocks("tool_use") {
            let call = lessonbook_host::tool::call(block.id, block.name, block.input);
            let has_run = false;
            self.closing = None;
            self.taken.push(step(Happening::Call { call, has_run }));
        }
        let is_denied = record.tool_denial_kind.is_present();
        for block in record.blocks("tool_result").filter(|_| !is_denied) {
            let error = block.is_error.is_true().then_some(block);
            self.note_result(block.tool_use_id.as_bytes(), error);
        }
    }

    /// A command that failed has still run, but an edit that failed has changed nothing.
    fn note_result(&mut self, id: &[u8], error: Option<&Block>) -> Option<&mut ToolCall> {
        let has_started = |error: &Block| {
            let run = tool::flagged(Tool::Other, error.content.content_text(), String::new());
            matches!(run.outcome, Outcome::Failed | Outcome::TimedOut)
                && !tool::is_our_stop(&run.output)
        };
        for (_, step) in self.taken.iter_mut().rev() {
            if let Happening::Call { call, has_run } = &mut step.what
                && call.id.as_bytes() == id
            {
                let can_fail = call.script().is_some() || mcp_server(&call.name).is_some();
                *has_run = error.is_none_or(|error| can_fail && has_started(error));
                return Some(call);
            }
        }
        None
    }
}

/// The result of a Write has what the file held.
fn note_original(call: &mut ToolCall, result: &[u8]) {
    if let Act::Write(edits) = &mut call.act
        && let [edit] = &mut edits[..]
        && edit.old.is_none()
        && let Some(record) = Record::parse(&result.to_str_lossy())
    {
        edit.old = record.tool_use_result().get("originalFile").text();
    }
}
