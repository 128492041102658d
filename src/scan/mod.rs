//! Files to usages.

mod budget;
mod chart;
mod content;
pub mod document;
mod excerpt;
mod files;
mod find;
mod hints;
pub mod installer;
pub mod invocation;
mod keep_list;
pub mod kube_version;
mod kubectl;
mod listing;
mod live;
mod names;
mod object_hints;
pub mod owner;
mod place;
mod scanned;
mod scanner;
mod settings;
pub mod sighting;
mod site;
pub mod syntax;
mod text;
pub mod usage;
pub mod variables;
pub mod vocabulary;

pub use content::Content;
pub use files::scan_file;
pub use hints::prepare;
pub use keep_list::KeepList;
pub use listing::{PassedOver, find_files};
pub use live::Live;
pub use place::Place;
pub use scanned::{Scan, ScannedFile};
pub use scanner::Scanner;

#[cfg(test)]
mod tests;
