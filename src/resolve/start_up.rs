//! Whether a flag, an admission plugin or an API version is deprecated, and on by default.

use super::case::Case;
use crate::model::{Basis, Confidence, Event, Fact, Kind, Minor, Observation, Stage, State};

pub fn fill(case: &Case<'_>, states: &mut [State]) {
    let mut before: Option<State> = None;
    for state in states {
        // A name that returns after a removal inherits nothing from its former life.
        let earlier = before.take().filter(|before| before.version.next() == state.version);
        let row = table_row(case, state.version);
        let is_noted = case.notes.all().any(|note| {
            (note.told.event, note.told.confidence) == (Event::Deprecated, Confidence::Confident)
                && note.evidence.claim.minor() == Some(state.version)
        });
        let noted = is_noted.then_some(Fact::new(Stage::Deprecated, Basis::Mined));
        let carried = earlier.as_ref().and_then(|earlier| earlier.stage);
        // Only the tables of flags say what is deprecated.
        state.stage = match (row, case.subject.kind == Kind::Flag) {
            (Some(row), true) => row.stage.map(|stage| Fact::new(stage, Basis::Verified)),
            (None, true) => noted.or(carried.map(|it| Fact::new(it.value, Basis::Inferred))),
            (_, false) => noted.or(carried),
        };
        state.default = match row {
            Some(row) => row.default.map(|on| Fact::new(on, Basis::Verified)),
            None => earlier.and_then(|it| Some(Fact::new(it.default?.value, Basis::Inferred))),
        };
        before = Some(state.clone());
    }
}

/// From the minor's newest table; of two, from the imported one.
fn table_row<'a>(case: &Case<'a>, version: Minor) -> Option<&'a Observation> {
    let here = case.evidence.iter().filter(|item| item.claim.minor() == Some(version));
    let rows = here.filter(|item| item.claim.observation().is_some());
    rows.max_by_key(|item| (item.claim.release, !item.source.builtin))?.claim.observation()
}
