//! A default that flips, and how to keep the old one.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::task;
use crate::model::{Kind, Minor, Timeline};
use crate::query::Catalog;
use crate::query::diff::{Change, Difference};
use crate::scan::owner::Program;

#[derive(Serialize)]
pub struct Flip {
    #[serde(flatten)]
    pub difference: Difference,
    /// The last version known to accept the old value. `None` if this one already locks it.
    pub opt_out_until: Option<Minor>,
    /// The data ends before any lock or removal does.
    pub opt_out_open: bool,
    /// Gates that are on by default and need this one, so they must go off with it.
    pub dependants: Vec<String>,
    pub dependants_from: Option<Minor>,
    /// The clusters whose files leave the gate unset.
    pub clusters: Vec<String>,
    /// What the gate does.
    pub summary: Option<String>,
    /// The clusters whose files set it.
    pub set_in: Vec<String>,
    /// Only the kubelet or kube-proxy reads it, so a managed cluster can opt out too.
    #[serde(skip)]
    is_of_nodes: bool,
}

impl Flip {
    pub fn is_unset_in(&self, cluster: &str) -> bool {
        self.clusters.iter().any(|name| name == cluster)
    }

    pub fn is_set_in(&self, cluster: &str) -> bool {
        self.set_in.iter().any(|name| name == cluster)
    }

    /// What happens, and how to keep the old behaviour.
    pub fn words(&self, is_managed: bool) -> String {
        let row = &self.difference;
        let (what, old) = match row.change {
            Change::NewOnByDefault => ("is new and on", false),
            Change::DefaultOn => ("turns on", false),
            _ => ("turns off", true),
        };
        if is_managed && !self.is_of_nodes {
            return format!("{} {what}", task::name(row));
        }
        let opt_out = match self.opt_out_until {
            None => "it is locked, so there is no opting out".to_owned(),
            Some(last) if self.opt_out_open => {
                format!("opt out with {}={old}, through {last} at least", row.name)
            }
            Some(last) => format!("opt out with {}={old}, through {last} and no later", row.name),
        };
        let dependants = self.dependants_from.map(|version| {
            format!("; from {version}, these must go off too: {}", self.dependants.join(", "))
        });
        format!("{} {what}; {opt_out}{}", task::name(row), dependants.unwrap_or_default())
    }
}

pub fn flip(
    catalog: &Catalog,
    timelines: &[Arc<Timeline>],
    difference: Difference,
) -> Result<Flip> {
    let timeline = timelines.iter().find(|timeline| {
        timeline.subject.kind == difference.kind && timeline.subject.name == difference.name
    });
    let settable = |version: &Minor| {
        timeline
            .and_then(|timeline| timeline.state(*version))
            .is_some_and(|state| state.is_locked() != Some(true))
    };
    let window: Vec<Minor> = catalog
        .coverage
        .versions()
        .iter()
        .copied()
        .filter(|&version| version >= difference.version)
        .take_while(settable)
        .collect();
    let goes_off = difference.kind == Kind::Gate && difference.change != Change::DefaultOff;
    let requiring: Vec<&Timeline> = timelines
        .iter()
        .map(AsRef::as_ref)
        .filter(|it: &&Timeline| !it.requirements.is_empty())
        .collect();
    let off_in: &[Minor] = if goes_off { &window } else { &[] };
    let mut needed = off_in
        .iter()
        .map(|&version| (version, dependants(catalog, &requiring, &difference.name, version)));
    let (dependants_from, dependants) = needed.find(|(_, names)| !names.is_empty()).unzip();
    let opt_out_until = window.last().copied();
    let components = timeline.map_or(&[][..], |timeline| &timeline.details.components);
    let is_on_nodes =
        |name: &String| matches!(name.parse(), Ok(Program::Kubelet | Program::KubeProxy));
    Ok(Flip {
        is_of_nodes: !components.is_empty() && components.iter().all(is_on_nodes),
        summary: timeline.map(|timeline| catalog.summary(timeline)).transpose()?.flatten(),
        opt_out_open: opt_out_until == catalog.coverage.newest(),
        opt_out_until,
        dependants: dependants.unwrap_or_default(),
        dependants_from,
        difference,
        clusters: Vec::new(),
        set_in: Vec::new(),
    })
}

/// The gates that are on by default and need `name`, directly or through one another.
fn dependants(
    catalog: &Catalog,
    timelines: &[&Timeline],
    name: &str,
    version: Minor,
) -> Vec<String> {
    let Some(listed) = catalog.coverage.dependency_list(version) else {
        return Vec::new();
    };
    let is_on = |timeline: &&&Timeline| {
        timeline.state(version).is_some_and(|state| state.default_value() == Some(true))
    };
    let mut found = BTreeSet::new();
    let mut going_off = vec![name];
    while let Some(gate) = going_off.pop() {
        for timeline in timelines
            .iter()
            .filter(is_on)
            .filter(|timeline| timeline.requires_at(listed).contains(&gate))
        {
            if found.insert(timeline.subject.name.clone()) {
                going_off.push(&timeline.subject.name);
            }
        }
    }
    found.into_iter().collect()
}
