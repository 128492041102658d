//! The subjects of one release.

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
    pub struct Entry {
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
    }
}

pub fn list(catalog: &Catalog, version: Version, filter: &Filter) -> Result<Vec<Entry>> {
    let pattern = filter.pattern.as_deref().unwrap_or_default();
    let literal = regex::escape(pattern);
    let expression = if pattern.contains(['*', '?']) {
        format!("^{}$", literal.replace(r"\*", ".*").replace(r"\?", "."))
    } else {
        literal
    };
    let names = RegexBuilder::new(&expression).case_insensitive(true).build()?;
    let timelines =
        filter.kind.map_or_else(|| catalog.timelines(), |kind| catalog.timelines_of(kind))?;
    let present = timelines
        .iter()
        .filter_map(|timeline| Some(entry(catalog, timeline, timeline.state(version)?, version)));
    Ok(present.filter(|entry| names.is_match(&entry.name) && filter.admits(entry)).collect())
}

impl Filter {
    fn admits(&self, entry: &Entry) -> bool {
        // A deprecated metric keeps its stability level.
        let deprecated = entry.deprecated_in.is_some_and(|version| version <= entry.version);
        let runs_in = |wanted: &String| {
            entry.components.iter().any(|name| {
                name.eq_ignore_ascii_case(wanted) || name.strip_prefix("kube-") == Some(wanted)
            })
        };
        self.stage.is_none_or(|stage| {
            entry.stage == Some(stage) || stage == Stage::Deprecated && deprecated
        }) && self.sig.as_ref().is_none_or(|sig| entry.sig.as_ref() == Some(sig))
            && self.component.as_ref().is_none_or(runs_in)
            && self.default.is_none_or(|default| entry.default == Some(default))
            && self.locked.is_none_or(|locked| entry.locked == Some(locked))
    }
}

fn entry(catalog: &Catalog, timeline: &Timeline, state: &State, version: Version) -> Entry {
    let entered = state.stage().map_or(Event::Added, Event::from);
    Entry {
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
    }
}
