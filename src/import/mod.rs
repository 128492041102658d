//! From files to the database: finding inputs, reading them, mining the notes and saving it all.

mod apply;
mod batch;
mod declared;
mod file;
mod find;
mod gather;
mod joining;
mod mining;
mod naming;
mod plausibility;
mod resolving;
mod summary;

pub use apply::{Destination, apply, forget};
pub use batch::Batch;
pub use declared::Tagging;
pub use gather::{Dating, gather};
pub use mining::{DryRun, dry_run, with_builtin};
pub use plausibility::{dropped_zeros, thin_lists};
pub use summary::Summary;
