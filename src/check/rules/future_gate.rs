use crate::check::fix::When;
use crate::check::gate::Gate;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::model::{Basis, Minor, Stage, Standing, Version};

pub static RULE: Rule = Rule {
    name: "future-gate",
    severity: Severity::Error,
    help: "The gate arrives after the target, or after the version that it emulates.",
    example: Example(include_str!("examples/future-gate.diff")),
};

/// Gates that a binary accepts whatever it emulates, each with the first binary that does:
/// client-go's, backported ones, and those declared as if they had always been there.
const BACKDATED: &str = include_str!("../../../data/backdated-gates.csv");

/// The newest kube-apiserver that every gate was tried on to make that list.
const MEASURED: Minor = Minor::new(1, 34);

pub fn check(gate: &Gate) -> Option<Problem> {
    let (name, to) = (gate.name(), gate.facts.exact.to);
    let deletion = |until: String| match gate.bare_deletion(When::With) {
        fix if gate.value() == Some(false) => fix.because("the feature is not there to turn off"),
        fix => fix.changing(until),
    };
    if let Some((first, basis)) = arrival(gate, to) {
        let message = format!("`{name}` does not exist in {to}; it arrives in {first}");
        let fix = deletion(format!("the feature is not to be had before {first}"));
        let problem = gate.problem(&RULE, to.minor(), basis).saying(message, fix);
        return Some(problem.citing(gate.facts.listing(gate.subject.kind, basis)));
    }
    if is_backdated(name, to.minor()) {
        return None;
    }
    let (first, basis) = arrival(gate, gate.effective.into())?;
    let message = format!(
        "`{name}` arrives in {first}, so it is refused while {to} emulates {}",
        gate.effective
    );
    let stage = gate.timeline.as_ref()?.state(first)?.stage();
    let backdated = to.minor() > MEASURED && stage != Some(Stage::Alpha);
    let fix = deletion(format!("to have the feature, emulate {first} or later"));
    Some(gate.problem(&RULE, to.minor(), basis).saying(message, fix).doubted_if(
        backdated,
        "a gate that does not start as alpha is sometimes declared for earlier versions too",
    ))
}

fn arrival(gate: &Gate, version: Version) -> Option<(Version, Basis)> {
    match gate.standing(version) {
        Standing::NotYet { basis, .. } => {
            Some((gate.timeline.as_ref()?.first_after(version)?, basis))
        }
        _ => None,
    }
}

fn is_backdated(name: &str, binary: Minor) -> bool {
    let mut rows = BACKDATED.lines().filter_map(|line| line.split_once(','));
    rows.any(|(gate, from)| gate == name && from.parse().is_ok_and(|from: Minor| from <= binary))
}
