//! One step of an upgrade, with all the clusters that take it.

use anyhow::Result;
use chrono::NaiveDate;
use serde::Serialize;

use super::action::{Action, actions};
use super::api_move::{ApiMove, api_moves};
use super::flip::{Flip, flip};
use crate::check::{self, Finding};
use crate::model::{Basis, Kind, Minor, Subject, Version};
use crate::query::Catalog;
use crate::query::diff::{Change, Difference, changed_defaults, differences};

#[derive(Serialize)]
pub struct Hop {
    pub from: Minor,
    pub to: Minor,
    pub prerelease: bool,
    pub released: Option<NaiveDate>,
    pub end_of_life: Option<NaiveDate>,
    /// What to change in the given files for this hop.
    pub findings: Vec<Finding>,
    pub flips: Vec<Flip>,
    /// Locks, removals and deprecations, and changes to metrics.
    pub changes: Vec<Difference>,
    pub actions: Vec<Action>,
    pub project: String,
    pub clusters: Vec<String>,
    pub api_moves: Vec<ApiMove>,
    /// `from` and `to` with their patches.
    #[serde(skip)]
    pub exact: (Version, Version),
}

impl Hop {
    /// What the hop holds for any cluster.
    pub fn new(catalog: &Catalog, from: Version, to: Version) -> Result<Self> {
        let timelines = catalog.timelines()?;
        let mut changes = differences(catalog, timelines.iter().map(AsRef::as_ref), from, to);
        changes.retain(|row| row.change <= Change::LabelsChanged && !row.change.is_flip());
        changes.iter_mut().try_for_each(|row| follow_replacements(catalog, row, to))?;
        let start_up =
            [catalog.start_up_timelines()?, catalog.changing_fields_and_values()?].concat();
        let settings = differences(catalog, start_up.iter().map(AsRef::as_ref), from, to);
        changes.extend(
            settings
                .into_iter()
                .filter(|it| matches!(it.change, Change::Removed | Change::Deprecated)),
        );
        changes.extend(changed_defaults(catalog, from.minor(), to.minor())?);
        let mut flips = check::flips(catalog, Kind::Gate, from, to)?;
        flips.extend(check::flips(catalog, Kind::KubeadmGate, from, to)?);
        flips.sort_by_key(|row| row.change);
        let minor = to.minor();
        let notes = if from.minor() < minor { catalog.actions(minor)? } else { Vec::new() };
        Ok(Self {
            from: from.minor(),
            to: minor,
            prerelease: catalog.coverage.is_prerelease(minor),
            released: catalog.calendar.released(minor),
            end_of_life: catalog.calendar.end_of_life(minor),
            findings: Vec::new(),
            flips: flips
                .into_iter()
                .map(|row| flip(catalog, &timelines, row))
                .collect::<Result<_>>()?,
            changes,
            actions: actions(catalog, &notes),
            project: catalog.project.name.clone(),
            clusters: Vec::new(),
            api_moves: api_moves(catalog, from.minor(), minor)?,
            exact: (from, to),
        })
    }

    pub fn findings_of<'h>(&'h self, cluster: &'h str) -> impl Iterator<Item = &'h Finding> {
        self.findings.iter().filter(move |finding| &*finding.cluster == cluster)
    }
}

/// A metric's replacement may be gone by now too.
fn follow_replacements(catalog: &Catalog, row: &mut Difference, to: Version) -> Result<()> {
    if row.kind == Kind::Metric
        && row.replacement.is_some()
        && let Some(old) = catalog.timeline(&Subject::new(row.kind, &row.name))?
        && let Some(new) = catalog.replacement(&old, to)?
    {
        row.replacement = Some(new.timeline.subject.name.clone());
        row.replacement_basis = new.inferred.then_some(Basis::Inferred).or(row.replacement_basis);
    }
    Ok(())
}
