//! A spot in a file, with the text around it.

use serde::Serialize;

use super::excerpt::Excerpt;

/// Where a finding is. The summary of defaults is nowhere, and has the default value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Place {
    pub path: Option<String>,
    pub line: Option<u32>,
    /// In characters, counted from 1.
    pub column: Option<u32>,
    #[serde(skip)]
    pub excerpt: Excerpt,
}

impl Place {
    /// A whole line, with no text to show.
    pub fn on_line(path: &str, line: u32) -> Self {
        Self { path: Some(path.to_owned()), line: Some(line), column: Some(1), ..Self::default() }
    }

    /// `path:line`.
    pub fn location(&self) -> Option<String> {
        Some(format!("{}:{}", self.path.as_ref()?, self.line?))
    }

    /// How many characters the usage takes up.
    pub fn width(&self) -> u32 {
        self.excerpt.width()
    }
}
