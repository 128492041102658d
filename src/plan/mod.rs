//! An upgrade, one minor at a time.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::Result;
use chrono::NaiveDate;
use serde::Serialize;

use crate::check::{self, Finding, Severity, Target};
use crate::model::{Basis, Kind, Minor, Note, Skipped, Source, Timeline};
use crate::query::diff::{Change, Difference, differences};
use crate::query::{Catalog, row};
use crate::scan::Scan;

#[derive(Serialize)]
pub struct Plan {
    pub project: String,
    pub from: Minor,
    pub to: Minor,
    pub from_end_of_life: Option<NaiveDate>,
    pub hops: Vec<Hop>,
    /// How many files were read; `None` when no path was given.
    pub files: Option<usize>,
    pub usages: usize,
    pub skipped: Vec<Skipped>,
}

#[derive(Serialize)]
pub struct Hop {
    pub from: Minor,
    pub to: Minor,
    pub prerelease: bool,
    pub released: Option<NaiveDate>,
    pub end_of_life: Option<NaiveDate>,
    /// What to change in the given files before this hop.
    pub findings: Vec<Finding>,
    pub flips: Vec<Flip>,
    /// Locks, removals, deprecations and metric changes.
    pub changes: Vec<Difference>,
    pub actions: Vec<Action>,
}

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
}

#[derive(Serialize)]
pub struct Action {
    pub pr: Option<u32>,
    pub pr_url: Option<String>,
    pub sigs: Vec<String>,
    /// `None` where the note is not imported.
    pub text: Option<String>,
    pub source: String,
    pub line: u32,
}

row! {
    /// One line of a plan, for a spreadsheet.
    pub struct Task {
        project: String,
        from: Minor,
        to: Minor,
        section: &'static str,
        kind: Option<Kind>,
        name: String,
        task: String,
        basis: Option<Basis>,
        pr_url: Option<String>,
        prerelease: bool,
    }
}

impl Plan {
    pub fn has_errors(&self) -> bool {
        self.hops
            .iter()
            .flat_map(|hop| &hop.findings)
            .any(|finding| finding.severity == Severity::Error)
    }
}

pub fn plan(
    catalog: &Catalog,
    from: Minor,
    to: Minor,
    scan: Option<Scan>,
    ignore: &[String],
) -> Result<Plan> {
    let timelines = catalog.timelines()?;
    let actions = catalog.actions()?;
    let route: Vec<Minor> = catalog
        .coverage
        .versions()
        .iter()
        .copied()
        .filter(|version| (from..=to).contains(version))
        .collect();
    let mut reported = HashSet::new();
    let mut hops = Vec::new();
    for (&from, &to) in route.iter().zip(route.iter().skip(1)) {
        let target = Target { from: Some(from), to, ignore: ignore.to_vec() };
        let mut findings = scan
            .as_ref()
            .map(|scan| check::check(&Vec::from_iter(&scan.files), &target, catalog))
            .transpose()?
            .unwrap_or_default();
        // Each finding belongs to the first hop that has it. The flips have their own section.
        findings.retain(|Finding { rule, name, place, severity, .. }| {
            place.path.is_some()
                && reported.insert((
                    *rule,
                    name.clone(),
                    place.path.clone(),
                    place.line,
                    place.column,
                    *severity == Severity::Error,
                ))
        });
        let mut changes = differences(catalog, timelines.iter().map(AsRef::as_ref), from, to);
        changes.retain(|row| row.change <= Change::LabelsChanged && !row.change.is_flip());
        let mut flips = check::flips(catalog, Kind::Gate, from, to)?;
        flips.extend(check::flips(catalog, Kind::KubeadmGate, from, to)?);
        flips.sort_by_key(|row| row.change);
        hops.push(Hop {
            from,
            to,
            prerelease: catalog.coverage.is_prerelease(to),
            released: catalog.calendar.released(to),
            end_of_life: catalog.calendar.end_of_life(to),
            findings,
            flips: flips
                .into_iter()
                .map(|difference| flip(catalog, &timelines, difference))
                .collect(),
            changes,
            actions: actions_at(catalog, &actions, to),
        });
    }
    Ok(Plan {
        project: catalog.project.name.clone(),
        from,
        to,
        from_end_of_life: catalog.calendar.end_of_life(from),
        hops,
        files: scan.as_ref().map(|scan| scan.files_read),
        usages: scan.as_ref().map_or(0, |scan| scan.usage_count(&catalog.project)),
        skipped: scan.map(|scan| scan.skipped).unwrap_or_default(),
    })
}

fn flip(catalog: &Catalog, timelines: &[Arc<Timeline>], difference: Difference) -> Flip {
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
    let mut needed = window
        .iter()
        .filter(|_| goes_off)
        .map(|&version| (version, dependants(catalog, timelines, &difference.name, version)));
    let (dependants_from, dependants) = needed.find(|(_, names)| !names.is_empty()).unzip();
    let opt_out_until = window.last().copied();
    Flip {
        opt_out_open: opt_out_until == catalog.coverage.newest(),
        opt_out_until,
        dependants: dependants.unwrap_or_default(),
        dependants_from,
        difference,
    }
}

/// The gates that are on by default and need `name`, directly or through one another.
fn dependants(
    catalog: &Catalog,
    timelines: &[Arc<Timeline>],
    name: &str,
    version: Minor,
) -> Vec<String> {
    let Some(listed) = catalog.coverage.dependency_list(version) else {
        return Vec::new();
    };
    let is_on = |timeline: &&Arc<Timeline>| {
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

/// Each note once, with its text if any copy of it is imported.
fn actions_at(catalog: &Catalog, all: &[(Arc<Source>, Note)], version: Minor) -> Vec<Action> {
    let here = || all.iter().filter(|(source, _)| source.minor() == Some(version));
    let has_text = here().any(|(source, _)| !source.builtin);
    let mut seen = HashSet::new();
    let mut actions: Vec<Action> = here()
        // A built-in note with no PR cannot be told from its imported copy.
        .filter(|(source, note)| note.pr.is_some() || !(source.builtin && has_text))
        .filter(|(source, note)| {
            seen.insert(
                note.pr.ok_or_else(|| (note.text.clone(), source.builtin.then_some(note.line))),
            )
        })
        .map(|(source, note)| Action {
            pr: note.pr,
            pr_url: note.pr.and_then(|pr| catalog.project.pr_url(pr)),
            sigs: note.sigs.clone(),
            text: (!source.builtin).then(|| note.text.clone()),
            source: source.path.clone(),
            line: note.line,
        })
        .collect();
    actions.sort_by_key(|action| action.pr);
    actions
}
