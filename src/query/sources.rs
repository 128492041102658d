//! What the data holds, and how good it is for each release.

use anyhow::Result;
use chrono::NaiveDate;
use serde::Serialize;

use super::{Catalog, row};
use crate::model::{Format, Kind, Minor, Project, Quality, Release, Source};
use crate::store::Database;

#[derive(Serialize)]
pub struct Contents {
    pub project: String,
    pub database: Option<String>,
    pub builtin: bool,
    pub projects: Vec<String>,
    pub notes: usize,
    pub releases: Vec<ReleaseRow>,
    pub sources: Vec<SourceRow>,
}

row! {
    pub struct ReleaseRow {
        project: String,
        version: Minor,
        released: Option<NaiveDate>,
        end_of_life: Option<NaiveDate>,
        prerelease: bool,
        gates: Quality,
        kubeadm_gates: Quality,
        metrics: Quality,
        /// The newest tag that a changelog covers.
        changelog: Option<Release>,
        /// The tag that a gate table was taken from.
        gate_table: Option<Release>,
    }
}

row! {
    pub struct SourceRow {
        project: String,
        id: String,
        format: Format,
        release: Option<Release>,
        path: String,
        builtin: bool,
    }
}

impl SourceRow {
    pub fn new(project: &Project, source: &Source) -> Self {
        let Source { id, path, builtin, .. } = source;
        Self {
            project: project.name.clone(),
            id: id.to_string(),
            format: id.format,
            release: id.release,
            path: path.clone(),
            builtin: *builtin,
        }
    }
}

pub fn contents(catalog: &Catalog) -> Result<Contents> {
    let mut sources = catalog.sources()?.to_vec();
    sources.sort();
    let sources = sources.iter().map(|source| SourceRow::new(&catalog.project, source));
    Ok(Contents {
        project: catalog.project.name.clone(),
        database: catalog.database.as_ref().map(|database| database.path().display().to_string()),
        builtin: catalog.with_builtin,
        projects: catalog.stored(|database, _| database.projects())?.into_keys().collect(),
        notes: catalog.stored(Database::note_count)?,
        releases: catalog
            .coverage
            .versions()
            .iter()
            .map(|&version| release(catalog, version))
            .collect(),
        sources: sources.collect(),
    })
}

fn release(catalog: &Catalog, version: Minor) -> ReleaseRow {
    let Catalog { coverage, calendar, .. } = catalog;
    ReleaseRow {
        project: catalog.project.name.clone(),
        version,
        released: calendar.released(version),
        end_of_life: calendar.end_of_life(version),
        prerelease: coverage.is_prerelease(version),
        gates: coverage.quality(Kind::Gate, version),
        kubeadm_gates: coverage.quality(Kind::KubeadmGate, version),
        metrics: coverage.quality(Kind::Metric, version),
        changelog: coverage.newest_tag(version, Format::holds_notes),
        gate_table: coverage.newest_tag(version, |format| format == Format::GateTable),
    }
}
