//! Reads JSON values leniently: a `Lazy` field of an unexpected type is absent, and never fails
//! its record. Strings are read as bytes, since one that is cut inside an emoji has half a
//! surrogate pair.

use bstr::{BString, ByteVec};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;

/// A value that has been skipped over, and is decoded only if it is wanted.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(transparent)]
pub struct Lazy<'a>(#[serde(borrow)] Option<&'a RawValue>);

impl<'a> Lazy<'a> {
    pub fn raw(self) -> &'a str {
        self.0.map_or("", RawValue::get)
    }

    pub fn parse<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.0?.get()).ok()
    }

    pub fn text(self) -> Option<String> {
        if !self.raw().starts_with('"') {
            return None;
        }
        let bytes: BString = self.parse()?;
        Some(Vec::from(bytes).into_string_lossy())
    }

    pub fn text_or_empty(self) -> String {
        self.text().unwrap_or_default()
    }

    /// A string that never holds escapes, such as a type's name.
    pub fn name(self) -> &'a str {
        let rest = self.raw().strip_prefix('"').unwrap_or_default();
        rest.strip_suffix('"').unwrap_or_default()
    }

    pub fn is_true(self) -> bool {
        self.raw() == "true"
    }

    pub fn is_present(self) -> bool {
        self.0.is_some()
    }

    pub fn items(self) -> Vec<Lazy<'a>> {
        self.parse().unwrap_or_default()
    }

    pub fn object(self) -> Object<'a> {
        self.parse().unwrap_or_default()
    }

    pub fn get(self, key: &str) -> Lazy<'a> {
        self.object().get(key)
    }

    /// A string, or the text blocks of an array.
    pub fn content_text(self) -> String {
        self.text().unwrap_or_else(|| {
            let blocks = self.items().into_iter();
            Vec::from_iter(blocks.filter_map(|block| block.get("text").text())).join("\n")
        })
    }
}

/// An object that has been split into its fields, so that a look-up reads no more text. Of a
/// doubled key the last counts, as it does for the hosts.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Object<'a>(#[serde(borrow)] pub IndexMap<BString, Lazy<'a>>);

impl<'a> Object<'a> {
    pub fn get(&self, key: &str) -> Lazy<'a> {
        self.0.get(key.as_bytes()).copied().unwrap_or_default()
    }

    /// For a field that hosts name in several ways.
    pub fn first_of(&self, keys: &[&str]) -> Lazy<'a> {
        let mut values = keys.iter().map(|key| self.get(key));
        values.find(|value| value.is_present()).unwrap_or_default()
    }
}
