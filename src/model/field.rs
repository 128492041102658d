//! The words of the tables about fields: of configuration files, and of objects.

use serde::Serialize;
use strum::{Display, EnumString};

/// What a component does with a field of its file that it does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Strictness {
    Refused,
    Logged,
    Ignored,
}

/// What the API server does with an object's field while its gate is off. The server meets them
/// in this order: a field that is dropped is never validated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, Serialize)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    /// The release has no such field, whatever the gates.
    Absent,
    Dropped,
    Refused,
    /// Stored, for another component to ignore.
    Kept,
}

/// How far a release can be relied on to have a feature, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, Serialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Support {
    No,
    OptIn,
    /// On, but a cluster may have it off.
    Default,
    /// Locked on, or GA and its gate gone.
    Always,
}
