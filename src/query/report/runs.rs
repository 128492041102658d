//! A subject's row in the chart: the stretches of releases over which it looks the same.

use serde::Serialize;

use super::column::Column;
use crate::model::{Basis, Minor, Stage, Standing, State, Timeline};

/// What colours a bar: the stage, or a state that matters more, such as a metric being hidden.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Phase {
    Hidden,
    /// It exists, at a stage that no source states.
    Unknown,
    /// A flag, plugin or API version that is not deprecated. These have no stages.
    Accepted,
    Removed,
    #[serde(untagged)]
    At(Stage),
}

#[derive(Serialize)]
pub struct StateRun {
    first: Column,
    last: Column,
    phase: Phase,
    inferred: bool,
}

pub fn runs(timeline: &Timeline, versions: &[Minor]) -> Vec<StateRun> {
    let mut runs: Vec<StateRun> = Vec::new();
    for (column, &version) in versions.iter().enumerate() {
        let (phase, basis) = match timeline.standing(version) {
            Standing::Present(state) => phase(state),
            Standing::Removed { basis, .. } => (Phase::Removed, basis),
            _ => continue,
        };
        let is_stageless = phase == Phase::Unknown && timeline.subject.kind.is_start_up();
        let phase = if is_stageless { Phase::Accepted } else { phase };
        let inferred = basis == Basis::Inferred;
        match runs.last_mut() {
            Some(run) if (run.last + 1, run.phase, run.inferred) == (column, phase, inferred) => {
                run.last = column;
            }
            _ => runs.push(StateRun { first: column, last: column, phase, inferred }),
        }
    }
    runs
}

fn phase(state: &State) -> (Phase, Basis) {
    let hidden = state.served.filter(|served| !served.value);
    let deprecated = state.deprecated_in.filter(|fact| fact.value <= state.version);
    let (phase, basis) = match (hidden, deprecated, state.stage) {
        (Some(hidden), ..) => (Phase::Hidden, hidden.basis),
        (_, Some(deprecated), _) => (Phase::At(Stage::Deprecated), deprecated.basis),
        (.., Some(stage)) => (Phase::At(stage.value), stage.basis),
        _ => (Phase::Unknown, state.exists),
    };
    (phase, basis.min(state.exists))
}
