//! The rows of the exports. Their columns are a promise: add to them, never rename or drop one.

use anyhow::Result;
use chrono::NaiveDate;

use super::{Catalog, row};
use crate::model::{
    Basis, Claim, Confidence, Event, Evidence, Format, Kind, Minor, Project, Reach, Release,
    Source, Stage, Standing, State, StoredClaim, Subject, Timeline, Transition,
};
use crate::resolve::distinct;

row! {
    /// Each version is the first at which the event happened, but `removed` is the last.
    pub struct TimelineRow {
        project: String,
        kind: Kind,
        name: String,
        stage: Option<String>,
        sig: Option<String>,
        kep: Option<u32>,
        alpha: Option<Minor>,
        alpha_date: Option<NaiveDate>,
        beta: Option<Minor>,
        beta_date: Option<NaiveDate>,
        default_on: Option<Minor>,
        default_on_date: Option<NaiveDate>,
        ga: Option<Minor>,
        ga_date: Option<NaiveDate>,
        deprecated: Option<Minor>,
        deprecated_date: Option<NaiveDate>,
        removed: Option<Minor>,
        removed_date: Option<NaiveDate>,
        added: Option<Minor>,
        added_date: Option<NaiveDate>,
        replacement: Option<String>,
        /// The weakest among the transitions in the columns before this one.
        basis: Option<Basis>,
        /// One of its versions is not released yet.
        prerelease: bool,
        replacement_basis: Option<Basis>,
        summary: Option<String>,
        locked: Option<Minor>,
        /// When a metric was first not served.
        hidden: Option<Minor>,
        removable_from: Option<Minor>,
        components: Vec<String>,
        /// Of the first release that is known to have it.
        position: Option<u32>,
        /// Whose flag, admission plugin or API version it is.
        component: Option<String>,
    }
}

row! {
    pub struct TransitionRow {
        project: String,
        kind: Kind,
        name: String,
        version: Minor,
        date: Option<NaiveDate>,
        event: Event,
        basis: Basis,
        pr: Option<u32>,
        prerelease: bool,
        /// The tag, when it came in a patch release; `date` is still that of the minor.
        patch: Option<Release>,
        position: u32,
        /// Whose flag, admission plugin or API version it is.
        component: Option<String>,
    }
}

row! {
    pub struct StateRow {
        project: String,
        kind: Kind,
        name: String,
        version: Minor,
        stage: Option<Stage>,
        default: Option<bool>,
        locked: Option<bool>,
        deprecated_in: Option<Minor>,
        served: Option<bool>,
        basis: Basis,
        prerelease: bool,
        labels: Option<Vec<String>>,
        exists_basis: Basis,
        stage_basis: Option<Basis>,
        default_basis: Option<Basis>,
        locked_basis: Option<Basis>,
        served_basis: Option<Basis>,
        position: u32,
        /// Whose flag, admission plugin or API version it is.
        component: Option<String>,
    }
}

row! {
    pub struct ClaimRow {
        project: String,
        kind: Kind,
        name: String,
        written: String,
        version: Option<Minor>,
        release: Option<Release>,
        event: Option<Event>,
        source: String,
        line: u32,
        pr: Option<u32>,
        rule: Option<String>,
        confidence: Option<Confidence>,
        sigs: Vec<String>,
        replacement: Option<String>,
        /// The last minor of an observed range, or `open`.
        through: Option<String>,
        stage: Option<Stage>,
        default: Option<bool>,
        locked: Option<bool>,
        deprecated_in: Option<Minor>,
        format: Format,
        builtin: bool,
        position: Option<u32>,
        /// Whose flag, admission plugin or API version it is.
        component: Option<String>,
    }
}

impl TimelineRow {
    pub fn new(catalog: &Catalog, timeline: &Timeline) -> Result<Self> {
        let newest = catalog.coverage.newest();
        let removal = match newest.map(|newest| timeline.standing(newest)) {
            Some(Standing::Removed { since, .. }) => timeline.last(Event::Removed, since),
            _ => None,
        };
        let [alpha, beta, default_on, ga, deprecated, added] = [
            Event::Alpha,
            Event::Beta,
            Event::DefaultOn,
            Event::Ga,
            Event::Deprecated,
            Event::Added,
        ]
        .map(|event| timeline.first(event));
        let shown =
            || [alpha, beta, default_on, ga, deprecated, added, removal].into_iter().flatten();
        let version = |step: Option<&Transition>| step.map(|step| step.version);
        let date = |step: Option<&Transition>| catalog.calendar.released(step?.version);
        let stage = timeline.states.last().and_then(State::stage).map(|stage| stage.to_string());
        Ok(Self {
            project: catalog.project.name.clone(),
            kind: timeline.subject.kind,
            name: timeline.subject.name.clone(),
            component: timeline.subject.owner(),
            stage: removal.map(|removal| removal.event.to_string()).or(stage),
            sig: timeline.details.sig.clone(),
            kep: timeline.details.kep,
            alpha: version(alpha),
            alpha_date: date(alpha),
            beta: version(beta),
            beta_date: date(beta),
            default_on: version(default_on),
            default_on_date: date(default_on),
            ga: version(ga),
            ga_date: date(ga),
            deprecated: version(deprecated),
            deprecated_date: date(deprecated),
            removed: version(removal),
            removed_date: date(removal),
            added: version(added),
            added_date: date(added),
            replacement: timeline.details.replacement.clone(),
            basis: shown().map(|step| step.basis).min(),
            prerelease: shown().any(|step| catalog.coverage.is_prerelease(step.version)),
            replacement_basis: timeline.replacement_basis,
            summary: catalog.summary(timeline)?,
            locked: version(timeline.first(Event::Locked)),
            hidden: version(timeline.first(Event::Hidden)),
            removable_from: catalog.removable_from(timeline),
            components: timeline.details.components.clone(),
            position: timeline.states.first().map(|state| state.version.position()),
        })
    }
}

impl TransitionRow {
    pub fn new(catalog: &Catalog, timeline: &Timeline, step: &Transition) -> Self {
        Self {
            project: catalog.project.name.clone(),
            kind: timeline.subject.kind,
            name: timeline.subject.name.clone(),
            component: timeline.subject.owner(),
            version: step.version,
            date: catalog.calendar.released(step.version),
            event: step.event,
            basis: step.basis,
            pr: step.pr(),
            prerelease: catalog.coverage.is_prerelease(step.version),
            patch: step.patch,
            position: step.version.position(),
        }
    }
}

impl StateRow {
    pub fn new(catalog: &Catalog, timeline: &Timeline, state: &State) -> Self {
        Self {
            project: catalog.project.name.clone(),
            kind: timeline.subject.kind,
            name: timeline.subject.name.clone(),
            component: timeline.subject.owner(),
            version: state.version,
            stage: state.stage(),
            default: state.default_value(),
            locked: state.is_locked(),
            deprecated_in: state.deprecated_in.map(|fact| fact.value),
            served: state.is_served(),
            basis: state.basis(),
            prerelease: catalog.coverage.is_prerelease(state.version),
            labels: state.labels.as_ref().map(|fact| fact.value.to_vec()),
            exists_basis: state.exists,
            stage_basis: state.stage.map(|fact| fact.basis),
            default_basis: state.default.map(|fact| fact.basis),
            locked_basis: state.locked.map(|fact| fact.basis),
            served_basis: state.served.map(|fact| fact.basis),
            position: state.version.position(),
        }
    }
}

impl ClaimRow {
    /// `None` for details, which are neither an event nor an observation.
    pub fn new(project: &Project, source: &Source, claim: &Claim) -> Option<Self> {
        let (told, seen) = (claim.event(), claim.observation());
        let through = seen.and_then(|seen| match seen.reach {
            Reach::Release => None,
            Reach::Through(last) => Some(last.to_string()),
            Reach::Open => Some("open".to_owned()),
        });
        claim.details().is_none().then(|| Self {
            project: project.name.clone(),
            kind: claim.subject.kind,
            name: claim.subject.name.clone(),
            component: claim.subject.owner(),
            written: claim.written.clone(),
            version: claim.minor(),
            release: claim.release,
            event: told.map(|told| told.event),
            source: source.path.clone(),
            line: claim.line,
            pr: told.and_then(|told| told.pr),
            rule: told.map(|told| told.rule.clone()),
            confidence: told.map(|told| told.confidence),
            sigs: told.map(|told| told.sigs.clone()).unwrap_or_default(),
            replacement: told.and_then(|told| told.replacement.clone()),
            through,
            stage: seen.and_then(|seen| seen.stage),
            default: seen.and_then(|seen| seen.default),
            locked: seen.and_then(|seen| seen.locked),
            deprecated_in: seen.and_then(|seen| seen.deprecated_in),
            format: source.id.format,
            builtin: source.builtin,
            position: claim.minor().map(Minor::position),
        })
    }

    /// A subject's claims, oldest first.
    pub fn all(catalog: &Catalog, subject: &Subject) -> Result<Vec<Self>> {
        let claims = catalog.claims_about(subject)?;
        let evidence = distinct(claims.iter().map(StoredClaim::evidence).collect());
        let row = |item: Evidence<'_>| Self::new(&catalog.project, item.source, item.claim);
        let mut rows: Vec<Self> = evidence.into_iter().filter_map(row).collect();
        rows.sort_by_key(|row| (row.release, row.format));
        Ok(rows)
    }
}
