use crate::check::metric::Metric;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::model::{Event, Fact};

pub static RULE: Rule = Rule {
    name: "deprecated-metric",
    severity: Severity::Warning,
    help: "The metric is deprecated. It is still served, and will be hidden.",
    example: Example(include_str!("examples/deprecated-metric.diff")),
};

pub fn check(metric: &Metric) -> Option<Problem> {
    let (timeline, facts) = (&metric.timeline, metric.facts);
    let announced =
        timeline.last(Event::Deprecated, facts.to).map(|step| Fact::new(step.version, step.basis));
    let since =
        metric.served()?.deprecated_in.filter(|since| since.value <= facts.to).or(announced)?;
    let message = format!(
        "metric `{}` is deprecated since {}{}",
        metric.name(),
        since.value,
        facts.outlook(timeline)
    );
    let problem = metric.problem(&RULE, since.value, since.basis);
    Some(problem.saying(message, metric.succession()).citing(facts.evidence(
        timeline,
        since.basis,
        Event::Deprecated,
    )))
}
