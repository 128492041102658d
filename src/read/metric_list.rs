//! Upstream's `documentation-list.yaml`: the metrics that a branch declares.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Spanned;

use super::value::{self, NO_RELEASE};
use crate::model::{
    Claim, Details, Document, Format, Kind, Minor, Observation, Release, SourceId, Statement,
    Subject,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ListedMetric {
    name: Spanned<String>,
    namespace: Option<String>,
    subsystem: Option<String>,
    r#type: String,
    help: Option<String>,
    stability_level: Option<String>,
    deprecated_version: Option<String>,
    labels: Option<Vec<String>>,
    const_labels: Option<BTreeMap<String, IgnoredAny>>,
    component_endpoints: Option<Vec<Endpoint>>,
}

#[derive(Deserialize)]
struct Endpoint {
    component: String,
}

pub fn recognises(text: &str) -> bool {
    value::has_key(text, "stabilityLevel") && value::has_key(text, "name") && !text.contains("```")
}

pub fn read(text: &str, path: &str, branch: Option<Minor>) -> Result<Vec<Document>> {
    let metrics: Vec<ListedMetric> = value::yaml(text)?;
    let release = Release::branch(branch.context(NO_RELEASE)?);
    let mut document = Document::new(SourceId::new(Format::MetricList, Some(release), ""), path);
    document.source.covers = vec![Kind::Metric];
    for metric in &metrics {
        let line = value::line(&metric.name);
        let (subject, statements) = statements(metric).with_context(|| format!("line {line}"))?;
        document.claims.extend(
            statements
                .into_iter()
                .map(|says| Claim::new(subject.clone(), Some(release), line, says)),
        );
    }
    Ok(vec![document])
}

fn statements(metric: &ListedMetric) -> Result<(Subject, Vec<Statement>)> {
    let parts =
        [metric.namespace.as_deref(), metric.subsystem.as_deref(), Some(&metric.name.value)];
    let name =
        parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
    let deprecated = metric.deprecated_version.as_deref().filter(|version| !version.is_empty());
    let mut seen = Observation {
        stage: value::stability(metric.stability_level.as_deref().unwrap_or_default())?,
        deprecated_in: deprecated.map(value::release).transpose()?.map(|release| release.minor),
        metric_type: Some(value::metric_type(&metric.r#type)),
        labels: Some(Vec::new()),
        ..Observation::default()
    };
    for label in
        metric.labels.iter().flatten().chain(metric.const_labels.iter().flat_map(BTreeMap::keys))
    {
        seen.add_label(value::name(label)?);
    }
    let mut components = metric
        .component_endpoints
        .iter()
        .flatten()
        .map(|endpoint| value::name(&endpoint.component))
        .collect::<Result<Vec<_>>>()?;
    components.dedup();
    let mut statements = vec![Statement::Observation(seen)];
    if !components.is_empty() {
        statements.push(Statement::Details(Details { components, ..Details::default() }));
    }
    statements.extend(metric.help.as_deref().and_then(Statement::help));
    Ok((Subject::new(Kind::Metric, value::name(&name)?), statements))
}
