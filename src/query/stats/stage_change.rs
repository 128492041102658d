//! One step of the way from alpha to removal, and how it went for one gate.

use serde::Serialize;
use strum::VariantArray;

use crate::model::{Event, Minor, Stage, Standing, Timeline, Transition};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum StageChange {
    AlphaToBeta,
    BetaToGa,
    GaToRemoval,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StageEnd<'a> {
    Finished { start: &'a Transition, end: &'a Transition },
    Waiting,
    Dropped,
    Skipped,
    Undated,
}

impl StageChange {
    pub fn words(self) -> &'static str {
        match self {
            Self::AlphaToBeta => "alpha to beta",
            Self::BetaToGa => "beta to GA",
            Self::GaToRemoval => "GA to removal",
        }
    }

    fn ends(self) -> (Stage, Event) {
        match self {
            Self::AlphaToBeta => (Stage::Alpha, Event::Beta),
            Self::BetaToGa => (Stage::Beta, Event::Ga),
            Self::GaToRemoval => (Stage::Ga, Event::Removed),
        }
    }

    /// `None` for a gate that never had the first stage.
    /// A gate that went back is timed from its first entry,
    /// and waits again for as long as it stays back.
    pub fn outcome(self, gate: &Timeline, newest: Minor) -> Option<StageEnd<'_>> {
        let (stage, goal) = self.ends();
        let first_in = |stage: Stage, after: Option<Minor>| {
            let later = gate.states.iter().filter(|state| Some(state.version) > after);
            later.filter(|state| state.stage() == Some(stage)).map(|state| state.version).next()
        };
        let entered = first_in(stage, None)?;
        let now = gate.state(newest).and_then(|state| state.stage());
        if now == Some(stage) && stage < Stage::Ga {
            return Some(StageEnd::Waiting);
        }
        let reached = match goal.stage() {
            Some(next) => first_in(next, Some(entered)),
            None => gate.absences.range(entered..).next().map(|(&version, _)| version),
        };
        let dated = |event: Event, version: Minor| {
            gate.last(event, version).filter(|step| step.version == version)
        };
        Some(match reached {
            Some(reached) => dated(stage.into(), entered)
                .zip(dated(goal, reached))
                .map_or(StageEnd::Undated, |(start, end)| StageEnd::Finished { start, end }),
            None if first_in(Stage::Ga, Some(entered)).is_some() && self == Self::AlphaToBeta => {
                StageEnd::Skipped
            }
            None => self.unfinished(gate.standing(newest)),
        })
    }

    fn unfinished(self, now: Standing<'_>) -> StageEnd<'static> {
        match now {
            // A deprecated gate may still be removed, but will not reach GA.
            Standing::Present(state)
                if self == Self::GaToRemoval
                    && state.stage().is_none_or(|now| now >= Stage::Ga) =>
            {
                StageEnd::Waiting
            }
            Standing::Present(state) => match state.stage() {
                Some(_) => StageEnd::Dropped,
                None => StageEnd::Undated,
            },
            Standing::Unknown => StageEnd::Undated,
            _ => StageEnd::Dropped,
        }
    }
}
