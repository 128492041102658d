//! One use of a known metric, with all that the rules need to know about it.

use std::sync::Arc;

use anyhow::Result;

use super::facts::Facts;
use super::fix::{Fix, Remedy, When};
use super::problem::{CONDITIONAL, Problem};
use super::rule::Rule;
use super::surroundings::Surroundings;
use crate::model::{Basis, Kind, Minor, Standing, State, Subject, Timeline};
use crate::scan::usage::MetricUse;

/// Prometheus adds these to a series itself, whatever the metric declares.
const TARGET_LABELS: [&str; 5] = ["job", "instance", "le", "quantile", "cluster"];

pub struct Metric<'a> {
    pub facts: &'a Facts<'a>,
    pub usage: &'a MetricUse,
    pub timeline: Arc<Timeline>,
    replacement: Option<Arc<Timeline>>,
    /// A series on the other side of an `or` that still has data.
    fallback: Option<&'a str>,
}

impl<'a> Metric<'a> {
    /// `None` for a series that is not the project's, or that the files record themselves.
    pub fn look_up(
        usage: &'a MetricUse,
        surroundings: &Surroundings,
        facts: &'a Facts<'a>,
    ) -> Result<Option<Self>> {
        let Some(timeline) = metric_of(&usage.series, facts)? else { return Ok(None) };
        if surroundings.records(&usage.series) {
            return Ok(None);
        }
        let mut metric = Self { facts, usage, timeline, replacement: None, fallback: None };
        if let Some(name) = &metric.timeline.details.replacement {
            metric.replacement = facts.timeline(Kind::Metric, name)?;
        }
        if !is_gone(&metric.timeline, facts.to) {
            return Ok(Some(metric));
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
        let successor = self.timeline.details.replacement.as_deref()?;
        let suffix = self.usage.series.strip_prefix(self.name())?;
        let list = self.usage.keep_list.as_ref()?;
        let is_served = self.replacement.iter().all(|it| !is_gone(it, self.facts.to));
        let is_kept = list.keeps(successor) || list.keeps(&format!("{successor}{suffix}"));
        (is_served && is_kept).then_some(successor)
    }

    /// The labels of the metric's own that the query relies on.
    pub fn used_labels(&self) -> impl Iterator<Item = &String> {
        let is_own = |it: &&String| !TARGET_LABELS.contains(&it.as_str()) && !it.starts_with("__");
        self.usage.labels.iter().filter(is_own)
    }

    /// What to use instead, and how its labels differ.
    pub fn succession(&self) -> Fix {
        let (running, to) = (self.facts.running, self.facts.to);
        let is_served_now =
            |it: &Arc<Timeline>| it.state(running).is_some() && !is_gone(it, running);
        let when = if is_gone(&self.timeline, running) || self.replacement.iter().any(is_served_now)
        {
            When::Before
        } else if self.served().is_some() {
            When::After
        } else {
            When::With
        };
        let Some(name) = &self.timeline.details.replacement else {
            return Fix::advice("no replacement is known; rewrite or delete what uses it", when);
        };
        let fix = Fix::new(Remedy::Rename(name.clone()), when);
        let Some(replacement) = &self.replacement else { return fix };
        if is_gone(replacement, to) {
            let text = format!(
                "it was replaced by `{name}`, which is gone too; see `gates history {name}`"
            );
            return Fix::advice(text, when);
        }
        let Some((old, new)) = labels(&self.timeline, to).zip(labels(replacement, to)) else {
            return fix;
        };
        let mut differences = Vec::new();
        for (verb, these, those) in [("lacks", old, new), ("adds", new, old)] {
            let only: Vec<&str> =
                these.iter().filter(|it| !those.contains(it)).map(String::as_str).collect();
            if !only.is_empty() {
                differences.push(format!("it {verb} the labels: {}", only.join(", ")));
            }
        }
        if differences.is_empty() { fix } else { fix.changing(differences.join("; ")) }
    }

    /// Weakens a problem, or drops it, by how sure it is that the series comes from the project.
    pub fn with_doubts(&self, mut problem: Problem) -> Option<Problem> {
        if self.usage.shared && !problem.breaks() {
            return None;
        }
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
        let fallback = format!("the query falls back on `{}`", self.fallback.unwrap_or_default());
        let problem = problem
            .doubted_if(self.fallback.is_some(), &fallback)
            .doubted_if(
                self.usage.shared,
                "many programs serve this metric, and the selector names no component",
            )
            .doubted_if(self.usage.site.conditional, CONDITIONAL);
        Some(problem)
    }
}

/// The metric that a series belongs to: itself, or the histogram that it is a part of.
fn metric_of(series: &str, facts: &Facts) -> Result<Option<Arc<Timeline>>> {
    let exact = facts.timeline(Kind::Metric, series)?;
    let Some(base) = Subject::series_base(series) else { return Ok(exact) };
    let has_parts =
        |it: &Arc<Timeline>| !matches!(it.metric_type.as_deref(), Some("counter" | "gauge"));
    let whole = facts.timeline(Kind::Metric, base)?.filter(has_parts);
    let is_typed =
        whole.as_ref().is_some_and(|it| it.metric_type.is_some() && it.state(facts.to).is_some());
    Ok(if is_typed { whole } else { exact.or(whole) })
}

fn is_gone(timeline: &Timeline, version: Minor) -> bool {
    match timeline.standing(version) {
        Standing::Present(state) => state.is_served() == Some(false),
        standing => matches!(standing, Standing::Removed { .. }),
    }
}

/// The newest labels that are known, up to `version`.
fn labels(timeline: &Timeline, version: Minor) -> Option<&Vec<String>> {
    let states = timeline.states.iter().rev().filter(|state| state.version <= version);
    states.filter_map(|state| state.labels.as_ref()).map(|labels| &labels.value).next()
}
