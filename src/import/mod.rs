//! From files to the database: finding inputs, reading them, mining the notes and saving it all.

mod apply;
mod citing;
mod find;
mod gather;
mod joining;
mod mining;
mod plausibility;
mod summary;

pub use apply::{Target, apply, forget};
pub use gather::{Batch, gather};
pub use mining::{DryRun, dry_run, with_builtin};
pub use plausibility::dropped_zeros;
pub use summary::Summary;
