//! The names that a note writes, as the grammar hands them on.

use super::shape::{Head, Shape};

/// Names that a sentence treats alike.
#[derive(Clone, Debug)]
pub struct Group<'a> {
    pub shape: Shape,
    pub head: Head,
    pub names: Vec<&'a str>,
    /// False for "the following metrics", whose names stand elsewhere.
    pub is_named: bool,
}

/// The names that are recognised without "feature gate" or "metric" beside them.
pub trait Vocabulary {
    fn knows(&self, shape: Shape, written: &str) -> bool;
}
