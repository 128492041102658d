//! The gates that are in alpha or beta now, and for how long they have been.

use std::cmp::Reverse;

use crate::model::{Basis, Minor, Stage, Timeline};
use crate::query::{Catalog, row};

row! {
    pub struct Waiting {
        project: String,
        name: String,
        stage: Stage,
        since: Minor,
        /// Both ends count: v1.30 to v1.32 is three.
        releases: usize,
        /// Up to the newest release.
        days: Option<i64>,
        /// Nothing dates its entry into the stage, which may be earlier than `since`.
        at_least: bool,
        default: Option<bool>,
        sig: Option<String>,
        /// The weaker of the evidence that it entered the stage, and that it is still there.
        basis: Basis,
        /// `since` is not released yet.
        prerelease: bool,
    }
}

pub fn waiting(catalog: &Catalog, gates: &[&Timeline]) -> Vec<Waiting> {
    let mut rows: Vec<Waiting> = gates.iter().filter_map(|gate| wait(catalog, gate)).collect();
    rows.sort_by_key(|row| Reverse(row.releases));
    rows
}

fn wait(catalog: &Catalog, gate: &Timeline) -> Option<Waiting> {
    let now = gate.state(catalog.coverage.newest()?)?;
    let stage = now.stage.filter(|stage| stage.value < Stage::Ga)?;
    let in_stage = |&version: &Minor| {
        gate.state(version).is_some_and(|state| state.stage() == Some(stage.value))
    };
    let stay: Vec<Minor> =
        catalog.coverage.versions().iter().copied().rev().take_while(in_stage).collect();
    let since = *stay.last()?;
    let entry = gate.last(stage.value.into(), since).filter(|step| step.version == since);
    let still_there = stage.basis.min(now.exists);
    Some(Waiting {
        project: catalog.project.name.clone(),
        name: gate.subject.name.clone(),
        stage: stage.value,
        since,
        releases: stay.len(),
        days: catalog.calendar.days_between(since, now.version),
        at_least: entry.is_none(),
        default: now.default_value(),
        sig: gate.details.sig.clone(),
        basis: entry.map_or(still_there, |step| step.basis.min(still_there)),
        prerelease: catalog.coverage.is_prerelease(since),
    })
}
