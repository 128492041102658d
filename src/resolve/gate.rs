//! A gate's stage, default and lock in each minor that has it.

use super::case::Case;
use super::election::Election;
use super::vote;
use crate::model::{
    Basis, Confidence, Conflict, Event, EventClaim, Fact, Field, Kind, Stage, State,
};

struct Elections<'a> {
    stage: Election<'a, Stage>,
    default: Election<'a, bool>,
    locked: Election<'a, bool>,
}

pub fn fill(case: &Case<'_>, states: &mut [State], conflicts: &mut Vec<Conflict>) {
    let elections = Elections {
        stage: Election::hold(
            case,
            vote::collect(case, |seen| seen.stage, |told| told_stage(case, told)),
            |from, to| from > to,
        ),
        default: Election::hold(
            case,
            vote::collect(case, |seen| seen.default, told_default),
            |_, _| false,
        ),
        locked: Election::hold(
            case,
            vote::collect(case, |seen| seen.locked, told_lock),
            |from, to| from > to,
        ),
    };
    let versions = || states.iter().map(|state| state.version);
    elections.stage.report(Field::Stage, versions(), conflicts);
    elections.default.report(Field::Default, versions(), conflicts);
    elections.locked.report(Field::Locked, versions(), conflicts);
    // A name that returns after a removal inherits nothing from its former life.
    for life in states.chunk_by_mut(|before, after| {
        before.version.next() == after.version || before.version.major != after.version.major
    }) {
        for index in 0..life.len() {
            let version = life[index].version;
            let carried = index.checked_sub(1).and_then(|index| life[index].stage());
            let first = || {
                elections
                    .stage
                    .next_observed(version)
                    .map(|(_, vote)| vote.value)
                    .filter(|&stage| stage == Stage::Alpha)
            };
            life[index].stage = elections.stage.fact(version).or(inferred(carried.or_else(first)));
        }
        for index in 0..life.len() {
            let version = life[index].version;
            life[index].default = elections
                .default
                .fact(version)
                .or_else(|| inferred(likely_default(&elections, life, index)));
            life[index].locked = elections
                .locked
                .fact(version)
                .or_else(|| inferred(likely_lock(case, &elections, life, index)));
        }
    }
}

fn inferred<T>(value: Option<T>) -> Option<Fact<T>> {
    value.map(|value| Fact::new(value, Basis::Inferred))
}

/// A deprecated metric keeps its stability level.
pub fn told_stage(case: &Case<'_>, told: &EventClaim) -> Option<Stage> {
    told.event.stage().filter(|&stage| case.subject.kind.is_gate() || stage != Stage::Deprecated)
}

pub fn told_default(told: &EventClaim) -> Option<bool> {
    match told.event {
        Event::DefaultOn => Some(true),
        Event::DefaultOff => Some(false),
        _ => None,
    }
}

pub fn told_lock(told: &EventClaim) -> Option<bool> {
    match told.event {
        Event::Locked if told.confidence == Confidence::Confident => Some(true),
        Event::Unlocked => Some(false),
        _ => None,
    }
}

/// The next observed value, if the gate keeps its stage and no note changes the field until then.
fn ahead(election: &Election<'_, bool>, life: &[State], index: usize) -> Option<bool> {
    let (at, vote) = election.next_observed(life[index].version)?;
    let on_the_way = || life[index + 1..].iter().take_while(|state| state.version <= at);
    let unchanged = |state: &State| {
        state.stage() == life[index].stage()
            && (state.version == at || election.winner(state.version).is_none())
    };
    (on_the_way().any(|state| state.version == at) && on_the_way().all(unchanged))
        .then_some(vote.value)
}

fn likely_default(elections: &Elections<'_>, life: &[State], index: usize) -> Option<bool> {
    let stage = life[index].stage();
    let previous = index.checked_sub(1).map(|index| &life[index]);
    let carried = previous.and_then(State::default_value);
    let same_stage = previous.is_some_and(|previous| previous.stage() == stage);
    let by_policy = match stage {
        Some(Stage::Alpha) => Some(false),
        Some(Stage::Ga) => Some(true),
        // A graduation may or may not turn a gate on.
        Some(Stage::Beta) => carried.filter(|&on| on),
        Some(Stage::Deprecated) | None => carried,
    };
    let unchanged = if same_stage { carried } else { None };
    unchanged.or_else(|| ahead(&elections.default, life, index)).or(by_policy)
}

fn likely_lock(
    case: &Case<'_>,
    elections: &Elections<'_>,
    life: &[State],
    index: usize,
) -> Option<bool> {
    let previous = index.checked_sub(1).map(|index| &life[index]);
    let carried = previous.and_then(State::is_locked);
    let ahead = || ahead(&elections.locked, life, index);
    match life[index].stage()? {
        Stage::Alpha | Stage::Beta => {
            carried.or((case.subject.kind == Kind::Gate).then_some(false))
        }
        Stage::Deprecated => carried.or_else(ahead),
        Stage::Ga if previous.is_some_and(|previous| previous.stage() == Some(Stage::Ga)) => {
            carried.or_else(ahead)
        }
        Stage::Ga => ahead().or_else(|| locked_on_graduation(case, elections, &life[index])),
    }
}

/// Most gates are locked when they go GA. That is assumed only where the graduation is not in
/// doubt and an earlier table or list tracks locks, and not if a later note tells of the lock.
fn locked_on_graduation(case: &Case<'_>, elections: &Elections<'_>, state: &State) -> Option<bool> {
    let sure = state.stage.is_some_and(|stage| stage.basis > Basis::Inferred);
    let tracked =
        case.coverage.listings(Kind::Gate).any(|source| source.minor() < Some(state.version));
    let locked_later = elections
        .locked
        .votes()
        .iter()
        .any(|vote| vote.is_event() && vote.value && vote.from > state.version);
    (sure && tracked && case.subject.kind == Kind::Gate).then_some(!locked_later)
}
