//! The shape of a transcript's records. A `Lazy` field costs two passes over its text, so those
//! whose type the API fixes are read as that type.

use crate::json::Lazy;
use bstr::{BString, ByteSlice};
use lessonbook_text::stable_hash;
use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserializer, SeqAccess, Visitor};

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Record<'a> {
    #[serde(skip)]
    line: &'a str,
    #[serde(borrow, rename = "type")]
    pub kind: &'a str,
    uuid: Lazy<'a>,
    timestamp: Lazy<'a>,
    pub cwd: Lazy<'a>,
    pub git_branch: Lazy<'a>,
    pub entrypoint: Lazy<'a>,
    pub is_sidechain: Lazy<'a>,
    pub is_meta: Lazy<'a>,
    pub is_compact_summary: Lazy<'a>,
    pub is_api_error_message: Lazy<'a>,
    pub forked_from: Lazy<'a>,
    pub origin: Lazy<'a>,
    pub attribution_skill: Lazy<'a>,
    message: Option<Message<'a>>,
    pub tool_denial_kind: Lazy<'a>,
    pub user_feedback: Lazy<'a>,
    pub attachment: Lazy<'a>,
    pub operation: Lazy<'a>,
    pub content: Lazy<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Message<'a> {
    id: Lazy<'a>,
    #[serde(borrow)]
    content: Blocks<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Block<'a> {
    #[serde(borrow, rename = "type")]
    kind: &'a str,
    text: Option<BString>,
    pub id: &'a str,
    pub name: &'a str,
    pub input: Lazy<'a>,
    pub tool_use_id: &'a str,
    pub content: Lazy<'a>,
    pub is_error: Lazy<'a>,
}

/// A message's content, which is a string or an array. Read in one pass, as most of a transcript's
/// bytes are in it.
#[derive(Default)]
struct Blocks<'a>(Vec<Block<'a>>);

impl<'de: 'a, 'a> Deserialize<'de> for Blocks<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Blocks<'de>;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a string or an array")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Blocks<'de>, E> {
                Ok(Blocks(vec![Block {
                    text: Some(bytes.into()),
                    ..Block::default()
                }]))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Blocks<'de>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(seq)).map(Blocks)
            }
        }
        deserializer.deserialize_bytes(Either)
    }
}

impl<'a> Record<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let record = serde_json::from_str(line).ok()?;
        Some(Self { line, ..record })
    }

    /// The host's own account of a result. It repeats the output and is seldom wanted.
    pub fn tool_use_result(&self) -> Lazy<'a> {
        let whole: Lazy = serde_json::from_str(self.line).unwrap_or_default();
        whole.get("toolUseResult")
    }

    /// Whether the host took an exit status of 1 for an answer.
    pub fn has_exit_meaning(&self) -> bool {
        ["returnCodeInterpretation", "exitMeaning"]
            .iter()
            .any(|key| self.line.contains(key) && self.tool_use_result().get(key).is_present())
    }

    /// Only what a time can hold, since it is stored and shown.
    pub fn time(&self) -> String {
        let mut time = self.timestamp.name().to_owned();
        time.retain(|c| matches!(c, '0'..='9' | '-' | ':' | '.' | 'T' | 'Z'));
        time.truncate("2026-01-01T00:00:00.000Z".len());
        time
    }

    pub fn identity(&self) -> Option<u64> {
        let hash = || stable_hash([self.uuid.raw(), self.timestamp.raw()].concat());
        self.uuid.is_present().then(hash)
    }

    pub fn message_id(&self) -> Option<String> {
        self.message.as_ref()?.id.text()
    }

    /// The blocks of one kind in its message.
    pub fn blocks(&self, kind: &str) -> impl Iterator<Item = &Block<'a>> {
        let blocks = self.message.iter().flat_map(|message| &message.content.0);
        blocks.filter(move |block| block.kind == kind)
    }

    pub fn text(&self) -> Option<String> {
        let Blocks(blocks) = &self.message.as_ref()?.content;
        let texts = blocks.iter().filter_map(|block| block.text.as_ref());
        let texts = Vec::from_iter(texts.map(|text| text.to_str_lossy()));
        (!texts.is_empty()).then(|| texts.join("\n"))
    }
}
