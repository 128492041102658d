//! One name: its row in the chart, and all that its detail panel tells.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;

use super::column::{Column, column};
use super::runs::{StateRun, runs};
use crate::model::{
    Basis, Confidence, Conflict, ConflictSide, Event, Field, Format, Kind, Minor, Release, Stage,
    Timeline,
};
use crate::query::Catalog;
use crate::query::export::ClaimRow;
use crate::query::history::{Stay, Step, history};
use crate::query::start_up::{ApiSpan, FieldSpan};

#[derive(Serialize)]
pub struct ReportRow {
    kind: Kind,
    name: String,
    component: Option<String>,
    summary: Option<String>,
    status: String,
    outlook: Option<String>,
    sig: Option<String>,
    kep: Option<u32>,
    kep_title: Option<String>,
    kep_url: Option<String>,
    keps: BTreeSet<u32>,
    components: Vec<String>,
    requires: Vec<String>,
    needs_apis: Vec<ApiSpan>,
    needed_by_fields: Vec<FieldSpan>,
    guards: Vec<String>,
    former_names: Vec<String>,
    renamed: bool,
    replacement: Option<String>,
    replacement_basis: Option<Basis>,
    metric_type: Option<String>,
    labels: Option<Vec<String>>,
    first_seen: Option<Minor>,
    runs: Vec<StateRun>,
    steps: Vec<EntryStep>,
    conflicts: Vec<Disagreement>,
    evidence: Vec<ClaimGroup>,
}

#[derive(Serialize)]
struct EntryStep {
    at: Column,
    patch: Option<Release>,
    event: Event,
    basis: Basis,
    stay: Option<Stay>,
    pr: Option<u32>,
    pr_url: Option<String>,
    note: Option<String>,
}

#[derive(Serialize)]
struct Disagreement {
    version: Minor,
    field: Field,
    winner: ConflictSide,
    loser: ConflictSide,
}

/// One statement, with each place that makes it.
#[derive(Serialize)]
struct ClaimGroup {
    #[serde(flatten)]
    says: ClaimSummary,
    places: Vec<SourceLine>,
}

#[derive(PartialEq, Eq, Serialize)]
struct ClaimSummary {
    format: Format,
    event: Option<Event>,
    confidence: Option<Confidence>,
    pr: Option<u32>,
    pr_url: Option<String>,
    stage: Option<Stage>,
    default: Option<bool>,
    locked: Option<bool>,
    deprecated_in: Option<Minor>,
    through: Option<String>,
}

/// The release, the path and the line.
#[derive(Serialize)]
struct SourceLine(Option<Release>, String, u32);

impl ReportRow {
    pub fn new(catalog: &Catalog, timeline: &Timeline) -> Result<Self> {
        let told = history(catalog, timeline, true)?;
        let mut evidence = claim_groups(catalog, told.evidence.unwrap_or_default());
        if timeline.subject.kind.is_start_up() {
            // Every release's table repeats a flag. The first and the last keep the page small.
            for group in evidence.iter_mut().filter(|group| group.places.len() > 2) {
                group.places.drain(1..group.places.len() - 1);
            }
        }
        Ok(Self {
            kind: told.kind,
            name: told.name,
            component: timeline.subject.owner(),
            summary: told.summary,
            status: told.status,
            outlook: told.outlook,
            sig: told.sig,
            kep: told.kep,
            kep_title: told.kep_title,
            kep_url: told.kep_url,
            keps: timeline.keps.clone(),
            components: told.components,
            requires: told.requires,
            needs_apis: told.needs_apis,
            needed_by_fields: told.needed_by_fields,
            guards: told.guards,
            former_names: told.former_names,
            renamed: told.renamed,
            replacement: told.replacement,
            replacement_basis: told.replacement_basis,
            metric_type: told.metric_type,
            labels: told.labels,
            first_seen: told.first_seen,
            runs: runs(timeline, catalog.coverage.versions()),
            steps: told.transitions.into_iter().map(|step| entry_step(catalog, step)).collect(),
            conflicts: timeline.conflicts.iter().cloned().map(disagreement).collect(),
            evidence,
        })
    }
}

fn entry_step(catalog: &Catalog, step: Step) -> EntryStep {
    EntryStep {
        at: column(catalog, step.row.version),
        patch: step.row.patch,
        event: step.row.event,
        basis: step.row.basis,
        stay: step.time_in_stage,
        pr: step.row.pr,
        pr_url: step.pr_url,
        note: step.note,
    }
}

fn disagreement(Conflict { version, field, winner, loser }: Conflict) -> Disagreement {
    Disagreement { version, field, winner, loser }
}

/// Release after release repeats the same statement, so each is kept once.
fn claim_groups(catalog: &Catalog, claims: Vec<ClaimRow>) -> Vec<ClaimGroup> {
    let mut found: Vec<ClaimGroup> = Vec::new();
    for claim in claims {
        let place = SourceLine(claim.release, claim.source, claim.line);
        let says = ClaimSummary {
            format: claim.format,
            event: claim.event,
            confidence: claim.confidence,
            pr: claim.pr,
            pr_url: claim.pr.and_then(|pr| catalog.project.pr_url(pr)),
            stage: claim.stage,
            default: claim.default,
            locked: claim.locked,
            deprecated_in: claim.deprecated_in,
            through: claim.through,
        };
        let latest = found.iter_mut().rfind(|earlier| earlier.says.format == says.format);
        match latest.filter(|earlier| earlier.says == says) {
            Some(earlier) => earlier.places.push(place),
            None => found.push(ClaimGroup { says, places: vec![place] }),
        }
    }
    found
}
