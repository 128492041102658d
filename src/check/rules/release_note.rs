use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::fix::{Fix, When};
use crate::check::problem::{CONDITIONAL, Problem};
use crate::check::rule::{Example, Rule, Severity};
use crate::check::start_up::{self, ComponentLine};
use crate::check::surroundings::Surroundings;
use crate::model::{Basis, Kind, Subject};
use crate::query::{Concern, Hazard, HazardKind};
use crate::scan::owner::Program;
use crate::scan::usage::{Form, Site, Usages};

pub static RULE: Rule = Rule {
    name: "release-note",
    severity: Severity::Warning,
    help: "A note of a release on the way concerns this setting or metric. The finding links to \
        it.",
    example: Example(include_str!("examples/release-note.diff")),
};

/// A name that a file uses, with the value that it gives it.
struct Used<'u> {
    subject: Subject,
    value: Option<&'u str>,
    site: &'u Site,
    program: Program,
}

pub fn check(usages: &Usages, facts: &Facts, _: &Surroundings) -> Result<Vec<Problem>> {
    let (from, to) = (facts.exact.running, facts.exact.to);
    let hazards = Vec::from_iter(facts.catalog.hazards().iter().filter(|it| it.is_met(from, to)));
    let mut problems = Vec::new();
    if hazards.is_empty() {
        return Ok(problems);
    }
    for used in names_used(usages, facts)? {
        let scope = match used.subject.kind {
            Kind::Gate => Concern::GATE,
            Kind::Metric => Concern::METRIC,
            _ => &used.subject.component,
        };
        let covers = |it: &Concern| it.covers(scope, &used.subject.name, used.value);
        let hazard = hazards.iter().find(|hazard| hazard.concerns.iter().any(covers));
        if let Some(hazard) = hazard
            && !is_gone(&used, facts)?
        {
            problems.push(problem(hazard, used, facts));
        }
    }
    Ok(problems)
}

/// Another rule makes that an error, to which the note would add nothing.
fn is_gone(used: &Used, facts: &Facts) -> Result<bool> {
    let item = |kind| Some(Subject::of_component(kind, &used.subject.component, used.value?));
    let named = [Some(used.subject.clone()), item(Kind::AdmissionPlugin), item(Kind::Api)];
    for subject in named.into_iter().flatten() {
        if facts.catalog.timeline(&subject)?.is_some_and(|it| it.absence(facts.exact.to).is_some())
        {
            return Ok(true);
        }
    }
    let values = facts.catalog.values()?.of(&used.subject.component, &used.subject.name);
    let is_taken = values.and_then(|it| it.get(used.value?)?.at(facts.to));
    Ok(is_taken.is_some_and(|it| !it.value))
}

fn problem(hazard: &Hazard, Used { subject, site, program, .. }: Used, facts: &Facts) -> Problem {
    let fix = match hazard.kind {
        HazardKind::Regression => {
            Fix::advice(format!("go to {} or later", hazard.release), When::With)
        }
        HazardKind::Notice => Fix::advice("plan to do without it", When::After),
        HazardKind::Action | HazardKind::Code => {
            Fix::advice("act on the note, if it applies to you", When::Before)
        }
    };
    let (version, component) = (hazard.release.minor, facts.component(program));
    Problem { component, ..Problem::new(&RULE, subject, site.clone(), version, Basis::Mined) }
        .saying(hazard.line.trim_end_matches('.').to_owned(), fix)
        .citing(Some(facts.note(version, Some(hazard.pr))))
        .doubted_if(site.conditional, CONDITIONAL)
}

fn names_used<'u>(usages: &'u Usages, facts: &'u Facts) -> Result<Vec<Used<'u>>> {
    let project = &facts.catalog.project;
    let mut used = Vec::new();
    for list in usages.gates_of(project).filter(|it| !matches!(it.form, Form::Scrape(_))) {
        used.extend(list.settings.iter().map(|it| Used {
            subject: Subject::new(Kind::Gate, &it.name),
            value: it.value.as_bool().map(|on| if on { "true" } else { "false" }),
            program: list.owner.program,
            site: &it.site,
        }));
    }
    used.extend(usages.metrics_of(project).map(|it| Used {
        subject: Subject::new(Kind::Metric, &it.series),
        value: None,
        program: it.owner.program,
        site: &it.site,
    }));
    for line in ComponentLine::all(usages, facts)? {
        let program = line.written.owner.program;
        for flag in &line.written.flags {
            let subject = Subject::flag(&program.to_string(), &flag.name);
            let enabled = flag.items.iter().filter(|it| it.value.text() != Some("false"));
            used.extend(enabled.map(|it| Used {
                subject: subject.clone(),
                value: Some(&it.name),
                program,
                site: &it.site,
            }));
            if flag.items.is_empty() {
                used.push(Used {
                    subject,
                    value: flag.value.as_deref(),
                    site: &flag.site,
                    program,
                });
            }
        }
    }
    for config in start_up::configs(usages, facts) {
        let component = config.owner.program.to_string();
        used.extend(config.fields.iter().map(|it| Used {
            subject: Subject::of_component(Kind::Field, &component, &it.name),
            value: it.value.text(),
            program: config.owner.program,
            site: &it.site,
        }));
    }
    Ok(used)
}
