//! A value that is not a boolean is refused, even when a later one overrides it.

use super::{Gate, Problem};
use crate::check::finding::Rule;
use crate::model::Basis;
use crate::scan::usage::Value;

pub fn check(gate: &Gate) -> Option<Problem> {
    let name = gate.name();
    let message = match &gate.setting.value {
        Value::Invalid(text) => format!("`{text}` is not a value that `{name}` accepts"),
        Value::Missing => format!("`{name}` is given no value"),
        Value::Bool(_) | Value::Unknown => return None,
    };
    let problem = gate.problem(Rule::InvalidValue, gate.facts.to, Basis::Verified);
    gate.list
        .owner
        .is_known()
        .then(|| problem.saying(message, "write true or false, without quotes"))
}
