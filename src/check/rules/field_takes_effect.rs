use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::fix::{Fix, When};
use crate::check::object_field::{obstacle, outermost};
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::surroundings::Surroundings;
use crate::model::{Basis, Effect};
use crate::scan::usage::Usages;

pub static RULE: Rule = Rule {
    name: "field-takes-effect",
    severity: Severity::Warning,
    help: "A manifest's field is dropped today, and works after the upgrade.",
    example: Example(include_str!("examples/field-takes-effect.diff")),
};

pub fn check(usages: &Usages, facts: &Facts, surroundings: &Surroundings) -> Result<Vec<Problem>> {
    let (Some(from), to) = (facts.exact.from, facts.to) else { return Ok(Vec::new()) };
    outermost(usages.guarded_of(&facts.catalog.project), &|field| {
        let Some(today) = obstacle(field, from, facts, surroundings)? else { return Ok(None) };
        let fate = match today.effect {
            Effect::Absent | Effect::Dropped => "dropped",
            Effect::Kept => "ignored",
            Effect::Refused => return Ok(None),
        };
        if obstacle(field, facts.exact.to, facts, surroundings)?.is_some() {
            return Ok(None);
        }
        let (title, gate) = (today.title(field), today.gate);
        let message = format!(
            "{title} is {fate} in {}, and takes effect in {to}, where the gate `{gate}` is on",
            from.minor()
        );
        let advice = "delete it unless you want it; the next apply changes the object, which restarts a workload's pods";
        let fix = Fix::advice(advice, When::Before);
        let mut problem = today.problem(&RULE, field, to).saying(message, fix);
        if facts.catalog.object_fields()?.table_for(to) != Some(to) {
            problem.basis = Basis::Inferred;
        }
        Ok(Some(problem))
    })
}
