//! Flags, admission plugins and API versions, and what gates need of them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;

use super::Catalog;
use crate::model::{ApiNeed, FieldNeed, Kind, Minor, Need, Timeline};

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
    /// The components that have ever had a flag.
    pub fn components_with(&self, flag: &str) -> Vec<&str> {
        let start = self.subjects.partition_point(|it| (it.kind, &*it.name) < (Kind::Flag, flag));
        let namesakes = self.subjects[start..].iter().take_while(|it| it.name == flag);
        namesakes.map(|it| it.component.as_str()).collect()
    }

    /// The gates that need an API in a minor.
    pub fn api_needs(&self, version: Minor) -> Result<Vec<(String, ApiNeed)>> {
        self.needs(version, |need| match need {
            Need::Api(api) => Some(api.clone()),
            Need::Field(_) => None,
        })
    }

    /// Each gate with each field that needs it in a minor.
    pub fn field_needs(&self, version: Minor) -> Result<Vec<(String, FieldNeed)>> {
        self.needs(version, |need| match need {
            Need::Field(field) => Some(field.clone()),
            Need::Api(_) => None,
        })
    }

    fn needs<T>(&self, version: Minor, pick: fn(&Need) -> Option<T>) -> Result<Vec<(String, T)>> {
        let mut needs = Vec::new();
        for gate in self.timelines_of(Kind::Gate)? {
            let here = gate.needs.iter().filter(|(minor, _)| *minor == version);
            needs.extend(
                here.filter_map(|(_, need)| Some((gate.subject.name.clone(), pick(need)?))),
            );
        }
        Ok(needs)
    }
}

/// Each need of a gate, with the first and last minor of each run of releases that has it.
fn spans(timeline: &Timeline) -> Vec<(Minor, Minor, &Need)> {
    let mut minors: BTreeMap<&Need, BTreeSet<Minor>> = BTreeMap::new();
    for (minor, need) in &timeline.needs {
        minors.entry(need).or_default().insert(*minor);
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
        Some(FieldSpan { from, through, component: need.component.clone(), field: need.title() })
    };
    spans(timeline).into_iter().filter_map(span).collect()
}
