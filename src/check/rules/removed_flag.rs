use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::fix::{Fix, Remedy, When};
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::start_up::ComponentLine;
use crate::check::surroundings::Surroundings;
use crate::scan::invocation::Spelling;
use crate::scan::usage::Usages;

pub static RULE: Rule = Rule {
    name: "removed-flag",
    severity: Severity::Error,
    help: "The component no longer has this flag, and refuses it.",
    example: Example(include_str!("examples/removed-flag.diff")),
};

pub fn check(usages: &Usages, facts: &Facts, _: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for line in ComponentLine::all(usages, facts)? {
        for (flag, named) in line.flags()? {
            let fix = match (flag.spelling, named.when()) {
                (Spelling::Entry, When::Before) => Fix::new(Remedy::Delete, When::Before),
                (Spelling::Entry, when) => Fix::new(Remedy::Delete, when)
                    .because(format!("{} may still act on it", facts.running)),
                (_, when) => Fix::advice("delete the flag, with its value if it has one", when),
            };
            problems.extend(named.removed_problem(&RULE, fix));
        }
    }
    Ok(problems)
}
