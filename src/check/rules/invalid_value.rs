use crate::check::fix::{Fix, Remedy, When};
use crate::check::gate::Gate;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::model::Basis;
use crate::scan::usage::Value;

pub static RULE: Rule = Rule {
    name: "invalid-value",
    severity: Severity::Error,
    help: "The gate's value is not a boolean. A flag takes `true True TRUE t T 1` and their \
        opposites; a file takes no quotes.",
    example: Example(include_str!("examples/invalid-value.diff")),
};

pub fn check(gate: &Gate) -> Option<Problem> {
    let name = gate.name();
    let message = match &gate.setting.value {
        // What is not one short word is no slip but other text, which may be a secret.
        Value::Invalid(text) if !is_slip(text) => {
            format!("`{name}` is given a value that is no boolean")
        }
        Value::Invalid(text) => format!("`{text}` is not a value that `{name}` accepts"),
        Value::Missing => format!("`{name}` is given no value"),
        Value::Bool(_) | Value::Unknown => return None,
    };
    let problem = gate.problem(&RULE, gate.facts.to, Basis::Verified);
    gate.list.owner.is_known().then(|| problem.saying(message, fix(&gate.setting.value)))
}

fn is_slip(value: &str) -> bool {
    let word = value.trim_matches(['"', '\'']);
    word.len() <= 2
        || word.len() <= "disabled".len() && word.chars().all(|c| c.is_alphabetic() || c == '.')
}

fn fix(value: &Value) -> Fix {
    let written =
        if let Value::Invalid(text) = value { text.to_lowercase() } else { String::new() };
    let remedy = match written.trim_matches(['"', '\'']) {
        "true" | "t" | "1" | "yes" | "y" | "on" | "enabled" => Remedy::SetValue(true),
        "false" | "f" | "0" | "no" | "n" | "off" | "disabled" => Remedy::SetValue(false),
        _ => Remedy::Advice("write true or false, without quotes".to_owned()),
    };
    Fix::new(remedy, When::Before)
}
