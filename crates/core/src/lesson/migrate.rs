//! Moves the Gotchas section of a SKILL.md into gotchas.md.

use crate::lesson::edit::{self, NoPlace};
use crate::lesson::reader::blocks::{self, Shape};
use crate::lesson::{Document, LessonKind};
use lessonbook_text::{has_any, prose};
use std::ops::Range;

const POINTER: &str = "See [gotchas.md](gotchas.md).";

pub struct Section {
    /// Everything under the heading.
    body: Range<usize>,
    pub entries: usize,
}

/// The first Gotchas section that has more in it than a pointer to another file.
pub fn find(skill: &str) -> Option<Section> {
    let parsed = blocks::parse(skill);
    let blocks = &parsed.blocks;
    blocks.iter().enumerate().find_map(|(index, heading)| {
        let Shape::Heading(level @ 2..) = heading.shape else {
            return None;
        };
        has_any(
            &prose::fold(&heading.heading_text(skill)),
            &["gotcha", "gotchas", "함정", "踩坑", "落とし穴"],
        )
        .then_some(())?;
        let is_inside = |block: &&blocks::Block| {
            !matches!(block.shape, Shape::Heading(next) if next <= level)
                && Some(block.span.start) != parsed.unclosed
        };
        let inside: Vec<_> = blocks[index + 1..].iter().take_while(is_inside).collect();
        let last = inside
            .iter()
            .rfind(|block| !matches!(block.shape, Shape::Rule | Shape::Footer))?;
        let body = inside.first()?.span.start..last.span.end;
        let entries = Document::parse(&as_file(&skill[body.clone()]))
            .entries
            .len();
        let points_elsewhere = |line: &str| {
            line.contains(".md")
                && (entries == 0
                    || line.to_lowercase().contains("gotchas")
                    || has_any(&prose::fold(line), &["^- see", "^- read", "^- ["]))
        };
        let has_own_text = skill[body.clone()]
            .lines()
            .any(|line| !line.trim().is_empty() && !points_elsewhere(line));
        let is_short_pointer =
            entries == 0 && skill[body.clone()].contains(".md") && body.len() < 400;
        (has_own_text && !is_short_pointer).then_some(Section { body, entries })
    })
}

fn as_file(body: &str) -> String {
    format!("{}\n{body}", LessonKind::Gotcha.spec().header)
}

impl Section {
    /// The new SKILL.md and the new gotchas.md.
    pub fn move_into(&self, skill: &str, gotchas: &str) -> Result<(String, String), NoPlace> {
        let body = skill[self.body.clone()].replace("\r\n", "\n");
        let body = body.trim_end();
        let before = Document::parse(gotchas).entries;
        let keeps_all = |candidate: &String| {
            let after = Document::parse(candidate).entries;
            after.len() > before.len()
                && before
                    .iter()
                    .all(|old| after.iter().any(|new| new.text == old.text))
        };
        let after_last = before
            .last()
            .map(|last| edit::splice_block(gotchas, last.span.end, body));
        let candidates = after_last.into_iter().chain(
            [body.to_owned(), format!("## From SKILL.md\n\n{body}")]
                .map(|block| edit::append(gotchas, &block)),
        );
        let moved = candidates.into_iter().find(keeps_all).ok_or(NoPlace)?;
        Ok((
            [
                &skill[..self.body.start],
                POINTER,
                edit::newline_of(skill),
                &skill[self.body.end..],
            ]
            .concat(),
            moved,
        ))
    }
}
