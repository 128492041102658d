use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::fix::{Fix, When};
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::check::start_up::{self, StartUpName};
use crate::check::surroundings::Surroundings;
use crate::model::upstream::KUBEADM;
use crate::model::{Basis, Kind, Subject, Version};
use crate::scan::installer::Installer;
use crate::scan::owner::Program;
use crate::scan::usage::Usages;

pub static RULE: Rule = Rule {
    name: "config-version",
    severity: Severity::Error,
    help: "The component does not read this `apiVersion`. Another one may have other fields.",
    example: Example(include_str!("examples/config-version.diff")),
};

pub fn check(usages: &Usages, facts: &Facts, _: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for config in start_up::configs(usages, facts) {
        let program = config.owner.program;
        let Some(version) = &config.api_version else { continue };
        let subject = Subject::of_component(Kind::Api, &program.to_string(), &version.name);
        let api = StartUpName::look_up(subject, &version.site, config.owner.sure, facts)?;
        if config.is_side_file {
            problems.extend(of_side_file(config.kind, &api)?);
            continue;
        }
        if let Some(installer) = config.installer.filter(|_| program == Program::Kubeadm)
            && let Some(wanted) = installer.patched_version(facts.to)
        {
            problems
                .extend((version.name != wanted).then(|| dropped_patch(&api, installer, wanted)));
            continue;
        }
        let problem = api
            .removed_problem(&RULE, Fix::advice("", When::With))
            .or_else(|| api.too_early_problem(&RULE));
        let Some(mut problem) = problem.or(api.unknown_problem(&RULE)?) else { continue };
        if let Some(fix) = migration(&api)? {
            problem.fix = fix;
        }
        problems.push(problem);
    }
    Ok(problems)
}

/// Each kind of kube-apiserver's own files has versions of its own, though they share a group.
fn of_side_file(kind: &str, api: &StartUpName) -> Result<Option<Problem>> {
    let (facts, Subject { name, component, .. }) = (api.facts, &api.subject);
    let tables = facts.catalog.config_fields()?;
    let versions = tables.named(kind, "kind");
    let presence =
        |name: &str| tables.presence(component, versions.iter().filter(|it| it.api == name));
    let Some(absence) = presence(name).at(facts.to).filter(|it| !it.value) else { return Ok(None) };
    let reads = |name: &str, version| presence(name).at(version).is_some_and(|it| it.value);
    let choices = versions.iter().filter(|it| reads(&it.api, facts.to));
    let fix =
        match choices.map(|it| (reads(&it.api, facts.running), it.releases.first, &it.api)).max() {
            Some((runs_now, _, name)) => Fix::advice(
                format!("move the file to `{name}`"),
                When::at_the_latest_with(runs_now),
            ),
            None => Fix::advice("do without the file", When::With),
        };
    let later = presence(name).arrival(facts.to).map(|first| format!("; it does from {first}"));
    let message = format!(
        "{component} {} does not read {kind} in `{name}`{}",
        facts.to,
        later.unwrap_or_default()
    );
    Ok(Some(api.problem(&RULE, absence.basis, message, fix)))
}

/// kind applies only the patches that name the version which it writes itself, or none.
fn dropped_patch(api: &StartUpName, installer: &Installer, wanted: &str) -> Problem {
    let (name, written, to) = (&installer.name, &api.subject.name, api.facts.to);
    let message = format!("for {to} {name} writes `{wanted}`, and drops a patch for `{written}`");
    let fix = Fix::advice(format!("write the patch for `{wanted}`"), When::With);
    let problem = api.problem(&RULE, Basis::Documented, message, fix);
    problem.doubted_if(true, "the cluster starts, but without the patch")
}

/// To the newest version that the target reads, and if it can be, that runs now as well.
pub fn migration(api: &StartUpName) -> Result<Option<Fix>> {
    let (catalog, versions) = (api.facts.catalog, api.facts.exact);
    let mut choices = Vec::new();
    for subject in catalog.start_up_subjects() {
        if subject.kind == Kind::Api
            && subject.component == api.subject.component
            && *subject != api.subject
            && let Some(timeline) = catalog.timeline(subject)?
            && timeline.state(versions.to).is_some()
        {
            let reads = |version: Version| timeline.state(version).is_some();
            choices.push((reads(versions.running), timeline.states[0].version, &subject.name));
        }
    }
    Ok(choices.into_iter().max().map(|(runs_now, _, name)| {
        let how = match api.subject.component.as_str() {
            KUBEADM if api.is_in_target() => " with `kubeadm config migrate`",
            KUBEADM => "; an older kubeadm's `config migrate` does that",
            _ => ", and check its fields against that version",
        };
        Fix::advice(format!("move the file to `{name}`{how}"), When::at_the_latest_with(runs_now))
    }))
}
