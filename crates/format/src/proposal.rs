//! What Claude proposes, in the `[lessonbook KIND ID]` form.

use crate::{Draft, LessonKind};
use anyhow::{Context, Result, bail};
use lessonbook_core::names::TAG;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Promotion {
    Skill,
    #[serde(rename = "claude-md")]
    #[strum(serialize = "claude-md")]
    Instructions,
    Guard,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Proposal {
    Add(Draft),
    /// Each field is a name and a text, unchecked until the lesson's kind is known.
    Edit {
        id: String,
        fields: Vec<(String, String)>,
    },
    Retire {
        id: String,
    },
    /// A retired lesson, or a dismissed finding.
    Restore {
        id: String,
    },
    Promote {
        id: String,
        to: Option<Promotion>,
    },
}

impl Proposal {
    /// `None` if `text` is not meant for us: no line of it starts with our tag.
    pub fn parse(text: &str) -> Option<Result<Self>> {
        let mut lines = text
            .lines()
            .map(bare)
            .skip_while(|line| !line.starts_with(TAG));
        let (head, first_field) = lines.next()?[TAG.len()..].split_once(']')?;
        let body: Vec<&str> = std::iter::once(first_field.trim()).chain(lines).collect();
        Some(Self::from_parts(head, &body))
    }

    /// The first sign in a longer message. It ends at a blank line or a fence.
    pub fn find_sign(message: &str) -> Option<Result<Draft>> {
        let lines = message.lines().map(bare);
        let mut lines = lines.skip_while(|line| !line.starts_with("[lessonbook sign"));
        let mut own = vec![lines.next()?];
        let body = lines.skip_while(|line| line.is_empty());
        own.extend(body.take_while(|line| field_of(line).is_some()).take(3));
        match Self::parse(&own.join("\n"))? {
            Ok(Self::Add(draft)) => Some(Ok(draft)),
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        }
    }

    fn from_parts(head: &str, body: &[&str]) -> Result<Self> {
        if body.iter().any(|line| line.starts_with(TAG)) {
            bail!("it holds two proposals; give each its own question");
        }
        let mut words = head.split_whitespace();
        let (verb, id) = (words.next().unwrap_or_default(), words.next());
        if let Ok(kind) = verb.parse::<LessonKind>() {
            let names: Vec<&str> = kind.all_fields().collect();
            let fields = fields_of(&names, body).with_context(|| no_fields(kind))?;
            let given = fields.iter().map(|(name, text)| (&**name, &**text));
            let finding = id.filter(|_| kind != LessonKind::Sign);
            return Draft::new(kind, given.chain(finding.map(|id| ("finding", id)))).map(Self::Add);
        }
        let no_id = "the lesson's id is missing; `lessonbook list` shows ids";
        let id = id.map(str::to_owned).context(no_id);
        match verb {
            "retire" => Ok(Self::Retire { id: id? }),
            "restore" => Ok(Self::Restore { id: id? }),
            "edit" => {
                let id = id?;
                let editable = LessonKind::all().flat_map(LessonKind::editable_fields);
                let names: Vec<&str> = editable.map(|field| field.name).collect();
                let fields = fields_of(&names, body).filter(|fields| !fields.is_empty());
                let problem = "after the first line must come the fields to change, as `fix: …`";
                let fields = fields.context(problem)?;
                Ok(Self::Edit { id, fields })
            }
            "promote" => {
                let id = id?;
                let mut fields = body.iter().filter_map(|line| field_of(line));
                let field = fields.find(|(name, _)| name == "to").map(|(_, to)| to);
                let unknown = "`to` must be skill, claude-md or guard";
                // A file's own name will do.
                let to = field.or(words.next_back()).map(|it| it.replace('.', "-"));
                let to = to.map(|name| name.parse().ok().context(unknown));
                Ok(Self::Promote {
                    id,
                    to: to.transpose()?,
                })
            }
            _ => bail!(
                "the first line must name a kind: gotcha, knowledge, lesson, sign, memory, \
                 edit, retire, restore or promote"
            ),
        }
    }
}

/// A line without the marks that a model puts round a tag.
fn bare(line: &str) -> &str {
    let line = line.trim().trim_start_matches('\u{feff}');
    let inner = line.trim_matches(['*', '`']);
    if inner.starts_with(TAG) { inner } else { line }
}

fn field_of(line: &str) -> Option<(String, &str)> {
    let (name, text) = line.trim_start_matches("- ").split_once([':', '：'])?;
    let name = name
        .trim_matches(['*', ' '])
        .to_lowercase()
        .replace([' ', '_'], "-");
    Some((name, text.strip_prefix("** ").unwrap_or(text).trim()))
}

/// A line that names no field continues the one before it. `None` if there is none before it.
fn fields_of(names: &[&str], body: &[&str]) -> Option<Vec<(String, String)>> {
    let mut fields: Vec<(String, String)> = Vec::new();
    for line in body.iter().filter(|line| !line.is_empty()) {
        match field_of(line).filter(|(name, _)| names.contains(&name.as_str())) {
            Some((name, text)) => fields.push((name, text.to_owned())),
            None => fields.last_mut()?.1 += &format!("\n{line}"),
        }
    }
    Some(fields)
}

fn no_fields(kind: LessonKind) -> String {
    let names = Vec::from_iter(kind.required_fields()).join(": …`, `");
    format!("after the first line must come `{names}: …`, one a line")
}
