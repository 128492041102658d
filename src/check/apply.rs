//! Runs the rules over one file's usages.

use anyhow::Result;

use super::facts::Facts;
use super::gate::Gate;
use super::metric::Metric;
use super::needed_gate::naming_fields;
use super::problem::Problem;
use super::rules::{Check, RULES};
use super::surroundings::Surroundings;
use crate::scan::usage::Usages;

pub fn apply(usages: &Usages, facts: &Facts, surroundings: &Surroundings) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for list in usages.gates_of(&facts.catalog.project) {
        let gates = Gate::look_up_all(list, facts)?;
        let problem = |gate: &Gate| Some(gate.with_side_effects(of_gate(gate)?, surroundings));
        problems.extend(gates.iter().filter_map(problem));
        for (_, check) in RULES {
            if let Check::GateList(check) = check {
                problems.extend(check(&gates, surroundings)?);
            }
        }
    }
    for usage in usages.metrics_of(&facts.catalog.project) {
        let metric = Metric::look_up(usage, surroundings, facts)?;
        let found: Vec<Problem> = metric.iter().flat_map(of_metric).collect();
        // A series that the files record outlives the metric of that name.
        if !found.is_empty() && !surroundings.records(&usage.series) {
            problems.extend(found);
        }
    }
    for (_, check) in RULES {
        if let Check::File(check) = check {
            problems.extend(check(usages, facts, surroundings)?);
        }
    }
    problems.retain(|problem| !problem.site.absent_in.has(facts.to));
    Ok(problems)
}

/// A doubt about the name must not hide a value that is certainly refused.
fn of_gate(gate: &Gate) -> Option<Problem> {
    let found = RULES.iter().filter_map(|(_, check)| match check {
        Check::Gate(check) => gate.with_doubts(check(gate)?),
        _ => None,
    });
    Some(naming_fields(gate, found.min_by_key(|problem| !problem.is_certain())?))
}

fn of_metric(metric: &Metric) -> impl Iterator<Item = Problem> {
    let (mut served, mut labels) = (None, None);
    for (_, check) in RULES {
        match check {
            Check::Metric(check) if served.is_none() => served = check(metric),
            Check::Labels(check) if labels.is_none() => labels = check(metric),
            _ => {}
        }
    }
    served.into_iter().chain(labels).map(|problem| metric.with_doubts(problem))
}
