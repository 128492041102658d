//! Flags, admission plugins and API versions, and what gates need of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::Catalog;
use crate::model::{Evidence, Format, Kind, Minor, Need, Subject, Timeline, Trigger};
use crate::store::{Database, builtin};

/// The releases in a row in which a gate needs one of the same APIs.
#[derive(Serialize)]
pub struct ApiSpan {
    pub from: Minor,
    pub through: Minor,
    pub apis: Vec<String>,
    /// Without one kube-apiserver exits or never gets ready.
    pub fails: bool,
}

/// The releases in a row in which a field is refused while its gate is off.
#[derive(Serialize)]
pub struct FieldSpan {
    pub from: Minor,
    pub through: Minor,
    pub component: String,
    /// With its value, where only one needs the gate.
    pub field: String,
}

impl Catalog {
    /// Sorted by kind, name and component.
    pub fn start_up_subjects(&self) -> Result<&[Subject]> {
        if let Some(subjects) = self.start_up.subjects.get() {
            return Ok(subjects);
        }
        let mut subjects = self.built_in(builtin::start_up_subjects)?;
        subjects.extend(self.stored(Database::start_up_subjects)?);
        subjects.sort();
        subjects.dedup();
        Ok(self.start_up.subjects.get_or_init(|| subjects))
    }

    pub fn start_up_timelines(&self) -> Result<Vec<Arc<Timeline>>> {
        if let Some(known) = self.start_up.timelines.get() {
            return Ok(known.clone());
        }
        let timelines = self.timelines_where(Kind::is_start_up)?;
        Ok(self.start_up.timelines.get_or_init(|| timelines).clone())
    }

    /// The components that have ever had a flag.
    pub fn components_with(&self, flag: &str) -> Result<Vec<String>> {
        let evidence = self.evidence_for(flag)?;
        let owners: BTreeSet<_> =
            evidence.iter().filter_map(|it| it.claim.subject.owner()).collect();
        Ok(owners.into_iter().collect())
    }

    /// Each gate with each of its needs, by the newest table of a minor.
    pub fn needs(&self, format: Format, version: Minor) -> Result<Vec<(String, Need)>> {
        if self.start_up.needs.get().is_none() {
            let all = [self.built_in(builtin::needs)?, self.stored(Database::needs)?].concat();
            self.start_up.needs.get_or_init(|| all);
        }
        let all = self.start_up.needs.get().into_iter().flatten();
        let here =
            all.filter(|it| it.source.id.format == format && it.claim.minor() == Some(version));
        let rank = |item: &Evidence| (item.claim.release, !item.source.builtin);
        let best = here.clone().map(rank).max();
        let rows = here.filter(|item| Some(rank(item)) == best);
        let named = rows
            .flat_map(|it| needs_in(it).map(|need| (it.claim.subject.name.clone(), need.clone())));
        Ok(named.collect())
    }
}

fn needs_in(item: &Evidence) -> impl Iterator<Item = &Need> {
    item.claim.details().into_iter().flat_map(|details| &details.needs)
}

/// Each need of a gate, with the first and last minor of each run of releases that has it.
fn spans(timeline: &Timeline) -> Vec<(Minor, Minor, &Need)> {
    let mut minors: BTreeMap<&Need, BTreeSet<Minor>> = BTreeMap::new();
    for item in &timeline.evidence {
        needs_in(item).for_each(|need| minors.entry(need).or_default().extend(item.claim.minor()));
    }
    let mut spans = Vec::new();
    for (need, minors) in minors {
        let minors = Vec::from_iter(minors);
        let runs = minors.chunk_by(|before, after| before.next() == *after);
        spans.extend(runs.map(|run| (run[0], run[run.len() - 1], need)));
    }
    spans.sort();
    spans
}

pub fn api_spans(timeline: &Timeline) -> Vec<ApiSpan> {
    let span = |(from, through, need): (Minor, Minor, &Need)| match need {
        Need::Api(api) => {
            Some(ApiSpan { from, through, apis: api.any_of.clone(), fails: api.fails })
        }
        Need::Field(_) => None,
    };
    spans(timeline).into_iter().filter_map(span).collect()
}

pub fn field_spans(timeline: &Timeline) -> Vec<FieldSpan> {
    let span = |(from, through, need): (Minor, Minor, &Need)| {
        let Need::Field(need) = need else { return None };
        let field = match &need.when {
            Trigger::Set => need.path.clone(),
            Trigger::True => format!("{}=true", need.path),
            Trigger::Equals(value) => format!("{}={value}", need.path),
        };
        Some(FieldSpan { from, through, component: need.component.clone(), field })
    };
    spans(timeline).into_iter().filter_map(span).collect()
}
