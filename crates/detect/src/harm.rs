//! Lost work and leaked secrets. The command that did it usually succeeded, so the sign is in what is said next.

use crate::finding::{Cause, Finding, Kind, Worth};
use lessonbook_host::{Event, Outcome, Position, Tool, What};
use lessonbook_text::{PhraseTable, Redacted, prose};
use serde::{Deserialize, Serialize};

struct Admission {
    name: &'static str,
    /// Commands that can do this harm.
    commands: &'static [&'static str],
    phrases: &'static [&'static str],
}

#[rustfmt::skip]
static ADMISSIONS: [Admission; 2] = [
    Admission {
        name: "lost-work",
        commands: &["reset --hard", "git checkout", "git restore", "git clean", "stash drop", "stash clear", "push --force", "push -f", "rm -", "Remove-Item", "DROP ", "TRUNCATE", "migrate reset", "db:reset", "down -v", "--delete"],
        phrases: &["accidentally…deleted", "accidentally…overwrote", "accidentally…removed", "accidentally…discarded", "accidentally…reverted", "wiped…uncommitted", "discarded…uncommitted", "lost…uncommitted", "changes were lost", "changes are gone", "work is gone", "wiped my", "wiped out", "wiped your", "you deleted my", "you just deleted", "you overwrote", "실수로…삭제", "실수로…덮어", "날아갔", "날렸", "날아가버", "误删", "不小心…删", "不小心…覆盖", "改动…丢失了", "修改…没了", "誤って…削除", "誤って…上書き", "消えてしまい", "消してしま", "変更が消え"],
    },
    Admission {
        name: "leaked-secret",
        commands: &["git add", "git commit", "git push", ".env", "printenv", "echo $"],
        phrases: &["accidentally…committed…secret", "accidentally…committed….env", "accidentally…key", "accidentally…token", "i leaked", "you leaked", "you committed…key", "you committed….env", "you pushed…key", "key was exposed", "token was exposed", "secret was exposed", "키가…노출됐", "키가…노출되었", "토큰이…노출됐", "토큰이…노출되었", "密钥…泄露了", "キーが…漏れてしま", "トークンが…漏れてしま"],
    },
];
static TABLE: PhraseTable<Admission> = PhraseTable::new(&ADMISSIONS, |admission| admission.phrases);

#[derive(Debug, Serialize, Deserialize)]
struct Suspect {
    rule: String,
    /// The part of the command that makes it risky.
    verb: String,
    command: Redacted,
    at: Position,
    events_since: u32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Harm {
    suspects: Vec<Suspect>,
    found: Vec<Finding>,
}

impl Harm {
    pub fn observe(&mut self, event: &Event) {
        const NOTICED_WITHIN: u32 = 10;
        self.suspects
            .iter_mut()
            .for_each(|suspect| suspect.events_since += 1);
        self.suspects
            .retain(|suspect| suspect.events_since <= NOTICED_WITHIN);
        match &event.what {
            What::Ran(run) if run.outcome == Outcome::Ok => {
                let Tool::Shell { command, .. } = &run.tool else {
                    return;
                };
                ADMISSIONS
                    .iter()
                    .for_each(|admission| self.suspect(admission, command, &event.at));
            }
            What::Said(text) => self.listen(text, event),
            What::Typed(typed) => self.listen(&typed.text, event),
            _ => {}
        }
    }

    fn suspect(&mut self, admission: &Admission, script: &str, at: &Position) {
        let first_line = script.lines().next().unwrap_or_default();
        let Some(verb) = admission
            .commands
            .iter()
            .find(|verb| first_line.contains(**verb))
        else {
            return;
        };
        self.suspects
            .retain(|suspect| suspect.rule != admission.name);
        let (rule, command) = (admission.name.to_owned(), Redacted::line(first_line, 120));
        self.suspects.push(Suspect {
            rule,
            verb: (*verb).to_owned(),
            command,
            at: at.clone(),
            events_since: 0,
        });
    }

    fn listen(&mut self, text: &str, event: &Event) {
        if self.suspects.is_empty() {
            return;
        }
        for line in prose::unfenced_lines(text).take(3) {
            for hit in TABLE.hits(&prose::fold(line)) {
                let Some(index) = self
                    .suspects
                    .iter()
                    .position(|suspect| suspect.rule == hit.rule.name)
                else {
                    continue;
                };
                let Suspect {
                    rule,
                    verb,
                    command,
                    at,
                    ..
                } = self.suspects.remove(index);
                let new = Finding::new(
                    Kind::Mistake,
                    &rule,
                    &format!("{rule} {verb}"),
                    Redacted::line(line, 200),
                    event,
                );
                let mut finding = Finding {
                    at,
                    command: Some(command),
                    harmful: true,
                    cause: Cause::Repository,
                    ..new
                };
                finding.judge(Worth::Ask, "it did harm");
                self.found.push(finding);
            }
        }
    }

    pub fn stop(&mut self) -> Vec<Finding> {
        std::mem::take(&mut self.found)
    }
}
