//! Fits lesson files into a budget: every title, and as much more as there is room for. The agent
//! is told that it need not read the files, so what stands between their entries is given too.

use indexmap::IndexMap;
use lessonbook_book::{Lesson, LessonFile, LessonKey, LessonSet, Usage};
use lessonbook_core::text;
use lessonbook_format::{Remainder, visible};
use lessonbook_host::Facts;
use lessonbook_store::Places;
use lessonbook_store::log::or_logged;
use lessonbook_store::notices::{self, DAILY};
use lessonbook_text::clip;
use std::collections::{BTreeSet, HashMap};

/// The line on what was left out takes at most this, or a third of a small budget.
const LONGEST_NOTE: usize = 400;

/// An entry, or a passage that is part of none.
pub struct Piece<'a> {
    /// Its file.
    place: String,
    /// The headings and the table head above it.
    above: String,
    text: String,
    lesson: Option<&'a Lesson>,
}

/// What fitted.
#[derive(Default)]
pub struct Given {
    pub text: String,
    /// The lessons of which nothing was held back.
    pub in_full: Vec<LessonKey>,
    /// How many lessons lack even their title.
    missing: usize,
}

impl Given {
    /// For the user, at most once a day in a project.
    pub fn notice(&self, places: &Places) -> Option<String> {
        let subject = format!("crowded {}", places.project.key());
        let is_due = self.missing > 0 && or_logged(notices::take_turn(places, &subject, DAILY));
        is_due.then(|| text!("crowded.md", missing = self.missing))
    }
}

/// What `files` hold: the most useful of their `lessons` first, and the other passages last.
pub fn of<'a>(places: &Places, files: &[LessonFile], lessons: &'a LessonSet) -> Vec<Piece<'a>> {
    let piece = |file: &LessonFile, above: &str, text, lesson| Piece {
        place: places.show(&file.path),
        above: visible(above),
        text,
        lesson,
    };
    let mut above_entries = HashMap::new();
    let mut notes = Vec::new();
    // A worktree's copy of a file mostly says the same.
    let mut seen = BTreeSet::new();
    for file in files {
        let remainder = Remainder::of(&places.read_or_empty(&file.path));
        above_entries.insert(&file.path, remainder.above);
        for note in remainder.notes {
            let text = visible(&note.text);
            if !text.trim().is_empty() && seen.insert((&file.skill, note.above.clone(), note.text))
            {
                notes.push(piece(file, &note.above, text, None));
            }
        }
    }
    let mut lessons: Vec<&Lesson> = lessons.lessons.iter().collect();
    if !lessons.is_empty() {
        Usage::read(places).most_useful_first(&mut lessons);
    }
    let entries = lessons.into_iter().map(|lesson| {
        let above = above_entries[&lesson.file.path].get(&lesson.entry.line);
        let above = above.map_or("", String::as_str);
        piece(&lesson.file, above, lesson.text(), Some(lesson))
    });
    entries.chain(notes).collect()
}

pub fn within_budget(pieces: &[Piece], budget: usize, facts: &Facts) -> Given {
    if pieces.is_empty() {
        return Given::default();
    }
    let heading = text!("lessons.md");
    let room = budget.saturating_sub(facts.length(&heading));
    let mut layout = Layout::new(room, facts);
    if !pieces.iter().all(|piece| layout.add_in_full(piece, 0)) {
        let room = room.saturating_sub(LONGEST_NOTE.min(budget / 3));
        layout = Layout::new(room, facts).crowded(pieces);
    }
    layout.into_given(heading, budget)
}

struct Layout<'a> {
    facts: &'a Facts,
    room: usize,
    /// The pieces' texts, by the line that names their file and then by what is above them.
    files: IndexMap<String, IndexMap<String, String>>,
    /// How many pieces of each file did not fit.
    left_out: IndexMap<String, usize>,
    given: Given,
}

impl<'a> Layout<'a> {
    fn new(room: usize, facts: &'a Facts) -> Self {
        Self {
            facts,
            room,
            files: IndexMap::new(),
            left_out: IndexMap::new(),
            given: Given::default(),
        }
    }

    /// Room is kept for every title first.
    fn crowded(mut self, pieces: &[Piece]) -> Self {
        let facts = self.facts;
        let length = |text: &str| facts.length(text);
        let mut openings = BTreeSet::new();
        let mut titles = Vec::new();
        for piece in pieces {
            let title = piece.lesson.map(title_line);
            let opening = piece.opening_of_titles();
            let mut cost = title.as_deref().map_or(0, length);
            if title.is_some() && !openings.contains(&opening) {
                cost += length(&opening);
            }
            let title = title.filter(|_| cost <= self.room);
            if title.is_some() {
                self.room -= cost;
                openings.insert(opening);
            }
            titles.push((piece, title));
        }
        for need in [Need::OnlyChance, Need::ComesAgain, Need::NoLesson] {
            titles.retain(|(piece, title)| {
                let kept = title.as_deref().map_or(0, length);
                piece.need() != need || piece.is_only_a_title() || !self.add_in_full(piece, kept)
            });
        }
        for (piece, title) in titles {
            self.add_title(piece, title);
        }
        self
    }

    /// `kept` is the room that was kept for its title. False if it does not fit.
    fn add_in_full(&mut self, piece: &Piece, kept: usize) -> bool {
        let length = |text: &str| self.facts.length(text);
        let opening = format!("\n\nFrom {}:", piece.place);
        let above = match piece.above.as_str() {
            "" => String::new(),
            above => format!("\n{above}"),
        };
        // A blank line keeps a passage from reading as the end of the entry before it.
        let gap = if piece.lesson.is_some() { "\n" } else { "\n\n" };
        let text = format!("{gap}{}", piece.text);
        let new_headings = match self.files.get(&opening) {
            Some(sections) if sections.contains_key(&above) => 0,
            Some(_) => length(&above),
            None => length(&opening) + length(&above),
        };
        let Some(room) = (self.room + kept).checked_sub(new_headings + length(&text)) else {
            return false;
        };
        self.room = room;
        self.given.in_full.extend(piece.lesson.map(Lesson::key));
        let sections = self.files.entry(opening).or_default();
        *sections.entry(above).or_default() += &text;
        true
    }

    fn add_title(&mut self, piece: &Piece, title: Option<String>) {
        let Some(title) = title else {
            *self.left_out.entry(piece.place.clone()).or_default() += 1;
            self.given.missing += usize::from(piece.lesson.is_some());
            return;
        };
        let sections = self.files.entry(piece.opening_of_titles()).or_default();
        *sections.entry(String::new()).or_default() += &title;
        let whole = piece.lesson.filter(|_| piece.is_only_a_title());
        self.given.in_full.extend(whole.map(Lesson::key));
    }

    fn into_given(self, mut text: String, budget: usize) -> Given {
        for (opening, mut sections) in self.files {
            text += &opening;
            // What is under no heading must not seem to be under another's.
            text += &sections.shift_remove("").unwrap_or_default();
            for (above, body) in sections {
                text += &(above + &body);
            }
        }
        if !self.left_out.is_empty() {
            let each = self.left_out.iter();
            let each: Vec<String> = each
                .map(|(place, count)| format!("{count} in {place}"))
                .collect();
            let note = format!(
                "\n\nLeft out for space, to read if needed: {}.",
                each.join(", ")
            );
            text += &clip(&note, budget.saturating_sub(self.facts.length(&text)));
        }
        Given { text, ..self.given }
    }
}

/// Why a piece should be given in full, the most pressing first.
#[derive(PartialEq)]
enum Need {
    /// It has no trigger to bring it back.
    OnlyChance,
    ComesAgain,
    NoLesson,
}

impl Piece<'_> {
    fn need(&self) -> Need {
        match self.lesson {
            Some(lesson) if lesson.entry.triggers().is_empty() => Need::OnlyChance,
            Some(_) => Need::ComesAgain,
            None => Need::NoLesson,
        }
    }

    fn is_only_a_title(&self) -> bool {
        let has_no_more = |lesson: &Lesson| lesson.entry.gist().is_only_a_title();
        self.above.is_empty() && self.lesson.is_some_and(has_no_more)
    }

    fn opening_of_titles(&self) -> String {
        let place = &self.place;
        if self.is_only_a_title() {
            format!("\n\nRules in {place}:")
        } else {
            format!("\n\nTitles only, so read the entry in {place} when one applies:")
        }
    }
}

fn title_line(lesson: &Lesson) -> String {
    format!("\n- {}", visible(&lesson.title()))
}
