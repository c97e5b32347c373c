//! A lesson's `On command` line.

use crate::shell::command::program_name;
use crate::shell::{Command, Dialect, Invocation, parse};

/// Matches a command that starts with the same program and subcommands, and has the same options
/// anywhere after them.
#[derive(Debug)]
pub struct CommandPattern(Command);

impl CommandPattern {
    /// `None` unless `text` is one command, which a `cd` may precede.
    pub fn new(text: &str) -> Option<Self> {
        let mut commands = parse(text, Dialect::Posix)
            .into_iter()
            .filter(|command| command.changes_dir_to().is_none());
        commands
            .next()
            .filter(|_| commands.next().is_none())
            .map(Self)
    }

    /// False only if the trigger `text` cannot match the lower-cased script. It spares almost every
    /// call a parse.
    pub fn could_match(text: &str, lower_script: &str) -> bool {
        let is_plain = |word: &&str| {
            word.bytes()
                .all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b"-_:".contains(&b))
        };
        text.split_ascii_whitespace()
            .filter(is_plain)
            .all(|word| word == "cd" || lower_script.contains(word))
            || text.starts_with("cd ")
    }

    pub fn matches(&self, commands: &[Command]) -> bool {
        let has_env = |command: &Command| self.0.env.iter().all(|pair| command.env.contains(pair));
        commands.iter().any(|command| {
            has_env(command) && command.layers().any(|layer| self.matches_layer(layer))
        })
    }

    fn matches_layer(&self, layer: Invocation) -> bool {
        let program = &self.0.words[0];
        let args = &self.0.words[1..];
        // `./gradlew` and `.venv/bin/pytest` are the usual fixes for `gradle` and `pytest`, not
        // cases of them.
        let typed = layer.typed_program();
        let is_local =
            |word: &str| word.contains('/') && (!word.starts_with('/') || word.contains("env/"));
        if program_name(program) != layer.program() || is_local(program) != is_local(typed) {
            return false;
        }
        let leading = args.iter().take_while(|arg| !arg.starts_with('-')).count();
        layer.operands().iter().take(leading).eq(&args[..leading])
            && args[leading..].iter().all(|arg| layer.has_arg(arg))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triggers_match_leading_words_not_substrings() {
        for (trigger, script, expected) in [
            ("npm install", "cd x && CI=1 npm install -D y", true),
            ("npm install", "sudo /usr/bin/npm install 2>&1 | tail", true),
            ("npm install", "bash -c 'npm install'", true),
            ("npm install", "pnpm install", false),
            ("npm install", "echo \"npm install\"", false),
            ("npm install", "npm run install", false),
            ("npm install", "git commit -m 'npm install'", false),
            ("git push", "git -C x push", true),
            ("git push --force", "git push origin main --force", true),
            ("git push --force", "git push --force-with-lease", false),
            (
                "gh pr create --label docs",
                "gh pr create -t x --label=docs",
                true,
            ),
            ("timeout", "timeout 5 make", true),
            ("rtk bun", "rtk git status && bun test", false),
            ("pytest", "uv run pytest", false),
            ("pytest", ".venv/bin/pytest", false),
            ("./build.sh", "./build.sh fast", true),
        ] {
            let matched = CommandPattern::new(trigger)
                .unwrap()
                .matches(&parse(script, Dialect::Posix));
            assert_eq!(matched, expected, "{trigger} on {script}");
            assert!(
                !matched || CommandPattern::could_match(trigger, &script.to_lowercase()),
                "{trigger} on {script}"
            );
        }
    }

    #[test]
    fn a_trigger_is_one_command() {
        assert!(CommandPattern::new("").is_none());
        assert!(CommandPattern::new("make && make install").is_none());
    }
}
