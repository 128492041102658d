//! The exports: their filters, the matrix, and their agreement with the SQL views.

use crate::common::{Sandbox, with_sample_sources};
use rusqlite::Connection;
use rusqlite::types::Value;

#[test]
fn filters_choose_the_names_that_list_shows() {
    let sandbox = Sandbox::new();
    let filter =
        ["--at", "1.33", "--kind", "gate", "--stage", "beta", "--sig", "node", "--default", "on"];
    let names = |command: &[&str]| sandbox.cells(&[command, &filter].concat(), &["name"]);
    let listed = names(&["list"]);
    assert!(listed.len() > 5);
    for what in ["timelines", "matrix", "states", "transitions", "claims"] {
        let mut exported = names(&["export", what]);
        exported.dedup();
        assert_eq!(exported, listed, "{what}");
    }
    assert!(sandbox.fails(&["export", "states", "--at", "1.99"]).contains("v1.99"));
}

#[test]
fn a_pattern_reaches_removed_names_and_a_stage_picks_rows_of_states() {
    let sandbox = Sandbox::new();
    let beta = ["export", "states", "ReadWriteOncePo?", "--stage", "beta"];
    assert_eq!(sandbox.cells(&beta, &["version", "position"]), ["v1.27 1027", "v1.28 1028"]);
    let columns = ["locked", "position", "components"];
    assert_eq!(
        sandbox.cells(&["export", "timelines", "ReadWriteOncePo?"], &columns),
        ["v1.29 1022 kube-apiserver kube-scheduler kubelet"]
    );
    let hidden = sandbox.cells(&["export", "timelines", "etcd_object_count?"], &["hidden"]);
    assert_eq!(hidden, ["v1.23"]);
}

#[test]
fn the_matrix_has_a_column_for_each_release() {
    let sandbox = Sandbox::new();
    let matrix = ["export", "matrix", "ReadWriteOncePo?"];
    let [row] = &sandbox.rows(&matrix)[..] else { panic!("not one row") };
    let cells = ["v1.21", "v1.22", "v1.27", "v1.30", "v1.31", "v1.32"].map(|at| &*row[at]);
    assert_eq!(cells, ["", "alpha, off", "beta, on", "ga, on, locked", "removed", ""]);
    assert_eq!(sandbox.json(&matrix)[0]["v1.22"], "alpha, off");
}

/// Each view's cells, in the spelling of the CSV, beside the export's cells of the same columns.
#[test]
fn the_views_agree_with_the_exports_cell_by_cell() {
    let with_builtin = Sandbox::new();
    let note = "Promoted the `MillWheel` feature gate to beta.";
    with_builtin
        .write("next.md", crate::common::changelog("v1.38.0", &[note]))
        .ok(&["import", "next.md"]);
    for sandbox in [with_builtin, with_sample_sources()] {
        let database = Connection::open(sandbox.database()).unwrap();
        for view in ["states", "transitions", "claims", "subjects"] {
            // A name that only a note wrote has no timeline to export.
            let (export, condition) = match view {
                "subjects" => (
                    "timelines",
                    "WHERE (kind, name) IN (SELECT kind, name FROM states UNION SELECT kind, name FROM transitions)",
                ),
                _ => (view, ""),
            };
            let mut query = database.prepare(&format!("SELECT * FROM {view} {condition}")).unwrap();
            let columns: Vec<String> = query.column_names().map(str::to_owned).collect();
            let cells = |row: &rusqlite::Row<'_>| {
                let cell = |column: &String| Ok(as_in_csv(column, row.get(column.as_str())?));
                columns.iter().map(cell).collect::<rusqlite::Result<Vec<String>>>()
            };
            let mut viewed: Vec<_> =
                query.query_map([], cells).unwrap().map(Result::unwrap).collect();
            let mut exported: Vec<Vec<String>> = (sandbox.rows(&["export", export]).iter())
                .map(|row| columns.iter().map(|column| row[column].clone()).collect())
                .collect();
            viewed.sort();
            exported.sort();
            assert!(!viewed.is_empty(), "{view}");
            assert_eq!(
                viewed.iter().zip(&exported).find(|(a, b)| a != b),
                None,
                "{view} {columns:?}"
            );
            assert_eq!(viewed.len(), exported.len(), "{view}");
        }
    }
}

fn as_in_csv(column: &str, value: Value) -> String {
    let is_boolean = ["default", "locked", "served", "prerelease", "builtin"].contains(&column);
    match value {
        Value::Null => String::new(),
        Value::Integer(number) if is_boolean => (number == 1).to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Text(text) if column == "labels" => text.replace(',', " "),
        Value::Text(text) => text,
        other => panic!("{column} holds {other:?}"),
    }
}
