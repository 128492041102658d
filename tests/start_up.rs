//! Flags, admission plugins and API versions: their tables, their timelines and their rules.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::checking::{check, folder};
use crate::common::{Sandbox, assert_has, changelog, corpus};

const FLAGS: &str = "release,component,name,status\n\
    v1.40.0,kubelet,spin,current\nv1.40.0,kubelet,weave,current\nv1.40.0,kube-proxy,spin,current\n\
    v1.41.0,kubelet,spin,deprecated\nv1.41.0,kubelet,weave,current\nv1.41.0,kubelet,dye,current\n\
    v1.42.0,kubelet,weave,current\nv1.42.0,kubelet,dye,current\nv1.42.0,kube-proxy,spin,current\n";

fn with_flags() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in/flags.csv", FLAGS);
    sandbox.write("in/notes.md", changelog("v1.43.0", &["kubelet: dropped the `--weave` flag."]));
    sandbox.ok(&["import", "--no-builtin", "in"]);
    sandbox
}

#[test]
fn a_flag_has_one_timeline_for_each_component() {
    let sandbox = with_flags();
    let steps =
        |name| sandbox.cells(&["history", name], &["component", "version", "event", "basis"]);
    assert_eq!(
        steps("spin"),
        ["kubelet v1.41 deprecated verified", "kubelet v1.42 removed verified"]
    );
    assert_eq!(steps("weave"), ["kubelet v1.43 removed mined"]);
    assert_has(
        &sandbox.ok(&["history", "spin"]),
        &["--spin (flag of kube-proxy)", "--spin (flag of kubelet)"],
    );
    assert_eq!(
        sandbox.cells(&["diff", "1.40", "1.42"], &["change", "component", "name"]),
        ["removed kubelet '--spin", "added kubelet '--dye"]
    );
}

#[test]
fn lists_exports_and_views_hold_start_up_settings_only_when_asked() {
    let sandbox = with_flags();
    assert!(sandbox.rows(&["list", "--at", "1.41"]).is_empty());
    assert!(sandbox.rows(&["export", "states"]).is_empty());
    let asked = ["list", "--at", "1.41", "--kind", "flags", "--component", "kubelet"];
    assert_eq!(
        sandbox.cells(&asked, &["name", "stage"]),
        ["'--dye", "'--spin deprecated", "'--weave"]
    );
    let database = rusqlite::Connection::open(sandbox.database()).unwrap();
    for view in ["subjects", "states", "transitions", "claims"] {
        let rows: u32 = database
            .query_row(&format!("SELECT count(*) FROM {view}"), [], |row| row.get(0))
            .unwrap();
        assert_eq!(rows, 0, "{view}");
    }
}

#[test]
fn history_takes_a_flag_with_or_without_its_dashes() {
    let sandbox = Sandbox::new();
    let answer = sandbox.ok(&["history", "pod-infra-container-image", "-o", "json"]);
    for name in ["--pod-infra-container-image", "--pod_infra_container_image=pause"] {
        assert_eq!(sandbox.ok(&["history", name, "-o", "json"]), answer);
    }
    assert_has(&answer, &["removed in v1.35", "133779"]);
    assert_has(&sandbox.fails(&["history", "NodeSwap", "--evidnce"]), &["unexpected argument"]);
}

#[test]
fn history_and_plan_tell_what_a_gate_needs() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.ok(&["history", "MutatingAdmissionPolicy", "NodeLogQuery"]),
        &[
            "admissionregistration.k8s.io/v1alpha1 in v1.32 to v1.33",
            "enableSystemLogQuery=true of kubelet",
        ],
    );
    assert_has(
        &sandbox.ok(&["plan", "--from", "1.33", "--to", "1.35"]),
        &[
            "MutatingAdmissionPolicy needs admissionregistration.k8s.io/v1beta1",
            "--pod-infra-container-image",
        ],
    );
}

#[test]
fn a_bad_table_is_refused_with_its_place() {
    for (table, cause) in [
        ("release,component,name,status\nv1.40.0,kubelet,spin,old\n", "line 2: column status"),
        ("release,component,name\nv1.40.0,kubelet,spin\n", "the column status"),
        ("release,api,default\nv1.40.0,a/b/c,true\n", "not an API"),
        ("release,name,default\nv1.40.0,Warp,true\nv1.40.0,Warp,false\n", "other values on line 2"),
        ("release,name,api,effect\nv1.40.0,Warp,a/v1,breaks\n", "neither fails nor inert"),
        ("release,name,component,field,when\nv1.40.0,Warp,kubelet,a.b,never\n", "column when"),
    ] {
        assert_has(&folder(&[("t.csv", table)]).fails(&["import", "t.csv"]), &["t.csv", cause]);
    }
}

fn errors(files: &[(&str, &str)], to: &str) -> Vec<String> {
    check(folder(files).path(""), &format!(". --to {to} -o json"))
        .names("error")
        .into_iter()
        .collect()
}

#[test]
fn another_file_can_meet_a_need() {
    let field = ("config.yaml", "kind: KubeletConfiguration\nenableSystemLogQuery: true\n");
    assert_eq!(errors(&[field], "1.33"), ["NodeLogQuery"]);
    let gate = ("env", "KUBELET_EXTRA_ARGS=--feature-gates=NodeLogQuery=true\n");
    assert_eq!(errors(&[field, gate], "1.33"), [""; 0]);

    let server = ("run.sh", "kube-apiserver --feature-gates=MutatingAdmissionPolicy=true\n");
    let elsewhere = ("other.sh", "kube-apiserver --runtime-config=api/all=true\n");
    assert_eq!(errors(&[server, elsewhere], "1.33"), ["MutatingAdmissionPolicy"]);
    let patch =
        "- {op: add, path: /spec/containers/0/command/-, value: --runtime-config=api/alpha=true}";
    assert_eq!(errors(&[server, ("kube-apiserver+json.yaml", patch)], "1.33"), [""; 0]);
}

#[test]
fn a_good_version_for_hidden_metrics_is_honoured() {
    let query = ("rules.yaml", "expr: apiserver_storage_objects > 0\n");
    assert_eq!(errors(&[query], "1.37"), ["apiserver_storage_objects"]);
    let shown = |version| format!("kube-apiserver --show-hidden-metrics-for-version={version}\n");
    assert_eq!(errors(&[query, ("run.sh", &shown("1.36"))], "1.37"), [""; 0]);
    assert_eq!(errors(&[query, ("run.sh", &shown("1.35"))], "1.37").len(), 2);
}

#[test]
fn kubeadm_accepts_a_gate_that_its_help_hides() {
    let config = [("a.yaml", "kind: ClusterConfiguration\nfeatureGates: {IPv6DualStack: true}\n")];
    assert_eq!(errors(&config, "1.23"), [""; 0]);
    assert_eq!(errors(&config, "1.24"), ["IPv6DualStack"]);
}

#[test]
#[ignore = "needs GATES_CORPUS"]
fn a_flag_is_an_error_exactly_where_a_table_lacks_it() {
    let mut tables: BTreeMap<String, BTreeSet<(String, String)>> = BTreeMap::new();
    for file in fs::read_dir(corpus("kubernetes/flag-tables")).unwrap() {
        for line in fs::read_to_string(file.unwrap().path()).unwrap().lines().skip(1) {
            let cells: Vec<&str> = line.split(',').collect();
            tables
                .entry(cells[0].to_owned())
                .or_default()
                .insert((cells[1].to_owned(), format!("--{}", cells[2])));
        }
    }
    let ever: BTreeSet<_> = tables.values().flatten().cloned().collect();
    let script: String =
        ever.iter().map(|(component, flag)| format!("{component} {flag}=$VALUE\n")).collect();
    let root = folder(&[("start.sh", &script)]);
    assert!(tables.len() > 15);
    for (tag, table) in &tables {
        let json = check(root.path(""), &format!(". --to {tag} -o json")).json();
        let findings =
            json["findings"].as_array().unwrap().iter().filter(|it| it["severity"] == "error");
        let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
        let errors: BTreeSet<_> =
            findings.map(|it| (text(&it["component"]), text(&it["name"]))).collect();
        let lacking = &ever - table;
        let wrong: Vec<_> = errors.symmetric_difference(&lacking).collect();
        assert!(wrong.is_empty(), "{tag}: {wrong:?}");
    }
}

#[test]
fn kube_proxy_parses_the_gates_that_it_leaves_unread() {
    let run = |gate| {
        errors(&[("run.sh", &format!("kube-proxy --config=a --feature-gates={gate}"))], "1.33")
    };
    assert_eq!(run("NoSuchGate=true"), [""; 0]);
    assert_eq!(run("MemoryQoS=tRUE"), ["MemoryQoS"]);
}

#[test]
fn a_required_gate_that_is_newer_than_the_emulated_version_is_off() {
    let facts = Sandbox::new();
    facts.write("in/a.csv", "release,kind,name,stage,default,locked\n\
        v1.40.0,gate,Warp,alpha,false,false\nv1.41.0,gate,Warp,alpha,false,false\nv1.41.0,gate,Loom,alpha,true,false\n");
    facts.write("in/b.csv", "release,name,requires\nv1.41.0,Warp,Loom\n");
    facts.ok(&["import", "--no-builtin", "in"]);
    for (emulated, code) in [("1.41", 0), ("1.40", 1)] {
        facts.write(
            "run.sh",
            format!("kube-apiserver --feature-gates=Warp=true --emulated-version={emulated}"),
        );
        let run = facts.run(&["check", "run.sh", "--to", "1.41"]).exits(code);
        assert_eq!(run.stdout.contains("off while v1.40 is emulated"), code == 1);
    }
}
