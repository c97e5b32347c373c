//! The shape of a transcript's records.

use crate::json::{Lazy, decode};
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Record<'a> {
    #[serde(borrow, rename = "type")]
    pub kind: Lazy<'a>,
    pub uuid: Lazy<'a>,
    pub timestamp: Lazy<'a>,
    pub cwd: Lazy<'a>,
    pub is_sidechain: Lazy<'a>,
    pub is_meta: Lazy<'a>,
    pub is_compact_summary: Lazy<'a>,
    pub is_api_error_message: Lazy<'a>,
    pub forked_from: Lazy<'a>,
    pub origin: Lazy<'a>,
    pub attribution_skill: Lazy<'a>,
    pub message: Option<Message<'a>>,
    pub tool_use_result: Lazy<'a>,
    pub tool_denial_kind: Lazy<'a>,
    pub user_feedback: Lazy<'a>,
    pub attachment: Lazy<'a>,
    pub operation: Lazy<'a>,
    pub content: Lazy<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Message<'a> {
    #[serde(borrow)]
    pub content: Blocks<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Block<'a> {
    #[serde(borrow, rename = "type")]
    pub kind: Lazy<'a>,
    pub text: Lazy<'a>,
    pub id: Lazy<'a>,
    pub name: Lazy<'a>,
    pub input: Lazy<'a>,
    pub tool_use_id: Lazy<'a>,
    pub content: Lazy<'a>,
    pub is_error: Lazy<'a>,
}

/// A message's content, which is a string or an array. Read in one pass, as most of a transcript's
/// bytes are in it.
#[derive(Default)]
pub struct Blocks<'a> {
    pub plain: Option<String>,
    pub blocks: Vec<Block<'a>>,
}

impl<'de: 'a, 'a> Deserialize<'de> for Blocks<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Blocks<'de>;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a string or an array")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Blocks<'de>, E> {
                Ok(Blocks {
                    plain: Some(decode(bytes)),
                    blocks: Vec::new(),
                })
            }

            fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Blocks<'de>, A::Error> {
                let blocks = Vec::deserialize(serde::de::value::SeqAccessDeserializer::new(seq))?;
                Ok(Blocks {
                    plain: None,
                    blocks,
                })
            }
        }
        deserializer.deserialize_bytes(Either)
    }
}

impl Record<'_> {
    pub fn identity(&self) -> Option<u64> {
        self.uuid
            .is_present()
            .then(|| lessonbook_text::stable_hash([self.uuid.raw(), self.timestamp.raw()].concat()))
    }
}

impl Blocks<'_> {
    pub fn text(&self) -> Option<String> {
        let texts: Vec<String> = self
            .blocks
            .iter()
            .filter_map(|block| block.text.text())
            .collect();
        self.plain
            .clone()
            .or_else(|| (!texts.is_empty()).then(|| texts.join("\n")))
    }
}
