//! The rules, one to a file. Each looks at one usage with its facts, and may name a problem.

mod changed_labels;
mod default_flips;
mod deprecated_gate;
mod deprecated_metric;
mod emulated_version;
mod facts;
mod future_gate;
mod ga_gate;
mod gate;
mod hidden_metric;
mod invalid_prefix;
mod invalid_value;
mod locked_gate;
mod lost_label;
mod metric;
mod missing_dependency;
mod problem;
mod removed_gate;
mod removed_metric;
mod surroundings;
mod unknown_gate;
mod wrong_namespace;

use anyhow::Result;

pub use default_flips::check as default_flips;
pub use facts::Facts;
pub use problem::Problem;
pub use surroundings::Surroundings;

use crate::scan::usage::{GateList, Usages};
use gate::Gate;
use metric::Metric;

type MetricRule = fn(&Metric) -> Option<Problem>;

/// In order: a gate gets the first problem that applies.
const GATE_RULES: [fn(&Gate) -> Option<Problem>; 9] = [
    invalid_prefix::check,
    wrong_namespace::check,
    removed_gate::check,
    future_gate::check,
    unknown_gate::check,
    invalid_value::check,
    locked_gate::check,
    deprecated_gate::check,
    ga_gate::check,
];

/// A metric gets the first problem that applies from each group.
const METRIC_RULES: [&[MetricRule]; 2] = [
    &[removed_metric::check, hidden_metric::check, deprecated_metric::check],
    &[lost_label::check, changed_labels::check],
];

pub fn apply(usages: &Usages, surroundings: &Surroundings, facts: &Facts) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for list in &usages.gates {
        problems.extend(apply_to_list(list, surroundings, facts)?);
    }
    for usage in &usages.metrics {
        let Some(metric) = Metric::look_up(usage, surroundings, facts)? else { continue };
        let first = |rules: &[MetricRule]| rules.iter().find_map(|rule| rule(&metric));
        problems
            .extend(METRIC_RULES.into_iter().filter_map(first).filter_map(|it| metric.weigh(it)));
    }
    Ok(problems)
}

fn apply_to_list(
    list: &GateList,
    surroundings: &Surroundings,
    facts: &Facts,
) -> Result<Vec<Problem>> {
    let gates = Gate::look_up_all(list, facts)?;
    let mut problems: Vec<Problem> = emulated_version::check(list, facts).into_iter().collect();
    for gate in &gates {
        let found = GATE_RULES.iter().filter_map(|rule| rule(gate)).filter_map(|it| gate.weigh(it));
        // A doubt about the name must not hide a value that is certainly refused.
        let mut found: Vec<Problem> = found.collect();
        let certain = found.iter().position(Problem::is_certain).unwrap_or(0);
        problems.extend((!found.is_empty()).then(|| found.swap_remove(certain)));
    }
    problems.extend(missing_dependency::check(&gates, surroundings)?);
    Ok(problems)
}
