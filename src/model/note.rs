//! One entry of a changelog.

/// A bullet with its sub-bullets, or a paragraph of prose. Its source gives its release.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Note {
    /// Where the note starts, counted from 1.
    pub line: u32,
    /// The heading above the note.
    pub section: String,
    /// Markdown, without the leading bullet and the trailing PR, author and SIG links.
    /// Empty in the built-in facts, which hold no sentence of a source.
    pub text: String,
    /// The first pull request in the trailing links.
    pub pr: Option<u32>,
    /// Slugs such as `api-machinery`.
    pub sigs: Vec<String>,
    pub action_required: bool,
    /// The KEPs that its documentation links to. Only the JSON notes have such links.
    pub keps: Vec<u32>,
}

/// A SIG's slug from any of its spellings: `SIG API Machinery`, `sig-api-machinery`, `sig/node`.
pub fn sig_slug(name: &str) -> String {
    let name = name.trim().to_lowercase().replace([' ', '_', '/'], "-");
    name.strip_prefix("sig-").unwrap_or(&name).to_owned()
}
