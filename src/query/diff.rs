//! What differs between two releases.

use anyhow::Result;
use serde::Serialize;
use strum::Display;

use super::fields::DefaultChange;
use super::list::{Filter, runs_in};
use super::{Catalog, row};
use crate::model::{
    Basis, Event, Kind, Minor, Release, Stage, State, Timeline, Transition, Version,
};

/// The most dangerous first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, Serialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Change {
    Removed,
    Hidden,
    Locked,
    DefaultOn,
    DefaultOff,
    /// Of a flag or a field.
    DefaultChanged,
    NewOnByDefault,
    Deprecated,
    LabelsChanged,
    Demoted,
    Graduated,
    Unlocked,
    Added,
    CameAndWent,
}

row! {
    pub struct Difference {
        project: String,
        kind: Kind,
        name: String,
        change: Change,
        /// The release in which it changed.
        version: Minor,
        before: String,
        after: String,
        basis: Basis,
        pr: Option<u32>,
        pr_url: Option<String>,
        replacement: Option<String>,
        prerelease: bool,
        /// The tag, when it changed in a patch release.
        patch: Option<Release>,
        replacement_basis: Option<Basis>,
        /// Whose flag, admission plugin or API version it is.
        component: Option<String>,
        /// A removed gate's feature is on for good.
        feature_stays: bool,
        /// Only `diff` fills it in.
        summary: Option<String>,
    }
}

impl Change {
    /// It can stop a component, silence an alert or change behaviour with no edit by the user.
    pub fn is_dangerous(self) -> bool {
        self <= Self::NewOnByDefault
    }

    /// A gate that nobody sets behaves differently.
    pub fn is_flip(self) -> bool {
        matches!(self, Self::DefaultOn | Self::DefaultOff | Self::NewOnByDefault)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Removed => "removed",
            Self::Hidden => "hidden (not served)",
            Self::Locked => "locked",
            Self::DefaultOn => "default flipped on",
            Self::DefaultOff => "default flipped off",
            Self::DefaultChanged => "default changed",
            Self::NewOnByDefault => "new and on by default",
            Self::Deprecated => "deprecated",
            Self::LabelsChanged => "labels changed",
            Self::Demoted => "demoted",
            Self::Graduated => "graduated",
            Self::Unlocked => "unlocked",
            Self::Added => "added",
            Self::CameAndWent => "came and went",
        }
    }
}

/// With a stage, the names that enter it between the two releases.
pub fn diff(
    catalog: &Catalog,
    from: Version,
    to: Version,
    filter: &Filter,
) -> Result<Vec<Difference>> {
    let timelines = [
        catalog.timelines()?,
        catalog.start_up_timelines()?,
        catalog.changing_fields_and_values()?,
    ];
    let mut rows = Vec::new();
    for timeline in timelines.iter().flatten().filter(|it| filter.selects(it)) {
        let enters = |stage: Stage| {
            timeline
                .transitions
                .iter()
                .any(|it| it.event == stage.into() && it.is_between(from, to))
        };
        let own = differences(catalog, [&**timeline].into_iter(), from, to)?;
        if !own.is_empty() && filter.stage.is_none_or(enters) {
            let summary = catalog.summary(timeline)?;
            rows.extend(own.into_iter().map(|row| Difference { summary: summary.clone(), ..row }));
        }
    }
    let is_wanted = |row: &Difference| {
        filter.kind.is_none_or(|kind| kind == row.kind)
            && filter.component.as_ref().is_none_or(|it| runs_in(row.component.as_slice(), it))
    };
    if filter.stage.is_none() && filter.sig.is_none() {
        rows.extend(
            changed_defaults(catalog, from.minor(), to.minor())?.into_iter().filter(is_wanted),
        );
    }
    rows.sort_by_key(|row| (row.change, row.kind));
    Ok(rows)
}

/// The flags and fields whose default differs between two releases.
pub fn changed_defaults(catalog: &Catalog, from: Minor, to: Minor) -> Result<Vec<Difference>> {
    let row = |change: DefaultChange| Difference {
        project: catalog.project.name.clone(),
        kind: change.kind(),
        name: change.setting,
        change: Change::DefaultChanged,
        version: change.version,
        before: change.old,
        after: change.new,
        basis: Basis::Verified,
        pr: None,
        pr_url: None,
        replacement: None,
        prerelease: catalog.coverage.is_prerelease(change.version),
        patch: None,
        replacement_basis: None,
        component: Some(change.component),
        feature_stays: false,
        summary: None,
    };
    Ok(DefaultChange::between(catalog.default_changes()?, from, to).into_iter().map(row).collect())
}

pub fn differences<'a>(
    catalog: &Catalog,
    timelines: impl Iterator<Item = &'a Timeline>,
    from: impl Into<Version>,
    to: impl Into<Version>,
) -> Result<Vec<Difference>> {
    let (from, to) = (from.into(), to.into());
    let mut rows = Vec::new();
    for timeline in timelines {
        for (change, step) in changes(timeline, from, to) {
            let side = |version: Version| describe(timeline, version, change);
            let leaves = matches!(change, Change::Removed | Change::Hidden | Change::Deprecated);
            let successor = if leaves { successor(catalog, timeline, to)? } else { None };
            let (replacement, replacement_basis) = successor.unzip();
            rows.push(Difference {
                project: catalog.project.name.clone(),
                kind: timeline.subject.kind,
                name: timeline.subject.name.clone(),
                change,
                version: step.version,
                before: side(from),
                after: side(to),
                basis: step.basis,
                pr: step.pr(),
                pr_url: step.pr().and_then(|pr| catalog.project.pr_url(pr)),
                replacement,
                prerelease: catalog.coverage.is_prerelease(step.version),
                patch: step.patch,
                component: timeline.subject.owner(),
                replacement_basis: replacement_basis.flatten(),
                feature_stays: timeline.feature_stays(to),
                summary: None,
            });
        }
    }
    rows.sort_by_key(|row| row.change);
    Ok(rows)
}

/// What to use at `to`, and how well that is known. A metric's replacement may be gone by then too.
fn successor(
    catalog: &Catalog,
    old: &Timeline,
    to: Version,
) -> Result<Option<(String, Option<Basis>)>> {
    if old.subject.kind != Kind::Metric {
        return Ok(old.details.replacement.clone().map(|name| (name, old.replacement_basis)));
    }
    Ok(catalog.replacement(old, to)?.map(|new| {
        let basis = new.inferred.then_some(Basis::Inferred).or(old.replacement_basis);
        (new.timeline.subject.name.clone(), basis)
    }))
}

/// A subject's net changes, each with the transition that made it.
pub fn changes(
    timeline: &Timeline,
    from: impl Into<Version>,
    to: impl Into<Version>,
) -> Vec<(Change, &Transition)> {
    let (from, to) = (from.into(), to.into());
    if !timeline.transitions.iter().any(|step| step.is_between(from, to)) {
        return Vec::new();
    }
    let last = |event: Event| timeline.last(event, to).filter(|step| step.is_between(from, to));
    let (before, after) = (timeline.state(from), timeline.state(to));
    let arrival = timeline.transitions.iter().find(|step| step.is_between(from, to));
    let introduces = |step: &&Transition| {
        timeline.absence(from).is_some() || matches!(step.event, Event::Added | Event::Alpha)
    };
    let arrival = arrival.filter(|step| before.is_none() && introduces(step));
    let found = match (after, arrival) {
        (None, None) => vec![(Change::Removed, last(Event::Removed))],
        (None, Some(_)) => vec![(Change::CameAndWent, last(Event::Removed))],
        (Some(after), Some(_)) if after.default_value() == Some(true) => vec![(
            Change::NewOnByDefault,
            last(Event::DefaultOn)
                .filter(|step| Some(step.release()) > arrival.map(Transition::release))
                .or(arrival),
        )],
        (Some(after), Some(_)) if after.is_served() == Some(false) => {
            vec![(Change::CameAndWent, last(Event::Hidden))]
        }
        (Some(_), Some(_)) => vec![(Change::Added, arrival)],
        (Some(after), None) => {
            let differs = |field: fn(&State) -> Option<bool>, value: bool| {
                field(after) == Some(value) && before.and_then(field) != Some(value)
            };
            let stage = after.stage().filter(|&stage| before.and_then(State::stage) != Some(stage));
            let stage_step = stage
                .and_then(|stage| last(stage.into()))
                .filter(|step| step.event != Event::Deprecated);
            let went_back = before.and_then(State::stage) > stage
                && before.and_then(State::stage) != Some(Stage::Deprecated);
            let is_deprecated =
                after.deprecated_in.is_some() || stage.is_some() && stage_step.is_none();
            let possible = [
                (Change::Hidden, Event::Hidden, differs(State::is_served, false)),
                (Change::Locked, Event::Locked, differs(State::is_locked, true)),
                (Change::DefaultOn, Event::DefaultOn, differs(State::default_value, true)),
                (Change::DefaultOff, Event::DefaultOff, differs(State::default_value, false)),
                (Change::Deprecated, Event::Deprecated, is_deprecated),
                (Change::LabelsChanged, Event::LabelsChanged, true),
                (Change::Unlocked, Event::Unlocked, differs(State::is_locked, false)),
            ];
            let net = possible.into_iter().filter(|&(.., holds)| holds);
            let mut found = Vec::from_iter(net.map(|(change, event, _)| (change, last(event))));
            found.push((if went_back { Change::Demoted } else { Change::Graduated }, stage_step));
            found.sort_by_key(|&(change, _)| change);
            found
        }
    };
    found.into_iter().filter_map(|(change, step)| Some((change, step?))).collect()
}

/// A subject's state at a version, in a few words.
fn describe(timeline: &Timeline, version: Version, change: Change) -> String {
    let Some(state) = timeline.state(version) else {
        return if timeline.absence(version).is_some() { "absent" } else { "unknown" }.to_owned();
    };
    if change == Change::LabelsChanged {
        return state.labels.as_ref().map_or("labels unknown".to_owned(), |labels| {
            format!("{{{}}}", labels.value.join(", "))
        });
    }
    let words = [
        Some(state.stage().map_or("present", |stage| stage.word())),
        state.default_value().map(|on| if on { "on" } else { "off" }),
        (state.is_locked() == Some(true)).then_some("locked"),
        state.deprecated_in.filter(|fact| fact.value <= state.version).map(|_| "deprecated"),
        (state.is_served() == Some(false)).then_some("hidden"),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
