//! What the miner is told of a name beforehand.

use crate::model::{Minor, Subject};

/// A name that the database knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownName {
    pub subject: Subject,
    /// True when a table, list, page or scrape has it; false when only mined claims do.
    pub reference: bool,
    pub first: Option<Minor>,
    pub last: Option<Minor>,
}
