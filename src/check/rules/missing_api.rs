use anyhow::Result;

use crate::check::effective::{Effective, is_in_view};
use crate::check::emulation;
use crate::check::facts::Facts;
use crate::check::fix::{Fix, Remedy, When};
use crate::check::gate::Gate;
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::runtime_config::{Served, entries, serves};
use crate::check::surroundings::Surroundings;
use crate::model::upstream::API_SERVER;
use crate::model::{ApiNeed, Basis, Format, Kind, Minor, Stage, Subject};
use crate::scan::invocation::Invocation;
use crate::scan::owner::Program;
use crate::scan::usage::Usages;
use crate::scan::usage::{Form, GateList};

pub static RULE: Rule = Rule {
    name: "missing-api",
    severity: Severity::Error,
    help: "The gate is on, and the API that it needs is not. kube-apiserver never gets ready, or \
        the gate does nothing.",
    example: Example(include_str!("examples/missing-api.diff")),
};

pub fn check(usages: &Usages, facts: &Facts, surroundings: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for invocation in &usages.invocations {
        let is_ours = !invocation.owner.program.is_foreign_to(&facts.catalog.project);
        let list =
            invocation.gates.as_ref().filter(|list| is_ours && turns_on_for_api_server(list));
        let Some(list) = list else { continue };
        let gates = Gate::look_up_all(list, facts)?;
        let effective = emulation::effective(list, facts.to);
        let Some(listed) = facts.catalog.coverage.newest_up_to(Format::GateApis, effective) else {
            continue;
        };
        let mut switches_told = Vec::new();
        for (name, need) in facts.catalog.api_needs(listed)? {
            let Some(cause) = cause(&name, &gates, listed)? else { continue };
            let lines = in_view(usages, invocation);
            if is_served(&need, &lines, effective, facts, surroundings)? {
                continue;
            }
            // A switch turns on many gates, and one that fails is enough to tell of.
            if cause.name() != name {
                if !need.fails || switches_told.contains(&cause.name()) {
                    continue;
                }
                switches_told.push(cause.name());
            }
            let basis = if listed == effective { Basis::Verified } else { Basis::Inferred };
            let problem = problem(&name, &need, cause, basis)?
                .doubted_if(!need.fails, "kube-apiserver starts, but the feature does not work")
                .doubted_if(
                    lines.is_empty(),
                    "the rest of kube-apiserver's settings is not in view",
                )
                .doubted_if(
                    cause.name() != name,
                    "what a switch does to APIs has not been measured",
                )
                .doubted_if(effective != facts.to, "this has not been measured under emulation");
            problems.extend(cause.with_doubts(emulation::qualify(problem, list)));
        }
    }
    Ok(problems)
}

fn turns_on_for_api_server(list: &GateList) -> bool {
    matches!(list.owner.program, Program::KubeApiserver | Program::Kubernetes | Program::Minikube)
        && !matches!(list.form, Form::Scrape(_))
        && list.settings.iter().any(|setting| setting.value.as_bool() == Some(true))
}

/// The setting that turns the gate on, while the gate is as it was when its need was listed.
fn cause<'g, 'a>(name: &str, gates: &'g [Gate<'a>], listed: Minor) -> Result<Option<&'g Gate<'a>>> {
    let setting = |name: &str| gates.iter().rfind(|gate| gate.name() == name);
    let Some(any) = setting(name).or(setting("AllAlpha")).or(setting("AllBeta")) else {
        return Ok(None);
    };
    let Some(timeline) = any.facts.timeline(Kind::Gate, name)? else { return Ok(None) };
    let stage = |version: Minor| timeline.state(version)?.stage();
    let switch = match stage(any.effective) {
        now if now != stage(listed) || timeline.state(any.facts.to).is_none() => return Ok(None),
        Some(Stage::Alpha) => setting("AllAlpha"),
        Some(Stage::Beta) => setting("AllBeta"),
        _ => None,
    };
    Ok(setting(name).or(switch).filter(|gate| gate.value() == Some(true)))
}

/// All that kube-apiserver is given, if the file shows it.
fn in_view<'u>(usages: &'u Usages, beside: &Invocation) -> Vec<&'u Invocation> {
    let effective = || Effective::of(usages, beside.unit, Program::KubeApiserver).invocations;
    is_in_view(beside).then(effective).unwrap_or_default()
}

fn is_served(
    need: &ApiNeed,
    lines: &[&Invocation],
    version: Minor,
    facts: &Facts,
    surroundings: &Surroundings,
) -> Result<bool> {
    let entries = entries(lines.iter().copied());
    for api in &need.any_of {
        let timeline =
            facts.catalog.timeline(&Subject::of_component(Kind::Api, API_SERVER, api))?;
        let by_default = timeline.and_then(|it| it.state(version)?.default_value()) == Some(true);
        let here = match serves(&entries, api) {
            Served::Yes | Served::Maybe => true,
            Served::No => false,
            Served::AsByDefault => by_default,
        };
        if here || surroundings.may_enable_api(api, !lines.is_empty()) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn problem(name: &str, need: &ApiNeed, cause: &Gate, basis: Basis) -> Result<Problem> {
    let (facts, api) = (cause.facts, &need.any_of[0]);
    let through =
        if cause.name() == name { String::new() } else { format!(" through {}", cause.name()) };
    let effect = if need.fails { ", or kube-apiserver never gets ready" } else { "" };
    let mut message =
        format!("`{name}` is on{through} and needs the API `{api}` in {}{effect}", cause.effective);
    let earlier = facts.catalog.api_needs(facts.running)?;
    if let Some((_, old)) = earlier.iter().find(|(gate, _)| gate == name)
        && !old.any_of.contains(api)
    {
        message += &format!("; in {} it needs `{}`", facts.running, old.any_of[0]);
    }
    let timeline = facts.catalog.timeline(&Subject::of_component(Kind::Api, API_SERVER, api))?;
    let is_known_now = timeline.is_some_and(|it| it.state(facts.exact.running).is_some());
    let fix = Fix::new(Remedy::EnableApi(api.clone()), When::at_the_latest_with(is_known_now))
        .changing("kube-apiserver then serves that API");
    let mut problem = cause.problem(&RULE, facts.to, basis).saying(message, fix);
    problem.subject = Subject::new(Kind::Gate, name);
    Ok(problem.citing(facts.source_of(Format::GateApis, cause.effective)))
}
