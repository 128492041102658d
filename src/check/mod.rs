//! What an upgrade will break: rules judge the usages that the scan found, for one target.

mod apply;
mod emulation;
mod facts;
mod finding;
mod fix;
mod flips;
mod gate;
mod judge;
mod metric;
mod problem;
mod report;
mod rule;
mod rules;
mod surroundings;
mod target;

pub use finding::Finding;
pub use flips::flips;
pub use judge::check;
pub use report::Report;
pub use rule::{Rule, Severity};
pub use rules::RULES;
pub use target::Target;
