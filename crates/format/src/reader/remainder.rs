//! What a lesson file says outside its entries.

use super::blocks::{self, Block, Shape};
use super::vocabulary::is_placeholder;
use super::{Document, normalised};
use crate::LessonKind;
use crate::inline::without_marker;
use lessonbook_text::span_in;
use std::collections::HashMap;

#[derive(Default)]
pub struct Remainder {
    /// The paragraphs, items and code that are part of no entry.
    pub notes: Vec<Note>,
    /// The headings and the table head above each entry, by the entry's line.
    pub above: HashMap<usize, String>,
}

pub struct Note {
    /// The headings above it.
    pub above: String,
    pub text: String,
}

impl Remainder {
    pub fn of(text: &str) -> Self {
        let document = Document::parse(text);
        let mut remainder = Self::default();
        if document.conflict_at.is_some() {
            return remainder;
        }
        let entry_at = |offset: usize| {
            let index = document.entries.partition_point(|it| it.span.end <= offset);
            let next = document.entries.get(index);
            next.filter(|entry| entry.span.start <= offset)
        };
        // Those that are open, each with its level.
        let mut headings: Vec<(usize, String)> = Vec::new();
        for (index, block) in blocks::parse(text).iter().enumerate() {
            if let Shape::Heading(level) = block.shape {
                headings.retain(|(open, _)| *open < level);
                let is_title = index == 0 && level == 1;
                if !is_title && entry_at(block.span.start).is_none() {
                    headings.push((level, normalised(block.source)));
                }
            }
            let lines = headings.iter().map(|(_, heading)| heading.as_str());
            let above = Vec::from_iter(lines.chain(block.table_head())).join("\n");
            for part in &block.parts {
                let (above, start) = (above.clone(), span_in(text, part).start);
                match entry_at(start) {
                    Some(entry) if entry.span.start == start => {
                        remainder.above.insert(entry.line, above);
                    }
                    None if is_a_note(block, part.trim_end()) => {
                        let text = normalised(part);
                        remainder.notes.push(Note { above, text });
                    }
                    _ => {}
                }
            }
        }
        remainder
    }
}

fn is_a_note(block: &Block, source: &str) -> bool {
    let is_in_our_header = |kind: LessonKind| kind.spec().header.lines().any(|line| line == source);
    block.is_content()
        && !block.is_heading()
        && !LessonKind::all().any(is_in_our_header)
        && !is_placeholder(without_marker(source))
}
