//! When to make a change, and what is said to be safe.

use crate::checking::{check, folder};
use crate::common::{Sandbox, assert_has};
use serde_json::Value;

fn about(files: &[(&str, &str)], arguments: &str, name: &str) -> Vec<Value> {
    let json = check(folder(files).path(""), &format!("{arguments} -o json")).json();
    json["findings"].as_array().unwrap().iter().filter(|it| it["name"] == name).cloned().collect()
}

fn is_called_safe(finding: &Value) -> bool {
    finding["fix"].as_str().unwrap().contains("safe")
}

#[test]
fn a_deletion_waits_for_the_version_that_makes_it_harmless() {
    for (gates, versions, when, safe) in [
        ("ReadWriteOncePod=true", "--from 1.30 --to 1.31", "before", true),
        ("MutatingAdmissionPolicy=true", "--from 1.35 --to 1.36", "after", false),
        ("MutatingAdmissionPolicy=true", "--to 1.36", "after", false),
        ("MutatingAdmissionPolicy=true", "--from 1.36 --to 1.37", "before", true),
        ("ValidatingAdmissionPolicy=true", "--from 1.29 --to 1.32", "with", false),
        ("NodeSwap=false", "--from 1.33 --to 1.34", "with", false),
        ("NodeSwap=false", "--from 1.34 --to 1.35", "before", false),
        ("NodeSwap=true", "--from 1.33 --to 1.34", "before", true),
        ("NodeSwap=true,AllBeta=false", "--from 1.33 --to 1.34", "after", false),
        ("NodeSwap=false,NodeSwap=true", "--from 1.33 --to 1.34", "after", false),
        ("SizeBasedListCostEstimate=false", "--from 1.34 --to 1.33", "with", false),
    ] {
        let name = gates.split('=').next().unwrap();
        let line = format!("kube-apiserver --feature-gates={gates}");
        let found = about(&[("a.sh", &line)], &format!(". {versions}"), name);
        let last = found.last().map(|it| (it["when"].as_str().unwrap(), is_called_safe(it)));
        assert_eq!(last.unwrap_or_default(), (when, safe), "{gates} {versions}");
    }
}

#[test]
fn nothing_is_safe_that_holds_back_another_list() {
    let files = [
        ("kubelet.sh", "kubelet --feature-gates=NodeSwap=true"),
        ("config.yaml", "kind: KubeletConfiguration\nfeatureGates: {NodeSwap: false}"),
    ];
    let found = about(&files, ". --from 1.33 --to 1.34", "NodeSwap");
    assert!(found.len() == 2 && !found.iter().any(is_called_safe), "{found:?}");
}

#[test]
fn nothing_is_safe_that_another_cluster_still_needs() {
    let config = "[[cluster]]\nname = 'old'\nversion = '1.34'\npaths = ['a.sh']\n\
                  [[cluster]]\nname = 'new'\nversion = '1.36'\npaths = ['a.sh']\n";
    let line = "kube-apiserver --feature-gates=MutatingAdmissionPolicy=true";
    let found =
        about(&[("gates.toml", config), ("a.sh", line)], "--only new", "MutatingAdmissionPolicy");
    let found = found.iter().find(|it| it["rule"] == "ga-gate").unwrap();
    assert!(!is_called_safe(found));
    assert_has(found["fix"].as_str().unwrap(), &["old reads this file too"]);
}

#[test]
fn a_full_tag_means_that_patch() {
    let root = folder(&[("a.sh", "kubelet --v=2")]);
    let flips = |versions: &str| check(root.path(""), &format!(". {versions}")).stdout;
    assert_has(&flips("--from 1.35.3 --to 1.35.4"), &["turned off: MaxUnavailableStatefulSet"]);
    assert_has(&flips("--from 1.35.4 --to 1.35.3"), &["turned on: MaxUnavailableStatefulSet"]);
    assert_has(
        &root.ok(&["plan", "--from", "1.35.3", "--to", "1.35.4"]),
        &["MaxUnavailableStatefulSet turns off"],
    );
}

#[test]
fn a_gate_that_only_one_of_its_components_has_is_a_warning() {
    let server = "kube-apiserver --feature-gates=UserNamespacesSupport=true";
    let warns = |kubelet: &str| {
        !about(&[("a.sh", server), ("b.sh", kubelet)], ". --to 1.31", "UserNamespacesSupport")
            .is_empty()
    };
    assert!(warns("kubelet --feature-gates=MemoryQoS=true"));
    assert!(warns("kubelet --max-pods=50"));
    assert!(!warns("kubelet --feature-gates=UserNamespacesSupport=true"));
    assert!(!warns("kubelet --feature-gates=AllBeta=true"));
    assert!(!warns("kubelet --feature-gates=MemoryQoS=true,$MORE"));
    assert!(!warns("echo nothing of the kubelet"));
}

#[test]
fn kubeadm_reads_its_last_flag_and_enforces_no_lock() {
    let errors = |flags: &str| {
        let root = folder(&[("a.sh", &format!("kubeadm init {flags}"))]);
        check(root.path(""), ". --to 1.34 -o json").names("error").len()
    };
    assert_eq!(errors("--feature-gates=WaitForAllControlPlaneComponents=false"), 0);
    assert_eq!(errors("--feature-gates=Nope=true --feature-gates=RootlessControlPlane=true"), 0);
    assert_eq!(errors("--feature-gates=RootlessControlPlane=true --feature-gates=Nope=true"), 1);
}

#[test]
fn an_unclear_owner_adds_a_doubt_and_drops_no_warning() {
    let found = about(&[("a.env", "X_FEATURE_GATES=NodeSwap=true")], ". --to 1.34", "NodeSwap");
    assert!(found[0]["severity"] == "warning" && found[0]["doubt"].is_string());
    assert!(!is_called_safe(&found[0]));
}

#[test]
fn a_query_that_uses_the_new_labels_draws_no_warning() {
    let name = "etcd_request_duration_seconds";
    let count = |labels: &str| {
        let rule = format!("expr: rate({name}_count{{{labels}}}[5m])");
        about(&[("a.yaml", &rule)], ". --from 1.33 --to 1.34", name).len()
    };
    assert_eq!([count("type=\"a\""), count("operation=\"get\",resource=\"pods\"")], [1, 0]);
}

#[test]
fn a_rollback_is_not_called_an_upgrade() {
    let sandbox = Sandbox::new();
    sandbox.write("start.sh", "kube-apiserver --feature-gates=RelaxedDNSSearchValidation=false\n");
    sandbox.write("rules.yaml", "expr: apiserver_resource_objects > 1\n");
    for format in ["table", "json", "github"] {
        let run = sandbox.run(&["check", ".", "--from", "1.34", "--to", "1.31", "-o", format]);
        let output = run.exits(1).stdout;
        assert!(output.contains("rollback") && !output.contains("upgrade"), "{output}");
    }
}
