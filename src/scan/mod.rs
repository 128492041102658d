//! Files to usages.

mod files;
mod find;
mod listing;
mod live;
mod mentions;
pub mod owner;
mod place;
mod scanned;
#[allow(dead_code)]
pub mod start_up;
mod syntax;
mod text;
pub mod usage;

pub use files::scan_paths;
pub use live::Cluster;
pub use place::Place;
pub use scanned::{Scan, ScannedFile, Scanner};

#[cfg(test)]
mod tests;
