use anyhow::Result;

use crate::check::deletion::switch_of;
use crate::check::fix::{Fix, When};
use crate::check::gate::Gate;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::surroundings::Surroundings;
use crate::model::Basis;
use crate::scan::owner::Program;
use crate::scan::usage::Form;

pub static RULE: Rule = Rule {
    name: "partly-enabled",
    severity: Severity::Warning,
    help: "A gate that is off by default is on for only some of its components. The feature may \
        not work.",
    example: Example(include_str!("examples/partly-enabled.diff")),
};

pub fn check(gates: &[Gate], surroundings: &Surroundings) -> Result<Vec<Problem>> {
    Ok(gates.iter().filter_map(|gate| gate.with_doubts(lacking(gate, surroundings)?)).collect())
}

fn lacking(gate: &Gate, surroundings: &Surroundings) -> Option<Problem> {
    let ((timeline, state), own) = (gate.state()?, gate.list.owner.program);
    let default = state.default.filter(|default| !default.value)?;
    let is_on =
        gate.value() == Some(true) && gate.overridden_by.is_none() && gate.is_open_in(state);
    let components = timeline.details.components.iter().filter_map(|name| name.parse().ok());
    let components: Vec<Program> = components.filter(|it: &Program| it.is_component()).collect();
    if !is_on || matches!(gate.list.form, Form::Scrape(_)) || !components.contains(&own) {
        return None;
    }
    let components = components.into_iter().filter(|it| gate.facts.can_configure(*it));
    let switch = switch_of(state).unwrap_or_default();
    let others =
        components.filter(|it| *it != own && surroundings.leaves_off(*it, gate.name(), switch));
    let others = others.map(|it| it.to_string()).reduce(|all, next| all + " and " + &next)?;
    let name = gate.name();
    let message =
        format!("`{name}` is on for {own}, but off for {others}, which its KEP names too");
    let running = timeline.state(gate.facts.exact.running);
    let fix = Fix::advice(
        format!("set {name}=true for {others}"),
        When::at_the_latest_with(running.is_some()),
    );
    let problem = gate.problem(&RULE, gate.facts.to, default.basis.min(Basis::Documented));
    Some(problem.saying(message, fix))
}
