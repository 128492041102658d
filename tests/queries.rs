//! `history`, `list`, `diff`, `export`, `search` and `sources`.

mod caniuse;

use std::process::Stdio;

use crate::common::{Run, Sandbox, assert_has, changelog, with_sample_sources};

#[test]
fn history_answers_from_the_built_in_facts_and_creates_no_file() {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&["history", "readwriteoncepod"]).exits(0);
    assert_has(
        &run.stdout,
        &[
            "removed in v1.31",
            "v1.22 ░░░░░▒▒██× v1.31",
            "2 releases, 246 days",
            "pull/121077",
            "kep.k8s.io/2485",
        ],
    );
    assert_eq!(run.stderr, "");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}

#[test]
fn the_built_in_facts_hold_what_the_binaries_do() {
    let sandbox = Sandbox::new();
    let steps = |name| sandbox.cells(&["history", name], &["event", "version"]);
    let facts = [
        ("ReadWriteOncePod", "alpha v1.22"),
        ("apiserver_flowcontrol_request_concurrency_limit", "hidden v1.31"),
        ("scheduler_pod_scheduling_duration_seconds", "hidden v1.30"),
        ("apiserver_storage_objects", "hidden v1.37"),
        ("PublicKeysECDSA", "removed v1.37"),
    ];
    for (name, step) in facts {
        assert!(steps(name).contains(&step.to_owned()), "{name}: {:?}", steps(name));
    }
    assert!(!steps("apiserver_request_total").concat().contains("removed"));
    assert_eq!(
        sandbox.json(&["history", "kubelet_running_pod_count"])[0]["replacement"],
        "kubelet_running_pods"
    );
    let conflicts = sandbox.cells(
        &["conflicts", "RemoteRequestHeaderUID", "--at", "1.33"],
        &["field", "winner_value", "loser_value", "loser_basis"],
    );
    assert!(conflicts.contains(&"stage beta alpha documented".to_owned()));
}

#[test]
fn history_shows_the_note_and_its_evidence() {
    let output = with_sample_sources().ok(&["history", "WidgetCache", "--evidence"]);
    assert_has(
        &output,
        &[
            "beta since v1.31, on by default since v1.31",
            "1 release, 118 days",
            "keeps widgets in a café cache",
            "CHANGELOG-1.31.md:5",
            "(confident)",
            "table.csv:5",
        ],
    );
}

#[test]
fn a_suffix_or_a_former_name_finds_its_subject_and_a_typo_gets_a_suggestion() {
    let sandbox = with_sample_sources();
    assert_eq!(
        sandbox.json(&["history", "scheduler_gadget_seconds_bucket"])[0]["name"],
        "scheduler_gadget_seconds"
    );
    assert_eq!(sandbox.json(&["history", "widgetmemo"])[0]["name"], "WidgetCache");
    let run = sandbox.run(&["history", "WidgteCache", "GadgetSync"]).exits(1);
    assert_has(&run.stderr, &["did you mean WidgetCache"]);
    assert_has(&run.stdout, &["GadgetSync"]);
}

#[test]
fn list_filters() {
    let sandbox = with_sample_sources();
    let cases: [(&[&str], &[&str]); 7] = [
        (&["--kind", "gate"], &["WidgetCache", "WidgetPrefetch"]),
        (&["--at", "v1.30.9+k3s1", "--locked"], &["GadgetSync"]),
        (&["--at", "1.30", "--default", "off"], &["WidgetCache"]),
        (&["--sig", "SIG Node", "--component", "scheduler"], &["WidgetCache"]),
        (&["--stage", "deprecated"], &["kubelet_widget_wait_seconds", "scheduler_gadget_seconds"]),
        (&["w*fetch"], &["WidgetPrefetch"]),
        (&["%"], &[]),
    ];
    for (filter, names) in cases {
        assert_eq!(sandbox.cells(&[&["list"], filter].concat(), &["name"]), names, "{filter:?}");
    }
}

#[test]
fn diff_puts_the_dangerous_changes_first() {
    let sandbox = with_sample_sources();
    let expected = [
        "removed GadgetSync 312",
        "removed kubelet_widget_count 313",
        "hidden scheduler_gadget_seconds",
        "default_on WidgetCache 311",
        "new_on_by_default WidgetPrefetch",
        "deprecated kubelet_widget_wait_seconds",
        "labels_changed kubelet_widget_wait_seconds",
        "graduated WidgetCache 311",
        "graduated kubelet_widget_wait_seconds",
        "added kubelet_widgets_total 313",
    ];
    assert_eq!(sandbox.cells(&["diff", "1.30", "1.31"], &["change", "name", "pr"]), expected);
    assert!(
        sandbox
            .cells(&["diff", "1.29", "1.31"], &["change", "name"])
            .contains(&"came_and_went kubelet_widget_count".to_owned())
    );
    assert_has(&sandbox.fails(&["diff", "1.31", "1.30"]), &["older release first"]);
}

#[test]
fn exports_keep_their_promised_columns() {
    let sandbox = with_sample_sources();
    let headers = [
        "project,kind,name,stage,sig,kep,alpha,alpha_date,beta,beta_date,default_on,default_on_date,ga,ga_date,deprecated,deprecated_date,removed,removed_date,",
        "project,kind,name,version,date,event,basis,pr,prerelease",
        "project,kind,name,version,stage,default,locked,deprecated_in,served,basis,prerelease,",
        "project,kind,name,written,version,release,event,source,line,pr,",
    ];
    for (export, header) in sandbox.exports().iter().zip(headers) {
        assert!(export.starts_with(header), "{export}");
    }
    assert_has(
        &sandbox.exports()[0],
        &["kubernetes,gate,WidgetCache,beta,node,4242,v1.30,2024-04-17,v1.31,2024-08-13,v1.31,"],
    );
    assert_has(
        &sandbox.ok(&["export", "states", "-o", "markdown"]),
        &["| kubernetes | kubeadm-gate | QuickJoin | v1.30 | beta | true |  |"],
    );
    assert_eq!(
        sandbox.json(&["export", "states"]).as_array().unwrap().len(),
        sandbox.rows(&["export", "states"]).len()
    );
}

#[test]
fn answers_say_where_the_data_ends_or_is_thin() {
    let sandbox = with_sample_sources();
    assert_has(
        &sandbox.fails(&["list", "--at", "1.32"]),
        &["v1.32 is past the data", "gates sync"],
    );
    sandbox
        .write(
            "next.md",
            changelog("v1.32.0-rc.1", &["Promoted the `WidgetCache` feature gate to GA."]),
        )
        .ok(&["import", "next.md"]);
    assert_has(
        &sandbox.run(&["diff", "1.31", "1.32"]).exits(0).stderr,
        &["v1.32 is a pre-release", "changelogs only", "incomplete"],
    );
    assert_has(&sandbox.ok(&["history", "WidgetCache"]), &["GA since v1.32 (pre-release)"]);
    assert!(
        sandbox
            .cells(&["export", "transitions"], &["version", "event", "prerelease"])
            .contains(&"v1.32 ga true".to_owned())
    );
    let releases = sandbox.cells(&["sources"], &["version", "gates", "kubeadm_gates", "metrics"]);
    assert_eq!(
        releases[2..],
        [
            "v1.30 complete complete documented",
            "v1.31 complete changelog-only documented",
            "v1.32 changelog-only changelog-only changelog-only"
        ]
    );
    assert_eq!(sandbox.run(&["sources"]).stderr.matches("is out, but the data ends").count(), 1);
}

#[test]
fn search_ranks_filters_and_takes_any_text() {
    let refusal = Sandbox::new().fails(&["search", "widget", "--in", "notes"]);
    assert_has(&refusal, &["gates sync", "gates import"]);
    let sandbox = with_sample_sources();
    let cases: [(&[&str], &[&str]); 5] = [
        (&["cafe"], &["301"]),
        (&["GadgetSync", "--from", "1.31"], &["312"]),
        (&["GadgetSync", "--to", "1.30", "--sig", "apps"], &["302"]),
        (&["widgets", "--action-required"], &["300"]),
        (&["\"gate to beta\""], &["311"]),
    ];
    for (query, prs) in cases {
        assert_eq!(sandbox.cells(&[&["search"], query].concat(), &["pr"]), prs, "{query:?}");
    }
    for text in
        ["", "\"", "a OR", "NEAR(", "text:*", "'; DROP TABLE note; --", "--feature-gates=x", "^"]
    {
        assert!(sandbox.rows(&["search", text]).is_empty(), "{text}");
    }
}

#[test]
fn imported_text_stays_text() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "=cmd.md",
            changelog(
                "v1.30.0",
                &["=1+1 | <b>x</b> \x1b]0;title\x07 Removed the `Gizmo` feature gate."],
            ),
        )
        .ok(&["import", "--no-builtin", "=cmd.md"]);
    let row = &sandbox.rows(&["search", "Gizmo"])[0];
    assert!(row["text"].starts_with("'=1+1") && row["source"] == "'=cmd.md");
    assert_has(&sandbox.ok(&["search", "Gizmo", "-o", "markdown"]), &[r"\| &lt;b&gt;"]);
    let coloured = Run::of(sandbox.command(&["search", "Gizmo"]).env("CLICOLOR_FORCE", "1")).stdout;
    assert!(
        coloured.contains("\x1b[1m") && !coloured.contains("\x1b]") && !coloured.contains('\x07')
    );
}

#[test]
fn tables_fit_the_terminal_and_have_no_colour_in_a_pipe() {
    let sandbox = Sandbox::new();
    for args in [
        &["history", "ReadWriteOncePod"][..],
        &["list", "apiserver_flow"],
        &["diff", "1.33", "1.34"],
    ] {
        let output = Run::of(sandbox.command(args).env("COLUMNS", "80")).exits(0).stdout;
        assert!(
            output.lines().all(|line| line.chars().count() <= 80) && !output.contains('\x1b'),
            "{output}"
        );
    }
    let forced_and_refused = Run::of(
        sandbox.command(&["history", "NodeSwap"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1"),
    );
    assert!(!forced_and_refused.stdout.contains('\x1b'));
}

#[test]
fn a_closed_pipe_is_no_error() {
    for args in [&["export", "states"][..], &["completions", "bash"], &["--help"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(Sandbox::new().command(args).stdout(Stdio::from(writer)));
        assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
    }
}
