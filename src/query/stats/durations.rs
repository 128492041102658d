//! The time that each step takes: over all gates, by SIG and by year of introduction.

use std::collections::BTreeMap;

use chrono::Datelike;
use serde::Serialize;
use strum::VariantArray;

use super::stage_change::{StageChange, StageEnd};
use crate::model::{Basis, Timeline, Transition};
use crate::query::{Catalog, row};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    All,
    Sig,
    Year,
}

row! {
    pub struct Durations {
        project: String,
        by: Grouping,
        /// The SIG or the year; `None` where it is unknown, and over all gates.
        group: Option<String>,
        step: StageChange,
        finished: usize,
        median_releases: Option<usize>,
        p90_releases: Option<usize>,
        median_days: Option<i64>,
        p90_days: Option<i64>,
        /// How many of the finished have a release date at both ends.
        with_days: usize,
        /// How many of the finished rest on an inferred date.
        inferred: usize,
        /// How many of the finished end in a release that is not out yet.
        in_prerelease: usize,
        waiting: usize,
        dropped: usize,
        skipped: usize,
        undated: usize,
    }
}

type Cohort = (Grouping, Option<String>);

pub fn durations(catalog: &Catalog, gates: &[&Timeline]) -> Vec<Durations> {
    let mut groups: BTreeMap<Cohort, Vec<&Timeline>> = BTreeMap::new();
    for &gate in gates {
        let sig = (Grouping::Sig, gate.details.sig.clone());
        for group in [(Grouping::All, None), sig, (Grouping::Year, year(catalog, gate))] {
            groups.entry(group).or_default().push(gate);
        }
    }
    let mut rows = Vec::new();
    for (group, members) in &groups {
        rows.extend(
            StageChange::VARIANTS
                .iter()
                .filter_map(|&change| summary(catalog, group, change, members)),
        );
    }
    rows.sort_by_key(|row| (row.by, row.group.is_none()));
    rows
}

/// A gate that is only first seen in a snapshot may be older, so it has no year.
fn year(catalog: &Catalog, gate: &Timeline) -> Option<String> {
    Some(catalog.calendar.released(gate.introduction()?)?.year().to_string())
}

/// `None` when no gate of the group ever had the change's first stage.
fn summary(
    catalog: &Catalog,
    group: &Cohort,
    change: StageChange,
    gates: &[&Timeline],
) -> Option<Durations> {
    let newest = catalog.coverage.newest()?;
    let outcomes: Vec<StageEnd> =
        gates.iter().filter_map(|gate| change.outcome(gate, newest)).collect();
    let tally = |wanted: StageEnd| outcomes.iter().filter(|&&outcome| outcome == wanted).count();
    let finished: Vec<(&Transition, &Transition)> = outcomes
        .iter()
        .filter_map(|outcome| match *outcome {
            StageEnd::Finished { start, end } => Some((start, end)),
            _ => None,
        })
        .collect();
    let (mut releases, mut days) = (Vec::new(), Vec::new());
    for (start, end) in &finished {
        let spent = start.version..end.version;
        releases.push(catalog.coverage.versions().iter().filter(|at| spent.contains(at)).count());
        days.extend(catalog.calendar.days_between(start.version, end.version));
    }
    let is_inferred =
        |(start, end): &&(&Transition, &Transition)| start.basis.min(end.basis) == Basis::Inferred;
    let ends = finished.iter().map(|(_, end)| end.version);
    (!outcomes.is_empty()).then(|| Durations {
        project: catalog.project.name.clone(),
        by: group.0,
        group: group.1.clone(),
        step: change,
        finished: finished.len(),
        median_releases: percentile(&mut releases, 50),
        p90_releases: percentile(&mut releases, 90),
        median_days: percentile(&mut days, 50),
        p90_days: percentile(&mut days, 90),
        with_days: days.len(),
        inferred: finished.iter().filter(is_inferred).count(),
        in_prerelease: ends.filter(|&end| catalog.coverage.is_prerelease(end)).count(),
        waiting: tally(StageEnd::Waiting),
        dropped: tally(StageEnd::Dropped),
        skipped: tally(StageEnd::Skipped),
        undated: tally(StageEnd::Undated),
    })
}

/// Nearest rank: the smallest value that `percent` of the values do not exceed.
fn percentile<T: Copy + Ord>(values: &mut [T], percent: usize) -> Option<T> {
    values.sort_unstable();
    values.get((values.len() * percent).div_ceil(100).checked_sub(1)?).copied()
}

#[cfg(test)]
mod tests {
    use super::percentile;

    #[test]
    fn percentiles_go_by_nearest_rank() {
        let mut ten = [10, 9, 8, 7, 6, 5, 4, 3, 2, 1];
        assert_eq!([50, 90].map(|percent| percentile(&mut ten, percent)), [Some(5), Some(9)]);
        assert_eq!([50, 90].map(|percent| percentile(&mut [7, 1, 3], percent)), [Some(3), Some(7)]);
        assert_eq!(percentile::<u8>(&mut [], 50), None);
    }
}
