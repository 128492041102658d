//! A spot in a file, with the text around it.

use std::ops::Range;

use serde::Serialize;

/// Where a finding is. The summary of defaults is nowhere, and has the default value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Place {
    pub path: Option<String>,
    pub line: Option<u32>,
    /// In characters, counted from 1.
    pub column: Option<u32>,
    /// The line, or the part of a long one that is near the usage.
    #[serde(skip)]
    pub excerpt: String,
    /// The usage's bytes within the excerpt.
    #[serde(skip)]
    pub highlight: Range<usize>,
}

impl Place {
    /// `path:line`.
    pub fn location(&self) -> Option<String> {
        Some(format!("{}:{}", self.path.as_ref()?, self.line?))
    }

    /// How many characters the usage takes up.
    pub fn width(&self) -> u32 {
        self.excerpt[self.highlight.clone()].chars().count() as u32
    }
}
