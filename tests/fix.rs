//! `gates check --fix` and `--diff`.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::checking::{check, folder};
use crate::common::{BINARY, Run, Sandbox, assert_has};

const DEAD: &str = "kubelet --feature-gates=CPUManager=true,MemoryQoS=true\n";
const MENDED: &str = "kubelet --feature-gates=MemoryQoS=true\n";
const HOP: &str = ". --from 1.32 --to 1.33";

fn read(root: &Sandbox, name: &str) -> String {
    fs::read_to_string(root.path(name)).unwrap()
}

/// One file after a run, which a second run must leave as it is.
#[track_caller]
fn fixed(name: &str, text: &str, arguments: &str) -> (String, Run) {
    let root = folder(&[(name, text)]);
    let run = check(root.path(""), arguments);
    let after = read(&root, name);
    check(root.path(""), arguments);
    assert_eq!(read(&root, name), after, "the second run changed it");
    (after, run)
}

#[test]
fn a_safe_fix_is_made_and_the_exit_code_is_that_of_what_is_left() {
    let root = folder(&[("a.sh", DEAD)]);
    assert_has(&check(root.path(""), HOP).exits(1).stdout, &["1 finding can be fixed with --fix."]);
    let run = check(root.path(""), &format!("{HOP} --fix")).exits(0);
    assert_has(&run.stdout, &["fixed: a.sh:1: `CPUManager` deleted", "Fixed 1 finding in 1 file."]);
    assert_eq!(read(&root, "a.sh"), MENDED);
}

#[test]
fn a_fix_that_changes_behaviour_waits_to_be_asked_for_and_says_how() {
    let (text, hop) =
        ("kubelet --v=2 --feature-gates=NodeSwap=false\n", ". --from 1.33 --to 1.34 --fix");
    let (after, run) = fixed("a.sh", text, hop);
    assert_eq!(after, text);
    assert_has(&run.exits(1).stdout, &["1 finding can be fixed with --fix --unsafe-fixes."]);
    let (after, run) = fixed("a.sh", text, &format!("{hop} --unsafe-fixes"));
    assert_eq!(after, "kubelet --v=2\n");
    assert_has(&run.exits(0).stdout, &["changes behaviour: the gate goes from false to true"]);
}

#[test]
fn a_fix_for_after_the_upgrade_is_made_only_then() {
    let text = "kube-apiserver --v=2 --feature-gates=MutatingAdmissionPolicy=true \
        --runtime-config=admissionregistration.k8s.io/v1beta1=true\n";
    let (after, run) = fixed("a.sh", text, ". --from 1.35 --to 1.36 --fix --unsafe-fixes");
    assert_eq!(after, text);
    assert_has(&run.stdout, &["not fixed: a.sh:1", "after the upgrade"]);
    let (after, _) = fixed("a.sh", text, ". --from 1.36 --to 1.36 --fix");
    assert!(!after.contains("feature-gates"), "{after}");
}

#[test]
fn a_shared_file_must_be_safe_for_every_cluster_that_reads_it() {
    let config = "[[cluster]]\nname = 'new'\nversion = '1.33'\npaths = ['base']\n\
        [[cluster]]\nname = 'old'\nversion = '1.28'\npaths = ['base']\n";
    let text = "kubelet --v=2 --feature-gates=SidecarContainers=true\n";
    for arguments in ["--fix", "--fix --only new"] {
        let root = folder(&[("gates.toml", config), ("base/a.sh", text)]);
        assert_has(&check(root.path(""), arguments).stdout, &["old reads this file too"]);
        assert_eq!(read(&root, "base/a.sh"), text);
    }
}

#[test]
fn other_clusters_count_for_every_kind_of_name_and_however_their_version_is_known() {
    let declares = |version: &str| {
        format!(
            "apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nkubernetesVersion: v{version}.0\n"
        )
    };
    let config = "[[cluster]]\nname = 'new'\npaths = ['base', 'new']\n\
        [[cluster]]\nname = 'old'\npaths = ['base', 'old']\n";
    for (text, old, new) in [
        ("kubelet --v=2 --feature-gates=SidecarContainers=true\n", "1.28", "1.33"),
        ("kubelet --v=2 --keep-terminated-pod-volumes=true\n", "1.27", "1.33"),
        (
            "kube-apiserver --enable-admission-plugins=NodeRestriction,PodSecurityPolicy\n",
            "1.21",
            "1.26",
        ),
        ("kube-apiserver --v=2 --runtime-config=resource.k8s.io/v1alpha2=true\n", "1.29", "1.34"),
    ] {
        let (old, new) = (declares(old), declares(new));
        let files = [("base/a.sh", text), ("new/k.yaml", &new), ("old/k.yaml", &old)];
        for arguments in [". --fix", "--fix", "--fix --only new"] {
            let root = folder(&files);
            if !arguments.starts_with('.') {
                root.write("gates.toml", config);
            }
            check(root.path(""), arguments);
            assert_eq!(read(&root, "base/a.sh"), text, "{arguments}");
        }
        let alone = folder(&files[..2]);
        check(alone.path(""), ". --fix");
        assert_ne!(read(&alone, "base/a.sh"), text);
    }
}

#[test]
fn a_declared_version_behind_from_still_counts() {
    let text = "kubelet --v=2 --keep-terminated-pod-volumes=true\n";
    let declared = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nkubernetesVersion: v1.29.0\n";
    let root = folder(&[("a.sh", text), ("kubeadm.yaml", declared)]);
    assert_has(&check(root.path(""), &format!("{HOP} --fix")).stdout, &["and not before"]);
    assert_eq!(read(&root, "a.sh"), text);
}

#[test]
fn a_plugin_stays_while_the_running_version_is_not_known() {
    let text = "kube-apiserver --enable-admission-plugins=NodeRestriction,PodSecurityPolicy\n";
    let (after, run) = fixed("a.sh", text, ". --to 1.33 --fix");
    assert_eq!(after, text);
    assert_has(&run.stdout, &["give --from"]);
}

#[test]
fn a_gate_stays_where_a_switch_or_a_variable_may_take_over() {
    let all_off = "kind: KubeletConfiguration\nfeatureGates:\n  AllBeta: false\n";
    for (flags, config) in [
        ("--feature-gates=SidecarContainers=true", all_off),
        ("--feature-gates=$MORE,SidecarContainers=true", ""),
        ("--feature-gates=SidecarContainers=false --feature-gates=SidecarContainers=false", ""),
    ] {
        let root = folder(&[("a.sh", &format!("kubelet {flags}\n")), ("kubelet.yaml", config)]);
        check(root.path(""), &format!("{HOP} --fix"));
        assert_has(&read(&root, "a.sh"), &["SidecarContainers"]);
    }
}

#[test]
fn nothing_is_safe_that_another_layer_or_an_older_pool_may_feel() {
    let gates = |value: bool| {
        format!("kubelet:\n  featureGates: {{SidecarContainers: {value}, MemoryQoS: true}}\n")
    };
    let object = |kind: &str, spec: &str| {
        format!("apiVersion: cluster.x-k8s.io/v1beta2\nkind: {kind}\nspec: {spec}\n---\n")
    };
    let pools = object("KubeadmControlPlane", "{version: v1.34.3}")
        + &object("MachineDeployment", "{template: {spec: {version: v1.31.9}}}");
    for (name, text, other, arguments) in [
        ("values-prod.yaml", &*gates(true), &*gates(false), HOP),
        (
            "kubelet.env",
            "KUBELET_ARGS='--feature-gates=SidecarContainers=true,MemoryQoS=true'\n",
            "command: [kubelet, --feature-gates=AllBeta=false]\n",
            HOP,
        ),
        ("a.sh", "kubelet --v=2 --register-schedulable=false\n", &pools, ". --from 1.34 --to 1.35"),
    ] {
        for (other, is_fixed) in [(other, false), ("", true)] {
            let root = folder(&[(name, text), ("values.yaml", other)]);
            check(root.path(""), &format!("{arguments} --fix"));
            assert_eq!(read(&root, name) != text, is_fixed, "{name}");
        }
    }
}

#[test]
fn a_killed_run_leaves_the_old_file_and_no_other() {
    let text = format!("{DEAD}{}", "# padding\n".repeat(1000));
    let root = folder(&[("in/a.sh", &text)]);
    let script = format!("cd in; ulimit -f 1; exec \"$0\" check {HOP} --fix");
    assert_eq!(Run::of(root.program("sh").args(["-c", &script, BINARY])).code, None);
    assert_eq!(read(&root, "in/a.sh"), text);
    if cfg!(target_os = "linux") {
        assert_eq!(fs::read_dir(root.path("in")).unwrap().count(), 1);
    }
}

#[test]
fn a_hard_link_is_not_split() {
    let root = folder(&[("a.sh", DEAD)]);
    fs::hard_link(root.path("a.sh"), root.path("b.sh")).unwrap();
    assert_has(&check(root.path(""), "a.sh --to 1.33 --fix").exits(1).stdout, &["hard link"]);
    assert_eq!(read(&root, "a.sh"), DEAD);
}

#[test]
fn a_run_that_would_refuse_fix_does_not_offer_it() {
    let root = folder(&[("a.sh", DEAD)]);
    let script = "exec \"$0\" check - --to 1.33 <a.sh";
    let run = Run::of(root.program("sh").args(["-c", script, BINARY])).exits(1);
    assert!(!run.stdout.contains("--fix"), "{}", run.stdout);
}

#[test]
fn names_and_values_are_corrected_and_what_is_missing_is_added() {
    let kubelet = |gate: &str| format!("kind: KubeletConfiguration\nfeatureGates:\n  {gate}\n");
    for (before, after, hop) in [
        (kubelet("memoryqos: true"), kubelet("MemoryQoS: true"), "--from 1.32 --to 1.33"),
        (kubelet("MemoryQoS: \"true\""), kubelet("MemoryQoS: true"), "--from 1.32 --to 1.33"),
        (
            "- [kubelet, '--feature-gates=RestartAllContainersOnContainerExits=true']\n".to_owned(),
            "NodeDeclaredFeatures=true,RestartAllContainersOnContainerExits=true".to_owned(),
            "--from 1.35 --to 1.35 --unsafe-fixes",
        ),
    ] {
        assert_has(&fixed("a.yaml", &before, &format!(". {hop} --fix")).0, &[&after]);
    }
}

#[test]
fn a_metric_is_renamed_only_where_the_query_keeps_its_meaning() {
    let rule = |query: &str| format!("groups:\n- rules:\n  - expr: {query}\n");
    let (old, new) = ("etcd_object_counts", "apiserver_storage_objects");
    let (after, _) =
        fixed("a.yaml", &rule(&format!("max({old})")), ". --from 1.22 --to 1.23 --fix");
    assert_eq!(after, rule(&format!("max({new})")));
    let early = ". --from 1.20 --to 1.23 --fix";
    assert_eq!(fixed("a.yaml", &rule(old), early).0, rule(old));
    let (after, _) = fixed("a.yaml", &rule(old), &format!("{early} --unsafe-fixes"));
    assert_eq!(after, rule(&format!("({new} or {old})")));
    let by_label = rule("sum by (resource, kind) (apiserver_storage_objects{group=\"\"})");
    let (after, run) = fixed("a.yaml", &by_label, ". --from 1.36 --to 1.37 --fix --unsafe-fixes");
    assert_eq!(after, by_label);
    assert_has(&run.stdout, &["adds the labels: group"]);
    let part = rule("scheduler_binding_duration_seconds_count");
    let (after, run) = fixed("a.yaml", &part, ". --from 1.23 --to 1.24 --fix --unsafe-fixes");
    assert_eq!(after, part);
    assert_has(&run.stdout, &["it may measure more"]);
    let keep =
        |names: &str| format!("- source_labels: [__name__]\n  regex: up|{names}\n  action: keep\n");
    let (after, _) = fixed("a.yaml", &keep(old), ". --from 1.22 --to 1.23 --fix");
    assert_eq!(after, keep(&format!("{new}|{old}")));
}

#[test]
fn a_files_mode_and_a_link_to_it_stay() {
    let root = folder(&[("real/start.sh", DEAD)]);
    fs::set_permissions(root.path("real/start.sh"), fs::Permissions::from_mode(0o750)).unwrap();
    symlink("real/start.sh", root.path("link.sh")).unwrap();
    check(root.path(""), "link.sh --to 1.33 --fix").exits(0);
    assert!(root.path("link.sh").is_symlink());
    assert_eq!(read(&root, "real/start.sh"), MENDED);
    assert_eq!(fs::metadata(root.path("link.sh")).unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn what_cannot_be_edited_safely_is_left_with_the_reason() {
    let aliased = "kind: KubeletConfiguration\nfeatureGates: &g\n  CPUManager: true\nother: *g\n";
    let encoded = r#"{"source": "data:,kind%3A%20KubeletConfiguration%0AfeatureGates%3A%0A%20%20CPUManager%3A%20true"}"#;
    let guarded = format!("if [ \"$KUBE_VERSION\" = 1.20 ]; then\n  {DEAD}fi\n");
    let cases: [(&str, Vec<u8>, &str); 5] = [
        ("a.sh", [b"# caf\xe9\n", DEAD.as_bytes()].concat(), "UTF-8"),
        ("a.yaml", aliased.into(), "alias"),
        ("a.ign", encoded.into(), "encoded"),
        ("a.sh", guarded.into(), "doubt"),
        ("locked.sh", DEAD.into(), "read-only"),
    ];
    for (name, bytes, reason) in cases {
        let root = folder(&[]);
        root.write(name, &bytes);
        if name == "locked.sh" {
            fs::set_permissions(root.path(name), fs::Permissions::from_mode(0o444)).unwrap();
        }
        let run = check(root.path(""), &format!("{HOP} --fix --unsafe-fixes"));
        let line = run.stdout.lines().find(|line| line.starts_with("not fixed:"));
        assert!(line.is_some_and(|line| line.contains(reason)), "{reason}\n{}", run.stdout);
        assert_eq!(fs::read(root.path(name)).unwrap(), bytes);
    }
}

#[test]
fn an_edit_that_brings_a_new_finding_is_taken_back_alone() {
    let text = format!("expr: etcd_object_counts\nscript: {DEAD}");
    let (after, run) = fixed("a.yaml", &text, ". --from 1.33 --to 1.34 --fix");
    assert_eq!(after, format!("expr: etcd_object_counts\nscript: {MENDED}"));
    assert_has(&run.stdout, &["new finding: metric `apiserver_storage_objects` is deprecated"]);
}

#[test]
fn what_is_no_file_is_refused() {
    let root = folder(&[("a.sh", DEAD)]);
    for (arguments, cause) in [
        ("a.sh - --to 1.33 --fix", "standard input"),
        ("--cluster --kubeconfig absent --to 1.33 --fix", "--cluster"),
        (". --to 1.33 --unsafe-fixes", "--fix or --diff"),
        (". --to 1.33 --diff -o json", "-o"),
    ] {
        assert_has(&check(root.path(""), arguments).exits(2).stderr, &[cause]);
    }
    assert_eq!(read(&root, "a.sh"), DEAD);
}

#[test]
fn git_applies_the_diff_and_gets_what_fix_writes() {
    let coloured = format!("echo '\u{1b}[1m'\r\n{}", DEAD.trim_end());
    let files = [("a b/\"c\".sh", DEAD), ("d.sh", coloured.as_str())];
    let (patched, written) = (folder(&files), folder(&files));
    let diff = check(patched.path(""), &format!("{HOP} --diff")).exits(1).stdout;
    assert_eq!(read(&patched, "d.sh"), coloured);
    patched.write("fixes.patch", diff);
    Run::of(patched.program("git").args(["apply", "fixes.patch"])).exits(0);
    check(written.path(""), &format!("{HOP} --fix")).exits(0);
    for (name, _) in files {
        assert_eq!(read(&patched, name), read(&written, name));
    }
}

#[test]
fn json_and_sarif_carry_the_edits() {
    let root = folder(&[("a.sh", &format!("# é\n{DEAD}"))]);
    let finding = &check(root.path(""), &format!("{HOP} -o json")).json()["findings"][0];
    assert_eq!(finding["applicability"], "safe");
    assert_eq!(
        finding["edits"],
        serde_json::json!([{"start_byte": 29, "end_byte": 45, "line": 2, "column": 25,
            "end_line": 2, "end_column": 41, "text": ""}])
    );
    let sarif = check(root.path(""), &format!("{HOP} -o sarif")).json();
    let change = &sarif["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0];
    assert_eq!(change["artifactLocation"]["uri"], "a.sh");
    assert_eq!(change["replacements"][0]["deletedRegion"]["endColumn"], 41);
}

#[test]
fn files_that_do_not_all_fit_in_memory_are_judged_and_fixed_alike() {
    let sandbox = Sandbox::new();
    let padding = format!("# {}\n", "pad ".repeat(250)).repeat(3000);
    let script =
        |gates: &str| format!("command: kubelet --feature-gates={gates}NodeSwap=true\n{padding}");
    let names = ["a.yml", "b.yml", "c.yml", "d.yml", "e.yml", "f.yml", "g.yml"];
    for name in names {
        sandbox.write(name, script("CPUManager=true,"));
    }
    let run = sandbox.run(&["check", ".", "--from", "1.32", "--to", "1.33", "--fix"]).exits(0);
    assert_has(&run.stdout, &["Fixed 7 findings in 7 files."]);
    for name in names {
        assert!(std::fs::read_to_string(sandbox.path(name)).unwrap() == script(""), "{name}");
    }
}
