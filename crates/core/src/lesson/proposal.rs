//! What Claude proposes, in the `[lessonbook KIND ID]` form.

use crate::lesson::{Draft, DraftError, LessonKind};
use crate::names::TAG;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Promotion {
    Skill,
    #[serde(rename = "claude-md")]
    Instructions,
    Guard,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Proposal {
    Add(Draft),
    Retire { id: String },
    Promote { id: String, to: Option<Promotion> },
}

impl Promotion {
    pub const ALL: [Self; 3] = [Self::Skill, Self::Instructions, Self::Guard];

    pub fn name(self) -> &'static str {
        match self {
            Self::Skill => "skill",
            Self::Instructions => "claude-md",
            Self::Guard => "guard",
        }
    }

    /// A file's own name will do.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.replace('.', "-");
        Self::ALL
            .into_iter()
            .find(|known| known.name().eq_ignore_ascii_case(&name))
    }
}

impl Proposal {
    /// `None` if `text` is not meant for us: no line of it starts with our tag.
    pub fn parse(text: &str) -> Option<Result<Self, DraftError>> {
        let mut lines = text
            .lines()
            .map(bare)
            .skip_while(|line| !line.starts_with(TAG));
        let (head, first_field) = lines.next()?[TAG.len()..].split_once(']')?;
        let body: Vec<&str> = std::iter::once(first_field.trim()).chain(lines).collect();
        Some(Self::from_parts(head, &body))
    }

    /// The first sign in a longer message. It ends at a blank line or a fence.
    pub fn find_sign(message: &str) -> Option<Result<Draft, DraftError>> {
        let mut lines = message
            .lines()
            .skip_while(|line| !bare(line).starts_with("[lessonbook sign"));
        let head = lines.next()?;
        let body = lines.map(str::trim).skip_while(|line| line.is_empty());
        let own: Vec<&str> = std::iter::once(head)
            .chain(body.take_while(|line| field_of(line).is_some()).take(3))
            .collect();
        match Self::parse(&own.join("\n"))? {
            Ok(Self::Add(draft)) => Some(Ok(draft)),
            Ok(_) => None,
            Err(error) => Some(Err(error)),
        }
    }

    fn from_parts(head: &str, body: &[&str]) -> Result<Self, DraftError> {
        let refuse = |problem: &str| DraftError(problem.to_owned());
        if body.iter().any(|line| line.starts_with(TAG)) {
            return Err(refuse("it holds two proposals; give each its own question"));
        }
        let mut words = head.split_whitespace();
        let (verb, id) = (words.next().unwrap_or_default(), words.next());
        let id_of_lesson = || {
            id.map(str::to_owned)
                .ok_or_else(|| refuse("the lesson's id is missing; `lessonbook list` shows ids"))
        };
        match (verb, LessonKind::named(verb)) {
            ("retire", _) => Ok(Self::Retire {
                id: id_of_lesson()?,
            }),
            ("promote", _) => {
                let field = body
                    .iter()
                    .filter_map(|line| field_of(line))
                    .find(|(name, _)| name == "to")
                    .map(|(_, to)| to);
                let named = |name| {
                    Promotion::named(name)
                        .ok_or_else(|| refuse("`to` must be skill, claude-md or guard"))
                };
                Ok(Self::Promote {
                    id: id_of_lesson()?,
                    to: field.or(words.next_back()).map(named).transpose()?,
                })
            }
            (_, Some(kind)) => {
                let mut fields = fields_of(kind, body)?;
                fields.extend(
                    id.filter(|_| kind != LessonKind::Sign)
                        .map(|id| ("finding".to_owned(), id.to_owned())),
                );
                Draft::new(
                    kind,
                    fields
                        .iter()
                        .map(|(name, text)| (name.as_str(), text.as_str())),
                )
                .map(Self::Add)
            }
            _ => Err(refuse(
                "the first line must name a kind: gotcha, knowledge, lesson, sign, memory, \
                 retire or promote",
            )),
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

/// A line that names no field continues the one before it.
fn fields_of(kind: LessonKind, body: &[&str]) -> Result<Vec<(String, String)>, DraftError> {
    let is_field = |name: &str| kind.all_fields().any(|known| known == name);
    let mut fields: Vec<(String, String)> = Vec::new();
    for line in body.iter().filter(|line| !line.is_empty()) {
        match (
            field_of(line).filter(|(name, _)| is_field(name)),
            fields.last_mut(),
        ) {
            (Some((name, text)), _) => fields.push((name, text.to_owned())),
            (None, Some((_, text))) => *text = format!("{text}\n{line}"),
            (None, None) => {
                let names: Vec<&str> = kind.required_fields().collect();
                return Err(DraftError(format!(
                    "after the first line must come `{}: …`, one a line",
                    names.join(": …`, `")
                )));
            }
        }
    }
    Ok(fields)
}
