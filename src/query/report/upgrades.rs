//! What `gates diff` says for every pair of releases, in little space.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;

use super::column::Column;
use crate::model::Kind;
use crate::query::Catalog;
use crate::query::diff::{Change, Difference, diff};
use crate::query::list::Filter;

/// A row of the diff, and the rectangle of (from, to) pairs for which the diff has it.
/// Both ranges include their ends.
#[derive(Serialize)]
pub struct Upgrade {
    row: Difference,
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

/// What tells the rows of one diff apart: the change, and the subject's kind, name and component.
type Key = (Change, Kind, String, Option<String>);
type Sorted = BTreeMap<Key, Vec<Upgrade>>;

fn key(row: &Difference) -> Key {
    (row.change, row.kind, row.name.clone(), row.component.clone())
}

pub fn upgrades(catalog: &Catalog) -> Result<Vec<Upgrade>> {
    let mut all = Sorted::new();
    for from in 0..catalog.coverage.versions().len() {
        for (key, strips) in starting_from(catalog, from)? {
            let known = all.entry(key).or_default();
            for strip in strips {
                let lies_above = |it: &&mut Upgrade| {
                    (it.last_from + 1, it.first_to, it.last_to, &it.row)
                        == (from, strip.first_to, strip.last_to, &strip.row)
                };
                match known.iter_mut().find(lies_above) {
                    Some(above) => above.last_from = from,
                    None => known.push(strip),
                }
            }
        }
    }
    Ok(all.into_values().flatten().collect())
}

/// The rows of every diff from this release, each with the range of targets that has it.
fn starting_from(catalog: &Catalog, from: Column) -> Result<Sorted> {
    let versions = catalog.coverage.versions();
    let mut strips = Sorted::new();
    for (to, &target) in versions.iter().enumerate().skip(from + 1) {
        for row in diff(catalog, versions[from].into(), target.into(), &Filter::default())? {
            let known = strips.entry(key(&row)).or_default();
            match known.last_mut().filter(|last| last.last_to + 1 == to && last.row == row) {
                Some(last) => last.last_to = to,
                None => known.push(Upgrade {
                    row,
                    first_from: from,
                    last_from: from,
                    first_to: to,
                    last_to: to,
                }),
            }
        }
    }
    Ok(strips)
}

pub fn groups(upgrades: &[Upgrade]) -> Vec<ChangeGroup> {
    let changes: BTreeSet<Change> = upgrades.iter().map(|upgrade| upgrade.row.change).collect();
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

    #[test]
    fn the_rectangles_agree_with_the_diff_on_every_pair_of_releases() {
        let catalog = Catalog::new(None, KUBERNETES).unwrap();
        let (versions, upgrades) = (catalog.coverage.versions(), upgrades(&catalog).unwrap());
        let mut compared = 0;
        for (from, to) in (0..versions.len()).flat_map(|to| (0..=to).map(move |from| (from, to))) {
            let holding = upgrades.iter().filter(|it| {
                (it.first_from..=it.last_from).contains(&from)
                    && (it.first_to..=it.last_to).contains(&to)
            });
            let shown: Vec<&Difference> = holding.map(|upgrade| &upgrade.row).collect();
            let (from, to) = (versions[from], versions[to]);
            let mut rows = diff(&catalog, from.into(), to.into(), &Filter::default()).unwrap();
            rows.sort_by_key(key);
            assert!(shown.into_iter().eq(&rows), "{from} to {to}");
            compared += rows.len();
        }
        assert!(compared > 100_000, "only {compared} rows were compared");
    }
}
