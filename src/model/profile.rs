//! What is true of one project alone: its habits, and the releases at which they changed.

use super::{Kind, Minor};

#[derive(Debug, PartialEq, Eq)]
pub struct Profile {
    /// The kinds of gate and metric that it has.
    pub kinds: &'static [Kind],
    /// Its flags, admission plugins and API versions are judged.
    pub has_start_up_settings: bool,
    /// Installers' files and API servers say which of its versions a cluster runs.
    pub clusters_tell_version: bool,
    /// The major version of all its releases, which tells them from other numbers in a path.
    pub only_major: Option<u16>,
    /// How many minors past the newest known one a source may name.
    pub longest_leap: Option<u16>,
    /// The start of a KEP's URL; its number follows.
    pub kep_site: Option<&'static str>,
    /// The feature list's rows for earlier releases were written afterwards, for emulation.
    pub feature_list_exact_from: Option<Minor>,
    /// Before this release, nothing checked that a branch's metric list was regenerated.
    pub metric_list_current_from: Option<Minor>,
    /// A locked gate is kept for this many releases, so that they can still be emulated.
    pub releases_locked_before_removal: Option<u16>,
    pub hides_deprecated_metrics: bool,
    /// A CSV of the metrics that no table or page would list.
    pub unlisted_metrics: &'static str,
    /// A CSV of the gates that its feature list may lack though its programs accept them.
    pub unlisted_gates: &'static str,
}

impl Profile {
    pub const KUBERNETES: Self = Self {
        kinds: &[Kind::Gate, Kind::KubeadmGate, Kind::Metric],
        has_start_up_settings: true,
        clusters_tell_version: true,
        only_major: Some(1),
        // Four years.
        longest_leap: Some(12),
        kep_site: Some("https://kep.k8s.io/"),
        feature_list_exact_from: Some(Minor::new(1, 31)),
        metric_list_current_from: Some(Minor::new(1, 37)),
        releases_locked_before_removal: Some(3),
        hides_deprecated_metrics: true,
        unlisted_metrics: include_str!("../../data/unlisted-metrics.csv"),
        unlisted_gates: include_str!("../../data/unlisted-gates.csv"),
    };

    /// Nothing is assumed of a project that a user imports.
    pub const OTHER: Self = Self {
        kinds: &[Kind::Gate, Kind::Metric],
        has_start_up_settings: false,
        clusters_tell_version: false,
        only_major: None,
        longest_leap: None,
        kep_site: None,
        feature_list_exact_from: None,
        metric_list_current_from: None,
        releases_locked_before_removal: None,
        hides_deprecated_metrics: false,
        unlisted_metrics: "",
        unlisted_gates: "",
    };

    pub fn would_list_gate(&self, name: &str) -> bool {
        !self.unlisted_gates.lines().skip(1).any(|line| line.split(',').next() == Some(name))
    }
}
