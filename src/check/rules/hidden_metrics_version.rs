use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::fix::{Fix, When};
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::start_up::{self, ComponentLine, StartUpName};
use crate::check::surroundings::Surroundings;
use crate::model::{Basis, Kind, Subject};
use crate::scan::invocation::{SHOW_HIDDEN_FIELD, SHOW_HIDDEN_METRICS};
use crate::scan::owner::Program;
use crate::scan::usage::Usages;

pub static RULE: Rule = Rule {
    name: "hidden-metrics-version",
    severity: Severity::Error,
    help: "`--show-hidden-metrics-for-version`, or its field, takes only the minor before the \
        target.",
    example: Example(include_str!("examples/hidden-metrics-version.diff")),
};

pub fn check(usages: &Usages, facts: &Facts, _: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for line in ComponentLine::all(usages, facts)? {
        let written = line.written;
        let reads_file = written.owner.program == Program::KubeProxy
            && written.flags_named("--config").next().is_some();
        let Some(flag) = written.flags_named(SHOW_HIDDEN_METRICS).last() else { continue };
        let named = line.named(Kind::Flag, SHOW_HIDDEN_METRICS, &flag.site)?;
        if named.is_in_target() && !reads_file {
            problems.extend(flag.value.as_deref().and_then(|value| refusal(&named, value)));
        }
    }
    for config in start_up::configs(usages, facts) {
        let Some(field) = config.fields.iter().find(|it| it.name == SHOW_HIDDEN_FIELD) else {
            continue;
        };
        let subject = Subject::flag(&config.owner.program.to_string(), SHOW_HIDDEN_METRICS);
        let named = StartUpName::look_up(subject, &field.site, config.owner.sure, facts)?;
        problems.extend(field.value.text().and_then(|value| refusal(&named, value)));
    }
    Ok(problems)
}

fn refusal(flag: &StartUpName, value: &str) -> Option<Problem> {
    let facts = flag.facts;
    let wanted = facts.to.previous()?.digits();
    let message = format!("{} shows hidden metrics only for `{wanted}`, not `{value}`", facts.to);
    let fix = Fix::advice(
        format!("write {wanted}, or move the queries and delete it"),
        When::at_the_latest_with(facts.running == facts.to),
    );
    (!value.is_empty() && value != wanted)
        .then(|| flag.problem(&RULE, Basis::Verified, message, fix))
}
