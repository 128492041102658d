use crate::check::gate::Gate;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::model::Stage;

pub static RULE: Rule = Rule {
    name: "ga-gate",
    severity: Severity::Warning,
    help: "The gate is GA and still set. Its removal will stop the component.",
    example: Example(include_str!("examples/ga-gate.diff")),
};

pub fn check(gate: &Gate) -> Option<Problem> {
    gate.retiring(&RULE, Stage::Ga)
}
