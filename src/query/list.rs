//! The subjects of one release.

use std::sync::Arc;

use anyhow::Result;
use regex::RegexBuilder;

use super::{Catalog, row};
use crate::model::{Basis, Event, Kind, Minor, Stage, State, Timeline, Version};

#[derive(Default)]
pub struct Filter {
    pub kind: Option<Kind>,
    pub stage: Option<Stage>,
    pub sig: Option<String>,
    pub component: Option<String>,
    pub default: Option<bool>,
    pub locked: Option<bool>,
    /// Part of a name; or, with `*` or `?`, a pattern for the whole of it.
    pub pattern: Option<String>,
}

row! {
    pub struct ListRow {
        project: String,
        kind: Kind,
        name: String,
        version: Minor,
        stage: Option<Stage>,
        /// When it entered its stage.
        since: Option<Minor>,
        default: Option<bool>,
        locked: Option<bool>,
        deprecated_in: Option<Minor>,
        served: Option<bool>,
        sig: Option<String>,
        kep: Option<u32>,
        components: Vec<String>,
        basis: Basis,
        prerelease: bool,
        summary: Option<String>,
    }
}

pub fn list(catalog: &Catalog, version: Version, filter: &Filter) -> Result<Vec<ListRow>> {
    let listed = |timeline: &Arc<Timeline>| {
        let state = timeline.state(version).filter(|state| filter.admits(state))?;
        Some(entry(catalog, timeline, state, version))
    };
    candidates(catalog, filter)?.iter().filter_map(listed).collect()
}

/// The subjects that pass the filters which hold for every release alike.
pub fn candidates(catalog: &Catalog, filter: &Filter) -> Result<Vec<Arc<Timeline>>> {
    let pattern = filter.pattern.as_deref().unwrap_or_default();
    let literal = regex::escape(pattern);
    let expression = if pattern.contains(['*', '?']) {
        format!("^{}$", literal.replace(r"\*", ".*").replace(r"\?", "."))
    } else {
        literal
    };
    let names = RegexBuilder::new(&expression).case_insensitive(true).build()?;
    let mut timelines =
        filter.kind.map_or_else(|| catalog.timelines(), |kind| catalog.timelines_of(kind))?;
    timelines.retain(|it| filter.selects(it) && names.is_match(&it.subject.name));
    Ok(timelines)
}

/// `scheduler` will do for `kube-scheduler`.
pub fn runs_in(components: &[String], wanted: &str) -> bool {
    components
        .iter()
        .any(|it| it.eq_ignore_ascii_case(wanted) || it.strip_prefix("kube-") == Some(wanted))
}

impl Filter {
    /// By kind, SIG and component.
    pub(super) fn selects(&self, Timeline { subject, details, .. }: &Timeline) -> bool {
        self.kind.is_none_or(|kind| kind == subject.kind)
            && self.sig.as_ref().is_none_or(|sig| details.sig.as_ref() == Some(sig))
            && self.component.as_ref().is_none_or(|it| runs_in(&details.components, it))
    }

    pub fn is_about_state(&self) -> bool {
        self.stage.is_some() || self.default.is_some() || self.locked.is_some()
    }

    pub fn admits(&self, state: &State) -> bool {
        // A deprecated metric keeps its stability level.
        let deprecated = state.deprecated_in.is_some_and(|fact| fact.value <= state.version);
        self.stage.is_none_or(|stage| {
            state.stage() == Some(stage) || stage == Stage::Deprecated && deprecated
        }) && self.default.is_none_or(|default| state.default_value() == Some(default))
            && self.locked.is_none_or(|locked| state.is_locked() == Some(locked))
    }
}

fn entry(
    catalog: &Catalog,
    timeline: &Timeline,
    state: &State,
    version: Version,
) -> Result<ListRow> {
    let entered = state.stage().map_or(Event::Added, Event::from);
    Ok(ListRow {
        project: catalog.project.name.clone(),
        kind: timeline.subject.kind,
        name: timeline.subject.name.clone(),
        version: state.version,
        stage: state.stage(),
        since: timeline.last(entered, version).map(|step| step.version),
        default: state.default_value(),
        locked: state.is_locked(),
        deprecated_in: state.deprecated_in.map(|fact| fact.value),
        served: state.is_served(),
        sig: timeline.details.sig.clone(),
        kep: timeline.details.kep,
        components: timeline.details.components.clone(),
        basis: state.basis(),
        prerelease: catalog.coverage.is_prerelease(state.version),
        summary: catalog.summary(timeline)?,
    })
}
