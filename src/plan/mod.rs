//! An upgrade, one minor at a time: its hops, and their rows.

mod action;
mod api_move;
mod flip;
mod hop;
mod outlook;
mod route;
mod task;

pub use flip::Flip;
pub use hop::Hop;
pub use outlook::Removable;
pub use route::{Plan, plan};
pub use task::{Task, tasks};
