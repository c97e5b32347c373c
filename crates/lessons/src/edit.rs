//! Changes to a lesson file's text. Each splices, and leaves every other byte as it was.

use crate::inline::labelled;
use crate::reader::blocks::{self, Shape};
use crate::reader::vocabulary;
use crate::{Document, Draft, Entry, Form, LessonKind, Occurrences, Style, Triggers};
use chrono::NaiveDate;
use lessonbook_text::prose;
use std::ops::Range;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "there is no place in it where the text would stand alone; close any open code fence or comment, and try again"
)]
pub struct NoPlace;

/// What a new file of this kind starts with.
pub fn header(kind: LessonKind) -> &'static str {
    match kind {
        LessonKind::Gotcha => "# Gotchas\n",
        LessonKind::Knowledge => "# Knowledge\n",
        LessonKind::Lesson => {
            "# Lessons\n\nMistakes that came back, and the rule that stops each. Newest first.\n"
        }
        LessonKind::Sign => "# Guardrails\n\nEvery sign is a hard constraint.\n",
        LessonKind::Memory => "",
    }
}

/// The form that an entry must take to look at home in `text`.
pub fn form_for(text: &str, kind: LessonKind, today: NaiveDate) -> Form {
    let entries = Document::parse(text).entries;
    let neighbour = if kind == LessonKind::Lesson {
        entries.first()
    } else {
        entries.last()
    };
    let heading = neighbour.and_then(|entry| {
        if let Style::Heading(level) = entry.style {
            Some(level)
        } else {
            None
        }
    });
    let number = neighbour.and_then(|entry| {
        entry
            .text
            .trim_start_matches(['#', ' '])
            .split_once(". ")?
            .0
            .parse::<u32>()
            .ok()
    });
    let titles: Vec<&str> = entries.iter().map(|entry| entry.title.as_str()).collect();
    let file_is_korean = prose::is_korean(&if titles.is_empty() {
        text.to_owned()
    } else {
        titles.join(" ")
    });
    Form {
        today,
        heading,
        number: number.and_then(|n| n.checked_add(1)),
        file_is_korean,
        history: None,
        inherited: Triggers::default(),
    }
}

/// Puts `entry` where the file's entries are. A place is good only if reading the result gives the same entries and
/// this one, which rules out the inside of a fence, a comment, a table or another entry.
pub fn insert(text: &str, entry: &str, kind: LessonKind) -> Result<String, NoPlace> {
    let old = Document::parse(text).entries;
    let blocks = blocks::parse(text).blocks;
    let headings = || {
        blocks
            .iter()
            .filter(|block| matches!(block.shape, Shape::Heading(2..)))
            .map(|block| block.span.start)
    };
    let mut places: Vec<usize> = Vec::new();
    if kind == LessonKind::Lesson {
        places.extend(
            old.first()
                .map(|first| first.span.start)
                .into_iter()
                .chain(headings().take(1).filter(|_| !old.is_empty())),
        );
    }
    if kind == LessonKind::Sign {
        // Ralph's files keep learned signs apart from the preset ones.
        let learned = headings().find(|start| {
            text[*start..]
                .lines()
                .next()
                .is_some_and(|line| line.contains("Learned"))
        });
        places.extend(
            learned
                .filter(|start| old.iter().all(|entry| entry.span.start < *start))
                .map(|start| section_end(&blocks, start)),
        );
    }
    match old.last() {
        Some(last) => places.extend([last.span.end, section_end(&blocks, last.span.start)]),
        None => places.extend(place_in_scaffold(text, &blocks)),
    }
    places.extend(
        [text.len()]
            .into_iter()
            .chain(old.last().map(|last| last.span.start)),
    );
    places.extend(blocks.iter().rev().take(20).map(|block| block.span.start));
    let reads_right = |candidate: &String| {
        let mut new: Vec<String> = Document::parse(candidate)
            .entries
            .into_iter()
            .map(|read| read.text)
            .collect();
        let Some(ours) = new.iter().rposition(|read| read == entry) else {
            return false;
        };
        new.remove(ours);
        let mut expected: Vec<&String> = old.iter().map(|read| &read.text).collect();
        new.sort();
        expected.sort();
        new.iter().eq(expected)
    };
    places
        .into_iter()
        .map(|at| splice_block(text, at, entry))
        .find(reads_right)
        .ok_or(NoPlace)
}

/// In a file with no entry yet: below a comment that invites them, or else before any closing how-to and footer.
fn place_in_scaffold(text: &str, blocks: &[blocks::Block]) -> Option<usize> {
    let invites = |block: &&blocks::Block| {
        block.shape == Shape::Comment && text[block.span.clone()].contains("below")
    };
    let is_home = |block: &&blocks::Block| {
        matches!(block.shape, Shape::Heading(_))
            && !vocabulary::is_housekeeping(&block.heading_text(text))
    };
    let invitation = blocks.iter().rfind(invites).map(|comment| comment.span.end);
    invitation.or_else(|| {
        blocks
            .iter()
            .rfind(is_home)
            .map(|heading| section_end(blocks, heading.span.start))
    })
}

/// Where the content ends that runs from `start` to the next heading.
fn section_end(blocks: &[blocks::Block], start: usize) -> usize {
    let rest = blocks.iter().skip_while(|block| block.span.end <= start);
    let own = rest
        .take_while(|block| block.span.start <= start || !matches!(block.shape, Shape::Heading(_)));
    own.filter(|block| !matches!(block.shape, Shape::Rule | Shape::Footer))
        .last()
        .map_or(start, |block| block.span.end)
}

pub fn newline_of(text: &str) -> &'static str {
    if 2 * text.matches("\r\n").count() > text.matches('\n').count() {
        "\r\n"
    } else {
        "\n"
    }
}

/// Inserts whole lines at `at`, set off by blank lines unless they continue a tight list.
pub(crate) fn splice_block(text: &str, at: usize, block: &str) -> String {
    let newline = newline_of(text);
    let (before, after) = text.split_at(at);
    let written = before.trim_start_matches('\u{feff}');
    let last_line = written.lines().next_back().unwrap_or_default();
    let is_tight =
        block.starts_with("- ") && (last_line.starts_with("- ") || last_line.starts_with("  "));
    let ends_line = usize::from(!written.is_empty() && !written.ends_with('\n'));
    let blank_before = usize::from(!last_line.trim().is_empty() && !is_tight);
    let next_line = after.lines().next().unwrap_or_default();
    let blank_after = usize::from(
        !(next_line.trim().is_empty() || (block.starts_with("- ") && next_line.starts_with("- "))),
    );
    [
        before,
        &newline.repeat(ends_line + blank_before),
        &block.replace('\n', newline),
        &newline.repeat(1 + blank_after),
        after,
    ]
    .concat()
}

/// The text without these whole lines and the blank line that set them off.
pub fn remove(text: &str, lines: Range<usize>) -> String {
    let Range { mut start, mut end } = lines;
    let newline = newline_of(text);
    let blank_before = text[..start].ends_with(&newline.repeat(2));
    if blank_before && text[end..].starts_with(newline) {
        end += newline.len();
    } else if blank_before && end == text.len() {
        start -= newline.len();
    }
    [&text[..start], &text[end..]].concat()
}

/// Puts `entry` exactly where `old` is, if it can stand there; otherwise where new entries go.
pub fn replace(text: &str, old: &Entry, entry: &str, kind: LessonKind) -> Result<String, NoPlace> {
    let newline = newline_of(text);
    let in_place = [
        &text[..old.span.start],
        &entry.replace('\n', newline),
        newline,
        &text[old.span.end..],
    ]
    .concat();
    let expected = Document::parse(text).entries.into_iter().map(|read| {
        if read == *old {
            entry.to_owned()
        } else {
            read.text
        }
    });
    if old.style != Style::Row
        && Document::parse(&in_place)
            .entries
            .into_iter()
            .map(|read| read.text)
            .eq(expected)
    {
        return Ok(in_place);
    }
    insert(&remove(text, old.span.clone()), entry, kind)
}

/// Adds a line such as `Guard: always` to the end of an entry. A table's row cannot take one.
pub fn append_line(text: &str, entry: &Entry, line: &str) -> Result<String, NoPlace> {
    let newline = newline_of(text);
    let first_line = entry.text.lines().next().unwrap_or_default();
    let indent = match entry.style {
        Style::Row => return Err(NoPlace),
        Style::Item => {
            first_line.len()
                - first_line
                    .trim_start()
                    .trim_start_matches(|c: char| !c.is_whitespace())
                    .trim_start()
                    .len()
        }
        Style::Heading(_) | Style::Paragraph => 0,
    };
    let (before, after) = text.split_at(entry.span.end);
    let unfinished = if before.ends_with('\n') { "" } else { newline };
    let changed = format!(
        "{before}{unfinished}{}- {line}{newline}{after}",
        " ".repeat(indent)
    );
    let holds_it = Document::parse(&changed)
        .entries
        .iter()
        .any(|read| read.line == entry.line && read.text.ends_with(line));
    holds_it.then_some(changed).ok_or(NoPlace)
}

/// Raises an entry's count and last date, and adds the tags that the new count earns.
pub fn count_repeat(
    text: &str,
    entry: &Entry,
    draft: &Draft,
    today: NaiveDate,
) -> Result<String, NoPlace> {
    let before = entry.occurrences().unwrap_or(Occurrences {
        count: 1,
        first: entry.date().unwrap_or(today),
        last: entry.date().unwrap_or(today),
    });
    let seen = Occurrences {
        count: before.count.saturating_add(1),
        last: before.last.max(today),
        ..before
    };
    let korean = entry.text.contains("발생:")
        || (entry.occurrences().is_none() && prose::is_korean(&entry.title));
    let mut text = text.to_owned();
    for (index, (label, value)) in draft.count_fields(seen, korean).into_iter().enumerate() {
        let entry = Document::parse(&text)
            .entries
            .into_iter()
            .find(|read| read.line == entry.line)
            .ok_or(NoPlace)?;
        let labels = [["occurrences", "발생"], ["tags", "태그"]][index];
        let source = &text[entry.span.clone()];
        let existing = source.lines().find_map(|line| {
            Some((
                line,
                labelled(line)
                    .filter(|(label, _)| labels.contains(&label.as_str()))?
                    .1,
            ))
        });
        let Some((line, old_value)) = existing else {
            text = append_line(&text, &entry, &format!("{label}: {value}"))?;
            continue;
        };
        let new_line = match index {
            0 => line.replacen(old_value, &value, 1),
            // Tags are added to, as people put their own there.
            _ => value
                .trim_start_matches('#')
                .split(" #")
                .fold(line.to_owned(), |line, tag| {
                    let name = tag.split(' ').next().unwrap_or(tag);
                    if line.contains(name) {
                        line
                    } else {
                        format!("{line} #{tag}")
                    }
                }),
        };
        let changed = source.replacen(line, &new_line, 1);

        text.replace_range(entry.span, &changed);
    }
    Ok(text)
}

/// Adds a block at the end of a file, or before a fence or comment that the file leaves open.
pub fn append(text: &str, block: &str) -> String {
    splice_block(
        text,
        blocks::parse(text).unclosed.unwrap_or(text.len()),
        block,
    )
}
