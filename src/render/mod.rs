//! Results as text. Everything that a user or a source wrote passes through `text` or `Table`.

pub mod caniuse;
pub mod conflicts;
pub mod diagnostic;
pub mod diff;
pub mod fixes;
mod fleet;
pub mod github;
pub mod history;
pub mod html;
pub mod import;
pub mod list;
mod page;
pub mod plan;
pub mod rules;
pub mod sarif;
pub mod search;
pub mod sources;
pub mod stats;
mod table;
mod text;
pub mod unverified;

pub use page::Page;
pub use table::{Cell, Table, Tone};
pub use text::{count, json, plain};
