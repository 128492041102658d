//! What is said of a release that the data knows only in part.

use serde_json::json;

use crate::common::{Sandbox, assert_has, changelog};
use crate::mirror::upstream::{Upstream, list_path, listed};

const KUBEADM: &str = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\napiServer:\n  extraArgs:\n  - {name: enable-admission-plugins, value: NodeRestriction}\n";

/// A sandbox that knows the release after the built-in ones from these notes alone, with the
/// newest built-in release and that one.
fn with_next_release(notes: &[&str]) -> (Sandbox, String, String) {
    let sandbox = Sandbox::new();
    let old = sandbox.cells(&["sources"], &["version"]).pop().unwrap();
    let new = format!("v1.{}", old["v1.".len()..].parse::<u16>().unwrap() + 1);
    sandbox.write("log.md", changelog(&format!("{new}.0"), notes)).ok(&["import", "log.md"]);
    (sandbox, old, new)
}

#[test]
fn names_with_no_table_at_the_target_are_listed_and_never_called_checked() {
    let (sandbox, old, new) = with_next_release(&["Tidied up."]);
    sandbox.write("in/kubeadm.yaml", KUBEADM);
    let known = sandbox.ok(&["check", "in", "--to", &old, "--fail-on-unread"]);
    assert_has(&known, &["Checked: flags, admission plugins, API versions."]);

    let check = ["check", "in", "--from", &old, "--to", &new];
    let text = sandbox.ok(&check);
    assert_has(&text, &["no full table of kubeadm's API versions", "3 names unverified"]);
    assert!(!text.contains("Checked:"), "{text}");
    assert_eq!(
        sandbox.json(&check)["unverified"][1],
        json!({"cluster": "default", "version": new, "kind": "admission-plugin",
            "component": "kube-apiserver", "names": ["NodeRestriction"]})
    );
    sandbox.run(&[&check[..], &["--fail-on-unread"]].concat()).exits(1);

    let ticket = sandbox.ok(&["plan", "in", "--from", &old, "--to", &new]);
    assert_has(&ticket, &["Unverified:", "kubeadm.k8s.io/v1beta4"]);
    assert!(!ticket.contains("Nothing in the given files"), "{ticket}");
    let sheet = sandbox.run(&["plan", "in", "--from", &old, "--to", &new, "-o", "csv"]);
    assert_has(&sheet.stderr, &["unverified: "]);
}

#[test]
fn a_note_alone_removes_a_configuration_version() {
    let (sandbox, old, new) = with_next_release(&["kubeadm: dropped the `v1beta4` API."]);
    let run =
        sandbox.write("in/a.yaml", KUBEADM).run(&["check", "in", "--from", &old, "--to", &new]);
    assert_has(&run.exits(1).stdout, &[&format!("`kubeadm.k8s.io/v1beta4` was removed in {new}")]);
}

#[test]
fn a_list_removes_what_the_last_table_had_but_for_what_lists_never_hold() {
    let (sandbox, _, new) = with_next_release(&["Tidied up."]);
    sandbox.write("list.yaml", listed("AnyOther", "Beta", &new[1..]));
    let import = sandbox.run(&["import", "list.yaml", "--release", &new]).exits(0);
    assert_has(&import.stderr, &["cut short or filtered"]);
    sandbox.write("in/kubelet", "kubelet --feature-gates=NodeSwap=true,WatchListClient=true\n");
    let report = sandbox.run(&["check", "in", "--to", &new, "-o", "json"]).exits(1);
    assert_eq!(Vec::from_iter(report.names("error")), ["NodeSwap"]);
    assert_eq!(report.json()["unverified"][0]["names"], json!(["WatchListClient"]));
}

#[test]
fn a_release_known_from_notes_alone_is_not_said_to_have_a_gate() {
    let (sandbox, _, new) = with_next_release(&["Tidied up."]);
    let history = sandbox.ok(&["history", "NodeSwap"]);
    assert_has(&history, &["can be removed from"]);
    assert!(!history.contains(&format!("{new} still has it")), "{history}");
}

#[test]
fn a_release_past_the_data_points_to_the_outlook() {
    assert_has(
        &Sandbox::new().fails(&["plan", "--from", "1.36", "--to", "1.49"]),
        &["can go next"],
    );
}

#[test]
fn sync_takes_dependencies_and_nothing_else_from_the_feature_table() {
    let (upstream, sandbox) = (Upstream::start(), Sandbox::new());
    let table = "| Feature | Enabled | Locked | Dependencies | Links |\n|-|-|-|-|-|\n\
        | WidgetCache | | yes | GadgetSync, NodeSwap<br>KubeletPSI | [code](x) |\n";
    let path = list_path(&upstream.new).replace("versioned_feature_list.yaml", "feature_list.md");
    upstream.mirror.put(&path, table);
    upstream.sync(&sandbox).exits(0);
    assert_has(&sandbox.ok(&["history", "WidgetCache"]), &["GadgetSync, KubeletPSI, NodeSwap"]);
    assert_eq!(
        sandbox.cells(&["list", "WidgetCache", "--at", &upstream.new], &["locked"]),
        ["false"]
    );
}

#[test]
fn a_branchs_dependencies_replace_the_built_in_ones_and_do_not_show_a_release_to_be_out() {
    let (sandbox, old, new) = with_next_release(&["Tidied up."]);
    let table = "| Feature | Dependencies | Links |\n|-|-|-|\n| NodeSwap | KubeletPSI | |\n";
    assert_has(&sandbox.write("gates.md", table).fails(&["import", "gates.md"]), &["--release"]);
    let needs = "ClusterTrustBundle";
    let requires = || sandbox.json(&["history", "ClusterTrustBundleProjection"]).to_string();
    let (with, without) = (format!(r#""requires":["{needs}"]"#), r#""requires":[]"#);
    assert_has(&requires(), &[&with]);
    sandbox.ok(&["import", "gates.md", "--release", &old]);
    assert_has(&requires(), &[without]);

    sandbox.ok(&["sources", "--forget", &format!("changelog:{new}.0")]);
    sandbox.write("rc.md", changelog(&format!("{new}.0-rc.1"), &["Tidied up."]));
    assert_has(
        &sandbox.ok(&["import", "rc.md", "gates.md", "--release", &new]),
        &["(pre-release)"],
    );
}

#[test]
fn a_note_that_has_no_built_in_line_shows_its_own_text_in_the_ticket() {
    let (sandbox, old, new) = with_next_release(&["ACTION-REQUIRED: Oil the widgets first."]);
    let ticket = sandbox.ok(&["plan", "--from", &old, "--to", &new, "--brief"]);
    assert_has(&ticket, &["Hazards of this release", "Oil the widgets first."]);
}

#[test]
fn a_deprecated_configuration_version_names_the_way_to_migrate() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", "apiVersion: kubeadm.k8s.io/v1beta3\nkind: InitConfiguration\n");
    let text = sandbox.ok(&["check", "a.yaml", "--to", "1.33"]);
    assert_has(&text, &["deprecated since v1.31", "removed in v1.37", "`kubeadm config migrate`"]);
    assert!(!sandbox.ok(&["check", "a.yaml", "--to", "1.30"]).contains("is deprecated"));
}

#[test]
fn one_problem_in_many_places_shows_a_few_and_counts_the_rest() {
    let sandbox = Sandbox::new();
    for number in 0..30 {
        sandbox.write(&format!("in/{number}.sh"), "kubelet --feature-gates=CPUManager=true\n");
    }
    for command in ["check", "plan"] {
        let run = sandbox.run(&[command, "in", "--from", "1.32", "--to", "1.33"]).exits(1);
        assert_eq!(run.stdout.matches(".sh:1").count(), 5, "{}", run.stdout);
        assert_has(&run.stdout, &["and 25 more"]);
    }
}
