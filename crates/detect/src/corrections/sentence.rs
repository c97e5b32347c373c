//! How much one sentence reads as a lasting correction.

use super::ASK_FROM;
use super::cues::{
    DIRECTIVE, FALSE_FRIENDS, Form, ONE_TASK, OUTLAST_A_TASK, Role, TABLE, Topic, WAY_OF_WORKING,
    WORK,
};
use lessonbook_text::{has_any, prose};
use std::cell::LazyCell;

/// The sum of a sentence's cues and the name of its weightiest, if it has one that can stand alone.
pub fn score(sentence: &str) -> Option<(i32, &'static str)> {
    let folded = prose::fold(sentence);
    let folded = folded.trim_start_matches(['-', ' ']);
    let is_statement = LazyCell::new(|| !prose::is_question(sentence));
    let is_directive = LazyCell::new(|| *is_statement && has_any(folded, DIRECTIVE));
    let holds = |form| match form {
        Form::Any => true,
        Form::Statement => *is_statement,
        Form::Directive => *is_directive,
    };
    let cues_in = |text: &str| {
        TABLE
            .hits(text)
            .into_iter()
            .map(|hit| hit.rule)
            .filter(|cue| holds(cue.form))
            .collect()
    };
    let mut cues: Vec<_> = cues_in(folded);
    if cues.iter().any(|cue| cue.role != Role::Modifier)
        && FALSE_FRIENDS.iter().any(|phrase| folded.contains(phrase))
    {
        cues = cues_in(
            &FALSE_FRIENDS
                .iter()
                .fold(folded.to_owned(), |text, phrase| text.replace(phrase, "_")),
        );
    }
    if cues.iter().any(|cue| OUTLAST_A_TASK.contains(&cue.name)) {
        cues.retain(|cue| cue.name != ONE_TASK);
    }
    let main = cues
        .iter()
        .filter(|cue| cue.role != Role::Modifier)
        .rev()
        .max_by_key(|cue| cue.weight)?;
    let others = cues.iter().filter(|cue| cue.name != main.name);
    let support: i32 = others
        .map(|cue| {
            if cue.role != Role::Modifier {
                1
            } else {
                cue.weight
            }
        })
        .sum();
    let is_doubtful = matches!(main.role, Role::Ambiguous(topic) if !is_about(topic, folded))
        && cues.iter().all(|cue| cue.name != WAY_OF_WORKING);
    let sum = main.weight + support;
    Some((
        if is_doubtful {
            sum.min(ASK_FROM - 1)
        } else {
            sum
        },
        main.name,
    ))
}

fn is_about(topic: Topic, folded: &str) -> bool {
    let has_latin_word = || {
        folded
            .as_bytes()
            .windows(2)
            .any(|pair| pair.iter().all(u8::is_ascii_alphabetic))
    };
    match topic {
        Topic::Work => has_any(folded, WORK),
        Topic::Names if folded.contains(prose::is_cjk) => has_latin_word(),
        Topic::Names => !has_any(folded, &["use the", "use a", "use an"]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corrections::CUES;

    #[test]
    fn every_cue_matches_its_examples_and_not_its_counterexamples() {
        for cue in &CUES {
            let fires = |sentence: &str| match cue.role {
                Role::Main | Role::Ambiguous(_) => {
                    score(sentence).is_some_and(|(_, rule)| rule == cue.name)
                }
                Role::Modifier => has_any(&prose::fold(sentence), cue.phrases),
            };
            assert!(
                !cue.matches.is_empty() && !cue.rejects.is_empty(),
                "{} lacks examples",
                cue.name
            );
            cue.matches.iter().for_each(|sentence| {
                assert!(fires(sentence), "{} must match {sentence}", cue.name)
            });
            cue.rejects.iter().for_each(|sentence| {
                assert!(!fires(sentence), "{} must not match {sentence}", cue.name)
            });
            for phrase in cue.phrases {
                assert_eq!(
                    prose::fold(phrase),
                    *phrase,
                    "{} could never match",
                    cue.name
                );
            }
        }
    }
}
