use crate::check::metric::Metric;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::model::{Event, State};

pub static RULE: Rule = Rule {
    name: "hidden-metric",
    severity: Severity::Error,
    help: "The metric is still listed, but no longer served.",
    example: Example(include_str!("examples/hidden-metric.diff")),
};

pub fn check(metric: &Metric) -> Option<Problem> {
    let problem = hidden(metric, metric.timeline.state(metric.facts.to)?)?;
    Some(problem.doubted_if(
        metric.is_shown,
        "--show-hidden-metrics-for-version brings it back, until it is removed",
    ))
}

/// The problem of a metric that was already hidden in the last version that lists it.
pub fn last_seen(metric: &Metric) -> Option<Problem> {
    hidden(metric, metric.timeline.states.iter().rfind(|state| state.version <= metric.facts.to)?)
}

fn hidden(metric: &Metric, state: &State) -> Option<Problem> {
    let basis = state.served.filter(|served| !served.value)?.basis;
    let since = metric
        .timeline
        .last(Event::Hidden, state.version)
        .map_or(state.version, |step| step.version);
    let message =
        format!("metric `{}` is hidden since {since}, so it is not served", metric.name());
    let declared = state.deprecated_in.map(|it| format!("declared deprecated in {}", it.value));
    let evidence =
        declared.or_else(|| metric.facts.evidence(&metric.timeline, basis, Event::Hidden));
    Some(metric.problem(&RULE, since, basis).saying(message, metric.succession()).citing(evidence))
}
