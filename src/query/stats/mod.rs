//! How long feature gates take to graduate, and which ones are still waiting.

mod durations;
mod releases;
mod stage_change;
mod waiting;

use anyhow::Result;
use serde::Serialize;

use super::Catalog;
use crate::model::{Kind, Minor, Timeline};
pub use durations::{Durations, Grouping};
pub use releases::ReleaseActivity;
pub use stage_change::StageChange;
pub use waiting::Waiting;

#[derive(Serialize)]
pub struct Stats {
    pub project: String,
    /// The newest release in the data.
    pub as_of: Option<Minor>,
    pub prerelease: bool,
    pub gates: usize,
    /// What the figures count and leave out, so that no format shows them without it.
    pub method: &'static [&'static str],
    pub durations: Vec<Durations>,
    pub transitions: Vec<ReleaseActivity>,
    /// The longest wait first.
    pub waiting: Vec<Waiting>,
}

const METHOD: &[&str] = &[
    "Feature gates only: metrics and kubeadm's gates are not counted.",
    "A step is finished when a transition dates both of its ends. Only finished steps enter the median and p90, so recent years look faster than they will turn out.",
    "Percentiles are by nearest rank, so each is a duration that some gate took; releases and days are ranked apart. Days run between release dates, and are unknown without them.",
    "Inferred: finished, but one of its dates is inferred. Waiting: in the first stage now. Dropped: removed, renamed, deprecated or demoted first. Skipped: went from alpha straight to GA. Undated: a date or the outcome is unknown.",
];

pub fn stats(catalog: &Catalog) -> Result<Stats> {
    Ok(of_timelines(catalog, catalog.timelines_of(Kind::Gate)?.iter().map(AsRef::as_ref)))
}

pub(super) fn of_timelines<'a>(
    catalog: &Catalog,
    timelines: impl Iterator<Item = &'a Timeline>,
) -> Stats {
    let gates: Vec<&Timeline> = timelines
        .filter(|timeline| timeline.subject.kind == Kind::Gate && timeline.is_real())
        .collect();
    let as_of = catalog.coverage.newest();
    Stats {
        project: catalog.project.name.clone(),
        as_of,
        prerelease: as_of.is_some_and(|version| catalog.coverage.is_prerelease(version)),
        gates: gates.len(),
        method: METHOD,
        durations: durations::durations(catalog, &gates),
        transitions: releases::activity(catalog, &gates),
        waiting: waiting::waiting(catalog, &gates),
    }
}
