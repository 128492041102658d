//! One step of an upgrade, with all the clusters that take it.

use anyhow::Result;
use chrono::NaiveDate;
use serde::Serialize;

use super::action::{Action, HazardOnTheWay, actions, hazards};
use super::api_move::{ApiMove, api_moves};
use super::flip::{Flip, flip};
use crate::check::{self, Finding, Unverified};
use crate::model::{Kind, Minor, Version};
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
    pub unverified: Vec<Unverified>,
    /// The built-in lines on the notes, whether or not those ask for action.
    pub hazards: Vec<HazardOnTheWay>,
    /// `from` and `to` with their patches.
    #[serde(skip)]
    pub exact: (Version, Version),
    /// Those of `clusters` whose control plane a provider runs.
    #[serde(skip)]
    pub managed: Vec<String>,
}

impl Hop {
    /// What the hop holds for any cluster.
    pub fn new(catalog: &Catalog, from: Version, to: Version) -> Result<Self> {
        let timelines = catalog.timelines()?;
        let mut changes = differences(catalog, timelines.iter().map(AsRef::as_ref), from, to)?;
        changes.retain(|row| row.change <= Change::LabelsChanged && !row.change.is_flip());
        let start_up =
            [catalog.start_up_timelines()?, catalog.changing_fields_and_values()?].concat();
        let settings = differences(catalog, start_up.iter().map(AsRef::as_ref), from, to)?;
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
        let hazards = hazards(catalog, from, to);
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
            actions: actions(catalog, &notes, &hazards),
            project: catalog.project.name.clone(),
            clusters: Vec::new(),
            api_moves: api_moves(catalog, from.minor(), minor)?,
            unverified: Vec::new(),
            hazards,
            exact: (from, to),
            managed: Vec::new(),
        })
    }

    pub fn is_managed(&self, cluster: &str) -> bool {
        self.managed.iter().any(|name| name == cluster)
    }

    pub fn findings_of<'h>(&'h self, cluster: &'h str) -> impl Iterator<Item = &'h Finding> {
        self.findings.iter().filter(move |finding| &*finding.cluster == cluster)
    }
}
