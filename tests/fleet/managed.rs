//! `managed = true`: no advice sets what only the provider can.

use crate::checking::folder;
use crate::common::{Sandbox, assert_has};

const ASSUMPTION: &str = "its gates are assumed to be upstream's defaults";

fn hosted_and_own() -> Sandbox {
    let cluster = |name: &str, managed: bool| {
        format!(
            "[[cluster]]\nname = '{name}'\nversion = '1.33'\npaths = ['.']\nmanaged = {managed}\n"
        )
    };
    let config = cluster("hosted", true) + &cluster("own", false);
    let server = "kube-apiserver --feature-gates=MutatingAdmissionPolicy=true\n";
    folder(&[("gates.toml", &config), ("server.sh", server)])
}

#[test]
fn check_leaves_the_control_plane_to_the_provider() {
    let root = hosted_and_own();
    let [hosted, own] = ["hosted", "own"].map(|name| root.run(&["check", "--only", name]).stdout);
    assert_has(&hosted, &[ASSUMPTION, "only the provider can change that"]);
    let advice = "=true` to --runtime-config";
    assert!(own.contains(advice) && !hosted.contains(advice) && !own.contains(ASSUMPTION));
}

#[test]
fn a_plan_offers_only_the_opt_outs_of_nodes() {
    let root = hosted_and_own();
    let [hosted, own] = ["hosted", "own"].map(|name| root.run(&["plan", "--only", name]).stdout);
    assert_has(&hosted, &[ASSUMPTION, "WatchList turns on", "opt out with KubeletPSI=false"]);
    for advice in ["opt out with WatchList=false", "(kubeadm) turns on", "change --runtime-config"]
    {
        assert!(own.contains(advice) && !hosted.contains(advice), "{advice}");
    }
}
