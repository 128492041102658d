use crate::check::fix::{Fix, When};
use crate::check::metric::Metric;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::model::Standing;

pub static RULE: Rule = Rule {
    name: "future-metric",
    severity: Severity::Error,
    help: "A rollback goes to a version from before the metric.",
    example: Example(include_str!("examples/future-metric.diff")),
};

/// On the way up, a query that is ahead of the cluster loses nothing that it had.
pub fn check(metric: &Metric) -> Option<Problem> {
    let (facts, name) = (metric.facts, metric.name());
    let Standing::NotYet { first, basis } = metric.timeline.standing(facts.to) else { return None };
    if !facts.exact.is_rollback() || !metric.timeline.is_served(facts.running) {
        return None;
    }
    let message = format!("metric `{name}` does not exist in {}; it arrives in {first}", facts.to);
    let fix = Fix::advice("rewrite or delete what uses it", When::With);
    let problem = metric.problem(&RULE, facts.to, basis).saying(message, fix);
    Some(problem.citing(facts.listing(metric.timeline.subject.kind, basis)))
}
