use crate::check::gate::Gate;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::model::Stage;

pub static RULE: Rule = Rule {
    name: "deprecated-gate",
    severity: Severity::Warning,
    help: "The gate is deprecated. Its removal will stop the component.",
    example: Example(include_str!("examples/deprecated-gate.diff")),
};

pub fn check(gate: &Gate) -> Option<Problem> {
    gate.retiring(&RULE, Stage::Deprecated)
}
