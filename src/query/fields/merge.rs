//! The tables of one format as one. An import corrects the built-in rows of its releases.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use crate::model::{Format, Minor, Releases, TableRow};
use crate::query::Catalog;
use crate::store::builtin;

impl Catalog {
    pub(super) fn table(&self, format: Format) -> Result<Vec<TableRow>> {
        let mut tables = self.built_in(|| builtin::tables(format))?;
        tables.extend(self.stored(|database, project| database.tables(project, format))?);
        tables.dedup();
        // How many leading cells say what a later table replaces: one file's fields, or one value.
        let scope =
            if matches!(format, Format::ConfigFields | Format::SettingValues) { 3 } else { 2 };
        Ok(tables
            .into_iter()
            .reduce(|older, newer| overlay(older, newer, scope))
            .unwrap_or_default())
    }
}

fn overlay(older: Vec<TableRow>, newer: Vec<TableRow>, scope: usize) -> Vec<TableRow> {
    let mut replaced: HashMap<Option<&[String]>, BTreeSet<Minor>> = HashMap::new();
    for row in &newer {
        let minors = row.releases.into_iter().flat_map(Releases::minors);
        replaced.entry(row.cells.get(..scope)).or_default().extend(minors);
    }
    let mut rows = Vec::with_capacity(older.len() + newer.len());
    for row in older {
        match (replaced.get(&row.cells.get(..scope)), row.releases) {
            (None, _) => rows.push(row),
            (Some(_), None) => {}
            (Some(minors), Some(releases)) => {
                let left = Releases::runs(releases.minors().filter(|it| !minors.contains(it)));
                let part = |it| TableRow { cells: row.cells.clone(), releases: Some(it) };
                rows.extend(left.into_iter().map(part));
            }
        }
    }
    rows.extend(newer);
    rows
}
