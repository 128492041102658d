//! What a rule says of itself.

use std::fmt;

use serde::{Serialize, Serializer};
use strum::Display;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    pub name: &'static str,
    /// `Error` if a component will not start or a query will return nothing. A doubt lowers it.
    pub severity: Severity,
    /// One sentence that says what is wrong, then why it matters and what to do.
    pub help: &'static str,
    pub example: Example,
}

/// A command, then a diff that mends what it finds. The diff is of the file that the command
/// names, or of the one in a line such as `# gates.toml`. A test runs both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Example(pub &'static str);

impl Rule {
    /// The help's first sentence.
    pub fn summary(&self) -> &'static str {
        self.help.split_inclusive(". ").next().unwrap_or_default().trim_end()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name)
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}
