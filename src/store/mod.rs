//! Where facts are kept: compiled into the binary, and in the user's database. All SQL is here.

pub mod builtin;
mod builtin_copy;
mod claim_record;
mod database;
mod downloads;
pub mod dump;
mod errors;
mod load;
mod pack;
mod packed;
mod record;
mod resolved;
mod save;
mod search;
mod summaries;

pub use database::Database;
pub use load::SourceKey;
pub use pack::Index;
pub use search::{MATCH_END, MATCH_START};
pub use summaries::summary;
