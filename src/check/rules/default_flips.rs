use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::fix::{Fix, When};
use crate::check::flips::flips;
use crate::check::problem::Problem;
use crate::check::rule::{Rule, Severity};
use crate::check::surroundings::Surroundings;
use crate::check::target::Target;
use crate::model::{Kind, Subject};
use crate::query::diff::Change;

pub static RULE: Rule = Rule {
    name: "default-flips",
    severity: Severity::Note,
    help: "Gates that are left unset change their default. The cluster behaves differently with \
        no edit of yours; `gates plan` shows how to opt out.",
};

const HEADINGS: [(Change, &str); 3] = [
    (Change::DefaultOn, "turned on"),
    (Change::NewOnByDefault, "new and on"),
    (Change::DefaultOff, "turned off"),
];

pub fn check(
    target: &Target,
    facts: &Facts,
    surroundings: &Surroundings,
) -> Result<Option<Problem>> {
    let Some(from) = facts.from.filter(|from| *from < facts.to) else { return Ok(None) };
    let mut flips = flips(facts.catalog, Kind::Gate, from, facts.to)?;
    flips.retain(|it| !surroundings.sets(&it.name) && !target.ignores(&it.name));
    flips.sort_by(|a, b| a.name.cmp(&b.name));
    let Some(basis) = flips.iter().map(|flip| flip.basis).min() else { return Ok(None) };
    let mut message =
        format!("gates that are left unset change their default from {from} to {}", facts.to);
    for (change, heading) in HEADINGS {
        let names: Vec<&str> =
            flips.iter().filter(|flip| flip.change == change).map(|it| it.name.as_str()).collect();
        if !names.is_empty() {
            message += &format!("\n{heading}: {}", names.join(", "));
        }
    }
    let fix = Fix::advice("`gates plan` shows until when each can be set back", When::With);
    let problem =
        Problem::new(&RULE, Subject::new(Kind::Gate, ""), Default::default(), facts.to, basis);
    Ok(Some(problem.saying(message, fix)))
}
