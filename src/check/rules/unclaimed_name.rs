use anyhow::Result;

use crate::check::dead_name;
use crate::check::facts::Facts;
use crate::check::fix::{Fix, When};
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::surroundings::Surroundings;
use crate::model::Kind;
use crate::scan::usage::Usages;

pub static RULE: Rule = Rule {
    name: "unclaimed-name",
    severity: Severity::Warning,
    help: "A removed name stands in a syntax that is not understood. If it sets or queries \
        nothing, say so.",
    example: Example(include_str!("examples/unclaimed-name.diff")),
};

pub fn check(usages: &Usages, facts: &Facts, surroundings: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for sighting in &usages.sightings {
        let name = &sighting.subject.name;
        if sighting.aside_for(&facts.catalog.project).is_none()
            && let Some(problem) =
                dead_name::problem(&RULE, &sighting.subject, &sighting.site, facts)?
            && !surroundings.records(name)
        {
            let verb = if sighting.subject.kind == Kind::Metric { "reads" } else { "sets" };
            let message = format!("{}, and its name stands here", problem.message);
            let advice = format!(
                "if this {verb} it, see `gates history {name}`; else add `gates: ignore` in a comment"
            );
            let problem = problem.saying(message, Fix::advice(advice, When::With));
            problems.push(
                problem.doubted_if(true, "what this text does with the name is not understood"),
            );
        }
    }
    Ok(problems)
}
