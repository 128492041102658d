//! Where kubernetes/kubernetes keeps its generated lists, and from when they can be trusted.

use super::Minor;

/// The feature list's rows for earlier releases were written afterwards, for emulation.
pub const FEATURE_LIST_EXACT_FROM: Minor = Minor::new(1, 31);
/// Before this release, upstream did not check that a branch's metric list was regenerated.
pub const METRIC_LIST_CURRENT_FROM: Minor = Minor::new(1, 37);
/// Upstream keeps a locked gate for this many releases, so that they can still be emulated.
pub const RELEASES_LOCKED_BEFORE_REMOVAL: u16 = 3;

pub const FEATURE_LIST: &str = "test/compatibility_lifecycle/reference/versioned_feature_list.yaml";

/// The list moved in 2026; the newer place is first.
pub const METRIC_LISTS: [&str; 2] = [
    "hack/tools/instrumentation/documentation/documentation-list.yaml",
    "test/instrumentation/documentation/documentation-list.yaml",
];

pub const API_SERVER: &str = "kube-apiserver";
pub const KUBEADM: &str = "kubeadm";
pub const COMPONENTS: [&str; 5] =
    [API_SERVER, "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy"];
