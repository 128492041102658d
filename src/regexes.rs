//! The program's own regular expressions.

use regex::Regex;

/// For a pattern that is written in the source, so that a test finds any mistake in it.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a fixed pattern is valid")
}
