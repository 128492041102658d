use anyhow::Result;

use crate::check::dead_name;
use crate::check::facts::Facts;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::surroundings::Surroundings;
use crate::model::{Kind, Subject};
use crate::scan::sighting::Aside;
use crate::scan::usage::Usages;

pub static RULE: Rule = Rule {
    name: "set-aside",
    severity: Severity::Note,
    help: "A removed name stands where it sets and queries nothing. `--explain` gives the \
        reason.",
    example: Example(include_str!("examples/set-aside.diff")),
};

pub fn check(usages: &Usages, facts: &Facts, surroundings: &Surroundings) -> Result<Vec<Problem>> {
    let project = &facts.catalog.project;
    let sightings =
        usages.sightings.iter().map(|it| (it.subject.clone(), &it.site, it.aside_for(project)));
    let foreign = usages.gates().filter(|list| list.owner.program.is_foreign_to(project));
    let gates = foreign
        .flat_map(|list| &list.settings)
        .map(|it| (Subject::new(Kind::Gate, &it.name), &it.site, Some(Aside::OtherProgram)));
    let metrics = usages.metrics.iter().map(|it| {
        let aside = it.is_foreign_to(project).then_some(Aside::OtherProgram);
        (Subject::new(Kind::Metric, &it.series), &it.site, aside)
    });
    let mut problems = Vec::new();
    for (subject, site, aside) in sightings.chain(gates).chain(metrics) {
        if let Some(mut problem) = dead_name::problem(&RULE, &subject, site, facts)?
            && let Some(aside) =
                aside.or_else(|| surroundings.records(&subject.name).then_some(Aside::Recorded))
        {
            problem.message = format!("{}, but here it is {aside}", problem.message);
            problems.push(problem);
        }
    }
    Ok(problems)
}
