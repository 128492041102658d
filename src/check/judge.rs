//! One target's findings: which problems count, and which of them are new.

use std::collections::HashSet;

use anyhow::Result;

use super::apply::apply;
use super::facts::Facts;
use super::finding::Finding;
use super::problem::Problem;
use super::rules::{Check, RULES};
use super::surroundings::Surroundings;
use super::target::Target;
use crate::model::Minor;
use crate::query::Catalog;
use crate::scan::ScannedFile;

/// The findings, file by file and from top to bottom. Summaries come last.
pub fn check(files: &[&ScannedFile], target: &Target, catalog: &Catalog) -> Result<Vec<Finding>> {
    let facts = Facts::new(catalog, target.from, target.to);
    let origin = target.from.map(|from| Facts::new(catalog, Some(from), from));
    let surroundings = Surroundings::of(files, &catalog.project);
    let mut findings = Vec::new();
    for file in files {
        let mut problems = apply(&file.usages, &facts, &surroundings)?;
        problems
            .retain(|it| !target.ignores(&it.subject.name) && !file.is_ignored(it.site.name.start));
        // An alias or a shared variable can bring one place to several components.
        problems.sort_by_key(|it| (it.site.name.start, !it.breaks(), !it.is_certain()));
        let mut seen = HashSet::new();
        problems.retain(|problem| seen.insert((identity(problem), problem.rule.name)));
        let before = match &origin {
            Some(origin) if !problems.is_empty() => apply(&file.usages, origin, &surroundings)?,
            _ => Vec::new(),
        };
        let before: HashSet<_> = before.iter().filter(|it| !it.unconfirmed).map(identity).collect();
        for problem in problems {
            let new = !before.contains(&identity(&problem));
            findings.push(Finding::new(problem, Some(file), new));
        }
    }
    for (_, check) in RULES {
        if let Check::Summary(check) = check {
            let summary = check(target, &facts, &surroundings)?;
            findings.extend(summary.map(|problem| Finding::new(problem, None, true)));
        }
    }
    Ok(findings)
}

/// What makes two problems the same. A usage that breaks is broken, whichever rule says so.
fn identity(problem: &Problem) -> (usize, String, Option<(&'static str, Minor)>) {
    let advice = (!problem.breaks()).then_some((problem.rule.name, problem.version));
    (problem.site.name.start, problem.subject.name.clone(), advice)
}
