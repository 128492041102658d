use crate::check::fix::{Fix, Remedy, When};
use crate::check::gate::Gate;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::model::{Basis, Kind, Standing, Subject};

pub static RULE: Rule = Rule {
    name: "unknown-gate",
    severity: Severity::Error,
    help: "No version has a gate of this name. Letter case counts.",
    example: Example(include_str!("examples/unknown-gate.diff")),
};

pub fn check(gate: &Gate) -> Option<Problem> {
    let (name, kind, to) = (gate.name(), gate.subject.kind, gate.facts.to);
    if kind == Kind::Gate && Subject::is_switch(name) {
        return None;
    }
    let basis = match gate.standing(gate.facts.exact.to) {
        Standing::Never { basis } => basis,
        Standing::Unknown => gate.basis_of_absence(),
        _ => return None,
    };
    let respell = |known: &String| Fix::new(Remedy::Respell(known.clone()), When::Before);
    let fix = match &gate.respelling {
        Some(known) if known.eq_ignore_ascii_case(name) => respell(known),
        Some(known) => respell(known).changing("That sets a gate which was not set before."),
        None => Fix::advice("check the spelling, or delete it", When::Before),
    };
    let problem = gate.problem(&RULE, to, basis);
    Some(if basis == Basis::Inferred {
        let message = format!("no source lists the {} `{name}` for {to}", kind.noun());
        problem.saying(message, fix).unconfirmed(&format!("there is no complete table for {to}"))
    } else {
        let message = format!("{to} has no {} `{name}`", kind.noun());
        problem.saying(message, fix).citing(gate.facts.listing(kind, basis))
    })
}
