use crate::check::gate::Gate;
use crate::check::problem::Problem;
use crate::check::rule::{Rule, Severity};
use crate::model::Stage;

pub static RULE: Rule = Rule {
    name: "deprecated-gate",
    severity: Severity::Warning,
    help: "The gate is deprecated. It still works, and will be removed; a component then refuses \
        to start with it.",
};

pub fn check(gate: &Gate) -> Option<Problem> {
    gate.retiring(&RULE, Stage::Deprecated)
}
