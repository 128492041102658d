use crate::check::gate::Gate;
use crate::check::problem::Problem;
use crate::check::rule::{Rule, Severity};
use crate::model::Stage;

pub static RULE: Rule = Rule {
    name: "ga-gate",
    severity: Severity::Warning,
    help: "The gate is GA and still set. It is removed a few versions later, and a component then \
        refuses to start with it.",
};

pub fn check(gate: &Gate) -> Option<Problem> {
    gate.retiring(&RULE, Stage::Ga)
}
