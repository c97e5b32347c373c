//! The conflicts that a merge has left in a Markdown file.

use std::ops::Range;

/// Git's markers have seven characters, or more if `conflict-marker-size` says so.
const SHORTEST_MARKER: usize = 7;
/// Markers that were committed can end up inside the next conflict, but not many times over.
const DEEPEST_NESTING: usize = 8;

/// Each range is whole lines of the text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    /// The line of its first marker, from 1.
    pub line: usize,
    /// All of it, with its markers.
    pub span: Range<usize>,
    pub ours: Range<usize>,
    /// What both sides started from, which the `diff3` and `zdiff3` styles show.
    pub base: Option<Range<usize>>,
    pub theirs: Range<usize>,
}

/// The conflicts in `text`, in order. One that is nested in another is part of that one's side.
///
/// Markers in a code fence are an example, unless a conflict outside any fence has the same
/// labels: then one merge wrote both.
pub fn find(text: &str) -> Vec<Conflict> {
    if !text.contains("<<<<<<<") {
        return Vec::new();
    }
    let lines = lines_of(text);
    let mut found = Vec::new();
    let mut real_labels = Vec::new();
    let mut fence = Fence::default();
    let mut index = 0;
    while index < lines.len() {
        let Some((conflict, length)) = conflict_opening(&lines[index..]) else {
            fence.pass(lines[index].text);
            index += 1;
            continue;
        };
        let labels = (lines[index].text, lines[index + length - 1].text);
        if !fence.is_open() {
            real_labels.push(labels);
        }
        // Each side may open or close the same fence, so only one of them counts.
        for line in text[conflict.ours.clone()].lines() {
            fence.pass(line);
        }
        found.push((conflict, labels));
        index += length;
    }
    found.retain(|(_, labels)| real_labels.contains(labels));
    found.into_iter().map(|(conflict, _)| conflict).collect()
}

struct Line<'a> {
    number: usize,
    span: Range<usize>,
    /// Without its line ending.
    text: &'a str,
}

fn lines_of(text: &str) -> Vec<Line<'_>> {
    let content = text.trim_start_matches('\u{feff}');
    let mut start = text.len() - content.len();
    let mut lines = Vec::new();
    for (index, line) in content.split_inclusive('\n').enumerate() {
        lines.push(Line {
            number: index + 1,
            span: start..start + line.len(),
            text: line.trim_end(),
        });
        start += line.len();
    }
    lines
}

impl Line<'_> {
    /// The length of the marker made of `mark` that this line is, with or without a label.
    fn marker(&self, mark: char) -> Option<usize> {
        let label = self.text.trim_start_matches(mark);
        let length = self.text.len() - label.len();
        let is_marker = length >= SHORTEST_MARKER && (label.is_empty() || label.starts_with(' '));
        is_marker.then_some(length)
    }
}

/// The conflict that the first of `lines` opens, and how many lines it takes.
fn conflict_opening(lines: &[Line]) -> Option<(Conflict, usize)> {
    let opening = lines.first()?;
    let size = opening.marker('<')?;
    let mut base_marker: Option<&Line> = None;
    let mut dividers = Vec::new();
    let mut nesting = 0;
    for (index, line) in lines.iter().enumerate().skip(1) {
        let is_marker = |mark| line.marker(mark) == Some(size);
        if is_marker('<') {
            nesting += 1;
            if nesting > DEEPEST_NESTING {
                return None;
            }
        } else if nesting > 0 {
            nesting -= usize::from(is_marker('>'));
        } else if is_marker('|') {
            base_marker = Some(line);
            dividers.clear();
        } else if is_marker('=') && line.text.len() == size {
            dividers.push(index);
        } else if is_marker('>') {
            let plain_divider = dividers.iter().find(|at| !could_underline(&lines[..**at]));
            let divider = &lines[*plain_divider.or(dividers.first())?];
            let conflict = Conflict {
                line: opening.number,
                span: opening.span.start..line.span.end,
                ours: opening.span.end..base_marker.unwrap_or(divider).span.start,
                base: base_marker.map(|marker| marker.span.end..divider.span.start),
                theirs: divider.span.end..line.span.start,
            };
            return Some((conflict, index + 1));
        }
    }
    None
}

/// Whether `=======` under these lines could make the last of them a heading.
fn could_underline(above: &[Line]) -> bool {
    let [.., before, title] = above else {
        return false;
    };
    let stands_alone = before.text.is_empty() || before.text.starts_with(['<', '|', '=']);
    stands_alone && title.text.starts_with(char::is_alphanumeric)
}

/// The code fence that is open, if any. An indented one belongs to a list item, and so cannot
/// hold a line that starts at the margin, as a marker does.
#[derive(Default)]
struct Fence<'a> {
    opening_marks: Option<&'a str>,
}

impl<'a> Fence<'a> {
    fn is_open(&self) -> bool {
        self.opening_marks.is_some()
    }

    fn pass(&mut self, line: &'a str) {
        if let Some(marks) = self.opening_marks {
            let line = line.trim();
            if line.starts_with(marks) && line.chars().all(|c| marks.starts_with(c)) {
                self.opening_marks = None;
            }
        } else if line.starts_with("```") || line.starts_with("~~~") {
            let language = line.trim_start_matches(['`', '~']);
            if !language.contains('`') {
                self.opening_marks = line.strip_suffix(language);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONFLICT: &str = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n";

    fn sides(text: &str) -> Vec<[&str; 2]> {
        let of_conflict = |found: Conflict| [&text[found.ours], &text[found.theirs]];
        find(text).into_iter().map(of_conflict).collect()
    }

    #[test]
    fn a_conflict_has_its_line_sides_and_base() {
        let text = "x\r\n<<<<<<< HEAD\r\na\r\n||||||| 1a2b\r\no\r\n=======\r\nb\r\n>>>>>>> topic";
        assert_eq!(sides(text), [["a\r\n", "b\r\n"]]);
        let conflict = find(text).remove(0);
        assert_eq!((conflict.line, conflict.span), (2, 3..text.len()));
        assert_eq!(&text[conflict.base.unwrap()], "o\r\n");
        assert_eq!(sides(&format!("\u{feff}{CONFLICT}")), [["a\n", "b\n"]]);
    }

    #[test]
    fn underlines_and_examples_are_no_conflicts() {
        assert_eq!(find("Gotchas\n=======\n\nLook for `<<<<<<<`.\n"), []);
        assert_eq!(find(&format!("```text\n{CONFLICT}```\n")), []);
        assert_eq!(find(&format!("````\n```\n{CONFLICT}```\n````\n")), []);
        assert_eq!(find(&format!("```\nx\n```\n{CONFLICT}")).len(), 1);
    }

    #[test]
    fn an_underline_inside_a_side_does_not_divide_it() {
        let text = "<<<<<<< HEAD\nCaching\n=======\n\n- a\n=======\nLogging\n=======\n>>>>>>> b\n";
        assert_eq!(
            sides(text),
            [["Caching\n=======\n\n- a\n", "Logging\n=======\n"]]
        );
    }

    #[test]
    fn a_fenced_conflict_counts_if_the_same_merge_left_another() {
        let example = CONFLICT.replace("topic", "example");
        let text = format!("```\n{CONFLICT}```\n{CONFLICT}```\n{example}```\n");
        let lines: Vec<usize> = find(&text).iter().map(|found| found.line).collect();
        assert_eq!(lines, [2, 8]);
    }

    #[test]
    fn a_nested_conflict_is_part_of_its_side() {
        let text = format!("<<<<<<< HEAD\n{CONFLICT}=======\nc\n>>>>>>> other\n");
        assert_eq!(sides(&text), [[CONFLICT, "c\n"]]);
    }
}
