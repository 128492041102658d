//! `gates report`: the file that it writes, and that page in a browser.

use std::fs;

use crate::common::{BINARY, Run, Sandbox, assert_has, repository};

const PROJECT: [&str; 2] = ["--project", "warp"];

fn with_note(note: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("CHANGELOG-0.2.md", format!("## v0.2.0\n\n- {note} (#12, @ada)\n"));
    sandbox.ok(&[&PROJECT[..], &["import", "CHANGELOG-0.2.md"]].concat());
    sandbox
}

fn report(sandbox: &Sandbox, out: &str) -> Run {
    sandbox.run(&[&PROJECT[..], &["report", "--out", out]].concat())
}

fn small_project() -> Sandbox {
    with_note("Promoted the `Teleport` feature gate to beta.")
}

#[test]
fn the_built_in_facts_fit_in_three_megabytes_with_their_evidence() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok(&["report", "--out", "gates.html"]), "");
    let page = fs::read_to_string(sandbox.path("gates.html")).unwrap();
    assert!(page.len() < 3_000_000, "{} bytes", page.len());
    assert_has(&page, &["ReadWriteOncePod", "apiserver_request_total", "v1.29.4.csv"]);
    assert_has(&page, &["Content-Security-Policy", "default-src 'none'"]);
    assert!(!sandbox.database().exists());
}

#[test]
fn a_dash_writes_to_standard_output() {
    let sandbox = small_project();
    let page = report(&sandbox, "-").exits(0).stdout;
    assert!(page.starts_with("<!doctype html>") && page.ends_with("</html>\n"));
    assert_has(&page, &["Teleport", "α"]);
    assert!(!sandbox.path("-").exists());
}

#[test]
fn a_note_cannot_leave_the_data() {
    let sandbox = with_note(
        "Promoted the `Teleport` feature gate to beta. It prints `</ScRiPt><!--<marquee>\u{202e}`.",
    );
    let page = report(&sandbox, "-").exits(0).stdout;
    assert_has(&page, &["\\u003c/ScRiPt>\\u003c!--\\u003cmarquee>\u{fffd}"]);
    assert_eq!(page.to_lowercase().matches("</script").count(), 2);
}

#[test]
fn a_file_that_cannot_be_written_is_named() {
    let sandbox = small_project();
    for out in ["missing/gates.html", "home"] {
        assert_has(&report(&sandbox, out).exits(2).stderr, &[&format!("cannot write {out}")]);
    }
}

#[test]
fn the_database_is_never_overwritten() {
    let sandbox = small_project();
    let database = sandbox.database().display().to_string();
    assert_has(&report(&sandbox, &database).exits(2).stderr, &["is the database"]);
    report(&sandbox, "-").exits(0);
}

#[test]
fn another_output_format_is_refused() {
    assert_has(&Sandbox::new().fails(&["report", "--out", "-", "-o", "json"]), &["always HTML"]);
}

#[test]
fn a_database_with_no_release_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("dates.csv", "version,released,end_of_life\nv1.1,2020-01-01,\n");
    sandbox.ok(&["import", "--no-builtin", "dates.csv"]);
    assert_has(&sandbox.fails(&["report", "--out", "gates.html"]), &["holds no release"]);
    assert!(!sandbox.path("gates.html").exists());
}

#[test]
#[ignore = "needs Node.js and .ci/install-browser"]
fn the_scripts_pass_the_type_checker() {
    let mut checker = Sandbox::new().program(repository("tests/browser/node_modules/.bin/tsc"));
    Run::of(checker.current_dir(repository("tests/browser"))).exits(0);
}

#[test]
#[ignore = "needs Node.js, and the browsers of .ci/install-browser"]
fn the_page_works_in_a_browser() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["report", "--out", "built-in.html"]);
    for script in ["report", "finding", "panel", "browsers"] {
        let mut node = sandbox.program("node");
        node.arg(repository(&format!("tests/browser/{script}.test.js")));
        Run::of(node.env("GATES_BINARY", BINARY)).exits(0);
    }
}

#[test]
fn a_renamed_gate_says_to_what() {
    let told = Sandbox::new().ok(&[
        "history",
        "PodHasNetworkCondition",
        "UserNamespacesStatelessPodsSupport",
    ]);
    assert_has(
        &told,
        &["Renamed to: PodReadyToStart", "Renamed to: UserNamespacesSupport (inferred)"],
    );
}

#[test]
fn the_statistics_count_as_many_waiting_gates_as_they_list() {
    let stats = Sandbox::new().json(&["stats"]);
    for (step, stage) in ["alpha", "beta"].into_iter().enumerate() {
        let listed = stats["waiting"].as_array().unwrap().iter().filter(|it| it["stage"] == stage);
        assert_eq!(stats["durations"][step]["waiting"], listed.count(), "{stage}");
    }
}
