//! Whose usage it is: a project and a component.

pub mod context;
mod table;
pub mod words;

pub use table::{MatchBy, Owner, Owners, Program};
