//! A lesson as far as deciding needs it.

use crate::{File, Globs, Known};
use lessonbook_format::{Guard, Role, TriggerKind, Triggers};
use lessonbook_shell::{CommandTrigger, ScriptPattern};
use lessonbook_text::nfc;
use std::sync::OnceLock;

pub struct Rule {
    /// The lesson's.
    pub id: String,
    pub is_personal: bool,
    pub triggers: Triggers,
    pub(crate) lines: Vec<Line>,
}

/// One line of a lesson. Its values are compiled when they are first needed.
pub(crate) struct Line {
    pub kind: TriggerKind,
    pub values: Vec<String>,
    is_of_a_guard: bool,
    globs: OnceLock<Globs>,
    commands: OnceLock<Vec<Known<CommandTrigger>>>,
    patterns: OnceLock<Known<Vec<ScriptPattern>>>,
}

impl Rule {
    pub fn new(id: String, is_personal: bool, triggers: Triggers) -> Self {
        let line = |kind| Line {
            kind,
            values: Vec::from_iter(triggers.get(kind).iter().map(|value| nfc(value).into())),
            is_of_a_guard: triggers.guard.is_some() && kind == TriggerKind::OnCommand,
            globs: OnceLock::new(),
            commands: OnceLock::new(),
            patterns: OnceLock::new(),
        };
        let lines = triggers.kinds().map(line).collect();
        Self {
            id,
            is_personal,
            triggers,
            lines,
        }
    }

    pub fn guard(&self) -> Option<Guard> {
        self.triggers.guard
    }

    pub fn is_conditional(&self) -> bool {
        self.triggers.has(Role::Condition)
    }

    pub fn has(&self, kind: TriggerKind) -> bool {
        self.line(kind).is_some()
    }

    /// Whether it tests each line that a write adds.
    pub fn tests_lines(&self) -> bool {
        self.has(TriggerKind::IfMatch) || self.has(TriggerKind::UnlessMatch)
    }

    /// Whether it has something to say about a write that is only found afterwards.
    pub fn watches_files(&self) -> bool {
        self.has(TriggerKind::OnFile) && (self.is_conditional() || self.guard().is_some())
    }

    /// Whether its `On file` matches.
    pub fn concerns(&self, file: &File) -> bool {
        self.line(TriggerKind::OnFile)
            .is_some_and(|line| line.globs().matches(file))
    }

    pub(crate) fn line(&self, kind: TriggerKind) -> Option<&Line> {
        self.lines.iter().find(|line| line.kind == kind)
    }
}

impl Line {
    pub fn globs(&self) -> &Globs {
        self.globs.get_or_init(|| Globs::new(&self.values))
    }

    /// Each with its value.
    pub fn commands(&self) -> impl Iterator<Item = (&str, &Known<CommandTrigger>)> {
        let compile = |value: &String| Ok(CommandTrigger::new(value)?.guarding(self.is_of_a_guard));
        let compile_all = || self.values.iter().map(compile).collect();
        let commands = self.commands.get_or_init(compile_all);
        self.values.iter().map(String::as_str).zip(commands)
    }

    pub fn patterns(&self) -> Known<&[ScriptPattern]> {
        let compile = || self.values.iter().map(|value| pattern(value)).collect();
        Ok(self.patterns.get_or_init(compile).as_deref()?)
    }

    /// Its first value, for a sentence.
    pub fn example(&self) -> String {
        lessonbook_text::code_span(&self.values[0])
    }
}

pub(crate) fn pattern(value: &str) -> Known<ScriptPattern> {
    let source = ScriptPattern::source_in(value);
    ScriptPattern::new(source.ok_or("give a regular expression between slashes, as in /text/")?)
}
