//! A file's sections as a tree, and what can be told of each by itself.

use super::blocks::{Block, Shape};
use super::is_our_item;
use super::vocabulary::{date_in, is_field_name, is_housekeeping, is_placeholder, without_prefix};
use crate::inline::{bold_lead, labelled, without_marker};
use std::collections::HashMap;
use std::ops::Range;

#[derive(Default)]
pub struct Section<'a> {
    pub level: usize,
    pub title: String,
    pub heading: Range<usize>,
    /// The blocks before its first subsection.
    pub body: &'a [Block],
    pub children: Vec<Section<'a>>,
}

impl Section<'_> {
    pub fn last_descendant(&self) -> &Self {
        self.children.last().map_or(self, Self::last_descendant)
    }
}

pub struct Outline<'a> {
    text: &'a str,
    /// The file's title, or the file itself if it has none.
    pub root: Section<'a>,
    /// How often each subheading and bold label is used. One that repeats is a field, in whatever language.
    uses: HashMap<String, usize>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str, blocks: &'a [Block]) -> Self {
        let mut rest = blocks;
        let root = Section {
            body: take_body(&mut rest),
            children: take_sections(text, &mut rest, 0),
            ..Section::default()
        };
        let mut outline = Self {
            text,
            root,
            uses: HashMap::new(),
        };
        for block in blocks {
            let names: Vec<String> = match &block.shape {
                Shape::Heading(3..) => vec![block.heading_text(text).to_lowercase()],
                Shape::Paragraph => text[block.span.clone()]
                    .lines()
                    .filter_map(bold_label)
                    .collect(),
                Shape::List(items) => items
                    .iter()
                    .filter_map(|item| bold_label(&text[item.clone()]))
                    .collect(),
                _ => continue,
            };
            names
                .into_iter()
                .for_each(|name| *outline.uses.entry(name).or_default() += 1);
        }
        (0..4).all(|_| outline.drop_title());
        outline
    }

    /// Makes the title's sections the file's own. True if the title runs on in another heading.
    fn drop_title(&mut self) -> bool {
        let Some(first) = self.root.children.first() else {
            return false;
        };
        let has_no_peer = self.root.children[1..]
            .iter()
            .all(|other| self.is_ours(other));
        let has_text_above = self
            .root
            .body
            .iter()
            .any(|block| matches!(block.shape, Shape::List(_) | Shape::Table(_)));
        let numbered = |section: &Section| {
            section
                .title
                .split_once(|c: char| c.is_ascii_digit())
                .map(|(stem, _)| stem.to_owned())
        };
        let opens_a_series = self.root.children.get(1).is_some_and(|next| {
            next.level == first.level
                && !self.is_ours(next)
                && numbered(first).is_some()
                && numbered(first) == numbered(next)
        });
        let is_title = (first.level == 1 || has_no_peer)
            && !self.is_marked_as_entry(first)
            && !has_text_above
            && !opens_a_series;
        let is_one_lesson = first.level > 1
            && !self.has_subsections(first)
            && self.opening(first).is_some()
            && !self.opens_with_items(first);
        if is_title && !is_one_lesson {
            let title = self.root.children.remove(0);
            self.root.body = title.body;
            let runs_on = title.body.is_empty() && title.children.is_empty();
            self.root.children.splice(..0, title.children);
            return runs_on
                && self
                    .root
                    .children
                    .first()
                    .is_some_and(|next| next.level == 1);
        }
        false
    }

    fn source(&self, block: &Block) -> &'a str {
        &self.text[block.span.clone()]
    }

    fn repeats(&self, name: &str) -> bool {
        self.uses.get(name).is_some_and(|uses| *uses > 1)
    }

    /// The label of an item or paragraph that is one field of a lesson.
    pub fn field_label(&self, source: &str) -> Option<String> {
        let first_line = source.lines().next()?;
        let is_field = |label: &String| {
            is_field_name(label) || (self.repeats(label) && bold_label(first_line).is_some())
        };
        labelled(first_line)
            .map(|(label, _)| label)
            .or_else(|| bold_label(first_line))
            .filter(is_field)
            .filter(|_| !is_our_item(source))
    }

    pub fn is_bold_lead(&self, block: &Block) -> bool {
        let source = self.source(block).trim_start();
        block.shape == Shape::Paragraph
            && bold_lead(source).is_some()
            && self.field_label(source).is_none()
    }

    /// The first block with something to say.
    pub fn opening(&self, section: &Section<'a>) -> Option<&'a Block> {
        section.body.iter().find(|block| match &block.shape {
            Shape::Rule | Shape::Comment | Shape::Footer => false,
            Shape::Paragraph => !is_placeholder(self.source(block)),
            Shape::List(items) => {
                let says_nothing =
                    |source: &str| is_our_item(source) || is_placeholder(without_marker(source));
                !items
                    .iter()
                    .all(|item| says_nothing(&self.text[item.clone()]))
            }
            _ => true,
        })
    }

    /// Whether several of its paragraphs open with the same field, as a day's lessons do under its date.
    pub fn repeats_its_first_field(&self, section: &Section<'a>) -> bool {
        let paragraphs = section
            .body
            .iter()
            .filter(|block| block.shape == Shape::Paragraph);
        let mut labels = paragraphs.filter_map(|block| self.field_label(self.source(block)));
        labels
            .next()
            .is_some_and(|first| labels.any(|label| label == first))
    }

    pub fn opens_with_items(&self, section: &Section<'a>) -> bool {
        self.opening(section)
            .is_some_and(|block| matches!(block.shape, Shape::List(_) | Shape::Table(_)))
    }

    /// Whether a section is a list of lessons, each with its own bold title, or holds one that we wrote.
    pub fn lists_lessons(&self, section: &Section<'a>) -> bool {
        let items_of = |block: &'a Block| {
            if let Shape::List(items) = &block.shape {
                &items[..]
            } else {
                &[]
            }
        };
        let sources = |items: &'a [Range<usize>]| items.iter().map(|item| &self.text[item.clone()]);
        let is_titled = |source: &str| {
            bold_lead(without_marker(source)).is_some() && self.field_label(source).is_none()
        };
        let opening = self.opening(section).map_or(&[][..], items_of);
        (opening.len() > 1 && sources(opening).all(is_titled))
            || section
                .body
                .iter()
                .any(|block| sources(items_of(block)).any(is_our_item))
    }

    fn is_field(&self, section: &Section) -> bool {
        let title = section.title.to_lowercase();
        is_field_name(&title)
            || title.split_once([':', '：']).is_some_and(|(name, _)| {
                is_field_name(name)
                    && ![
                        "lesson", "issue", "problem", "error", "mistake", "rule", "pattern",
                        "decision",
                    ]
                    .contains(&name)
            })
            || self.repeats(&title)
    }

    fn field_sections(&self, section: &Section) -> usize {
        section
            .children
            .iter()
            .filter(|child| self.is_field(child))
            .count()
    }

    /// Whether it has subsections that are lessons or categories, as against fields of its own.
    pub fn has_subsections(&self, section: &Section) -> bool {
        let others = section
            .children
            .iter()
            .filter(|child| !self.is_ours(child) && !is_housekeeping(&child.title))
            .count();
        let fields = self.field_sections(section);
        others > 2 * fields || (others > fields && fields < 2)
    }

    /// Whether it has a number, a date and a title, or fields.
    pub fn is_marked_as_entry(&self, section: &Section<'a>) -> bool {
        let (title, has_prefix) = without_prefix(&section.title);
        let is_dated = date_in(&section.title).is_some() && title.contains(char::is_alphabetic);
        let has_fields = self.opening(section).is_some_and(|block| {
            let labels: Vec<String> = self
                .source(block)
                .lines()
                .filter_map(|line| self.field_label(line))
                .collect();
            let opens_several = labels.iter().skip(1).any(|label| *label == labels[0]);
            self.field_label(self.source(block)).is_some() && !opens_several
        });
        let has_body = self.opening(section).is_some();
        !self.has_subsections(section)
            && (self.is_ours(section)
                || self.field_sections(section) > 0 && section.level > 1
                || section.level > 1
                    && has_body
                    && (has_prefix && !title.is_empty() || is_dated || has_fields))
    }

    /// Whether we wrote it: a heading, and at once a list of our fields.
    pub fn is_ours(&self, section: &Section) -> bool {
        let Some(list) = section
            .body
            .first()
            .filter(|block| block.span.start == section.heading.end)
        else {
            return false;
        };
        let fields: Vec<(String, &str)> = self.source(list).lines().filter_map(labelled).collect();
        let value = |names: &[&str]| {
            fields
                .iter()
                .find(|(label, _)| names.contains(&label.as_str()))
                .map(|(_, value)| *value)
        };
        let is_dated = section.title.starts_with('[') && date_in(&section.title).is_some();
        let is_loops = |after: &str| after.starts_with("iteration") || date_in(after).is_some();
        matches!(list.shape, Shape::List(_))
            && !is_our_item(self.source(list))
            && (value(&["recorded"]).and_then(date_in).is_some()
                || (is_dated && value(&["situation", "상황", "occurrences", "발생"]).is_some())
                || (section.title.starts_with("Sign:")
                    && value(&["added after"]).is_some_and(is_loops)))
    }
}

/// The lower-case text of a short bold label that opens a line.
fn bold_label(line: &str) -> Option<String> {
    let (lead, _) = bold_lead(without_marker(line.lines().next()?))?;
    let label = lead
        .trim_matches(|c: char| !c.is_alphanumeric())
        .to_lowercase();
    let is_emphasis = [
        "critical",
        "important",
        "warning",
        "never",
        "always",
        "do not",
        "don't",
    ]
    .contains(&label.as_str());
    (label.chars().count() <= 30 && label.contains(char::is_alphabetic) && !is_emphasis)
        .then_some(label)
}

fn take_body<'a>(rest: &mut &'a [Block]) -> &'a [Block] {
    let length = rest
        .iter()
        .take_while(|block| !matches!(block.shape, Shape::Heading(_)))
        .count();
    rest.split_off(..length).unwrap_or_default()
}

fn take_sections<'a>(text: &str, rest: &mut &'a [Block], above: usize) -> Vec<Section<'a>> {
    let mut sections = Vec::new();
    while let [
        heading @ Block {
            shape: Shape::Heading(level),
            ..
        },
        after @ ..,
    ] = *rest
        && *level > above
    {
        *rest = after;
        let (title, body) = (heading.heading_text(text), take_body(rest));
        sections.push(Section {
            level: *level,
            title,
            heading: heading.span.clone(),
            body,
            children: take_sections(text, rest, *level),
        });
    }
    sections
}
