//! Finds the entries of a lesson file in the layouts that people use.

pub(crate) mod blocks;
mod outline;
mod sides;
pub(crate) mod vocabulary;

use crate::inline::{bold_lead, labelled, plain, without_marker};
use crate::{Entry, Style};
use blocks::{Block, Shape};
use lessonbook_text::{clip, conflict, one_line, prose};
use outline::{Outline, Section};
use std::ops::Range;
use vocabulary::{date_in, is_housekeeping, is_placeholder, names_a_collection, without_prefix};

pub struct Document {
    pub entries: Vec<Entry>,
    /// The line of a fence or comment that is never closed, and so hides the rest of the file.
    pub unclosed_at: Option<usize>,
    /// The line of the first merge conflict. If there is one, `entries` holds both sides, and
    /// their spans may overlap and hold markers, so the file must not be edited.
    pub conflict_at: Option<usize>,
}

impl Document {
    pub fn parse(text: &str) -> Self {
        let conflicts = conflict::find(text);
        if !conflicts.is_empty() {
            return sides::document(text, &conflicts);
        }
        let parsed = blocks::parse(text);
        let outline = Outline::new(text, &parsed.blocks);
        let mut reader = Reader {
            text,
            outline: &outline,
            habits: Habits::of(&outline),
            found: Vec::new(),
        };
        reader.container(&outline.root, true);
        reader.found.sort_by_key(|(span, _)| span.start);
        let (mut line, mut counted_to) = (1, 0);
        let entries = reader.found.into_iter().map(|(span, style)| {
            line += text[counted_to..span.start].matches('\n').count();
            counted_to = span.start;
            let source = text[span.clone()]
                .replace("\r\n", "\n")
                .trim_end()
                .to_owned();
            Entry {
                title: title_of(&source, style),
                line,
                span,
                style,
                text: source,
            }
        });
        Self {
            entries: entries.collect(),
            conflict_at: None,
            unclosed_at: parsed
                .unclosed
                .map(|at| text[..at].matches('\n').count() + 1),
        }
    }
}

/// The line and text of each paragraph, item and row of any Markdown file, such as a CLAUDE.md.
pub fn passages(text: &str) -> Vec<(usize, String)> {
    let conflicts = conflict::find(text);
    if !conflicts.is_empty() {
        return sides::passages_of_both(text, &conflicts);
    }
    let mut found = Vec::new();
    let (mut line, mut counted_to) = (1, 0);
    for block in blocks::parse(text).blocks {
        let spans = match block.shape {
            Shape::List(parts) | Shape::Table(parts) => parts,
            Shape::Paragraph => vec![block.span],
            _ => continue,
        };
        for span in spans.into_iter().filter(|span| !span.is_empty()) {
            line += text[counted_to.min(span.start)..span.start]
                .matches('\n')
                .count();
            counted_to = span.start;
            found.push((line, one_line(without_marker(&text[span]))));
        }
    }
    found
}

/// What most of a file's second-level sections are. It settles those that could be read either way.
struct Habits {
    headings_are_entries: bool,
    bold_leads_are_entries: bool,
}

impl Habits {
    fn of(outline: &Outline) -> Self {
        let is_vote = |section: &&Section| {
            !is_housekeeping(&section.title)
                && !outline.is_ours(section)
                && outline.opening(section).is_some()
        };
        let sections: Vec<&Section> = outline
            .root
            .children
            .iter()
            .filter(is_vote)
            .filter(|section| !outline.has_subsections(section))
            .collect();
        let most = |test: &dyn Fn(&Section) -> bool| {
            2 * sections.iter().filter(|section| test(section)).count() > sections.len()
        };
        let opens_bold = |section: &Section| {
            outline
                .opening(section)
                .is_some_and(|block| outline.is_bold_lead(block))
        };
        let has_several = sections.iter().any(|section| {
            section
                .body
                .iter()
                .filter(|block| outline.is_bold_lead(block))
                .count()
                > 1
        });
        let bold_leads_are_entries = has_several
            && most(&|section| opens_bold(section) && !outline.is_marked_as_entry(section));
        let headings_are_entries = most(&|section| {
            outline.is_marked_as_entry(section) || !outline.opens_with_items(section)
        });
        Self {
            headings_are_entries: headings_are_entries && !bold_leads_are_entries,
            bold_leads_are_entries,
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    outline: &'a Outline<'a>,
    habits: Habits,
    found: Vec<(Range<usize>, Style)>,
}

impl Reader<'_> {
    /// The title or a category: its own items are entries, and so may its sections be.
    fn container(&mut self, section: &Section, is_root: bool) {
        let stands_alone = is_root && !self.outline.has_subsections(section);
        // Above the sections, a list that a line leads into explains the file.
        let leads_in = |block: &Block| {
            block.shape == Shape::Paragraph
                && self.text[block.span.clone()]
                    .trim_end()
                    .ends_with([':', '：'])
        };
        let preface = section.body.iter().rposition(leads_in).filter(|_| {
            is_root
                && section
                    .children
                    .iter()
                    .any(|child| !self.outline.is_ours(child))
        });
        self.items(
            &section.body[preface.map_or(0, |at| section.body.len().min(at + 2))..],
            self.habits.bold_leads_are_entries || stands_alone,
        );
        section
            .children
            .iter()
            .for_each(|child| self.section(child));
    }

    fn section(&mut self, section: &Section) {
        let outline = self.outline;
        let is_only_a_date =
            date_in(&section.title).is_some() && without_prefix(&section.title).0.is_empty();
        if outline.is_ours(section) {
            self.whole(section);
        } else if is_housekeeping(&section.title) || is_placeholder(&section.title) {
            self.only_ours(section);
        } else if outline.has_subsections(section)
            || (names_a_collection(&section.title)
                && section.level < 3
                && !outline.is_marked_as_entry(section))
        {
            self.container(section, false);
        } else if is_only_a_date && outline.repeats_its_first_field(section) {
            self.items(section.body, true);
            section
                .children
                .iter()
                .for_each(|child| self.only_ours(child));
        } else if outline.is_marked_as_entry(section) && !outline.lists_lessons(section) {
            self.whole(section);
        } else if outline.opening(section).is_none() {
            self.only_ours(section);
        } else if outline.lists_lessons(section)
            && (!self.habits.headings_are_entries || section.level > 2)
            || is_only_a_date && outline.opens_with_items(section)
        {
            self.container(section, false);
        } else if section.level > 2 || self.habits.headings_are_entries {
            self.whole(section);
        } else if outline.opens_with_items(section)
            || self.habits.bold_leads_are_entries
                && outline
                    .opening(section)
                    .is_some_and(|block| outline.is_bold_lead(block))
        {
            self.container(section, false);
        } else {
            self.whole(section);
        }
    }

    fn whole(&mut self, section: &Section) {
        let (ours, fields): (Vec<&Section>, Vec<&Section>) = section
            .children
            .iter()
            .partition(|child| self.outline.is_ours(child));
        let last = fields
            .last()
            .map_or(section, |field| field.last_descendant());
        let is_content =
            |block: &&Block| !matches!(block.shape, Shape::Rule | Shape::Comment | Shape::Footer);
        let end = last
            .body
            .iter()
            .rfind(is_content)
            .map_or(last.heading.end, |block| block.span.end);
        let end = ours
            .first()
            .filter(|first| first.heading.start < end)
            .map_or(end, |first| first.heading.start);
        self.found
            .push((section.heading.start..end, Style::Heading(section.level)));
        ours.into_iter().for_each(|child| self.whole(child));
    }

    /// What we wrote is an entry wherever it stands, even under a template.
    fn only_ours(&mut self, section: &Section) {
        if self.outline.is_ours(section) {
            return self.whole(section);
        }
        for block in section.body {
            if let Shape::List(items) = &block.shape {
                let ours = items
                    .iter()
                    .filter(|item| is_our_item(&self.text[(*item).clone()]));
                self.found
                    .extend(ours.map(|item| (item.clone(), Style::Item)));
            }
        }
        section
            .children
            .iter()
            .for_each(|child| self.only_ours(child));
    }

    fn items(&mut self, body: &[Block], bold_leads_count: bool) {
        let mut run = Run {
            first: self.found.len(),
            opening_label: None,
            in_paragraph: false,
        };
        for block in body {
            match &block.shape {
                Shape::Paragraph
                    if self
                        .outline
                        .field_label(&self.text[block.span.clone()])
                        .is_some()
                        && (run.opening_label.is_some()
                            || run.in_paragraph
                            || bold_leads_count) =>
                {
                    self.part(&mut run, block.span.clone(), Style::Paragraph);
                }
                Shape::Paragraph if bold_leads_count && self.outline.is_bold_lead(block) => {
                    self.part(&mut run, block.span.clone(), Style::Paragraph)
                }
                Shape::List(items) => items
                    .iter()
                    .for_each(|item| self.part(&mut run, item.clone(), Style::Item)),
                Shape::Table(rows) if !run.in_paragraph => {
                    let rows = rows
                        .iter()
                        .filter(|row| !self.text[(*row).clone()].split('|').all(is_placeholder));
                    self.found.extend(rows.map(|row| (row.clone(), Style::Row)));
                    run.first = self.found.len();
                }
                Shape::Rule | Shape::Footer => {
                    run = Run {
                        first: self.found.len(),
                        opening_label: None,
                        in_paragraph: false,
                    }
                }
                Shape::Comment => {}
                _ if run.in_paragraph => self.extend_last(block.span.end),
                _ => {}
            }
        }
    }

    /// An item or paragraph starts an entry, unless it is a field or a list of the one before.
    fn part(&mut self, run: &mut Run, span: Range<usize>, style: Style) {
        let source = &self.text[span.clone()];
        let content = without_marker(source);
        let label = self.outline.field_label(source);
        let is_next_field = label.is_some()
            && label != run.opening_label
            && (run.opening_label.is_some() || run.in_paragraph);
        let is_contents_link = content.starts_with('[') && content.contains("](#");
        if is_our_item(source) {
            self.found.push((span, style));
            (run.opening_label, run.in_paragraph) = (None, false);
        } else if self.found.len() > run.first
            && (is_next_field || (run.in_paragraph && style == Style::Item))
        {
            self.extend_last(span.end);
        } else if !is_placeholder(content) && !is_contents_link {
            self.found.push((span, style));
            (run.opening_label, run.in_paragraph) = (label, style == Style::Paragraph);
        }
    }

    fn extend_last(&mut self, end: usize) {
        self.found
            .iter_mut()
            .rev()
            .take(1)
            .for_each(|(span, _)| span.end = end);
    }
}

/// The entries being read from one stretch of blocks.
struct Run {
    /// The index of its first entry among those found.
    first: usize,
    /// The field with which the latest entry opened. Its next use opens the next entry.
    opening_label: Option<String>,
    /// The latest entry is a bold lead, which owns what follows it.
    in_paragraph: bool,
}

fn is_our_item(source: &str) -> bool {
    let is_recorded =
        |(label, value): (String, &str)| label == "recorded" && date_in(value).is_some();
    source.starts_with("- **") && source.lines().skip(1).filter_map(labelled).any(is_recorded)
}

fn title_of(source: &str, style: Style) -> String {
    const LONGEST_UNMARKED: usize = 100;
    let first_sentence = |text: &str| {
        clip(
            prose::sentences(&plain(&one_line(text)))
                .first()
                .unwrap_or(&""),
            LONGEST_UNMARKED,
        )
    };
    let title = match style {
        Style::Heading(_) => {
            let heading = Block {
                shape: Shape::Other,
                span: 0..source.len(),
            }
            .heading_text(source);
            Some(without_prefix(&heading).0)
                .filter(|title| !title.is_empty())
                .unwrap_or(&heading)
                .to_owned()
        }
        Style::Row => first_sentence(
            source
                .split('|')
                .find(|cell| cell.contains(char::is_alphabetic))
                .unwrap_or(source),
        ),
        Style::Item | Style::Paragraph => match bold_lead(without_marker(source)) {
            Some((lead, _)) if is_our_item(source) => plain(lead),
            Some((lead, _))
                if !vocabulary::is_field_name(lead) && lead.contains(char::is_alphabetic) =>
            {
                plain(&one_line(lead))
                    .trim_end_matches([':', '：'])
                    .to_owned()
            }
            _ => {
                let runs_on = |line: &str| {
                    without_marker(line) == line.trim_start()
                        && bold_lead(line.trim_start()).is_none()
                };
                let own_lines = source
                    .lines()
                    .enumerate()
                    .take_while(|(index, line)| *index == 0 || runs_on(line));
                first_sentence(without_marker(
                    &own_lines
                        .map(|(_, line)| line)
                        .collect::<Vec<_>>()
                        .join(" "),
                ))
            }
        },
    };
    one_line(&title)
}
