//! `gates caniuse`, and fields in the other queries.

use crate::common::{Sandbox, assert_has};

/// Each row's name and support, with the exit code.
fn ask(sandbox: &Sandbox, asked: &[&str], from: &str, to: &str) -> (Vec<String>, i32) {
    let run =
        sandbox.run(&[&["caniuse", "-o", "json", "--from", from, "--to", to], asked].concat());
    let rows: Vec<serde_json::Value> = serde_json::from_str(&run.stdout).unwrap();
    let text = |value: &serde_json::Value| value.as_str().unwrap_or("?").to_owned();
    let feature = |rows: &[serde_json::Value]| {
        rows.iter().fold(text(&rows[0]["name"]), |all, row| all + " " + &text(&row["support"]))
    };
    (rows.chunk_by(|a, b| a["name"] == b["name"]).map(feature).collect(), run.code.unwrap())
}

#[test]
fn each_kind_of_name_has_its_support_in_each_release() {
    let sandbox = Sandbox::new();
    for (asked, from, to, expected, code) in [
        ("SidecarContainers", "1.27", "1.29", "SidecarContainers no opt-in default", 1),
        ("sidecarcontainers", "1.36", "1.37", "SidecarContainers always always", 0),
        ("DRAControlPlaneController", "1.31", "1.32", "DRAControlPlaneController opt-in no", 1),
        ("KMSv1", "1.27", "1.29", "KMSv1 always default opt-in", 1),
        ("spec.hostUsers", "1.32", "1.33", "UserNamespacesSupport opt-in default", 1),
        // Another gate guarded it then.
        ("hostUsers", "1.27", "1.28", "UserNamespacesSupport opt-in opt-in", 1),
        (
            "initContainers[0].restartPolicy=Always",
            "1.32",
            "1.33",
            "SidecarContainers default always",
            0,
        ),
        // The field came a release after its gate.
        ("optionalOldSelf", "1.28", "1.30", "CRDValidationRatcheting no opt-in default", 1),
        ("gitRepo", "1.32", "1.33", "GitRepoVolumeDriver always opt-in", 1),
        ("workloadRef", "1.35", "1.36", "GenericWorkload opt-in no", 1),
        ("mode=nftables", "1.30", "1.31", "NFTablesProxyMode opt-in default", 1),
        ("failCgroupV1", "1.30", "1.31", "KubeletConfiguration.failCgroupV1 no always", 1),
    ] {
        assert_eq!(ask(&sandbox, &[asked], from, to), (vec![expected.to_owned()], code), "{asked}");
    }
}

#[test]
fn with_no_name_it_lists_what_holds_across_the_range() {
    let (features, code) = ask(&Sandbox::new(), &[], "1.32", "1.33");
    assert_eq!(code, 0);
    assert!(features.contains(&"SidecarContainers default always".to_owned()));
    assert!(features.iter().all(|it| !it.contains(" opt-in") && !it.contains(" no")));
}

#[test]
fn the_range_is_that_of_the_clusters() {
    let sandbox = Sandbox::new();
    let cluster = |name, version| {
        format!("[[cluster]]\nname = '{name}'\nversion = '{version}'\npaths = ['.']\n")
    };
    sandbox.write("start.sh", "true\n");
    sandbox.write("gates.toml", cluster("a", "1.30") + &cluster("b", "1.31"));
    let versions = sandbox.cells(&["caniuse", "SidecarContainers"], &["version"]);
    assert_eq!(versions, ["v1.30", "v1.31", "v1.32"]);
    assert_eq!(
        sandbox.cells(&["caniuse", "SidecarContainers", "--from", "1.34"], &["version"]),
        ["v1.34"]
    );
}

#[test]
fn a_wrong_name_or_range_is_named() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.run(&["caniuse", "SidecarContainer"]).exits(1).stderr,
        &["SidecarContainers?"],
    );
    assert_has(&sandbox.fails(&["caniuse", "--from", "1.34", "--to", "1.30"]), &["newer than"]);
    assert_has(&sandbox.fails(&["caniuse", "--to", "1.99"]), &["past the data"]);
}

#[test]
fn history_and_search_take_fields_and_values() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.ok(&["history", "spec.hostUsers"]),
        &["UserNamespacesSupport", "Guards: PodSpec.hostUsers"],
    );
    assert!(
        sandbox
            .cells(&["search", "hostUsers"], &["name"])
            .contains(&"UserNamespacesSupport".to_owned())
    );
    assert_has(&sandbox.ok(&["history", "udpIdleTimeout"]), &["of kube-proxy): removed in v1.26"]);
    assert_has(
        &sandbox.ok(&["history", "failCgroupV1"]),
        &["since v1.31", "Default: true from v1.35"],
    );
    assert_has(&sandbox.ok(&["history", "UnlimitedSwap"]), &["removed in v1.30"]);
    assert_has(
        &sandbox.ok(&["history", "--controllers=-service"]),
        &["--controllers=service (value"],
    );
    sandbox.run(&["history", "metadata.hostUsers"]).exits(1);
}

#[test]
fn a_gate_that_went_after_ga_leaves_its_feature() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.ok(&["history", "SidecarContainers"]),
        &["the feature stays; its gate was removed in v1.37"],
    );
    assert!(!sandbox.ok(&["history", "DynamicKubeletConfig"]).contains("stays"));
    let rows = sandbox.cells(&["diff", "1.30", "1.31"], &["name", "change", "feature_stays"]);
    assert!(rows.contains(&"ReadWriteOncePod removed true".to_owned()));
}

#[test]
fn diff_and_plan_know_fields_values_and_defaults() {
    let sandbox = Sandbox::new();
    let rows = sandbox.cells(&["diff", "1.29", "1.35"], &["kind", "name", "change", "version"]);
    for row in [
        "field failCgroupV1 default_changed v1.35",
        "flag '--node-monitor-grace-period default_changed v1.32",
        "value memorySwap.swapBehavior=UnlimitedSwap removed v1.30",
        "field KubeletConfiguration.crashLoopBackOff added v1.32",
    ] {
        assert!(rows.contains(&row.to_owned()), "{row}");
    }
    assert!(
        !rows.iter().any(|row| row.contains("crashLoopBackOff.max")),
        "it came with its parent"
    );
    assert_has(
        &sandbox.ok(&["plan", "--from", "1.34", "--to", "1.35"]),
        &["failCgroupV1 (kubelet) default changed: false to true"],
    );
}

#[test]
fn diff_tells_what_went_ga() {
    let sandbox = Sandbox::new();
    let ask = |more: &[&str]| sandbox.rows(&[&["diff", "1.33", "1.34"], more].concat());
    let rows = ask(&["--stage", "ga", "--kind", "gate", "--sig", "SIG Node"]);
    assert!(rows.iter().any(|row| row["name"] == "NodeSwap" && !row["summary"].is_empty()));
    assert!(
        rows.iter()
            .all(|row| row["after"].starts_with("GA") && row["name"] != "JobPodReplacementPolicy")
    );
    let rows = ask(&["--component", "scheduler", "--kind", "field"]);
    assert!(!rows.is_empty() && rows.iter().all(|row| row["component"] == "kube-scheduler"));
}

#[test]
fn an_imported_table_corrects_its_releases_however_it_was_saved() {
    let clean = "release,component,setting,value,accepted\nv1.30.9,kubelet,memorySwap.swapBehavior,UnlimitedSwap,true\n";
    let saved = "\u{feff}Values\r\n\r\nRelease;Component;Setting;Value;Accepted;Note\r\n;;;;;\r\n1.30.9;Kubelet; memorySwap.swapBehavior ;UnlimitedSwap;TRUE;x\r\n";
    for table in [clean, saved] {
        let sandbox = Sandbox::new();
        sandbox.write("values.csv", table).ok(&["import", "values.csv"]);
        assert_has(&sandbox.ok(&["history", "UnlimitedSwap"]), &["removed in v1.31"]);
    }
}

#[test]
fn a_faulty_table_is_refused_with_its_place() {
    let sandbox = Sandbox::new();
    let header = "release,component,kind,effect\n";
    for (rows, cause) in [
        ("v1.30.0,kubelet,A,maybe\n", "line 2: column effect"),
        ("v1.30.0,kubelet,A,logged\nv1.30.0,kubelet,A,refused\n", "line 3: line 2 says otherwise"),
        ("v1.30.0,,A,logged\n", "column component is empty"),
    ] {
        sandbox.write("table.csv", format!("{header}{rows}"));
        assert_has(&sandbox.fails(&["import", "table.csv"]), &["table.csv", cause]);
    }
}

#[test]
fn a_fields_history_opens_with_the_gate_that_guards_it_today() {
    assert!(Sandbox::new().ok(&["history", "hostUsers"]).starts_with("UserNamespacesSupport "));
}

#[test]
fn a_missing_file_or_a_misspelt_filter_is_no_empty_answer() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.run(&["caniuse", "pod.yaml"]).exits(1).stderr, &["such a file or folder"]);
    for (option, wrong, right) in [("--sig", "nodes", "node"), ("--component", "kublet", "kubelet")]
    {
        let run = |name| sandbox.run(&["diff", "1.34", "1.34", option, name]).exits(0).stderr;
        assert_has(&run(wrong), &[&format!("is called {wrong:?}"), &format!(", {right}")]);
        assert!(!run(right).contains("is called"));
    }
}
