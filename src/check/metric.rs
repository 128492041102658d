//! One use of a known metric, with all that the rules need to know about it.

use std::sync::Arc;

use anyhow::Result;

use super::facts::Facts;
use super::fix::{Fix, When};
use super::problem::{CONDITIONAL, Problem};
use super::rule::Rule;
use super::surroundings::Surroundings;
use crate::model::{Basis, Kind, Minor, Standing, State, Subject, Timeline};
use crate::query::Replacement;
use crate::scan::usage::MetricUse;

/// Prometheus adds these to a series itself, whatever the metric declares.
const TARGET_LABELS: [&str; 5] = ["job", "instance", "le", "quantile", "cluster"];

/// Service discovery commonly adds these too.
const DISCOVERY_LABELS: [&str; 6] =
    ["namespace", "pod", "container", "node", "service", "endpoint"];
/// Two years of releases.
const LONG_AGO: u16 = 6;

pub struct Metric<'a> {
    pub facts: &'a Facts<'a>,
    pub usage: &'a MetricUse,
    pub timeline: Arc<Timeline>,
    /// The first of its successors that the target serves.
    pub replacement: Option<Replacement>,
    /// A series on the other side of an `or` that still has data.
    fallback: Option<&'a str>,
    /// It is hidden, and its component is told to show hidden metrics.
    pub is_shown: bool,
}

impl<'a> Metric<'a> {
    /// `None` for a series that is not the project's.
    pub fn look_up(
        usage: &'a MetricUse,
        surroundings: &Surroundings,
        facts: &'a Facts<'a>,
    ) -> Result<Option<Self>> {
        let Some(timeline) = metric_of(&usage.series, facts)? else { return Ok(None) };
        if is_another_programs(usage, &timeline, facts.running) {
            return Ok(None);
        }
        let mut metric =
            Self { facts, usage, timeline, replacement: None, fallback: None, is_shown: false };
        metric.replacement = facts.catalog.replacement(&metric.timeline, facts.to)?;
        if !is_gone(&metric.timeline, facts.to) {
            return Ok(Some(metric));
        }
        if metric.timeline.state(facts.to).is_some()
            && let Some(before) = facts.to.previous()
        {
            metric.is_shown = surroundings
                .shows_hidden_metrics(before.digits(), &metric.timeline.details.components);
        }
        for side in &usage.alternatives {
            let mut has_data = true;
            for other in side {
                has_data &= surroundings.records(other)
                    || metric_of(other, facts)?.is_none_or(|it| !is_gone(&it, facts.to));
            }
            if has_data {
                metric.fallback = side.first().map(String::as_str);
            }
        }
        Ok(Some(metric))
    }

    pub fn name(&self) -> &str {
        &self.timeline.subject.name
    }

    /// Its state at the target version, unless it is not served there.
    pub fn served(&self) -> Option<&State> {
        self.timeline.state(self.facts.to).filter(|state| state.is_served() != Some(false))
    }

    pub fn problem(&self, rule: &'static Rule, version: Minor, basis: Basis) -> Problem {
        Problem::new(rule, self.timeline.subject.clone(), self.usage.site.clone(), version, basis)
    }

    /// The successor, if the list that keeps this series keeps that one too.
    fn kept_successor(&self) -> Option<&str> {
        let successor = self.successor()?;

        let list = self.usage.keep_list.as_ref()?;
        let keeps = |ending: &&str| list.keeps(&format!("{successor}{ending}"));
        ["", "_bucket", "_sum", "_count"].iter().any(keeps).then_some(successor)
    }

    fn successor(&self) -> Option<&str> {
        Some(&self.replacement.as_ref()?.timeline.subject.name)
    }

    /// The labels of the metric's own that the query relies on.
    pub fn used_labels(&self) -> impl Iterator<Item = &String> {
        self.usage.labels.iter().filter(|label| is_own(label))
    }

    /// Those without which its selector matches nothing, and which no scrape is likely to add.
    pub fn required_labels(&self) -> impl Iterator<Item = &String> {
        let labels = self.usage.required_labels.iter();
        labels.filter(|label| is_own(label) && !DISCOVERY_LABELS.contains(&label.as_str()))
    }

    /// Weakens a problem by how sure it is that the series comes from the project.
    pub fn with_doubts(&self, mut problem: Problem) -> Problem {
        if let Some(successor) = self.kept_successor() {
            let advice = format!(
                "the list keeps `{successor}` too, so no data is lost; the old name can go"
            );
            (problem.harmless, problem.fix) = (true, Fix::advice(advice, When::After));
        }
        let served_by = &self.timeline.details.components;
        problem.component = self
            .facts
            .component(self.usage.owner.program)
            .or_else(|| (!served_by.is_empty()).then(|| served_by.join(", ")));
        let is_kept_in_vain =
            self.usage.keep_list.is_some() && self.replacement.is_none() && problem.breaks();
        let fallback = format!("the query falls back on `{}`", self.fallback.unwrap_or_default());
        problem
            .doubted_if(self.fallback.is_some(), &fallback)
            .doubted_if(
                is_kept_in_vain,
                "it is only kept, and has no successor that the list would lose",
            )
            .doubted_if(
                self.usage.shared,
                "many programs serve this metric, and the selector names no component",
            )
            .doubted_if(self.usage.site.conditional, CONDITIONAL)
    }
}

fn is_own(label: &str) -> bool {
    !TARGET_LABELS.contains(&label) && !label.starts_with("__")
}

/// `http_request_size_bytes{tenant="a"}`: a generic name that the project dropped long ago, with a
/// label that the project's metric is not known to have had.
fn is_another_programs(usage: &MetricUse, timeline: &Timeline, running: Minor) -> bool {
    let Standing::Removed { since, .. } = timeline.standing(running) else { return false };
    let known = || timeline.states.iter().filter_map(|state| state.labels.as_ref());
    let is_strange = |label: &String| {
        is_own(label)
            && !DISCOVERY_LABELS.contains(&label.as_str())
            && !known().any(|labels| labels.value.contains(label))
    };
    usage.shared && since.plus(LONG_AGO) <= running && usage.labels.iter().any(is_strange)
}

/// The metric that a series belongs to: itself, or the histogram that it is a part of.
pub fn metric_of(series: &str, facts: &Facts) -> Result<Option<Arc<Timeline>>> {
    let exact = facts.timeline(Kind::Metric, series)?;
    let Some(base) = Subject::series_base(series) else { return Ok(exact) };
    let whole = facts.timeline(Kind::Metric, base)?.filter(|it| it.has_series());
    let is_typed =
        whole.as_ref().is_some_and(|it| it.metric_type.is_some() && it.state(facts.to).is_some());
    Ok(if is_typed { whole } else { exact.or(whole) })
}

pub fn is_gone(timeline: &Timeline, version: Minor) -> bool {
    match timeline.standing(version) {
        Standing::Present(state) => state.is_served() == Some(false),
        standing => matches!(standing, Standing::Removed { .. }),
    }
}
