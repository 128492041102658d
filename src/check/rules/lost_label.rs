use crate::check::fix::{Fix, When};
use crate::check::metric::Metric;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::model::{Event, State};

pub static RULE: Rule = Rule {
    name: "lost-label",
    severity: Severity::Warning,
    help: "A matcher, `by` or `on` uses a label that the metric loses, or does not have yet.",
    example: Example(include_str!("examples/lost-label.diff")),
};

pub fn check(metric: &Metric) -> Option<Problem> {
    lost(metric).or_else(|| too_early(metric))
}

fn too_early(metric: &Metric) -> Option<Problem> {
    let (to, now) = (metric.facts.to, metric.served()?.labels.as_ref()?);
    let arrival = |label: &String| {
        let mut later = metric.timeline.states.iter().filter(|state| state.version > to);
        let has_it =
            |state: &&State| state.labels.as_ref().is_some_and(|it| it.value.contains(label));
        Some(later.find(has_it)?.version)
    };
    let mut lacking = metric.required_labels().filter(|label| !now.value.contains(label));
    let (label, first) = lacking.find_map(|label| Some((label, arrival(label)?)))?;
    let message = format!(
        "`{}` gets the label `{label}` only in {first}, so this selects nothing in {to}",
        metric.name()
    );
    let fix =
        Fix::advice(format!("select without it until the cluster runs {first}"), When::Before);
    let problem = metric.problem(&RULE, first, now.basis).saying(message, fix);
    Some(problem.citing(metric.facts.listing(metric.timeline.subject.kind, now.basis)))
}

fn lost(metric: &Metric) -> Option<Problem> {
    let (timeline, to) = (&metric.timeline, metric.facts.to);
    let running = metric.facts.running;
    let now = metric.served()?.labels.as_ref()?;
    let mut used: Vec<&String> =
        metric.used_labels().filter(|it| !now.value.contains(it)).collect();
    used.sort();
    used.dedup();
    let had = |label: &String, state: &State| {
        state.version <= to.max(running)
            && state.labels.as_ref().is_some_and(|it| it.value.contains(label))
    };
    used.retain(|label| timeline.states.iter().any(|state| had(label, state)));
    let last = timeline.states.iter().rfind(|state| used.iter().any(|label| had(label, state)))?;
    let (since, lost) =
        (last.version.next(), used.iter().map(|it| format!("`{it}`")).collect::<Vec<_>>());
    let (name, lost) = (metric.name(), lost.join(" or "));
    let (since, message) = if last.version > to {
        (to, format!("`{name}` does not have the label {lost} yet in {to}"))
    } else {
        (since, format!("`{name}` no longer has the label {lost} since {since}"))
    };
    let fix = match &*now.value {
        [] => "it has no labels now".to_owned(),
        labels => format!("its labels are now: {}", labels.join(", ")),
    };
    let fix = Fix::advice(fix, When::at_the_latest_with(last.version < running));
    let problem = metric.problem(&RULE, since, now.basis).saying(message, fix);
    Some(problem.citing(metric.facts.evidence(timeline, now.basis, Event::LabelsChanged)))
}
