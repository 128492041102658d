//! Questions to the facts, with typed answers.

mod about;
pub mod caniuse;
mod catalog;
pub mod conflicts;
pub mod diff;
pub mod export;
pub mod fields;
mod hazard;
pub mod history;
pub mod list;
pub mod matrix;
mod name_search;
mod names;
mod outlook;
mod replacement;
pub mod report;
pub mod search;
pub mod sources;
mod spelling;
pub mod start_up;
pub mod stats;
mod support;

pub use about::SummarySource;
pub use catalog::Catalog;
pub use hazard::{Concern, Hazard, HazardKind};
pub use replacement::Replacement;

/// A flat result, whose fields are the columns of its CSV and the keys of its JSON.
pub trait Row: serde::Serialize {
    const COLUMNS: &[&str];
}

/// Declares a struct with public fields that is a [`Row`].
macro_rules! row {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        pub struct $name { $($(#[$field_meta])* pub $field: $type,)+ }

        impl $crate::query::Row for $name {
            const COLUMNS: &[&str] = &[$(stringify!($field)),+];
        }
    };
}
pub(crate) use row;
