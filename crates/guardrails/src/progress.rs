//! Whether a loop is getting anywhere.

use serde::{Deserialize, Serialize};

const PLATEAU: usize = 4;

/// What one iteration came to.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    NoRun,
    /// With the signature of the failures.
    Failed(u64),
    Scored(f64),
    NeedsMoreRuns,
}

#[derive(Default, Serialize, Deserialize)]
pub struct History {
    steps: Vec<Step>,
    /// The failures for which a sign has been written.
    signed: Vec<Step>,
}

impl History {
    pub fn push(&mut self, step: Step) {
        self.steps.push(step);
    }

    /// How the loop has stalled, if it has.
    pub fn plateau(&self, band: f64) -> Option<&'static str> {
        let last = self.steps.last_chunk::<PLATEAU>()?;
        let scores: Vec<f64> = last
            .iter()
            .filter_map(|step| {
                if let Step::Scored(score) = step {
                    Some(*score)
                } else {
                    None
                }
            })
            .collect();
        let turns = last.windows(2).filter(|pair| pair[0] != pair[1]).count();
        let distinct = (0..PLATEAU)
            .filter(|at| !last[..*at].contains(&last[*at]))
            .count();
        let circles = self
            .steps
            .last_chunk::<6>()
            .is_some_and(|six| six[..3] == six[3..]);
        match last[0] {
            _ if scores.len() == PLATEAU
                && scores
                    .iter()
                    .all(|a| scores.iter().all(|b| a - b <= 2.0 * band)) =>
            {
                Some("four scores in a row were inside one band")
            }
            Step::NoRun if turns == 0 => {
                Some("four iterations in a row had no run of the check that counts")
            }
            Step::Failed(_) if turns == 0 => Some("four iterations in a row had the same failures"),
            _ => ((distinct == 2 && turns >= 2) || circles)
                .then_some("it is going back and forth between the same failures"),
        }
    }

    pub fn needs_a_sign(&self) -> bool {
        let Some((last @ Step::Failed(_), earlier)) = self.steps.split_last() else {
            return false;
        };
        earlier.contains(last) && !self.signed.contains(last)
    }

    pub fn note_sign(&mut self) {
        self.signed.extend(
            self.steps
                .iter()
                .rfind(|step| matches!(step, Step::Failed(_))),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::Step::{Failed, NoRun, Scored};
    use super::*;

    #[test]
    fn only_a_stall_is_a_plateau() {
        for (steps, expected) in [
            (vec![Failed(1); 3], false),
            (vec![Failed(1); 4], true),
            (vec![NoRun; 4], true),
            (vec![Failed(1), Failed(2), Failed(1), Failed(2)], true),
            (
                vec![
                    Failed(1),
                    Failed(2),
                    Failed(3),
                    Failed(1),
                    Failed(2),
                    Failed(3),
                ],
                true,
            ),
            (vec![Failed(1), Failed(1), Failed(2), Failed(2)], false),
            (vec![Failed(1), Failed(2), Failed(3), Failed(4)], false),
            (
                vec![Scored(70.0), Scored(74.0), Scored(66.0), Scored(71.0)],
                true,
            ),
            (
                vec![Scored(50.0), Scored(56.0), Scored(62.0), Scored(68.0)],
                false,
            ),
        ] {
            assert_eq!(
                History {
                    steps: steps.clone(),
                    signed: Vec::new()
                }
                .plateau(5.0)
                .is_some(),
                expected,
                "{steps:?}"
            );
        }
    }
}
