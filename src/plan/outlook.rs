//! The locked gates that a plan ends with, and when they can go.

use anyhow::Result;
use serde::Serialize;

use crate::check::{ClusterFiles, Target};
use crate::model::{Event, Kind, Minor, Timeline, Transition};
use crate::query::Catalog;

#[derive(Serialize)]
pub struct Removable {
    pub cluster: String,
    pub name: String,
    pub removable_from: Minor,
    /// The same in words; or, where the data reaches that far, the release that removes it.
    pub outlook: String,
    /// The cluster's files set it.
    pub is_set: bool,
}

/// The soonest first.
pub fn removable(
    catalog: &Catalog,
    target: &Target,
    files: &ClusterFiles,
) -> Result<Vec<Removable>> {
    let to = target.versions.to;
    let row = |gate: &Timeline| {
        let name = &gate.subject.name;
        gate.state(to).filter(|state| state.is_locked() == Some(true) && !target.ignores(name))?;
        let is_removal =
            |step: &&Transition| step.event == Event::Removed && step.version > to.minor();
        let (removable_from, outlook) = match gate.transitions.iter().find(is_removal) {
            Some(step) => (step.version, format!("will be removed in {}", step.version)),
            None => catalog.removable_from(gate).zip(catalog.outlook(gate))?,
        };
        let (cluster, is_set) = (target.name.clone(), files.sets(name));
        Some(Removable { cluster, name: name.clone(), removable_from, outlook, is_set })
    };
    let gates = catalog.timelines_of(Kind::Gate)?;
    let mut rows: Vec<Removable> = gates.iter().filter_map(|gate| row(gate)).collect();
    rows.sort_by(|a, b| (a.removable_from, &a.outlook).cmp(&(b.removable_from, &b.outlook)));
    Ok(rows)
}
