//! Metric tables, the names that notes give metrics, and replacements.

use crate::common::{Sandbox, assert_has, changelog};

const HEADER: &str = "release,name,type,stability,deprecated_in,served,labels,components,complete";

/// Each row is `name,type,stability,deprecated_in,served,labels`.
fn table(tag: &str, complete: bool, rows: &[&str]) -> String {
    let always = "kubelet_steady_total,counter,stable,,true,";
    let rows = rows.iter().chain([&always]).map(|row| format!("{tag},{row},kubelet,{complete}\n"));
    format!("{HEADER}\n{}", rows.collect::<String>())
}

fn with_files(files: &[String]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (index, text) in files.iter().enumerate() {
        sandbox.write(&format!("in/{index}"), text);
    }
    assert_has(&sandbox.ok(&["import", "--no-builtin", "in"]), &["0 inputs skipped"]);
    sandbox
}

fn listed(sandbox: &Sandbox, version: &str) -> Vec<String> {
    let mut names = sandbox.cells(&["list", "--at", version], &["name"]);
    names.retain(|name| name != "kubelet_steady_total");
    names
}

#[test]
fn a_table_gives_every_field() {
    let rows =
        ["kubelet_wait_seconds,histogram,beta,v1.29,false,size shape", "kubelet_odd,,,,true,?"];
    let sandbox = with_files(&[table("v1.30.1", true, &rows)]);
    let columns = ["name", "stage", "deprecated_in", "served", "labels", "basis"];
    assert_eq!(
        sandbox.cells(&["export", "states"], &columns)[2],
        "kubelet_wait_seconds beta v1.29 false shape size verified"
    );
    let found = sandbox.json(&["history", "kubelet_wait_seconds_bucket", "kubelet_odd"]);
    assert_eq!(found[0]["metric_type"], "histogram");
    assert_eq!(found[0]["components"][0], "kubelet");
    assert!(found[1]["labels"].is_null());
}

#[test]
fn absence_counts_only_where_a_table_would_have_listed_the_name() {
    let notes = ["Added the metrics `container_naps_total` and `kubelet_ghosts_total`."];
    let sandbox = with_files(&[
        table("v1.30.0", true, &["kubelet_naps,gauge,alpha,,true,"]),
        changelog("v1.30.0", &notes),
        table("v1.31.0", false, &[]),
        table("v1.32.0", true, &[]),
        table("v1.33.0", true, &[]),
    ]);
    assert_eq!(listed(&sandbox, "1.31"), ["container_naps_total", "kubelet_naps"]);
    assert_eq!(listed(&sandbox, "1.33"), ["container_naps_total"]);
}

#[test]
fn a_name_that_only_a_note_wrote_joins_the_one_metric_that_it_can_mean() {
    let row = |name: &str| format!("{name},counter,alpha,,true,");
    let rows = ["widget_controller_spins_total", "a_pool_drains_total", "b_pool_drains_total"];
    let notes = ["Added the metric `spins_total`.", "Added the metric `pool_drains_total`."];
    let sandbox = with_files(&[
        table("v1.29.0", true, &[]),
        table("v1.30.0", true, &rows.map(row).each_ref().map(String::as_str)),
        changelog("v1.30.0", &notes),
    ]);
    let steps = sandbox.cells(&["export", "transitions"], &["name", "pr"]);
    assert_eq!(
        steps,
        ["a_pool_drains_total", "b_pool_drains_total", "widget_controller_spins_total 1"]
    );
}

#[test]
fn a_replacement_is_inferred_only_from_name_type_and_labels_together() {
    let replacement = |arrivals: &[&str]| {
        let sandbox = with_files(&[
            table("v1.29.0", true, &["kubelet_widget_spins,counter,alpha,,true,shape"]),
            table("v1.30.0", true, arrivals),
        ]);
        sandbox.cells(&["diff", "1.29", "1.30"], &["replacement", "replacement_basis"]).remove(0)
    };
    let heir = "kubelet_widget_spins_total,counter,alpha,,true,shape size";
    assert_eq!(replacement(&[heir]), "kubelet_widget_spins_total inferred");
    for others in [
        &["kubelet_widget_spins_total,gauge,alpha,,true,shape"][..],
        &["kubelet_widget_spins_total,counter,alpha,,true,size"],
        &["kubelet_widget_stalls_total,counter,alpha,,true,shape"],
        &[heir, "kubelet_widget_spin_count,counter,alpha,,true,shape"],
    ] {
        assert_eq!(replacement(others), "", "{others:?}");
    }
}

#[test]
fn a_chain_of_replacements_ends_at_a_metric_that_is_served() {
    let sandbox = Sandbox::new();
    let history = &sandbox.json(&["history", "etcd_object_counts"])[0];
    assert_eq!(history["replacement"], "apiserver_storage_objects");
    assert_eq!(history["served_replacement"], "apiserver_resource_objects");
}

#[test]
fn a_stale_list_brings_no_removed_metric_back() {
    let sandbox = with_files(&[
        table("v1.32.0", true, &["kubelet_naps,gauge,alpha,,true,"]),
        table("v1.33.0", true, &[]),
    ]);
    for version in ["1.33", "1.34", "1.37"] {
        sandbox
            .write("list.yaml", "- name: kubelet_naps\n  type: Gauge\n  stabilityLevel: ALPHA\n");
        sandbox.ok(&["import", "list.yaml", "--release", version]);
        assert_eq!(listed(&sandbox, version).len(), usize::from(version == "1.37"), "{version}");
    }
}

#[test]
fn a_table_that_contradicts_itself_is_refused_with_its_line() {
    let mixed = table("v1.30.0", true, &[]) + "v1.30.0,kubelet_naps,gauge,alpha,,true,,,false\n";
    let error = Sandbox::new().write("table.csv", mixed).fails(&["import", "table.csv"]);
    assert_has(&error, &["table.csv", "line 3", "complete"]);
}

#[test]
fn a_page_is_read_whatever_its_attributes() {
    let page = "## Metrics (v1.31)\n<div id='a' class='wide metric_name'>kubelet_naps</div>\n\
        <span data-x=\"1\"\n class=\"metric_stability_level\"><b>BETA</b></span>\n";
    let sandbox = with_files(&[page.to_owned()]);
    assert_eq!(sandbox.cells(&["list"], &["name", "stage"]), ["kubelet_naps beta"]);
}

/// The severity of each finding on one file.
fn severities(name: &str, text: &str, to: &str) -> Vec<String> {
    let run = Sandbox::new().write(name, text).run(&["check", name, "--to", to, "-o", "json"]);
    let report = run.json();
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|it| it["severity"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_dead_name_in_a_keep_list_is_an_error_only_if_its_successor_is_lost() {
    let kept = |name: &str| severities("a.yaml", &format!("allowlist:\n- up\n- {name}\n"), "1.34");
    assert_eq!(kept("kubelet_node_config_error"), ["warning"]);
    assert_eq!(kept("etcd_object_counts"), ["error"]);
}

#[test]
fn a_generic_name_that_is_long_gone_is_another_programs_by_its_labels() {
    let by = |label: &str| {
        let query = format!("expr: sum by ({label}) (http_request_size_bytes_sum)\n");
        severities("a.yaml", &query, "1.34").len()
    };
    assert_eq!((by("shard"), by("namespace")), (0, 1));
}

#[test]
fn a_note_that_names_cadvisors_series_as_gone_is_no_doubt() {
    assert_eq!(
        severities("a.yaml", "expr: container_tasks_state{job=\"kubelet\"}\n", "1.37"),
        ["error"]
    );
}

#[test]
fn diff_names_the_replacement_that_is_served() {
    let rows = Sandbox::new().cells(&["diff", "1.20", "1.37"], &["name", "replacement"]);
    assert!(rows.contains(&"etcd_object_counts apiserver_resource_objects".to_owned()));
}

#[test]
fn a_label_that_arrives_later_is_a_warning_only_where_the_selector_needs_it() {
    let warnings = |matcher: &str| {
        severities("a.yaml", &format!("expr: etcd_requests_total{{{matcher}}} > 0\n"), "1.33").len()
    };
    assert_eq!([r#"group="apps""#, r#"group=~"a|b""#, r#"group!="""#].map(warnings), [1; 3]);
    assert_eq!([r#"group!="apps""#, r#"group=~".*""#, r#"group="""#].map(warnings), [0; 3]);
}
