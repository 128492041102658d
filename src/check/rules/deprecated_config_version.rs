use anyhow::Result;

use super::config_version::migration;
use crate::check::facts::Facts;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::start_up::{self, StartUpName};
use crate::check::surroundings::Surroundings;
use crate::model::{Event, Kind, Stage, Subject};
use crate::scan::usage::Usages;

pub static RULE: Rule = Rule {
    name: "deprecated-config-version",
    severity: Severity::Warning,
    help: "This `apiVersion` is deprecated. For kubeadm's files, run `kubeadm config migrate`.",
    example: Example(include_str!("examples/deprecated-config-version.diff")),
};

pub fn check(usages: &Usages, facts: &Facts, _: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for config in start_up::configs(usages, facts) {
        let Some(version) = &config.api_version else { continue };
        let component = config.owner.program.to_string();
        let subject = Subject::of_component(Kind::Api, &component, &version.name);
        problems.extend(problem(&StartUpName::look_up(
            subject,
            &version.site,
            config.owner.sure,
            facts,
        )?)?);
    }
    Ok(problems)
}

fn problem(api: &StartUpName) -> Result<Option<Problem>> {
    let (facts, Some(timeline)) = (api.facts, api.timeline.as_deref()) else { return Ok(None) };
    let stage = timeline.state(facts.exact.to).and_then(|state| state.stage);
    let Some(stage) = stage.filter(|it| it.value == Stage::Deprecated) else { return Ok(None) };
    let Some(fix) = migration(api)? else { return Ok(None) };
    let since = timeline.last(Event::Deprecated, facts.to).map_or(facts.to, |step| step.version);
    let message =
        format!("`{}` is deprecated since {since}{}", api.subject.name, facts.outlook(timeline));
    let problem = Problem { version: since, ..api.problem(&RULE, stage.basis, message, fix) };
    Ok(Some(problem.citing(facts.evidence(timeline, stage.basis, Event::Deprecated))))
}
