//! The result of one run of `check`.

use serde::Serialize;

use super::Finding;
use crate::model::{Minor, Project, Skipped};
use crate::scan::Scan;

#[derive(Debug, Serialize)]
pub struct Report {
    pub from: Option<Minor>,
    pub to: Minor,
    pub files: usize,
    pub usages: usize,
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
}

impl Report {
    pub fn new(
        scan: Scan,
        project: &Project,
        findings: Vec<Finding>,
        from: Option<Minor>,
        to: Minor,
    ) -> Self {
        let (files, usages) = (scan.files_read, scan.usage_count(project));
        Self { from, to, files, usages, findings, skipped: scan.skipped }
    }
}
