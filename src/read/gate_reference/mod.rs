//! A project's own reference to its gates: Markdown tables, or a `metadata.yaml`.

mod columns;
mod history;
mod metadata;
mod row;
mod table;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use crate::model::{Document, Minor};
use row::ReferenceRow;

#[derive(Default)]
pub struct GateReference {
    rows: Vec<ReferenceRow>,
    /// The rows that could not be read.
    pub warnings: Vec<String>,
}

impl GateReference {
    /// `None` for a text that is no reference.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        let (rows, warnings) = if metadata::recognises(text) {
            (metadata::rows(text)?, Vec::new())
        } else {
            table::rows(text)
        };
        Ok((!rows.is_empty() || !warnings.is_empty()).then_some(Self { rows, warnings }))
    }

    /// The minors at which it has something happen.
    pub fn versions(&self) -> BTreeSet<Minor> {
        self.rows.iter().flat_map(ReferenceRow::versions).collect()
    }

    /// A document for each gate. What it tells with no version holds at `current`, or at the
    /// newest version that it names.
    pub fn documents(&self, path: &str, current: Option<Minor>) -> Result<Vec<Document>> {
        let named = self.versions();
        let current = named.last().copied().max(current).context(
            "neither it nor a changelog names a release; pass --release, such as --release 1.30",
        )?;
        let mut by_gate: BTreeMap<&str, Vec<&ReferenceRow>> = BTreeMap::new();
        for row in &self.rows {
            by_gate.entry(&row.name).or_default().push(row);
        }
        let versions = history::NamedVersions { named, current };
        Ok(by_gate.values().map(|rows| history::document(rows, &versions, path)).collect())
    }
}
