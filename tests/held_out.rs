//! How right the answers are for releases whose tables were left out. `--nocapture` prints the
//! figures of docs/data.md.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::RangeInclusive;

use crate::common::{Row, Sandbox, corpus};

/// Each name in each minor, with its fields. An empty field is not compared.
type Cells = BTreeMap<(String, String), [String; 3]>;

/// Declared outside Kubernetes, and so in no table.
const BORROWED: [&str; 6] = ["go_", "process_", "grpc_", "container_", "machine_", "etcd_version"];

fn files(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(corpus(&format!("kubernetes/{folder}"))).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path().display().to_string());
    Vec::from_iter(paths.collect::<BTreeSet<_>>())
}

fn minor_of(path: &str) -> u16 {
    path.rsplit_once("v1.").unwrap().1.split('.').next().unwrap().parse().unwrap()
}

fn fields(kind: &str, row: &Row) -> [String; 3] {
    let stage = row.get("stage").unwrap_or_else(|| &row["stability"]);
    let stage = stage.replace("stable", "ga").replace("internal", "");
    match kind {
        "gate" => [stage, row["default"].clone(), row["locked"].clone()],
        _ if row["labels"] == "?" => [stage, row["served"].clone(), String::new()],
        _ => {
            let labels: BTreeSet<&str> = row["labels"].split_whitespace().collect();
            [stage, row["served"].clone(), format!("{labels:?}")]
        }
    }
}

/// The percentage of cells that are right in `scored`, without the tables and scrapes of `hidden`.
fn accuracy(kind: &str, hidden: RangeInclusive<u16>, scored: RangeInclusive<u16>) -> f64 {
    let tables = files(&format!("{kind}-tables"));
    let scrapes = if kind == "metric" { files("scrapes") } else { Vec::new() };
    let mut inputs = [tables.clone(), scrapes].concat();
    inputs.retain(|path| !hidden.contains(&minor_of(path)));
    let others = ["changelogs", "release-notes", &format!("{kind}-pages")];
    inputs.extend(others.map(|folder| corpus(&format!("kubernetes/{folder}"))));
    let sandbox = Sandbox::new();
    let inputs = inputs.iter().map(String::as_str);
    sandbox.ok(&Vec::from_iter(["import", "--no-builtin"].into_iter().chain(inputs)));

    let mut expected = Cells::new();
    for path in tables.iter().filter(|path| scored.contains(&minor_of(path))) {
        let mut reader = csv::Reader::from_path(path).unwrap();
        let rows = reader.deserialize::<Row>().map(Result::unwrap);
        for row in rows.filter(|row| row.get("kind").is_none_or(|it| it == kind)) {
            let cell = (format!("v1.{}", minor_of(path)), row["name"].clone());
            expected.insert(cell, fields(kind, &row));
        }
    }
    let mut found = Cells::new();
    for row in sandbox.rows(&["export", "states"]).iter().filter(|row| row["kind"] == kind) {
        let cell = (row["version"].clone(), row["name"].clone());
        let is_borrowed = BORROWED.iter().any(|prefix| cell.1.starts_with(prefix));
        if scored.contains(&minor_of(&cell.0)) && (!is_borrowed || expected.contains_key(&cell)) {
            found.insert(cell, fields(kind, row));
        }
    }
    let cells: BTreeSet<_> = expected.keys().chain(found.keys()).collect();
    let is_right = |cell: &&&(String, String)| {
        expected.get(*cell).zip(found.get(*cell)).is_some_and(|(expected, found)| {
            expected.iter().zip(found).all(|(wanted, got)| wanted.is_empty() || wanted == got)
        })
    };
    let percent = 100.0 * cells.iter().filter(is_right).count() as f64 / cells.len() as f64;
    println!("{kind}s of {scored:?} without {hidden:?}: {percent:.1}% of {}", cells.len());
    percent
}

#[test]
#[ignore = "needs GATES_CORPUS"]
fn gates_are_mostly_right_where_tables_were_left_out() {
    for (hidden, floor) in [(21..=23, 85.0), (30..=32, 98.0), (33..=35, 90.0), (37..=37, 78.0)] {
        assert!(accuracy("gate", hidden.clone(), hidden) >= floor);
    }
}

#[test]
#[ignore = "needs GATES_CORPUS"]
fn metrics_are_mostly_right_where_tables_were_left_out() {
    assert!(accuracy("metric", 30..=32, 30..=32) >= 99.0);
    assert!(accuracy("metric", 36..=37, 36..=36) >= 87.0);
}

/// A table's rows without those of one minor and the later ones, written into the sandbox.
fn rows_before(sandbox: &Sandbox, table: &str, minor: u16) -> String {
    let text = fs::read_to_string(corpus(&format!("kubernetes/start-up/{table}"))).unwrap();
    let is_kept = |line: &&str| {
        line.split(',').next().is_some_and(|tag| tag == "release" || minor_of(tag) < minor)
    };
    sandbox.write(table, Vec::from_iter(text.lines().filter(is_kept)).join("\n"));
    table.to_owned()
}

#[test]
#[ignore = "needs GATES_CORPUS"]
fn notes_tell_of_most_removals_of_start_up_settings() {
    let name = |row: &Row| format!("{} {}", row["component"], row["name"]);
    let (mut removals, mut missed) = (0, Vec::new());
    for minor in 33..=37 {
        let sandbox = Sandbox::new();
        let mut inputs = files("flag-tables");
        inputs.retain(|path| minor_of(path) == minor - 1);
        let tables = ["admission-plugins.csv", "api-versions.csv", "config-versions.csv"];
        inputs.extend(tables.map(|table| rows_before(&sandbox, table, minor)));
        inputs.push(corpus(&format!("kubernetes/release-notes/release-1.{minor}")));
        let inputs = inputs.iter().map(String::as_str);
        sandbox.ok(&Vec::from_iter(["import", "--no-builtin"].into_iter().chain(inputs)));
        let mut told = Vec::new();
        for kind in ["flag", "admission-plugin", "api"] {
            let claims = sandbox.rows(&["export", "claims", "--kind", kind]);
            told.extend(claims.iter().filter(|it| it["event"] == "removed").map(name));
        }
        let (from, to) = (format!("1.{}", minor - 1), format!("1.{minor}"));
        let mut gone = Sandbox::new().rows(&["diff", &from, &to]);
        gone.retain(|row| {
            row["change"] == "removed"
                && ["flag", "admission-plugin", "api"].contains(&&*row["kind"])
        });
        let gone = Vec::from_iter(gone.iter().map(name));
        assert!(told.iter().all(|it| gone.contains(it)), "v1.{minor}: {told:?}");
        removals += gone.len();
        missed.extend(gone.into_iter().filter(|it| !told.contains(it)));
    }
    println!(
        "notes tell of {} of {removals} removals, and not of {missed:?}",
        removals - missed.len()
    );
    assert!(missed.len() <= 7);
}
