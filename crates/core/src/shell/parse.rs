//! From a script's text to its simple commands.

use crate::shell::{Command, powershell};
use std::cell::RefCell;
use tree_sitter::{Node, Parser};

/// Longer scripts are files written through a here-document; their start says what they are.
pub(super) const LONGEST_SCRIPT: usize = 64 * 1024;
/// The walk is recursive, and must not overflow the stack.
const DEEPEST_NESTING: usize = 400;
/// Each `sh -c` costs another parse, and people do not nest more.
pub(super) const DEEPEST_SHELL: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// sh, bash and zsh. The simple commands of fish read the same.
    Posix,
    PowerShell,
}

/// The simple commands of `script` in order, those inside `$(…)` and `sh -c '…'` included.
pub fn parse(script: &str, dialect: Dialect) -> Vec<Command> {
    let script = &script[..script.floor_char_boundary(LONGEST_SCRIPT)];
    match dialect {
        Dialect::Posix => parse_nested(script, 0),
        Dialect::PowerShell => parse_nested(&powershell::as_posix(script), 0),
    }
}

fn parse_nested(script: &str, shell_depth: usize) -> Vec<Command> {
    thread_local!(static PARSER: RefCell<Parser> = RefCell::new(bash_parser()));
    // The grammar's C scanner hands characters to ASCII-only functions. Offsets are the same in
    // both texts.
    let ascii: Vec<u8> = script
        .bytes()
        .map(|byte| {
            if byte.is_ascii() && byte != 0 {
                byte
            } else {
                b'x'
            }
        })
        .collect();
    let Some(tree) = PARSER.with_borrow_mut(|parser| parser.parse(&ascii, None)) else {
        return Vec::new();
    };
    let mut walk = Walk {
        script,
        shell_depth,
        commands: Vec::new(),
        dir: None,
    };
    walk.visit(tree.root_node(), 0);
    walk.commands
}

fn bash_parser() -> Parser {
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_bash::LANGUAGE.into())
        .expect("the grammar is built for this tree-sitter");
    parser
}

struct Walk<'a> {
    script: &'a str,
    shell_depth: usize,
    commands: Vec<Command>,
    dir: Option<String>,
}

impl Walk<'_> {
    fn text(&self, node: Node) -> &str {
        self.script.get(node.byte_range()).unwrap_or_default()
    }

    fn visit(&mut self, node: Node, depth: usize) {
        if depth > DEEPEST_NESTING || node.child_count() == 0 {
            return;
        }
        match node.kind() {
            "command" => self.command(node, depth),
            "declaration_command" | "test_command" => {
                let words = self
                    .text(node)
                    .split_whitespace()
                    .map(str::to_owned)
                    .collect();
                self.commands.push(Command {
                    words,
                    dir: self.dir.clone(),
                    ..Command::default()
                });
                self.sequence(node, depth);
            }
            "subshell" | "command_substitution" | "process_substitution" => {
                let dir = self.dir.clone();
                let first = self.commands.len();
                self.sequence(node, depth);
                self.dir = dir;
                if node.kind() != "subshell" {
                    self.hide_status(first..self.commands.len());
                }
            }
            _ => self.sequence(node, depth),
        }
    }

    /// Visits the children, noting what each operator between them does to an exit status.
    fn sequence(&mut self, node: Node, depth: usize) {
        let in_sequence = matches!(
            node.kind(),
            "program" | "subshell" | "compound_statement" | "do_group"
        );
        let first = self.commands.len();
        let mut after_pipe = false;
        for child in node.children(&mut node.walk()) {
            let before = self.commands.len();
            match child.kind() {
                "|" | "|&" => {
                    after_pipe = true;
                    // A pipe after a here-document's start is a child of the redirect, not a
                    // sibling of its command.
                    self.hide_status(first.min(before.saturating_sub(1))..before);
                }
                "||" => {
                    self.hide_status(first..before);
                    if let Some(last) = self.commands[first..].last_mut() {
                        last.may_fail = true;
                    }
                }
                "file_redirect" if self.text(child).replace(' ', "") == "2>/dev/null" => {
                    if let Some(last) = self.commands.last_mut() {
                        last.may_fail = true;
                    }
                }
                _ if child.is_named() => {
                    self.visit(child, depth + 1);
                    for command in &mut self.commands[before..] {
                        command.reads_pipe |= after_pipe;
                    }
                    if in_sequence && self.commands.len() > before {
                        self.hide_status(first..before);
                    }
                }
                _ => {}
            }
        }
    }

    fn hide_status(&mut self, commands: std::ops::Range<usize>) {
        for command in &mut self.commands[commands] {
            command.status_hidden = true;
        }
    }

    fn command(&mut self, node: Node, depth: usize) {
        let mut command = Command {
            source: self.text(node).to_owned(),
            dir: self.dir.clone(),
            ..Command::default()
        };
        for child in node.named_children(&mut node.walk()) {
            match child.kind() {
                "variable_assignment" => command.env.push(self.text(child).to_owned()),
                "file_redirect" | "herestring_redirect" | "comment" => {}
                _ => command.words.push(self.unquoted(child)),
            }
            if child.named_child_count() > 0 {
                self.visit(child, depth + 1);
            }
        }
        if command.words.first().is_none_or(String::is_empty) {
            return;
        }
        if let Some(target) = command.changes_dir_to() {
            self.dir = Some(target.to_owned());
        }
        match command
            .inline_script()
            .filter(|_| self.shell_depth < DEEPEST_SHELL)
        {
            Some(script) => {
                let inner = parse_nested(script, self.shell_depth + 1);
                self.commands.push(command);
                self.commands.extend(inner);
            }
            None => self.commands.push(command),
        }
    }

    fn unquoted(&self, node: Node) -> String {
        let text = self.text(node);
        match node.kind() {
            "command_name" | "concatenation" => node
                .children(&mut node.walk())
                .map(|part| self.unquoted(part))
                .collect(),
            "raw_string" | "string" => text
                .get(1..text.len().saturating_sub(1))
                .unwrap_or_default()
                .to_owned(),
            "word" => text.trim_start_matches('\\').replace("\\ ", " "),
            _ => text.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(script: &str, dialect: Dialect) -> Vec<String> {
        parse(script, dialect)
            .iter()
            .map(|command| command.words.join("·"))
            .collect()
    }

    #[test]
    fn scripts_split_into_simple_commands() {
        for (script, expected) in [
            ("a&&b 'c d'|e>f", &["a", "b·c d", "e"][..]),
            ("echo \"npm install\" # npm ci", &["echo·npm install"]),
            ("cat <<'E'\nnpm install\nE\nls 한글", &["cat", "ls·한글"]),
            (
                "x=$(git rev-parse HEAD); for f in a; do rm $f; done",
                &["git·rev-parse·HEAD", "rm·$f"],
            ),
            ("bash -lc 'make test'", &["bash·-lc·make test", "make·test"]),
            ("'/a b/it'\\''s/tool' run", &["/a b/it's/tool·run"]),
        ] {
            assert_eq!(lines(script, Dialect::Posix), expected, "{script}");
        }
    }

    #[test]
    fn powershell_reads_as_the_same_commands() {
        let script = "Set-Location C:\\src; & .\\build.ps1 `\n -Fast 2>&1 | \
                      Select-Object -Last 5\ngit commit -m @'\nit's\n'@";
        let expected = [
            "Set-Location·C:/src",
            "./build.ps1·-Fast",
            "Select-Object·-Last·5",
            "git·commit·-m·text",
        ];
        assert_eq!(lines(script, Dialect::PowerShell), expected);
    }

    #[test]
    fn a_pipe_or_a_later_command_hides_a_status() {
        let hidden = |script| {
            parse(script, Dialect::Posix)
                .iter()
                .map(|c| c.status_hidden)
                .collect::<Vec<_>>()
        };
        assert_eq!(hidden("make 2>&1 | tail"), [true, false]);
        assert_eq!(hidden("make; echo done"), [true, false]);
        assert_eq!(hidden("make || true"), [true, false]);
        assert_eq!(hidden("cd x && make"), [false, false]);
    }

    #[test]
    fn cd_sets_the_directory_until_its_subshell_ends() {
        let commands = parse("(cd web && npm test); make", Dialect::Posix);
        assert_eq!(
            commands
                .iter()
                .map(|c| c.dir.as_deref())
                .collect::<Vec<_>>(),
            [None, Some("web"), None]
        );
    }

    #[test]
    fn deep_nesting_is_cut_short() {
        assert_eq!(
            lines(
                &format!("ls; {}x{}", "$(".repeat(5000), ")".repeat(5000)),
                Dialect::Posix
            )[0],
            "ls"
        );
    }
}
