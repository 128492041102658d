//! One thing that `check` has to say.

use serde::Serialize;
use strum::{Display, EnumMessage, VariantArray};

use crate::model::{Basis, Kind, Minor};
use crate::query::Row;
use crate::scan::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

/// Each variant's comment is the rule's description in SARIF.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumMessage,
    VariantArray,
    Serialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// The gate has been removed.
    RemovedGate,
    /// The gate arrives in a later version.
    FutureGate,
    /// No version has a gate of this name.
    UnknownGate,
    /// A gate of kubeadm is given to a component, or the other way round.
    WrongNamespace,
    /// The gate is locked to the other value.
    LockedGate,
    /// The gate's value is not a boolean.
    InvalidValue,
    /// The component prefix in front of the gate is refused.
    InvalidPrefix,
    /// A gate is on while one that it requires is off.
    MissingDependency,
    /// The target version cannot emulate the version that is asked for.
    EmulatedVersion,
    /// The gate is deprecated.
    DeprecatedGate,
    /// The gate is GA and still set.
    GaGate,
    /// The metric has been removed or renamed.
    RemovedMetric,
    /// The metric is hidden, so it is not served.
    HiddenMetric,
    /// The metric is deprecated.
    DeprecatedMetric,
    /// The query relies on a label that the metric loses.
    LostLabel,
    /// The query relies on the labels of a metric whose labels change.
    ChangedLabels,
    /// Gates that are left unset change their default.
    DefaultFlips,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub severity: Severity,
    pub rule: Rule,
    pub kind: Kind,
    /// Empty for the summary of defaults, which is about many gates.
    pub name: String,
    #[serde(flatten)]
    pub place: Place,
    pub component: Option<String>,
    /// The version from which the finding holds.
    pub version: Minor,
    pub basis: Basis,
    /// False when the same was already true at `--from`.
    pub new: bool,
    pub message: String,
    pub fix: String,
    pub evidence: Option<String>,
    /// Why something that would break is only a warning.
    pub doubt: Option<String>,
}

impl Row for Finding {
    const COLUMNS: &[&str] = &[
        "severity",
        "rule",
        "kind",
        "name",
        "path",
        "line",
        "column",
        "component",
        "version",
        "basis",
        "new",
        "message",
        "fix",
        "evidence",
        "doubt",
    ];
}

impl Finding {
    /// The message with its doubt and its fix, for formats that have room for one text.
    pub fn full_text(&self) -> String {
        let parts = [Some(&self.message), self.doubt.as_ref(), Some(&self.fix)];
        parts.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join("\n")
    }
}
