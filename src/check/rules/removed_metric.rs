use crate::check::metric::Metric;
use crate::check::problem::{Problem, UNCLEAR_NOTE};
use crate::check::rule::{Example, Rule, Severity};
use crate::model::{Basis, Event, Standing};

pub static RULE: Rule = Rule {
    name: "removed-metric",
    severity: Severity::Error,
    help: "The metric was removed or renamed. Its queries return nothing, and their alerts go \
        silent.",
    example: Example(include_str!("examples/removed-metric.diff")),
};

pub fn check(metric: &Metric) -> Option<Problem> {
    let (timeline, facts, name) = (&metric.timeline, metric.facts, metric.name());
    match timeline.standing(facts.to) {
        Standing::Removed { since, basis } => {
            let renamed = timeline.last(Event::Renamed, since).filter(|step| step.version == since);
            let event = renamed.map_or(Event::Removed, |step| step.event);
            let message = format!("metric `{name}` was {event} in {since}");
            let problem = metric.problem(&RULE, since, basis).saying(message, metric.succession());
            let problem = problem.citing(facts.evidence(timeline, basis, event));
            // A metric that was hidden before it went is not served either way.
            Some(if basis == Basis::Inferred {
                super::hidden_metric::last_seen(metric).unwrap_or(problem)
            } else {
                problem
            })
        }
        Standing::Present(state)
            if state.exists > Basis::Inferred || state.is_served() == Some(false) =>
        {
            None
        }
        _ => {
            let (version, note) = facts.unclear_note(timeline, Event::ends_name)?;
            let seen_since =
                timeline.states.iter().any(|it| it.version >= version && it.exists > Basis::Mined);
            let message = format!("metric `{name}` may have been removed in {version}");
            let problem =
                metric.problem(&RULE, version, Basis::Mined).saying(message, metric.succession());
            (!seen_since).then(|| problem.citing(Some(note)).unconfirmed(UNCLEAR_NOTE))
        }
    }
}
