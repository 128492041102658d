//! The result of one run of `check`.

use std::collections::HashMap;

use chrono::NaiveDate;
use serde::Serialize;

use super::finding::Finding;
use super::repair::Fixed;
use super::rule::Severity;
use super::topology::Pool;
use super::unverified::Verification;
use crate::model::{Minor, Skipped, Version};
use crate::scan::PassedOver;

#[derive(Debug, Serialize)]
pub struct Report {
    /// `None` where it is not known, or not the same for all clusters.
    pub from: Option<Minor>,
    pub to: Option<Minor>,
    pub files: usize,
    pub usages: usize,
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
    pub clusters: Vec<ClusterSummary>,
    pub passed_over: PassedOver,
    pub fixed: Vec<Fixed>,
    /// The same command would accept `--fix`.
    #[serde(skip)]
    pub takes_fix: bool,
    #[serde(flatten)]
    pub verification: Verification,
}

#[derive(Clone, Debug, Serialize)]
pub struct ClusterSummary {
    pub name: String,
    pub project: String,
    pub from: Option<Version>,
    pub to: Version,
    pub rollback: bool,
    /// Of `from`.
    pub end_of_life: Option<NaiveDate>,
    /// The `path:line` that gives the cluster's own version.
    pub version_source: Option<String>,
    pub files: usize,
    pub errors: usize,
    pub warnings: usize,
    pub not_read: usize,
    pub managed: bool,
    /// The earlier minor that a live API server behaves as.
    pub emulated: Option<Minor>,
    pub pools: Vec<Pool>,
}

impl ClusterSummary {
    pub fn tallied<'f>(
        mut all: Vec<Self>,
        findings: impl Iterator<Item = &'f Finding>,
    ) -> Vec<Self> {
        let mut by_name: HashMap<String, &mut Self> =
            all.iter_mut().map(|it| (it.name.clone(), it)).collect();
        for finding in findings {
            if let Some(summary) = by_name.get_mut(&*finding.cluster) {
                summary.errors += usize::from(finding.severity == Severity::Error);
                summary.warnings += usize::from(finding.severity == Severity::Warning);
            }
        }
        all
    }
}
