//! A gate that a field needs is never just advised away.

use super::fix::{Fix, Remedy, When};
use super::gate::Gate;
use super::problem::Problem;
use crate::model::Need;

/// Where deleting the setting turns the gate off, names the fields to change first. The file that
/// has them is often kept out of the repository, so this does not wait to see one.
pub fn naming_fields(gate: &Gate, mut problem: Problem) -> Problem {
    let Some((timeline, state)) = gate.state() else { return problem };
    let turns_off = gate.value() == Some(true) && state.default_value() == Some(false);
    if problem.fix.remedy != Remedy::Delete || !turns_off || gate.overridden_by.is_some() {
        return problem;
    }
    let program = gate.list.owner.program;
    let field = |(minor, need): &(_, Need)| match need {
        Need::Field(need) if *minor == state.version => {
            let is_its = !program.is_component() || need.component == program.to_string();
            is_its.then(|| format!("`{}`", need.title()))
        }
        _ => None,
    };
    let fields = Vec::from_iter(timeline.needs.iter().filter_map(field)).join(" or ");
    if !fields.is_empty() {
        problem.message += &format!("; {fields} needs it");
        let advice = format!("first change any {fields}, and only then delete the gate");
        problem.fix = Fix::advice(advice, problem.fix.when.max(When::With));
    }
    problem
}
