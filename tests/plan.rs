//! `gates plan`.

use crate::common::{Sandbox, assert_has, with_sample_sources};
use serde_json::{Value, json};

const KUBELET: &str = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nfeatureGates:\n  DynamicResourceAllocation: false\n  CPUManager: true\n";

#[test]
fn each_error_comes_once_at_the_hop_that_it_breaks() {
    let sandbox = Sandbox::new();
    let run = sandbox
        .write("kubelet.yaml", KUBELET)
        .run(&["plan", "--from", "1.31", "--to", "1.36", "kubelet.yaml", "-o", "json"])
        .exits(1);
    let plan: Value = serde_json::from_str(&run.stdout).unwrap();
    let errors = |hop: &Value| -> Vec<Value> {
        hop["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["severity"] == "error")
            .map(|it| it["name"].clone())
            .collect()
    };
    let by_hop: Vec<_> = plan["hops"].as_array().unwrap().iter().map(errors).collect();
    assert_eq!(json!(by_hop), json!([[], ["CPUManager"], [], ["DynamicResourceAllocation"], []]));
}

#[test]
fn a_flip_says_until_when_one_can_opt_out() {
    let output = Sandbox::new().ok(&["plan", "--from", "1.33", "--to", "1.34"]);
    assert_has(
        &output,
        &[
            "Released: 2025-08-27. End of life: 2026-10-27.",
            "DynamicResourceAllocation=false, through v1.34 and no later",
            "The kubelet rejects a static Pod",
        ],
    );
}

#[test]
fn the_markdown_is_a_checklist() {
    let output =
        with_sample_sources().ok(&["plan", "--from", "1.30", "--to", "1.31", "-o", "markdown"]);
    let expected = [
        "## v1.30 to v1.31",
        "- [ ] WidgetCache turns on; opt out with WidgetCache=false, through v1.31 at least; from v1.31, these must go off too: WidgetPrefetch (verified)",
        "- [ ] GadgetSync removed; the feature stays (verified) <https://github.com/kubernetes/kubernetes/pull/312>",
        "- [ ] kubelet_widget_count removed; use kubelet_widgets_total",
    ];
    assert_has(&output, &expected);
}

#[test]
fn an_imported_action_shows_its_text() {
    let tasks = with_sample_sources()
        .cells(&["plan", "--from", "1.29", "--to", "1.30"], &["section", "task"]);
    assert_eq!(
        tasks.last().unwrap(),
        "Action required Move widget caches to the new folder before you upgrade."
    );
}

#[test]
fn backward_and_equal_versions_get_a_message() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.fails(&["plan", "--from", "1.34", "--to", "1.33"]),
        &["v1.34 is newer than --to v1.33"],
    );
    assert_has(&sandbox.ok(&["plan", "--from", "1.34.3", "--to", "1.34.3"]), &["Nothing to plan"]);
}

#[test]
fn a_brief_ticket_puts_what_breaks_first_and_the_plain_flips_last() {
    let sandbox = Sandbox::new();
    let plan = ["plan", "--brief", "--from", "1.34", "--to", "1.35", "kubelet.yaml"];
    let ticket = sandbox.write("kubelet.yaml", KUBELET).run(&plan).exits(1).stdout;
    let order = [
        "This hop breaks (1)",
        "`DynamicResourceAllocation`",
        "Broken already (1)",
        "`CPUManager`",
        "refuses to start on a node with cgroup v1",
        "Defaults that flip",
        "ates that turn on (",
    ];
    assert_has(&ticket, &order);
    assert!(order.map(|part| ticket.find(part)).is_sorted(), "{ticket}");
}

#[test]
fn a_brief_hop_with_no_finding_fits_in_45_lines() {
    for minor in 29..=37 {
        let (from, to) = (format!("1.{}", minor - 1), format!("1.{minor}"));
        let ticket =
            Sandbox::new().ok(&["plan", "--brief", "--from", &from, "--to", &to, "-o", "markdown"]);
        assert!(ticket.lines().count() <= 45 && !ticket.contains("Read the note"), "{ticket}");
    }
}

#[test]
fn clusters_with_the_same_items_share_a_brief_ticket() {
    let sandbox = Sandbox::new();
    let cluster = |name: &str| {
        format!("[[cluster]]\nname = \"{name}\"\nversion = \"1.34\"\npaths = [\"{name}\"]\n")
    };
    sandbox.write("gates.toml", ["a", "b", "c"].map(cluster).concat());
    sandbox.write("a/k.yaml", KUBELET).write("b/k.yaml", KUBELET).write("c/k.yaml", "a: b\n");
    let tickets = sandbox.run(&["plan", "--brief"]).exits(1).stdout;
    assert_has(&tickets, &["Upgrade a, b from", "a/k.yaml:4", "b/k.yaml:4", "Upgrade c from"]);
}

#[test]
fn a_note_warns_only_on_the_way_and_only_of_the_value_that_it_concerns() {
    let warned = |text: &str, from: &str, to: &str| {
        let check = ["check", "a", "--from", from, "--to", to];
        Sandbox::new().write("a", text).run(&check).stdout.contains("[release-note]")
    };
    assert!(warned("kube-proxy --proxy-mode=ipvs\n", "1.34", "1.35"));
    for installers_key in [
        "kube_proxy_mode: ipvs\n",
        "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nnetworking: {kubeProxyMode: ipvs}\n",
        "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nspec: {kubeProxy: {proxyMode: ipvs}}\n",
    ] {
        assert!(warned(installers_key, "1.34", "1.35"), "{installers_key}");
    }
    assert!(!warned("kube-proxy --proxy-mode=ipvs\n", "1.33", "1.34"));
    assert!(!warned("kube-proxy --proxy-mode=nftables\n", "1.34", "1.35"));
    assert!(!warned("kubelet --pod-infra-container-image=pause\n", "1.34", "1.35"));
    let query = "expr: kubelet_volume_stats_used_bytes > 0\n";
    assert_eq!(
        ["1.34.1", "1.34.2", "1.34"].map(|to| warned(query, "1.33", to)),
        [true, false, false]
    );
}
