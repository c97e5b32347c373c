//! config.toml, and a project's lessonbook.toml over it.
//! No setting names a command or a path.

use crate::{DOT_CLAUDE, Places};
use lessonbook_detect::{Pattern, UserPatterns};
use std::ops::RangeInclusive;
use toml::Value;

/// From one short lesson up to what a host takes from a hook at once.
const RECALL_BUDGETS: RangeInclusive<usize> = 500..=9500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StopChannel {
    Stderr,
    Context,
}

/// Whose file a setting is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    User,
    Repository,
}

#[derive(Debug, Clone)]
pub struct Config {
    pub stop_channel: StopChannel,
    success_markers: Vec<String>,
    /// Those markers that could be patterns too.
    marker_patterns: Vec<Pattern>,
    pub max_memory_lines: usize,
    pub max_instruction_lines: usize,
    pub max_entries: usize,
    pub recall_budget: usize,
    pub patterns: UserPatterns,
    pub loop_max: usize,
    /// `None` leaves it to the loop.
    pub loop_band: Option<f64>,
    pub asks_per_session: usize,
    /// What could not be used. Such a setting keeps its default, and spoils no other.
    pub problems: Vec<String>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            stop_channel: StopChannel::Stderr,
            success_markers: vec!["[SUCCESS]".into(), "<promise>COMPLETE</promise>".into()],
            marker_patterns: Vec::new(),
            max_memory_lines: 150,
            max_instruction_lines: 120,
            max_entries: 10,
            recall_budget: 6000,
            patterns: UserPatterns::default(),
            loop_max: 12,
            loop_band: None,
            asks_per_session: 3,
            problems: Vec::new(),
        }
    }
}

impl Config {
    pub fn load(places: &Places) -> Self {
        let mut config = Self::default();
        let users = places.state().path().join("config.toml");
        let projects = places.project.root.join(DOT_CLAUDE).join("lessonbook.toml");
        for (path, source) in [(users, Source::User), (projects, Source::Repository)] {
            match places.read(&path) {
                Ok(None) => {}
                Ok(Some(text)) => {
                    let problems = config.apply(&text, source).into_iter();
                    let placed = problems.map(|it| format!("{}: {it}", path.display()));
                    config.problems.extend(placed);
                }
                Err(error) => config.problems.push(error.to_string()),
            }
        }
        config
    }

    fn apply(&mut self, text: &str, source: Source) -> Vec<String> {
        let table = match text.parse::<toml::Table>() {
            Ok(table) => table,
            Err(error) => {
                let before = error.span().and_then(|span| text.get(..span.start));
                let line = before.unwrap_or_default().split('\n').count();
                return vec![format!("line {line}: {}", error.message())];
            }
        };
        let mut problems = Vec::new();
        for (key, value) in table {
            if let Err(problem) = self.set(&key, value, source) {
                problems.push(format!("`{key}` {problem}"));
            }
        }
        problems
    }

    fn set(&mut self, key: &str, value: Value, source: Source) -> Result<(), String> {
        const ANY: RangeInclusive<usize> = 1..=1_000_000;
        match key {
            "stop_channel" => {
                self.stop_channel = match value.as_str().map(str::to_ascii_lowercase).as_deref() {
                    Some("stderr") => StopChannel::Stderr,
                    Some("context") => StopChannel::Context,
                    _ => return Err("must be \"stderr\" or \"context\"".to_owned()),
                }
            }
            "success_markers" => {
                self.success_markers = texts(value)?;
                let markers = self.success_markers.iter();
                self.marker_patterns = markers.filter_map(|it| as_pattern(it)).collect();
            }
            "max_memory_lines" => self.max_memory_lines = number(&value, ANY)?,
            "max_claude_md_lines" => self.max_instruction_lines = number(&value, ANY)?,
            "asks_per_session" => self.asks_per_session = number(&value, 0..=*ANY.end())?,
            "max_entries" => self.max_entries = number(&value, ANY)?,
            "recall_budget" => self.recall_budget = number(&value, RECALL_BUDGETS)?,
            "trap_patterns" => self.patterns.traps.extend(patterns(value)?),
            "correction_patterns" => self.patterns.corrections.extend(patterns(value)?),
            "ignore_patterns" => self.patterns.ignore.extend(patterns(value)?),
            "loop_max" | "loop_band" if source == Source::Repository => {
                return Err("is for your own config.toml: a repository cannot alter a loop".into());
            }
            "loop_max" => self.loop_max = number(&value, 1..=1000)?,
            "loop_band" => {
                let band = value.try_into().ok().filter(|band| *band >= 0.0);
                self.loop_band = Some(band.ok_or("must be a number from 0 up")?);
            }
            _ => return Err("is not a setting".to_owned()),
        }
        Ok(())
    }

    /// Patterns that are not regular expressions. Hooks do not look, as that would cost them a
    /// compilation each.
    pub fn bad_patterns(&self) -> Vec<String> {
        let own = &self.patterns;
        let all = own.traps.iter().chain(&own.corrections).chain(&own.ignore);
        let bad = all.filter(|it| it.regex().is_none()).map(|it| &it.source);
        bad.map(|it| format!("the pattern `{it}` in your settings is not a regular expression"))
            .collect()
    }

    /// Whether `line` is one of the completion markers, or is wholly matched by one.
    pub fn is_success_marker(&self, line: &str) -> bool {
        let line = line.trim();
        let is_text = |marker: &String| marker == line || marker == line.trim_matches(['*', '`']);
        let matches = |pattern: &Pattern| pattern.find(line).is_some();
        !line.is_empty()
            && (self.success_markers.iter().any(is_text)
                || self.marker_patterns.iter().any(matches))
    }
}

/// `[DONE]` is meant as text, not as one of four letters.
fn as_pattern(marker: &str) -> Option<Pattern> {
    let is_one = marker.contains(['\\', '^', '$', '*', '+', '?', '|', '(', '{']);
    is_one.then(|| Pattern::new(&format!("^(?:{marker})$")))
}

fn patterns(value: Value) -> Result<Vec<Pattern>, String> {
    Ok(texts(value)?.iter().map(|it| Pattern::new(it)).collect())
}

fn number(value: &Value, range: RangeInclusive<usize>) -> Result<usize, String> {
    let number = value.clone().try_into().ok();
    let number = number.or_else(|| value.as_str()?.trim().parse().ok());
    let (least, most) = (range.start(), range.end());
    let number = number.filter(|number| range.contains(number));
    number.ok_or_else(|| format!("must be a whole number from {least} to {most}"))
}

fn texts(value: Value) -> Result<Vec<String>, String> {
    let texts = value.try_into();
    texts.map_err(|_| "must be a list of strings".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_setting_is_named_and_spoils_no_other() {
        let mut config = Config::default();
        let text = "\u{feff}max_entries = '20'\r\nmax_entrys = 3\r\n\
                    recall_budget = 50000\r\nloop_max = 99\r\n";
        let problems = config.apply(text, Source::Repository);
        assert_eq!(
            (config.max_entries, config.recall_budget, config.loop_max),
            (20, 6000, 12)
        );
        assert_eq!(problems.len(), 3, "{problems:?}");
        assert!(config.apply("a = 1\nb = ", Source::User)[0].starts_with("line 2: "));
    }

    #[test]
    fn a_marker_is_text_or_a_pattern_for_the_whole_line() {
        let mut config = Config::default();
        config.apply(r"success_markers = ['[DONE]', 'ALL \d+ OK']", Source::User);
        let markers = [" [DONE] ", "ALL 3 OK", "D", "it is [DONE]", "ALL 3 OK?"]
            .map(|line| config.is_success_marker(line));
        assert_eq!(markers, [true, true, false, false, false]);
    }
}
