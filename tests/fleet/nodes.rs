//! Node pools from Cluster API's objects.

use super::errors;
use crate::checking::{check, folder};
use crate::common::{Sandbox, assert_has};

/// A control plane, and a pool whose kubelets have this gate.
fn cluster(control_plane: &str, pool: &str, gate: &str) -> Sandbox {
    let objects = format!(
        "kind: KubeadmControlPlane\nspec: {{version: v{control_plane}}}\n---\n\
         kind: MachineDeployment\nmetadata: {{name: gpu}}\nspec:\n  template:\n    spec:\n      \
         version: v{pool}\n      bootstrap: {{configRef: {{kind: KubeadmConfigTemplate, name: own}}}}\n"
    );
    let template = format!(
        "apiVersion: bootstrap.cluster.x-k8s.io/v1beta1\nkind: KubeadmConfigTemplate\n\
         metadata: {{name: own}}\nspec:\n  template:\n    spec:\n      joinConfiguration:\n        \
         nodeRegistration:\n          kubeletExtraArgs: {{feature-gates: {gate}}}\n"
    );
    folder(&[("cluster.yaml", &objects), ("pool.yaml", &template)])
}

#[test]
fn the_skew_is_upstreams() {
    for (control_plane, pool, arguments, is_refused) in [
        ("1.33.1", "1.31.0", ".", false),
        ("1.33.1", "1.30.9", ".", true),
        ("1.33.1", "1.34.0", ".", true),
        ("1.34.1", "1.34.0", ". --from 1.33 --to 1.34", false),
        ("1.34.1", "1.34.0", ". --to 1.33", true),
        ("1.26.1", "1.24.0", ".", true),
        ("1.27.1", "1.25.0", ".", false),
    ] {
        let root = cluster(control_plane, pool, "GracefulNodeShutdown=true");
        let found = errors(&check(root.path(""), &format!("{arguments} -o json")));
        assert_eq!(found == [". gpu"], is_refused, "{control_plane} {pool}: {found:?}");
    }
}

#[test]
fn a_plan_names_each_hop_at_which_a_pool_must_move() {
    let root = cluster("1.30.1", "1.28.0", "GracefulNodeShutdown=true");
    let plan = root.run(&["plan", ".", "--to", "1.35", "-o", "json"]).exits(1).json();
    let hops = plan["hops"].as_array().unwrap().iter();
    let moves = hops.filter(|hop| hop["findings"].to_string().contains("version-skew"));
    assert_eq!(Vec::from_iter(moves.map(|hop| &hop["to"])), ["v1.32", "v1.35"]);
}

#[test]
fn a_kubelets_settings_are_judged_at_its_pools_version() {
    let root = cluster("1.34.1", "1.32.0", "KubeletPSI=true");
    root.write("shared.sh", "kubelet --feature-gates=ReduceDefaultCrashLoopBackOffDecay=true\n");
    root.write("server.sh", "kube-apiserver --feature-gates=HPAConfigurableTolerance=true\n");
    let run = check(root.path(""), ". -o json");
    assert_eq!(errors(&run), [". KubeletPSI"]);
    assert_eq!(Vec::from_iter(run.names("warning")), ["ReduceDefaultCrashLoopBackOffDecay"]);
    assert_has(&run.stdout, &["node pool gpu runs v1.32.0: "]);
}

#[test]
fn a_fix_leaves_what_an_older_pool_needs() {
    let root = cluster("1.31.1", "1.29.0", "NodeSwap=true");
    check(root.path(""), ". --to 1.34 --fix");
    assert_has(&std::fs::read_to_string(root.path("pool.yaml")).unwrap(), &["NodeSwap=true"]);
}

#[test]
fn a_pool_that_states_its_version_twice_is_one_pool() {
    let eksctl = "kind: ClusterConfig\nmetadata: {name: eks, version: '1.33'}\n\
                  managedNodeGroups:\n- {name: old, version: '1.30', releaseVersion: 1.30.4-1}\n";
    assert_eq!(errors(&check(folder(&[("a.yaml", eksctl)]).path(""), ". -o json")), [". old"]);
}
