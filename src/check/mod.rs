//! What an upgrade will break: rules judge the usages that the scan found, for one target.

mod apply;
mod dead_name;
mod deletion;
mod emulation;
mod explain;
mod facts;
mod finding;
mod fix;
mod flips;
mod gate;
mod judge;
mod metric;
mod problem;
mod readers;
mod repair;
mod report;
mod rule;
mod rules;
mod runtime_config;
mod start_up;
mod succession;
mod surroundings;
mod target;

pub use deletion::switch_of;
pub use explain::explain;
pub use finding::{Diagnosis, Finding};
pub use fix::{Remedy, When};
pub use flips::flips;
pub use judge::Checker;
pub use readers::{Reader, Readers};
pub use repair::{Applicability, Fixed, PlacedEdit, Repair};
pub use report::{ClusterSummary, Report};
pub use rule::{Rule, Severity};
pub use rules::RULES;
pub use surroundings::ClusterFiles;
pub use target::{Target, Versions};
