//! Findings to edits, and edits to files.
//!
//! `change` turns a finding into operations on the file's `tree`, `layout` guesses the bytes, and
//! `proof` accepts a guess only if the new text parses to the old tree with just that change.
//! `layers`, `references`, `mentions` and `readers` say what else the edit reaches.

mod change;
mod disk;
mod edit;
mod enclosure;
mod layers;
mod layout;
mod mentions;
mod offer;
mod proof;
mod proposal;
mod query;
mod readers;
mod references;
mod relabelling;
mod removal;
mod rewrite;
mod tree;
mod verify;

pub use offer::annotate;
pub use rewrite::{Outcome, Rewritten, rewrite};
