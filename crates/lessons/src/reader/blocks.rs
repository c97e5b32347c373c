//! A Markdown file's top-level blocks, as ranges of whole lines.

use super::vocabulary::{date_in, is_footer};
use crate::inline::plain;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Shape {
    Heading(usize),
    Paragraph,
    /// With its top-level items.
    List(Vec<Range<usize>>),
    /// With the rows under its head.
    Table(Vec<Range<usize>>),
    Rule,
    Comment,
    /// A line such as "Last updated …".
    Footer,
    /// Code, quotes and HTML.
    Other,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub shape: Shape,
    pub span: Range<usize>,
}

pub struct Blocks {
    pub blocks: Vec<Block>,
    /// Where a fence or comment starts that runs to the end of the file.
    pub unclosed: Option<usize>,
}

impl Block {
    pub fn heading_text(&self, text: &str) -> String {
        let line = text[self.span.clone()]
            .lines()
            .next()
            .unwrap_or_default()
            .trim()
            .trim_start_matches('#')
            .trim_start();
        let closed = line.trim_end_matches('#');
        plain(if closed.ends_with(' ') { closed } else { line })
    }
}

pub fn parse(text: &str) -> Blocks {
    let start = content_start(text);
    let lines =
        |range: Range<usize>| whole_lines(text, start, range.start + start..range.end + start);
    let has_hash_headings = text.contains("\n## ");
    let (mut blocks, mut unclosed, mut depth) = (Vec::<Block>::new(), None, 0_usize);
    // To the parser a lone CR ends a line, and so two blocks could share one of ours.
    let content = text[start..].replace('\r', " ");
    for (event, range) in Parser::new_ext(&content, Options::ENABLE_TABLES).into_offset_iter() {
        match (
            &event,
            depth,
            blocks.last_mut().map(|block| &mut block.shape),
        ) {
            (Event::Start(Tag::Item), 1, Some(Shape::List(parts)))
            | (Event::Start(Tag::TableRow), 1, Some(Shape::Table(parts))) => {
                parts.push(lines(range));
            }
            (Event::Rule, 0, _) => blocks.push(Block {
                shape: Shape::Rule,
                span: lines(range),
            }),
            (Event::Start(tag), 0, _) => {
                let mut span = lines(range);
                let source = text[span.clone()].trim();
                let shape = match tag {
                    // People put `---` straight under a paragraph to end it, not to make it a heading.
                    Tag::Heading { .. }
                        if !source.starts_with('#')
                            && source.ends_with('-')
                            && has_hash_headings =>
                    {
                        let underline = span.start
                            + text[span.clone()]
                                .trim_end()
                                .rfind('\n')
                                .map_or(0, |newline| newline + 1);
                        blocks.push(Block {
                            shape: Shape::Paragraph,
                            span: span.start..underline,
                        });
                        span.start = underline;
                        Shape::Rule
                    }
                    Tag::Heading { level, .. } => Shape::Heading(*level as usize),
                    Tag::Paragraph if is_footer(source) => Shape::Footer,
                    Tag::Paragraph => {
                        dated_lines(text, span.clone()).map_or(Shape::Paragraph, Shape::List)
                    }
                    Tag::List(_) => Shape::List(Vec::new()),
                    Tag::Table(_) => Shape::Table(Vec::new()),
                    Tag::HtmlBlock if source.starts_with("<!--") => Shape::Comment,
                    _ => Shape::Other,
                };
                let is_open_fence = matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(_)))
                    && !fence_is_closed(source);
                if is_open_fence || (shape == Shape::Comment && !source.contains("-->")) {
                    unclosed = Some(span.start);
                }
                blocks.push(Block { shape, span });
            }
            _ => {}
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Blocks { blocks, unclosed }
}

/// A log with one dated line for each lesson is a list, though it has no bullets.
fn dated_lines(text: &str, paragraph: Range<usize>) -> Option<Vec<Range<usize>>> {
    let mut end = paragraph.start;
    let lines = text[paragraph].split_inclusive('\n').map(|line| {
        end += line.len();
        line.trim_start_matches('[')
            .get(..10)
            .and_then(date_in)
            .map(|_| end - line.len()..end)
    });
    lines
        .collect::<Option<Vec<_>>>()
        .filter(|lines| lines.len() > 1)
}

/// After the byte order mark and the front matter.
fn content_start(text: &str) -> usize {
    let bom = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut lines = text[bom..].split_inclusive('\n');
    let Some(first) = lines.next().filter(|first| first.trim_end() == "---") else {
        return bom;
    };
    let mut end = bom + first.len();
    for (index, line) in lines.enumerate() {
        end += line.len();
        let is_key = line
            .split_once(':')
            .is_some_and(|(key, _)| !key.contains([' ', '*', '#']));
        if line.trim_end() == "---" {
            return end;
        } else if index == 0 && !is_key {
            break;
        }
    }
    bom
}

/// From the start of the range's first line to the end of its last one that is not blank.
fn whole_lines(text: &str, floor: usize, range: Range<usize>) -> Range<usize> {
    let source = &text[range.clone()];
    let first = range.end - source.trim_start_matches([' ', '\t', '\r', '\n']).len();
    let last = (range.start + source.trim_end_matches([' ', '\t', '\r', '\n']).len()).max(first);
    let start = text[..first]
        .rfind('\n')
        .map_or(floor, |newline| newline + 1);
    start
        ..text[last..]
            .find('\n')
            .map_or(text.len(), |newline| last + newline + 1)
}

fn fence_is_closed(source: &str) -> bool {
    let mark = source.chars().next().unwrap_or('`');
    let length = source.chars().take_while(|c| *c == mark).count();
    let last = source.lines().skip(1).last().map(str::trim);
    last.is_some_and(|last| last.len() >= length && last.chars().all(|c| c == mark))
}
