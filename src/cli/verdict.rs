//! What a command makes of its exit code.

/// How a command that could do its job ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Fine,
    /// It found errors, or a name is unknown.
    Failed,
}
