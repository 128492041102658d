//! Findings to edits, and edits to files.

mod change;
mod disk;
mod edit;
mod offer;
mod readers;
mod rewrite;
mod text;
mod verify;

pub use offer::annotate;
pub use rewrite::{Outcome, Rewritten, rewrite};
