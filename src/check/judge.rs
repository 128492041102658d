//! Runs the rules over a scan, and decides how severe and how new each problem is.

use std::collections::HashSet;

use anyhow::Result;

use super::finding::{Finding, Rule, Severity};
use super::rules::{self, Facts, Problem, Surroundings};
use crate::model::{Basis, Minor, Subject};
use crate::query::Catalog;
use crate::scan::{Place, Scan, ScannedFile};

#[derive(Clone, Debug)]
pub struct Options {
    pub from: Option<Minor>,
    pub to: Minor,
    /// Names of gates and metrics to say nothing about.
    pub ignore: Vec<String>,
}

/// The findings, file by file and from top to bottom. The summary of defaults comes last.
pub fn judge(scan: &Scan, catalog: &Catalog, options: &Options) -> Result<Vec<Finding>> {
    let target = Facts::new(catalog, options.from, options.to, options.from);
    let origin = options.from.map(|from| Facts::new(catalog, None, from, Some(from)));
    let surroundings = Surroundings::of(scan);
    let mut findings = Vec::new();
    for file in &scan.files {
        let mut problems = rules::apply(&file.usages, &surroundings, &target)?;
        problems.retain(|problem| {
            !options.ignores(&problem.subject.name) && !file.is_ignored(problem.span.start)
        });
        // An alias or a shared variable can bring one place to several components.
        problems.sort_by_key(|problem| {
            (identity(problem), problem.rule, std::cmp::Reverse(severity(problem)))
        });
        problems.dedup_by_key(|problem| (identity(problem), problem.rule));
        let before = match origin.as_ref().filter(|_| !problems.is_empty()) {
            Some(origin) => rules::apply(&file.usages, &surroundings, origin)?,
            None => Vec::new(),
        };
        let before: HashSet<_> = before.iter().filter(|it| !it.hearsay).map(identity).collect();
        for problem in problems {
            let new = !before.contains(&identity(&problem));
            findings.push(finding(problem, Some(file), new));
        }
    }
    let flips = rules::default_flips(&surroundings, &target, |name| options.ignores(name))?;
    findings.extend(flips.map(|summary| finding(summary, None, true)));
    Ok(findings)
}

impl Options {
    fn ignores(&self, name: &str) -> bool {
        self.ignore.iter().any(|given| given == name || Subject::series_base(given) == Some(name))
    }
}

/// What makes two problems the same. A usage that breaks is broken, whichever rule says so.
fn identity(problem: &Problem) -> (usize, String, Option<(Rule, Minor)>) {
    let advice = (!problem.breaks).then_some((problem.rule, problem.version));
    (problem.span.start, problem.subject.name.clone(), advice)
}

fn severity(problem: &Problem) -> Severity {
    match problem.rule {
        Rule::DefaultFlips => Severity::Note,
        _ if problem.is_certain() => Severity::Error,
        _ => Severity::Warning,
    }
}

fn doubt(problem: &Problem) -> Option<String> {
    let inferred = (problem.basis == Basis::Inferred)
        .then(|| "no source states this; it is inferred".to_owned());
    problem.doubt.clone().or(inferred).filter(|_| problem.breaks)
}

fn finding(problem: Problem, file: Option<&ScannedFile>, new: bool) -> Finding {
    Finding {
        severity: severity(&problem),
        doubt: doubt(&problem),
        place: file.map_or_else(Place::default, |file| file.place(&problem.span)),
        rule: problem.rule,
        kind: problem.subject.kind,
        name: problem.subject.name,
        component: problem.component,
        version: problem.version,
        basis: problem.basis,
        new,
        message: problem.message,
        fix: problem.fix,
        evidence: problem.evidence,
    }
}
