//! One subject's story: where it stands, and each step on the way.

use anyhow::Result;
use chrono::NaiveDate;
use serde::Serialize;

use super::Catalog;
use super::about::SummarySource;
use super::export::{ClaimRow, StateRow, TransitionRow};
use super::fields::DefaultChange;
use super::start_up::{self, ApiSpan, FieldSpan};
use crate::model::{
    Basis, Event, Kind, Minor, Release, Standing, State, Subject, Timeline, Transition,
};

#[derive(Serialize)]
pub struct History {
    pub project: String,
    pub kind: Kind,
    pub name: String,
    /// The newest release in the data, which `status` speaks of.
    pub as_of: Option<Minor>,
    pub prerelease: bool,
    pub status: String,
    pub sig: Option<String>,
    pub kep: Option<u32>,
    pub kep_url: Option<String>,
    pub components: Vec<String>,
    pub requires: Vec<String>,
    pub former_names: Vec<String>,
    pub replacement: Option<String>,
    pub metric_type: Option<String>,
    pub labels: Option<Vec<String>>,
    /// Set when no source says when the subject was introduced.
    pub first_seen: Option<Minor>,
    pub transitions: Vec<Step>,
    pub states: Vec<StateRow>,
    pub conflicts: usize,
    pub replacement_basis: Option<Basis>,
    /// Where the chain of replacements leads at `as_of`, when that is past the first link.
    pub served_replacement: Option<String>,
    pub served_replacement_inferred: bool,
    pub summary: Option<String>,
    pub summary_source: Option<SummarySource>,
    pub kep_title: Option<String>,
    pub removable_from: Option<Minor>,
    pub outlook: Option<String>,
    pub needs_apis: Vec<ApiSpan>,
    pub needed_by_fields: Vec<FieldSpan>,
    /// The fields of objects that work only while the gate is on.
    pub guards: Vec<String>,
    /// The gate is gone, and its feature is on for good.
    pub feature_stays: bool,
    pub default_changes: Vec<DefaultChange>,
    /// `replacement` is the same thing under a new name.
    pub renamed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Vec<ClaimRow>>,
}

#[derive(Serialize)]
pub struct Step {
    #[serde(flatten)]
    pub row: TransitionRow,
    pub default: Option<bool>,
    /// For a step into a stage.
    pub time_in_stage: Option<Stay>,
    pub pr_url: Option<String>,
    /// The release whose notes tell of it.
    pub release: Option<Release>,
    pub note: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Stay {
    pub releases: usize,
    pub days: Option<i64>,
    /// It is still in the stage, so these count up to the newest release.
    pub ongoing: bool,
}

pub fn history(catalog: &Catalog, timeline: &Timeline, with_evidence: bool) -> Result<History> {
    let Timeline { subject, details, .. } = timeline;
    let as_of = catalog.coverage.newest();
    let end = as_of.map(|newest| catalog.replacement(timeline, newest)).transpose()?.flatten();
    let end = end.filter(|end| !end.via.is_empty());
    let (summary, summary_source) = catalog.sourced_summary(timeline)?.unzip();
    Ok(History {
        project: catalog.project.name.clone(),
        kind: subject.kind,
        name: subject.name.clone(),
        as_of,
        prerelease: as_of.is_some_and(|version| catalog.coverage.is_prerelease(version)),
        status: as_of.map(|version| status(catalog, timeline, version)).unwrap_or_default(),
        sig: details.sig.clone(),
        kep: details.kep,
        kep_url: details.kep.and_then(|kep| catalog.project.kep_url(kep)),
        components: details.components.clone(),
        requires: details.requires.clone(),
        former_names: details.former_names.clone(),
        replacement: details.replacement.clone(),
        metric_type: timeline.metric_type.clone(),
        labels: timeline
            .states
            .last()
            .and_then(|state| Some(state.labels.as_ref()?.value.to_vec())),
        first_seen: match timeline.introduction() {
            Some(_) => None,
            None => timeline.states.first().map(|state| state.version),
        },
        transitions: timeline
            .transitions
            .iter()
            .map(|transition| step(catalog, timeline, transition))
            .collect::<Result<_>>()?,
        states: timeline
            .states
            .iter()
            .map(|state| StateRow::new(catalog, timeline, state))
            .collect(),
        conflicts: timeline.conflicts.len(),
        replacement_basis: timeline.replacement_basis,
        served_replacement: end.as_ref().map(|end| end.timeline.subject.name.clone()),
        served_replacement_inferred: end.is_some_and(|end| end.inferred),
        summary,
        summary_source,
        kep_title: catalog.title_of_kep(timeline)?,
        removable_from: catalog.removable_from(timeline),
        outlook: catalog.outlook(timeline),
        needs_apis: start_up::api_spans(timeline),
        needed_by_fields: start_up::field_spans(timeline),
        guards: match subject.kind {
            Kind::Gate => catalog.object_fields()?.guarded_by(&subject.name),
            _ => Vec::new(),
        },
        feature_stays: as_of.is_some_and(|newest| timeline.feature_stays(newest)),
        default_changes: catalog.default_changes_of(subject)?,
        renamed: is_renamed(catalog, timeline)?,
        evidence: with_evidence.then(|| ClaimRow::all(catalog, subject)).transpose()?,
    })
}

fn is_renamed(catalog: &Catalog, old: &Timeline) -> Result<bool> {
    let Some(name) = old.details.replacement.clone() else { return Ok(false) };
    let new = catalog.timeline(&Subject { name, ..old.subject.clone() })?;
    let was_called_so = new.is_some_and(|it| it.details.former_names.contains(&old.subject.name));
    Ok(was_called_so || old.first(Event::Renamed).is_some())
}

fn step(catalog: &Catalog, timeline: &Timeline, transition: &Transition) -> Result<Step> {
    let citation = transition.citation.as_ref();
    Ok(Step {
        row: TransitionRow::new(catalog, timeline, transition),
        default: timeline.state(transition.release()).and_then(State::default_value),
        time_in_stage: stay(catalog, timeline, transition),
        pr_url: transition.pr().and_then(|pr| catalog.project.pr_url(pr)),
        release: citation.map(|citation| citation.release),
        note: citation.map(|citation| catalog.note_text(citation)).transpose()?.flatten(),
    })
}

fn stay(catalog: &Catalog, timeline: &Timeline, entry: &Transition) -> Option<Stay> {
    entry.event.stage()?;
    let ends_it = |step: &&Transition| {
        step.release() > entry.release()
            && (step.event.stage().is_some() || step.event == Event::Removed)
    };
    let exit = timeline.transitions.iter().find(ends_it).map(|step| step.version);
    let releases = timeline
        .states
        .iter()
        .filter(|state| {
            state.version >= entry.version && exit.is_none_or(|exit| state.version < exit)
        })
        .count();
    let days = catalog.calendar.days_between(entry.version, exit.or(catalog.coverage.newest())?);
    Some(Stay { releases, days, ongoing: exit.is_none() })
}

/// One line on where a subject stands at a version.
pub fn status(catalog: &Catalog, timeline: &Timeline, version: Minor) -> String {
    let label = |version: Minor| catalog.coverage.label(version);
    match timeline.standing(version) {
        Standing::Present(state) => format!(
            "{} (as of {}; {})",
            present(catalog, timeline, state, state.basis()).join(", "),
            label(version),
            state.basis()
        ),
        Standing::Removed { since, basis } => {
            let date = catalog
                .calendar
                .released(since)
                .map(|date: NaiveDate| format!("{date}; "))
                .unwrap_or_default();
            let dated = timeline.last(Event::Removed, since).map_or(basis, |step| step.basis);
            let last = timeline.states.iter().rfind(|state| state.version < since);
            let until = last
                .map(|state| {
                    format!("; until then {}", present(catalog, timeline, state, dated).join(", "))
                })
                .unwrap_or_default();
            let verb = if dated == Basis::Inferred { "probably removed" } else { "removed" };
            let lead = if timeline.feature_stays(version) {
                "the feature stays; its gate was "
            } else {
                ""
            };
            format!("{lead}{verb} in {} ({date}{dated}){until}", label(since))
        }
        Standing::NotYet { first, .. } => format!("not there before {}", label(first)),
        Standing::Never { .. } | Standing::Unknown => {
            "named in a note, but no release is known to have it".to_owned()
        }
    }
}

/// A state in words. A date whose basis is not `stated` gets its own: "since v1.27 (mined)".
fn present(catalog: &Catalog, timeline: &Timeline, state: &State, stated: Basis) -> Vec<String> {
    let since = |event: Event| {
        let Some(step) = timeline.last(event, state.version) else { return String::new() };
        let release = step.at().label(catalog.coverage.is_prerelease(step.version));
        match step.basis {
            basis if basis == stated => format!(" since {release}"),
            basis => format!(" since {release} ({basis})"),
        }
    };
    let unstaged = match timeline.subject.kind.is_start_up() {
        true => format!("accepted{}", since(Event::Added)),
        false => "stage unknown".to_owned(),
    };
    let mut parts = vec![
        state.stage().map_or(unstaged, |stage| format!("{}{}", stage.word(), since(stage.into()))),
    ];
    match state.default_value() {
        Some(true) => parts.push(format!("on by default{}", since(Event::DefaultOn))),
        Some(false) => parts.push(format!("off by default{}", since(Event::DefaultOff))),
        None if timeline.subject.kind.is_gate() => parts.push("default unknown".to_owned()),
        None => {}
    }
    if state.is_locked() == Some(true) {
        parts.push(format!("locked{}", since(Event::Locked)));
    }
    parts.extend(state.deprecated_in.map(|fact| format!("deprecated in {}", fact.value)));
    if let Some(served) = state.served.filter(|served| !served.value) {
        parts.push(format!(
            "{}not served{}",
            if served.basis == Basis::Inferred { "probably " } else { "" },
            since(Event::Hidden)
        ));
    }
    parts
}
