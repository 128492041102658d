//! From files to the database: finding inputs, reading them, mining the notes and saving it all.

mod apply;
mod citing;
mod find;
mod gather;
mod mining;
mod summary;

pub use apply::{Target, apply, forget};
pub use gather::{Batch, gather};
pub use mining::{DryRun, dry_run, with_builtin};
pub use summary::Summary;
