use anyhow::Result;

use crate::check::facts::Facts;
use crate::check::finding::{Diagnosis, Finding};
use crate::check::fix::{Fix, When};
use crate::check::problem::Problem;
use crate::check::rule::{Example, Rule, Severity};
use crate::model::{Basis, Kind, Subject};
use crate::scan::ScannedFile;
use crate::scan::usage::Site;

pub static RULE: Rule = Rule {
    name: "stray-file",
    severity: Severity::Warning,
    help: "A file has a usage, and `gates.toml` neither reads nor excludes it.",
    example: Example(include_str!("examples/stray-file.diff")),
};

/// One warning for each of the file's `findings` that would break, or else one for the file.
pub fn check(file: &ScannedFile, findings: &[Finding], facts: &Facts) -> Result<Vec<Diagnosis>> {
    let fix = Fix::advice("add it to a cluster's `paths`, or to `exclude`", When::Before);
    let lowered = |finding: &Finding| Diagnosis {
        severity: RULE.severity,
        rule: &RULE,
        message: format!("no cluster reads this file, where {}", finding.message),
        fix: fix.clone(),
        new: true,
        summary: None,
        ..(*finding.diagnosis).clone()
    };
    let breaking = findings.iter().filter(|it| it.rule.severity == Severity::Error);
    let found: Vec<Diagnosis> = breaking.map(lowered).collect();
    let (subject, site) = first_usage(file, facts);
    let content = file.content()?;
    if !found.is_empty() || content.is_ignored(site.name.start) {
        return Ok(found);
    }
    let problem = Problem::new(&RULE, subject, site, facts.to, Basis::Verified)
        .saying("no cluster reads this file, which has a usage".to_owned(), fix);
    Ok(vec![Diagnosis::new(problem, Some(&content), true)])
}

/// A file that has only flags is marked at its start.
fn first_usage(file: &ScannedFile, facts: &Facts) -> (Subject, Site) {
    let project = &facts.catalog.project;
    let settings = file.usages.gates_of(project).flat_map(|list| &list.settings);
    let gates = settings.map(|it| (Subject::new(Kind::Gate, &it.name), it.site.clone()));
    let metrics = file.usages.metrics_of(project);
    let metrics = metrics.map(|it| (Subject::new(Kind::Metric, &it.series), it.site.clone()));
    gates.chain(metrics).next().unwrap_or_else(|| (Subject::new(Kind::Flag, ""), Site::default()))
}
