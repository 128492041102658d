use crate::check::fix::{Fix, When};
use crate::check::metric::Metric;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::model::{Basis, Event, NotedEvent};

pub static RULE: Rule = Rule {
    name: "changed-labels",
    severity: Severity::Warning,
    help: "A release note changes the metric's labels, and the query uses none of the new ones. An \
        old label's values may change.",
    example: Example(include_str!("examples/changed-labels.diff")),
};

pub fn check(metric: &Metric) -> Option<Problem> {
    let (facts, state) = (metric.facts, metric.served()?);
    let is_declared =
        |label: &String| state.labels.as_ref().is_none_or(|it| it.value.contains(label));
    let label = metric.used_labels().find(|label| is_declared(label))?;
    let &NotedEvent { version, pr, .. } = metric.timeline.noted.iter().rfind(|it| {
        it.event == Event::LabelsChanged && facts.running < it.version && it.version <= facts.to
    })?;
    let earlier = metric.timeline.labels_at(version.previous()?);
    let is_new =
        |label: &String| is_declared(label) && earlier.is_some_and(|it| !it.contains(label));
    if state.labels.is_some() && metric.used_labels().any(is_new) {
        return None;
    }
    let message = format!(
        "the labels of `{}` change in {version}, and this query relies on `{label}`",
        metric.name()
    );
    let problem = metric.problem(&RULE, version, Basis::Mined);
    let fix = "read the note, and check that the values you select still occur";
    Some(
        problem.saying(message, Fix::advice(fix, When::With)).citing(Some(facts.note(version, pr))),
    )
}
