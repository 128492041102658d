use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::fix::{Fix, When};
use crate::check::problem::Problem;
use crate::check::rule::{Rule, Severity};
use crate::check::surroundings::ClusterFiles;
use crate::check::target::Target;
use crate::model::{Kind, Subject};
use crate::query::diff::Change;

pub static RULE: Rule = Rule {
    name: "default-flips",
    severity: Severity::Note,
    help: "Gates that are left unset change their default. The cluster behaves differently with \
        no edit of yours; `gates plan` shows how to opt out.",
};

/// Each kind of flip, with its heading on the way up and on the way back.
const HEADINGS: [(Change, &str, &str); 3] = [
    (Change::DefaultOn, "turned on", "turned off"),
    (Change::NewOnByDefault, "new and on", "on now, and gone"),
    (Change::DefaultOff, "turned off", "turned on"),
];

pub fn check(target: &Target, facts: &Facts, files: &ClusterFiles) -> Result<Option<Problem>> {
    let mut flips = Vec::from_iter(facts.flips()?);
    flips.retain(|it| !files.sets(&it.name) && !target.ignores(&it.name));
    flips.sort_by_key(|it| &it.name);
    let Some((from, basis)) = facts.exact.from.zip(flips.iter().map(|flip| flip.basis).min())
    else {
        return Ok(None);
    };
    let (to, is_rollback) = (facts.exact.to, facts.exact.is_rollback());
    let (from, to) = if from.minor() == to.minor() {
        (from, to)
    } else {
        (from.minor().into(), to.minor().into())
    };
    let mut message = format!("gates that are left unset change their default from {from} to {to}");
    for (change, up, back) in HEADINGS {
        let names: Vec<&str> =
            flips.iter().filter(|flip| flip.change == change).map(|it| it.name.as_str()).collect();
        if !names.is_empty() {
            message += &format!("\n{}: {}", if is_rollback { back } else { up }, names.join(", "));
        }
    }
    let advice = if facts.is_managed {
        "check that your workloads suit the new defaults"
    } else if is_rollback {
        "set the gates whose present value you rely on, and stop using the features that go"
    } else {
        "`gates plan` shows until when each can be set back"
    };
    let problem =
        Problem::new(&RULE, Subject::new(Kind::Gate, ""), Default::default(), facts.to, basis);
    Ok(Some(problem.saying(message, Fix::advice(advice, When::With))))
}
