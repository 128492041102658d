//! The clusters of one run, and their judgement.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;

use crate::check::{
    Checker, ClusterSummary, Finding, Readers, Report, Target, Topology, Verification, Verifier,
};
use crate::model::Minor;
use crate::query::Catalog;
use crate::scan::{Scan, ScannedFile};

pub struct Fleet {
    pub clusters: Vec<Cluster>,
    /// One for each project.
    pub catalogs: Vec<Catalog>,
    /// What the run as a whole goes from and to, where there is one answer.
    pub from: Option<Minor>,
    pub to: Option<Minor>,
    pub readers: Readers,
    pub usages: usize,
    /// Every file, also of the clusters that `--only` leaves out.
    pub inputs: Vec<PathBuf>,
    /// The paths of the files that hold usages.
    pub(super) paths: Vec<String>,
    /// The files with usages that `gates.toml` gives to no cluster.
    pub(super) strays: Vec<ScannedFile>,
    /// With `--changed`, the only paths to report on.
    pub(super) focus: Option<HashSet<String>>,
}

pub struct Cluster {
    pub target: Target,
    /// The `path:line` that gives its version.
    pub source: Option<String>,
    pub files_read: usize,
    pub not_read: usize,
    /// Positions in the fleet's `catalogs` and `paths`.
    pub(super) catalog: usize,
    pub(super) files: Vec<usize>,
}

impl Fleet {
    pub fn catalog(&self, cluster: &Cluster) -> &Catalog {
        &self.catalogs[cluster.catalog]
    }

    pub fn targets_of(&self, catalog: &Catalog) -> impl Iterator<Item = &Target> {
        let index = self.catalogs.iter().position(|it| it.project == catalog.project);
        self.clusters.iter().filter(move |it| Some(it.catalog) == index).map(|it| &it.target)
    }

    /// Each cluster with its files of `scan`, which may have been edited since it was read.
    pub fn with_files<'s>(
        &self,
        scan: &'s Scan,
    ) -> impl Iterator<Item = (&Cluster, Vec<&'s ScannedFile>)> {
        let by_path: HashMap<&str, _> =
            scan.files.iter().map(|it| (it.path.as_str(), it)).collect();
        let files: Vec<_> = self.paths.iter().map(|it| by_path.get(it.as_str()).copied()).collect();
        self.clusters.iter().map(move |cluster| {
            (cluster, cluster.files.iter().filter_map(|&file| files[file]).collect())
        })
    }

    /// The findings, cluster by cluster.
    pub fn judge(&self, scan: &Scan) -> Result<Vec<Finding>> {
        let (mut checker, mut findings) = (Checker::new(&self.readers), Vec::new());
        for (cluster, files) in self.with_files(scan) {
            let mut found = checker.check(&files, &cluster.target, self.catalog(cluster))?;
            // `other-files` is no cluster, so it is told of defaults only if it sets gates.
            if !cluster.target.is_one_cluster && self.clusters.len() > 1 {
                let sets_gates = files.iter().any(|file| file.usages.gates().next().is_some());
                found.retain(|finding| sets_gates || finding.place.path.is_some());
            }
            findings.append(&mut found);
        }
        if let Some((target, catalog)) = self.target_of_strays() {
            for file in &self.strays {
                findings.extend(checker.check_stray(file, &target, catalog)?);
            }
        }
        findings.retain(|finding| self.reports_on(finding.place.path.as_deref()));
        Ok(findings)
    }

    /// The move that goes furthest, of those of the first cluster's project.
    fn target_of_strays(&self) -> Option<(Target, &Catalog)> {
        let catalog = self.catalog(self.clusters.first()?);
        let furthest = self.targets_of(catalog).max_by_key(|target| target.versions.to)?;
        let (name, topology) = ("no cluster".to_owned(), Topology::default());
        Some((Target { name, topology, is_one_cluster: false, ..furthest.clone() }, catalog))
    }

    /// An archive stands for its members, as in `chart.tgz!/values.yaml`.
    pub fn reports_on(&self, path: Option<&str>) -> bool {
        let file = path.and_then(|path| path.split("!/").next());
        self.focus.as_ref().is_none_or(|focus| file.is_some_and(|file| focus.contains(file)))
    }

    pub fn verification(&self, scan: &Scan) -> Result<Verification> {
        let (mut verifier, mut unverified) = (Verifier::default(), Vec::new());
        for (cluster, files) in self.with_files(scan) {
            unverified.extend(verifier.unverified(
                &files,
                &cluster.target,
                self.catalog(cluster),
            )?);
        }
        Ok(verifier.finish(unverified))
    }

    pub fn summaries<'f>(
        &self,
        findings: impl Iterator<Item = &'f Finding>,
    ) -> Vec<ClusterSummary> {
        let summary = |cluster: &Cluster| {
            let (catalog, versions) = (self.catalog(cluster), cluster.target.versions);
            ClusterSummary {
                name: cluster.target.name.clone(),
                project: catalog.project.name.clone(),
                from: versions.from,
                to: versions.to,
                rollback: versions.is_rollback(),
                end_of_life: versions
                    .from
                    .and_then(|from| catalog.calendar.end_of_life(from.minor())),
                version_source: cluster.source.clone(),
                files: cluster.files_read,
                errors: 0,
                warnings: 0,
                not_read: cluster.not_read,
                managed: cluster.target.topology.is_managed,
                emulated: cluster.target.topology.emulated,
                pools: cluster.target.topology.pools.clone(),
            }
        };
        ClusterSummary::tallied(self.clusters.iter().map(summary).collect(), findings)
    }

    pub fn report(&self, scan: Scan, findings: Vec<Finding>) -> Report {
        let clusters = self.summaries(findings.iter());
        let Scan { files_read: files, mut skipped, passed_over, .. } = scan;
        skipped.retain(|unread| self.reports_on(Some(&unread.path)));
        Report {
            fixed: Vec::new(),
            takes_fix: false,
            from: self.from,
            to: self.to,
            files,
            usages: self.usages,
            findings,
            skipped,
            clusters,
            passed_over,
            verification: Verification::default(),
        }
    }
}
