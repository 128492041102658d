use anyhow::Result;

use crate::check::emulation::EMULATED_VERSION;
use crate::check::facts::Facts;
use crate::check::fix::Remedy;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::start_up::ComponentLine;
use crate::check::surroundings::Surroundings;
use crate::scan::usage::Usages;

pub static RULE: Rule = Rule {
    name: "unknown-flag",
    severity: Severity::Warning,
    help: "Upstream's Linux build has no such flag. Other builds may, so this is a note unless it \
        is a near miss or another component's.",
    example: Example(include_str!("examples/unknown-flag.diff")),
};

pub fn check(usages: &Usages, facts: &Facts, _: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for line in ComponentLine::all(usages, facts)?.iter().filter(|line| line.written.owner.sure) {
        for (flag, named) in line.flags()?.iter().filter(|(it, _)| it.name != EMULATED_VERSION) {
            let Some(mut problem) = named.unknown_problem(&RULE)? else { continue };
            let others = facts.catalog.components_with(&flag.name);
            if !others.is_empty() {
                problem.message += &format!("; it is known from {}", others.join(", "));
            } else if !matches!(problem.fix.remedy, Remedy::Respell(_)) {
                problem.message += " on Linux";
                problem.harmless = true;
            }
            problems.push(problem);
        }
    }
    Ok(problems)
}
