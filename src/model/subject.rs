//! The things that have a lifecycle.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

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
    EnumString,
    IntoStaticStr,
    VariantArray,
    BorshSerialize,
    BorshDeserialize,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    Gate,
    /// kubeadm's own gates are a namespace apart from the components'.
    KubeadmGate,
    Metric,
    Flag,
    AdmissionPlugin,
    /// A group/version that `--runtime-config` takes, or that a configuration file may have.
    Api,
    /// Of a component's configuration file, as `Kind.path`.
    Field,
    /// Of a flag or a field, as `setting=value`.
    Value,
}

/// A gate, metric or start-up setting of one project.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, BorshSerialize, BorshDeserialize,
)]
pub struct Subject {
    pub kind: Kind,
    pub name: String,
    /// Whose start-up setting it is; empty for gates and metrics, which components share.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub component: String,
}

impl Kind {
    pub fn is_gate(self) -> bool {
        matches!(self, Self::Gate | Self::KubeadmGate)
    }

    /// The kinds that belong to one component, and that lists and exports show only when asked.
    pub fn is_start_up(self) -> bool {
        !self.is_gate() && self != Self::Metric
    }

    /// The kinds that only tables of fields tell of, and no claim.
    pub fn is_tabled(self) -> bool {
        matches!(self, Self::Field | Self::Value)
    }

    /// The kind as a sentence names it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Gate => "feature gate",
            Self::KubeadmGate => "kubeadm feature gate",
            Self::Metric => "metric",
            Self::Flag => "flag",
            Self::AdmissionPlugin => "admission plugin",
            Self::Api => "API version",
            Self::Field => "field",
            Self::Value => "value",
        }
    }
}

impl Subject {
    /// What the series of a histogram or a summary add to its name.
    pub const SERIES_ENDINGS: [&str; 3] = ["_bucket", "_sum", "_count"];

    pub fn new(kind: Kind, name: impl Into<String>) -> Self {
        Self::of_component(kind, "", name)
    }

    pub fn of_component(kind: Kind, component: &str, name: impl Into<String>) -> Self {
        Self { kind, name: name.into(), component: component.to_owned() }
    }

    /// Components take underscores for dashes.
    pub fn flag(component: &str, name: &str) -> Self {
        let name = name.trim_start_matches('-').replace('_', "-").to_ascii_lowercase();
        Self::of_component(Kind::Flag, component, format!("--{name}"))
    }

    /// The component, as a column that is empty for gates and metrics.
    pub fn owner(&self) -> Option<String> {
        (!self.component.is_empty()).then(|| self.component.clone())
    }

    /// `AllAlpha` and `AllBeta` are always valid, and are never subjects.
    pub fn is_switch(name: &str) -> bool {
        matches!(name, "AllAlpha" | "AllBeta")
    }

    /// The histogram or summary that a series name would belong to.
    pub fn series_base(name: &str) -> Option<&str> {
        Self::SERIES_ENDINGS.iter().find_map(|suffix| name.strip_suffix(suffix))
    }
}
