//! Files to usages.

mod budget;
mod chart;
mod content;
mod excerpt;
mod files;
mod find;
mod keep_list;
mod kubectl;
mod listing;
mod live;
mod mentions;
mod names;
pub mod owner;
mod place;
mod scanned;
mod scanner;
pub mod sighting;
mod site;
pub mod start_up;
mod syntax;
mod text;
pub mod usage;

pub use content::Content;
pub use files::scan_file;
pub use listing::{PassedOver, find_files};
pub use live::Live;
pub use place::Place;
pub use scanned::{Scan, ScannedFile};
pub use scanner::Scanner;

#[cfg(test)]
mod tests;
