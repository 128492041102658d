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
            "Read the note of #",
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
