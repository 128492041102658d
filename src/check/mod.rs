//! What an upgrade will break: rules judge the usages that the scan found.

mod finding;
mod judge;
mod report;
mod rules;

pub use finding::{Finding, Rule, Severity};
pub use judge::{Options, judge};
pub use report::Report;
