use anyhow::Result;

use crate::check::emulation::{EMULATED_VERSION, VERSIONED_FLAGS, range};
use crate::check::facts::Facts;
use crate::check::fix::{Fix, When};
use crate::check::problem::{CONDITIONAL, Problem};
use crate::check::rule::{Example, Rule, Severity};
use crate::check::surroundings::Surroundings;
use crate::model::{Basis, Kind, Subject};
use crate::scan::owner::Program;
use crate::scan::usage::{GateList, Usages};

pub static RULE: Rule = Rule {
    name: "emulated-version",
    severity: Severity::Error,
    help: "The target cannot emulate this version. It goes up to three minors back, and not before \
        v1.31.",
    example: Example(include_str!("examples/emulated-version.diff")),
};

pub fn check(usages: &Usages, facts: &Facts, _: &Surroundings) -> Result<Vec<Problem>> {
    Ok(usages.gates_of(&facts.catalog.project).filter_map(|list| refusal(list, facts)).collect())
}

fn refusal(list: &GateList, facts: &Facts) -> Option<Problem> {
    let (emulation, program, to) = (list.emulation.as_ref()?, list.owner.program, facts.to);
    let version = emulation.version.filter(|version| !range(to).contains(version))?;
    if !program.has_versioned_flags() && program != Program::Kubernetes {
        return None;
    }
    let fix = match range(to) {
        range if range.is_empty() => format!("delete the flag, which arrives in {VERSIONED_FLAGS}"),
        range => format!("emulate a version from {} to {to}, or delete the flag", range.start()),
    };
    let fix = Fix::advice(fix, When::at_the_latest_with(!range(facts.running).contains(&version)));
    let subject = Subject::new(Kind::Gate, EMULATED_VERSION);
    let mut problem = Problem::new(&RULE, subject, emulation.site.clone(), to, Basis::Verified);
    problem.component = facts.component(program);
    Some(
        problem
            .saying(format!("{to} cannot emulate {version}"), fix)
            .doubted_if(emulation.site.conditional, CONDITIONAL),
    )
}
