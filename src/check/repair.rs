//! What `--fix` can do about a finding, and what it has done. `fix` fills these in.

use serde::Serialize;
use strum::Display;

use super::rule::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Applicability {
    Safe,
    Unsafe,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Repair {
    /// `None` when there are no edits.
    pub applicability: Option<Applicability>,
    /// How an unsafe fix changes behaviour, or why a fix is left to the user.
    pub fix_note: Option<String>,
    pub edits: Vec<PlacedEdit>,
}

/// Lines and columns count from 1, and columns count characters. The end is not included.
#[derive(Clone, Debug, Serialize)]
pub struct PlacedEdit {
    pub start_byte: usize,
    pub end_byte: usize,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fixed {
    pub path: String,
    /// In the file as it was when the fix was made.
    pub line: Option<u32>,
    pub rule: &'static Rule,
    pub name: String,
    pub action: String,
    /// How it changes behaviour, if it is unsafe.
    pub changes: Option<String>,
}
