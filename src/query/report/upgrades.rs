//! What `gates diff` says of a subject for every pair of releases, in little space.

use std::collections::BTreeSet;

use serde::Serialize;

use super::column::{Column, column};
use crate::model::{Basis, Minor, Release, Timeline};
use crate::query::Catalog;
use crate::query::diff::{Change, Difference, differences};

/// A row of the diff, and the rectangle of (from, to) pairs for which the diff has it.
#[derive(Serialize)]
pub struct Upgrade {
    #[serde(flatten)]
    row: ChangeRow,
    #[serde(flatten)]
    pairs: Pairs,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
struct ChangeRow {
    change: Change,
    at: Column,
    before: String,
    after: String,
    basis: Basis,
    pr: Option<u32>,
    pr_url: Option<String>,
    replacement: Option<String>,
    patch: Option<Release>,
    replacement_basis: Option<Basis>,
}

/// Both ranges include their ends.
#[derive(Serialize)]
struct Pairs {
    first_from: Column,
    last_from: Column,
    first_to: Column,
    last_to: Column,
}

#[derive(Serialize)]
pub struct ChangeGroup {
    change: Change,
    words: &'static str,
    dangerous: bool,
}

pub fn upgrades(catalog: &Catalog, timeline: &Timeline) -> Vec<Upgrade> {
    let mut found: Vec<Upgrade> = Vec::new();
    for (from, &version) in catalog.coverage.versions().iter().enumerate() {
        for strip in starting_from(catalog, timeline, version) {
            let continued = found.iter_mut().find(|Upgrade { row, pairs }| {
                (pairs.last_from + 1, pairs.first_to, pairs.last_to)
                    == (from, strip.pairs.first_to, strip.pairs.last_to)
                    && *row == strip.row
            });
            match continued {
                Some(upgrade) => upgrade.pairs.last_from = from,
                None => found.push(strip),
            }
        }
    }
    found
}

/// The rectangles of one starting release.
fn starting_from(catalog: &Catalog, timeline: &Timeline, start: Minor) -> Vec<Upgrade> {
    let from = column(catalog, start);
    // Every change is made by a transition, so there is none before the next one.
    let Some(next) = timeline.transitions.iter().find(|step| step.version > start) else {
        return Vec::new();
    };
    let targets = catalog.coverage.versions().iter().enumerate();
    let mut strips: Vec<Upgrade> = Vec::new();
    for (to, &target) in targets.skip(column(catalog, next.version)) {
        for difference in differences(catalog, [timeline].into_iter(), start, target) {
            let row = ChangeRow::new(catalog, difference);
            let pairs = Pairs { first_from: from, last_from: from, first_to: to, last_to: to };
            match strips.iter_mut().find(|strip| strip.pairs.last_to + 1 == to && strip.row == row)
            {
                Some(strip) => strip.pairs.last_to = to,
                None => strips.push(Upgrade { row, pairs }),
            }
        }
    }
    strips
}

impl ChangeRow {
    fn new(catalog: &Catalog, difference: Difference) -> Self {
        let Difference {
            change,
            version,
            before,
            after,
            basis,
            pr,
            pr_url,
            replacement,
            patch,
            replacement_basis,
            ..
        } = difference;
        Self {
            change,
            at: column(catalog, version),
            before,
            after,
            basis,
            pr,
            pr_url,
            replacement,
            patch,
            replacement_basis,
        }
    }
}

pub fn groups<'a>(upgrades: impl Iterator<Item = &'a Upgrade>) -> Vec<ChangeGroup> {
    let changes: BTreeSet<Change> = upgrades.map(|upgrade| upgrade.row.change).collect();
    let group = |change: Change| ChangeGroup {
        change,
        words: change.words(),
        dangerous: change.is_dangerous(),
    };
    changes.into_iter().map(group).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::KUBERNETES;

    impl Pairs {
        fn contains(&self, from: Column, to: Column) -> bool {
            (self.first_from..=self.last_from).contains(&from)
                && (self.first_to..=self.last_to).contains(&to)
        }
    }

    #[test]
    fn the_rectangles_agree_with_the_diff_on_every_pair_of_releases() {
        let catalog = Catalog::new(None, KUBERNETES).unwrap();
        let versions = catalog.coverage.versions();
        let pairs = || (0..versions.len()).flat_map(|to| (0..=to).map(move |from| (from, to)));
        let mut compared = 0;
        for timeline in catalog.timelines().unwrap() {
            let upgrades = upgrades(&catalog, &timeline);
            for (from, to) in pairs() {
                let holding = upgrades.iter().filter(|upgrade| upgrade.pairs.contains(from, to));
                let mut shown: Vec<&ChangeRow> = holding.map(|upgrade| &upgrade.row).collect();
                shown.sort_by_key(|row| row.change);
                let diff: Vec<ChangeRow> =
                    differences(&catalog, [&*timeline].into_iter(), versions[from], versions[to])
                        .into_iter()
                        .map(|difference| ChangeRow::new(&catalog, difference))
                        .collect();
                assert_eq!(shown, Vec::from_iter(&diff), "{:?} {from} {to}", timeline.subject);
                compared += diff.len();
            }
        }
        assert!(compared > 100_000, "only {compared} rows were compared");
    }
}
