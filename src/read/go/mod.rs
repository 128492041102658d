//! Feature gates as Go source declares them: `map[Feature]FeatureSpec` and its relatives.

mod declaration;
mod expression;
mod file;
mod lookup;

pub use declaration::{Declared, Gate, declared};
pub use file::{GoFile, may_declare_gates};
pub use lookup::Scope;
