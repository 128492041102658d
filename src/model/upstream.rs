//! Where kubernetes/kubernetes keeps its generated lists, and what its programs are called.

pub const FEATURE_LIST: &str = "test/compatibility_lifecycle/reference/versioned_feature_list.yaml";
pub const DEPENDENCY_LIST: &str = "test/compatibility_lifecycle/reference/feature_list.md";

/// The list moved in 2026; the newer place is first.
pub const METRIC_LISTS: [&str; 2] = [
    "hack/tools/instrumentation/documentation/documentation-list.yaml",
    "test/instrumentation/documentation/documentation-list.yaml",
];

pub const API_SERVER: &str = "kube-apiserver";
pub const KUBEADM: &str = "kubeadm";
pub const COMPONENTS: [&str; 5] =
    [API_SERVER, "kube-controller-manager", "kube-scheduler", "kubelet", "kube-proxy"];
