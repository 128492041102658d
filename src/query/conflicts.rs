//! Where sources disagree, and which one won.

use super::{Catalog, row};
use crate::model::{Basis, Field, Kind, Minor, Timeline};

row! {
    pub struct ConflictRow {
        project: String,
        kind: Kind,
        name: String,
        version: Minor,
        field: Field,
        winner_value: String,
        winner_basis: Basis,
        winner_source: String,
        winner_path: String,
        /// Empty when the evidence is that a complete list lacks the name.
        winner_line: Option<u32>,
        winner_pr: Option<u32>,
        loser_value: String,
        loser_basis: Basis,
        loser_source: String,
        loser_path: String,
        loser_line: Option<u32>,
        loser_pr: Option<u32>,
        prerelease: bool,
    }
}

pub fn conflicts(catalog: &Catalog, timeline: &Timeline) -> Vec<ConflictRow> {
    let rows = timeline.conflicts.iter().cloned().map(|conflict| ConflictRow {
        project: catalog.project.name.clone(),
        kind: timeline.subject.kind,
        name: timeline.subject.name.clone(),
        version: conflict.version,
        field: conflict.field,
        winner_value: conflict.winner.value,
        winner_basis: conflict.winner.basis,
        winner_source: conflict.winner.source,
        winner_path: conflict.winner.path,
        winner_line: conflict.winner.line,
        winner_pr: conflict.winner.pr,
        loser_value: conflict.loser.value,
        loser_basis: conflict.loser.basis,
        loser_source: conflict.loser.source,
        loser_path: conflict.loser.path,
        loser_line: conflict.loser.line,
        loser_pr: conflict.loser.pr,
        prerelease: catalog.coverage.is_prerelease(conflict.version),
    });
    rows.collect()
}
