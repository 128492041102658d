//! The structured sources: what each gives, and however it was saved.

use std::fs;

use crate::common::{Sandbox, assert_has, fixture, repository, with_sample_sources};
use serde_json::json;

fn states(sandbox: &Sandbox, name: &str, columns: &[&str]) -> Vec<String> {
    let rows = sandbox.cells(&["export", "states"], &[&["name", "version"], columns].concat());
    rows.iter().filter_map(|row| row.strip_prefix(&format!("{name} "))).map(str::to_owned).collect()
}

#[test]
fn pages_fill_the_gaps_that_tables_leave() {
    let sandbox = with_sample_sources();
    assert_eq!(
        states(&sandbox, "GadgetSync", &["stage", "stage_basis"]),
        ["v1.28 beta documented", "v1.29 beta documented", "v1.30 ga verified"]
    );
    let conflicts = sandbox.cells(
        &["conflicts", "GadgetSync"],
        &["version", "field", "winner_source", "loser_source", "loser_line"],
    );
    assert_eq!(conflicts, ["v1.31 exists gate-table:v1.31.1 gate-page:GadgetSync 8"]);
}

#[test]
fn a_kep_gives_details_and_makes_no_gate() {
    let sandbox = with_sample_sources();
    let history = &sandbox.json(&["history", "WidgetCache"])[0];
    assert_eq!(
        (&history["kep"], &history["sig"], &history["components"]),
        (&json!(4242), &json!("node"), &json!(["kube-scheduler", "kubelet"]))
    );
    assert_eq!(sandbox.json(&["history", "WidgetPrefetch"])[0]["requires"], json!(["WidgetCache"]));
    sandbox.run(&["history", "WidgetNeverBuilt"]).exits(1);
}

#[test]
fn of_several_keps_the_live_one_that_is_named_after_the_gate_wins() {
    let sandbox = with_sample_sources();
    for (number, title, status) in [
        (1, "Widget cache", "withdrawn"),
        (2, "Faster gadgets", "implemented"),
        (3, "WC: second try", "implemented"),
    ] {
        let kep = format!(
            "title: '{title}'\nkep-number: {number}\nstatus: {status}\nfeature-gates:\n- name: WidgetCache\n"
        );
        sandbox.write("kep.yaml", kep).ok(&["import", "kep.yaml"]);
    }
    assert_eq!(sandbox.json(&["history", "WidgetCache"])[0]["kep"], 3);
}

#[test]
fn both_layouts_of_the_metrics_page_are_read() {
    let rows = states(
        &with_sample_sources(),
        "kubelet_widget_wait_seconds",
        &["stage", "labels", "deprecated_in"],
    );
    assert_eq!(rows, ["v1.30 alpha phase shape", "v1.31 beta size v1.31"]);
}

#[test]
fn a_scrape_gives_metrics_and_stages_but_no_defaults() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["import", "--no-builtin", &repository("tests/fixtures/sources/scrape.prom")]);
    assert_eq!(sandbox.cells(&["sources", "--all"], &["id"]), ["scrape:v1.30.2:kube-scheduler"]);
    assert_eq!(
        states(
            &sandbox,
            "scheduler_gadget_seconds",
            &["stage", "labels", "deprecated_in", "served"]
        ),
        ["v1.30 ga result v1.30 true"]
    );
    assert_eq!(
        sandbox.cells(&["list", "--kind", "gate"], &["name", "stage", "default"]),
        ["GadgetSync ga true", "WidgetCache alpha false"]
    );
}

#[test]
fn upstreams_lists_are_read_with_their_quirks() {
    let sandbox = Sandbox::new();
    sandbox.ok(&[
        "import",
        "--no-builtin",
        &repository("tests/fixtures/lists"),
        "--release",
        "1.31",
    ]);
    let expected = [
        "CustomCPUCFSQuotaPeriod v1.30 alpha false",
        "CustomCPUCFSQuotaPeriod v1.31 alpha false",
        "OldWidgetPaths v1.31 deprecated false",
        "WidgetCache v1.30 alpha false",
        "WidgetCache v1.31 beta false",
        "kubelet_widget_hits_total v1.31 beta",
    ];
    assert_eq!(
        sandbox.cells(&["export", "states"], &["name", "version", "stage", "default"]),
        expected
    );
    assert_eq!(
        states(&sandbox, "kubelet_widget_hits_total", &["labels", "deprecated_in", "basis"]),
        ["v1.31 phase shape v1.31 documented"]
    );
}

#[test]
fn the_websites_schedule_dates_a_release() {
    let sandbox = with_sample_sources();
    sandbox.write("schedule.yaml", "schedules:\n- {release: 1.30, releaseDate: 2024-04-18}\n- release: \"1.31\"\n  endOfLifeDate: \"2025-12-01\"\n").ok(&["import", "schedule.yaml"]);
    assert_has(
        &sandbox.cells(&["sources"], &["version", "released", "end_of_life"]).join("\n"),
        &["v1.30 2024-04-18 2025-07-15", "v1.31 2024-08-13 2025-12-01"],
    );
}

/// The exports after importing every sample, each saved again by `save`.
fn exports_when_saved(save: impl Fn(&str, String) -> Vec<u8>) -> Vec<String> {
    let sandbox = Sandbox::new();
    for folder in ["sources", "lists"] {
        for entry in fs::read_dir(repository(&format!("tests/fixtures/{folder}"))).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            sandbox.write(&format!("in/{name}"), save(&name, fixture(&format!("{folder}/{name}"))));
        }
    }
    assert_has(
        &sandbox.ok(&["import", "--no-builtin", "in", "--release", "1.31"]),
        &["0 inputs skipped"],
    );
    // The claims hold line numbers, which a title row moves.
    // A summary quotes a note, and a Latin-1 letter in one is read as a replacement character.
    sandbox.exports()[..3].iter().map(|text| text.replace('\u{fffd}', "é")).collect()
}

#[test]
fn files_as_people_save_them_give_the_same_facts() {
    let clean = exports_when_saved(|_, text| text.into());
    let ways: [fn(String) -> Vec<u8>; 8] = [
        |text| text.replace(' ', "\u{a0}").into(),
        |text| format!("```text\n{text}```\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| {
            format!("\u{feff}{}", text.replace('\n', "\r\n"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| text.chars().map(|c| c as u8).collect(),
        |text| text.trim_end().into(),
        |text| text.replace('\n', " \t\n").into(),
    ];
    for (index, way) in ways.into_iter().enumerate() {
        assert_eq!(exports_when_saved(|_, text| way(text)), clean, "way {index}");
    }
}

#[test]
fn tables_as_spreadsheets_save_them_give_the_same_facts() {
    let clean = exports_when_saved(|_, text| text.into());
    let ways: [fn(String) -> String; 5] = [
        |text| text.replace(',', ";"),
        |text| text.replace(',', "\t"),
        |text| {
            text.replace("true", "TRUE")
                .replace("false", "FALSE")
                .replace(",beta,", ",Beta,")
                .replacen("release", "Release", 1)
        },
        |text| text.replace('\n', "\n,,\n\n"),
        |text| format!("Our gates,,\n\n{text}"),
    ];
    for (index, way) in ways.into_iter().enumerate() {
        assert_eq!(
            exports_when_saved(
                |name, text| if name.ends_with(".csv") { way(text) } else { text }.into()
            ),
            clean,
            "way {index}"
        );
    }
}
