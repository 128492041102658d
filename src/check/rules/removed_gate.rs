use crate::check::fix::{Fix, When};
use crate::check::gate::Gate;
use crate::check::problem::{Problem, UNCLEAR_NOTE};
use crate::check::rule::{Example, Rule, Severity};
use crate::model::{Basis, Convention, Event, Fact, Minor, Stage, Standing, State, Timeline};

pub static RULE: Rule = Rule {
    name: "removed-gate",
    severity: Severity::Error,
    help: "The gate has been removed. A component refuses to start with it.",
    example: Example(include_str!("examples/removed-gate.diff")),
};

pub fn check(gate: &Gate) -> Option<Problem> {
    let (timeline, facts, name) = (gate.timeline.as_deref()?, gate.facts, gate.name());
    match timeline.standing(facts.exact.to) {
        Standing::Removed { since, basis } if is_refused_as_ga(gate, timeline, since) => {
            let project = &facts.catalog.project.name;
            let message = format!("`{name}` is GA since {since}, and {project} refuses a GA gate");
            let on = State { default: Some(Fact::new(true, basis)), ..State::new(since, basis) };
            let problem = gate.problem(&RULE, since, basis);
            let problem = problem.saying(message, gate.deletion(Some(&on), When::With));
            Some(problem.citing(facts.evidence(timeline, basis, Event::Ga)))
        }
        Standing::Removed { since, basis } => {
            let message = format!("{} `{name}` was removed in {since}", gate.subject.kind.noun());
            let problem = gate.problem(&RULE, since, basis);
            Some(problem.saying(message, fix(gate, timeline, since)).citing(facts.evidence(
                timeline,
                basis,
                Event::Removed,
            )))
        }
        Standing::Present(state) if state.exists == Basis::Inferred => {
            let (version, note) = facts.unclear_note(timeline, Event::ends_name)?;
            let message = format!("`{name}` may have been removed in {version}");
            let problem = gate.problem(&RULE, version, Basis::Mined);
            Some(
                problem
                    .saying(message, Fix::advice("read the note", When::Before))
                    .citing(Some(note))
                    .unconfirmed(UNCLEAR_NOTE),
            )
        }
        _ => None,
    }
}

fn is_refused_as_ga(gate: &Gate, timeline: &Timeline, since: Minor) -> bool {
    gate.facts.catalog.project.conventions.has(Convention::GaIsRefused)
        && timeline.first(Event::Ga).is_some_and(|graduation| graduation.version == since)
}

fn fix(gate: &Gate, timeline: &Timeline, since: Minor) -> Fix {
    let deletion = gate.bare_deletion(When::With);
    let last = timeline.states.iter().rfind(|state| state.version < since);
    let graduated = last.is_some_and(|state| state.stage() == Some(Stage::Ga));
    let default = last.and_then(|state| state.default_value());
    match (&timeline.details.replacement, gate.value()) {
        (Some(replacement), _) if !graduated => {
            deletion.changing(format!("see `{replacement}`, which takes its place"))
        }
        (_, Some(true)) if !graduated && default == Some(false) => {
            deletion.changing("the gate was off by default and never became GA")
        }
        _ => gate.deletion(last, When::With),
    }
}
