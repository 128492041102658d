//! Files to usages.

mod budget;
mod chart;
mod files;
mod find;
mod listing;
mod live;
mod mentions;
mod names;
pub mod owner;
mod place;
mod scanned;
mod scanner;
#[allow(dead_code)]
pub mod sighting;
mod site;
#[allow(dead_code)]
pub mod start_up;
mod syntax;
mod text;
pub mod usage;

pub use files::scan_paths;
pub use live::Cluster;
pub use place::Place;
pub use scanned::{Scan, ScannedFile};
pub use scanner::Scanner;

#[cfg(test)]
mod tests;
