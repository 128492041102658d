//! What one binary says of one kind of name.

use crate::model::Format;

/// A table without its `release` column.
pub struct ProbedTable {
    pub format: Format,
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
    pub unlearned: Vec<String>,
}
