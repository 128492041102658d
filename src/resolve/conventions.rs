//! What follows for a gate from its project's conventions.

use crate::model::Convention::{BetaIsOn, GaIsLocked, GaIsRefused, StartsAsAlpha};
use crate::model::{Basis, Conventions, Event, Fact, Minor, Stage, State, Timeline, Transition};

/// Fills in what no source states.
pub fn fill(conventions: &Conventions, states: &mut [State]) {
    for index in 0..states.len() {
        if conventions.has(StartsAsAlpha) && states[index].stage.is_none() {
            states[index].stage = first_stage(&states[index..]).map(inferred);
        }
        let carried = index.checked_sub(1).and_then(|index| states[index].default_value());
        let state = &mut states[index];
        let default = match state.stage() {
            Some(Stage::Alpha) => conventions.has(StartsAsAlpha).then_some(false),
            Some(Stage::Beta) => conventions.has(BetaIsOn).then_some(true),
            Some(Stage::Deprecated) if conventions.has(StartsAsAlpha) => carried,
            Some(Stage::Deprecated | Stage::Ga) | None => None,
        };
        state.default = state.default.or(default.map(inferred));
        if let Some(ga) = state.stage.filter(|it| it.value == Stage::Ga)
            && conventions.has(GaIsLocked)
        {
            let by_convention = || Fact::new(true, ga.basis.min(Basis::Documented));
            let stated = state.locked.filter(|it| it.basis > Basis::Inferred);
            state.locked = stated.or_else(|| Some(by_convention()));
            // In a project that does not lock its gates, GA does not imply on.
            state.default.take_if(|it| it.basis == Basis::Inferred);
            state.default.get_or_insert_with(by_convention);
        }
    }
}

fn inferred<T>(value: T) -> Fact<T> {
    Fact::new(value, Basis::Inferred)
}

/// The stage in which a gate began, where no source gives one.
fn first_stage(states: &[State]) -> Option<Stage> {
    // A graduation has a note, so if a reference gives the next stage, the gate began in it.
    let next = states.iter().find_map(|it| it.stage);
    let documented = next.filter(|it| it.basis > Basis::Mined);
    let is_promoted_later = documented.is_none() && next.is_some_and(|it| it.value == Stage::Beta);
    match (states[0].default_value(), documented.map(|it| it.value)) {
        _ if states[0].is_locked() == Some(true) => None,
        _ if is_promoted_later => Some(Stage::Alpha),
        (Some(true), _) | (None, Some(Stage::Beta)) => Some(Stage::Beta),
        (None, Some(Stage::Ga)) => None,
        _ => Some(Stage::Alpha),
    }
}

/// Ends a gate at its graduation, unless that is in doubt.
pub fn refuse_ga(conventions: &Conventions, versions: &[Minor], timeline: &mut Timeline) {
    if !conventions.has(GaIsRefused) || !timeline.subject.kind.is_gate() {
        return;
    }
    let is_sure = |step: &&Transition| step.basis > Basis::Inferred;
    let Some(graduation) = timeline.first(Event::Ga).filter(is_sure).cloned() else { return };
    let since = graduation.version;
    timeline.states.retain(|state| state.version < since);
    timeline.early.retain(|early| early.until.minor < since);
    let gone = versions.iter().filter(|&&version| version >= since);
    timeline.absences.extend(gone.map(|&version| (version, graduation.basis)));
    timeline.transitions.retain(|step| step.version < since || *step == graduation);
    timeline.transitions.push(Transition { event: Event::Removed, ..graduation });
}
