//! The rules, one to a file.

mod admission_plugin;
mod changed_labels;
mod config_field;
mod config_version;
mod default_flips;
mod deprecated_config_version;
mod deprecated_flags;
mod deprecated_gate;
mod deprecated_metric;
mod emulated_version;
mod field_needs_gate;
mod field_takes_effect;
mod future_flag;
mod future_gate;
mod future_metric;
mod ga_gate;
mod gated_field;
mod hidden_metric;
mod hidden_metrics_version;
mod invalid_prefix;
mod invalid_value;
mod locked_gate;
mod lost_label;
mod missing_api;
mod missing_dependency;
mod partly_enabled;
mod refused_value;
mod release_note;
mod removed_flag;
mod removed_gate;
mod removed_metric;
mod requested_api;
mod runtime_config;
mod set_aside;
mod stale_version;
mod stray_file;
mod unclaimed_name;
mod unknown_flag;
mod unknown_gate;
mod version_flag;
mod version_skew;
mod wrong_namespace;

use anyhow::Result;

use super::facts::Facts;
use super::finding::{Diagnosis, Finding};
use super::gate::Gate;
use super::metric::Metric;
use super::problem::Problem;
use super::rule::Rule;
use super::surroundings::{ClusterFiles, Surroundings};
use super::target::Target;
use crate::scan::ScannedFile;
use crate::scan::usage::Usages;

/// What a rule looks at.
pub enum Check {
    /// One setting. It gets the first certain problem, else the first.
    Gate(fn(&Gate) -> Option<Problem>),
    /// The gates that one process is given together.
    GateList(fn(&[Gate], &Surroundings) -> Result<Vec<Problem>>),
    /// Whether a metric is served. A query gets the first problem.
    Metric(fn(&Metric) -> Option<Problem>),
    /// A metric's labels. A query gets the first problem.
    Labels(fn(&Metric) -> Option<Problem>),
    /// Anything in one file.
    File(fn(&Usages, &Facts, &Surroundings) -> Result<Vec<Problem>>),
    /// One file, and only when the user asks why something is no finding.
    Explanation(fn(&Usages, &Facts, &Surroundings) -> Result<Vec<Problem>>),
    /// The cluster's versions, its nodes and its clients.
    Cluster(fn(&Target, &Facts) -> Vec<Diagnosis>),
    /// A file that no cluster reads, with what the other rules would find in it.
    Stray(fn(&ScannedFile, &[Finding], &Facts) -> Result<Vec<Diagnosis>>),
    /// The whole cluster, for a finding that has no place.
    Summary(fn(&Target, &Facts, &ClusterFiles) -> Result<Option<Problem>>),
}

pub static RULES: &[(&Rule, Check)] = &[
    (&invalid_prefix::RULE, Check::Gate(invalid_prefix::check)),
    (&wrong_namespace::RULE, Check::Gate(wrong_namespace::check)),
    (&removed_gate::RULE, Check::Gate(removed_gate::check)),
    (&future_gate::RULE, Check::Gate(future_gate::check)),
    (&unknown_gate::RULE, Check::Gate(unknown_gate::check)),
    (&invalid_value::RULE, Check::Gate(invalid_value::check)),
    (&locked_gate::RULE, Check::Gate(locked_gate::check)),
    (&deprecated_gate::RULE, Check::Gate(deprecated_gate::check)),
    (&ga_gate::RULE, Check::Gate(ga_gate::check)),
    (&missing_dependency::RULE, Check::GateList(missing_dependency::check)),
    (&partly_enabled::RULE, Check::GateList(partly_enabled::check)),
    (&emulated_version::RULE, Check::File(emulated_version::check)),
    (&missing_api::RULE, Check::File(missing_api::check)),
    (&field_needs_gate::RULE, Check::File(field_needs_gate::check)),
    (&removed_flag::RULE, Check::File(removed_flag::check)),
    (&future_flag::RULE, Check::File(future_flag::check)),
    (&unknown_flag::RULE, Check::File(unknown_flag::check)),
    (&admission_plugin::RULE, Check::File(admission_plugin::check)),
    (&runtime_config::RULE, Check::File(runtime_config::check)),
    (&config_version::RULE, Check::File(config_version::check)),
    (&deprecated_config_version::RULE, Check::File(deprecated_config_version::check)),
    (&config_field::RULE, Check::File(config_field::check)),
    (&refused_value::RULE, Check::File(refused_value::check)),
    (&gated_field::RULE, Check::File(gated_field::check)),
    (&field_takes_effect::RULE, Check::File(field_takes_effect::check)),
    (&version_flag::RULE, Check::File(version_flag::check)),
    (&hidden_metrics_version::RULE, Check::File(hidden_metrics_version::check)),
    (&removed_metric::RULE, Check::Metric(removed_metric::check)),
    (&future_metric::RULE, Check::Metric(future_metric::check)),
    (&hidden_metric::RULE, Check::Metric(hidden_metric::check)),
    (&deprecated_metric::RULE, Check::Metric(deprecated_metric::check)),
    (&lost_label::RULE, Check::Labels(lost_label::check)),
    (&changed_labels::RULE, Check::Labels(changed_labels::check)),
    (&release_note::RULE, Check::File(release_note::check)),
    (&unclaimed_name::RULE, Check::File(unclaimed_name::check)),
    (&version_skew::RULE, Check::Cluster(version_skew::check)),
    (&requested_api::RULE, Check::Cluster(requested_api::check)),
    (&stale_version::RULE, Check::Cluster(stale_version::check)),
    (&stray_file::RULE, Check::Stray(stray_file::check)),
    (&set_aside::RULE, Check::Explanation(set_aside::check)),
    (&deprecated_flags::RULE, Check::Summary(deprecated_flags::check)),
    (&default_flips::RULE, Check::Summary(default_flips::check)),
];
