//! The hops that each cluster takes, and what its files need at each.

use std::collections::HashSet;
use std::collections::btree_map::{BTreeMap, Entry};

use anyhow::Result;
use chrono::NaiveDate;
use serde::Serialize;

use super::hop::Hop;
use super::outlook::{Removable, removable};
use crate::check::{Checker, ClusterFiles, ClusterSummary, Severity, Target, Verifier, Versions};
use crate::fix::annotate;
use crate::fleet::Fleet;
use crate::model::{Kind, Minor, Skipped, Version};
use crate::query::Catalog;
use crate::query::diff::Difference;
use crate::scan::Scan;

#[derive(Serialize)]
pub struct Plan {
    pub project: String,
    /// `None` where the clusters differ.
    pub from: Option<Minor>,
    pub to: Option<Minor>,
    pub from_end_of_life: Option<NaiveDate>,
    pub hops: Vec<Hop>,
    /// How many files were read; `None` when no path was given.
    pub files: Option<usize>,
    pub usages: usize,
    pub skipped: Vec<Skipped>,
    pub clusters: Vec<ClusterSummary>,
    pub outlook: Vec<Removable>,
}

impl Plan {
    pub fn has_errors(&self) -> bool {
        self.clusters.iter().any(|cluster| cluster.errors > 0)
    }

    pub fn hops_of<'p>(&'p self, cluster: &'p str) -> impl Iterator<Item = &'p Hop> {
        self.hops.iter().filter(move |hop| hop.clusters.iter().any(|name| name == cluster))
    }
}

pub fn plan(fleet: &Fleet, scan: &Scan) -> Result<Plan> {
    let mut checker = Checker::new(&fleet.readers);
    let mut verifier = Verifier::default();
    let mut hops = BTreeMap::new();
    let mut outlook = Vec::new();
    for (cluster, files) in fleet.with_files(scan) {
        let (catalog, target) = (fleet.catalog(cluster), &cluster.target);
        let settings = ClusterFiles::new(&files, &catalog.project, target.is_one_cluster);
        outlook.extend(removable(catalog, target, &settings)?);
        let mut reported = HashSet::new();
        let mut topology = target.topology.clone();
        for versions in steps(catalog, target.versions) {
            let (from, to) = (versions.from.unwrap_or(versions.running), versions.to);
            let hop = match hops.entry((&catalog.project.name, from, to)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Hop::new(catalog, from, to)?),
            };
            hop.clusters.push(target.name.clone());
            hop.managed.extend(topology.is_managed.then(|| target.name.clone()));
            // A provider's customers do not run kubeadm.
            let concerns = |gate: &Difference| {
                !(target.ignores(&gate.name)
                    || topology.is_managed && gate.kind == Kind::KubeadmGate)
            };
            for flip in hop.flips.iter_mut().filter(|it| concerns(&it.difference)) {
                match settings.sets(&flip.difference.name) {
                    true => flip.set_in.push(target.name.clone()),
                    false => flip.clusters.push(target.name.clone()),
                }
            }
            let at_hop = Target { versions, topology: topology.clone(), ..target.clone() };
            hop.unverified.extend(verifier.unverified(&files, &at_hop, catalog)?);
            let mut findings = checker.check(&files, &at_hop, catalog)?;
            topology.take_hop(versions);
            // Each finding belongs to the first hop that has it. The flips have their own section.
            findings.retain(|it| {
                let place = (
                    it.place.location(),
                    it.place.column,
                    it.name.clone(),
                    it.fix.needed_api().map(str::to_owned),
                    // On a long way, a pool has to move more than once.
                    (it.rule.name == "version-skew").then_some(it.version),
                );
                place.0.is_some()
                    && reported.insert((it.rule.name, place, it.severity == Severity::Error))
            });
            hop.findings.append(&mut findings);
        }
    }
    let mut hops: Vec<Hop> = hops.into_values().collect();
    hops.retain(|hop| hop.from < hop.to || !hop.flips.is_empty() || !hop.changes.is_empty());
    for hop in &mut hops {
        annotate(fleet, scan, &mut hop.findings, |_, _| None)?;
    }
    outlook.retain(|gate| hops.iter().any(|hop| hop.clusters.contains(&gate.cluster)));
    let catalog = &fleet.catalogs[0];
    Ok(Plan {
        project: catalog.project.name.clone(),
        from: fleet.from,
        to: fleet.to,
        from_end_of_life: fleet.from.and_then(|from| catalog.calendar.end_of_life(from)),
        clusters: fleet.summaries(hops.iter().flat_map(|hop| &hop.findings)),
        hops,
        outlook,
        files: Some(scan.files_read).filter(|&files| files > 0),
        usages: fleet.usages,
        skipped: scan.skipped.clone(),
    })
}

/// One for each minor on the way, or one from patch to patch.
fn steps(catalog: &Catalog, whole: Versions) -> Vec<Versions> {
    let from = whole.from.unwrap_or(whole.running);
    let between = catalog
        .coverage
        .versions()
        .iter()
        .filter(|it| from.minor() < **it && **it < whole.to.minor());
    let stops: Vec<Version> =
        between.map(|minor| Version::from(*minor)).chain([whole.to]).collect();
    let first = Versions { to: stops[0], ..whole };
    let later = stops.windows(2).map(|pair| Versions::between(pair[0], pair[1]));
    if from < whole.to { [first].into_iter().chain(later).collect() } else { Vec::new() }
}
