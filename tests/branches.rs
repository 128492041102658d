//! What a sync meets on upstream's release branches.

use std::collections::BTreeSet;
use std::fs;

use crate::common::{Sandbox, corpus};
use crate::mirror::Mirror;

const LISTS: [(&str, &str); 2] = [
    ("versioned_feature_list.yaml", "test/compatibility_lifecycle/reference"),
    ("documentation-list.yaml", "test/instrumentation/documentation"),
];

fn states(sandbox: &Sandbox) -> BTreeSet<String> {
    let columns = ["version", "kind", "name", "stage", "default", "locked", "served", "labels"];
    sandbox.cells(&["export", "states"], &columns).into_iter().collect()
}

#[test]
#[ignore = "needs GATES_CORPUS"]
fn a_sync_changes_no_state_that_a_table_settles() {
    let mirror = Mirror::start();
    for minor in 31..=36 {
        let read =
            |name: &str| fs::read(format!("{}/release-1.{minor}/{name}", corpus("branches")));
        let changelog = format!("CHANGELOG-1.{minor}.md");
        let path = format!("kubernetes/kubernetes/master/CHANGELOG/{changelog}");
        mirror.put(&path, read(&changelog).unwrap());
        for (name, folder) in LISTS {
            if let Ok(list) = read(name) {
                let path = format!("kubernetes/kubernetes/release-1.{minor}/{folder}/{name}");
                mirror.put(&path, list);
            }
        }
    }
    let sandbox = Sandbox::new();
    let (before, releases) = (states(&sandbox), sandbox.cells(&["sources"], &["version"]));
    sandbox.ok(&["sync", "--base-url", &mirror.url]);
    assert_eq!(sandbox.cells(&["sources"], &["version"]), releases);
    let after = states(&sandbox);
    let is_settled = |row: &&String| {
        let minor: u16 = row[3..].split(' ').next().unwrap().parse().unwrap();
        // The corpus has a distribution's copies of the lists, which turn this gate on.
        minor >= 17 && !row.contains(" NodeLogQuery ")
    };
    let changed: Vec<&String> = before.symmetric_difference(&after).filter(is_settled).collect();
    assert!(changed.is_empty(), "{changed:#?}");
    assert!(!after.iter().any(|row| row.starts_with("v1.27 gate UserNamespacesSupport ")));
}

#[test]
#[ignore = "needs GATES_CORPUS"]
fn each_gate_table_is_what_its_own_tag_lists() {
    let sandbox = Sandbox::new();
    for file in fs::read_dir(corpus("kubernetes/gate-tables")).unwrap() {
        let path = file.unwrap().path();
        let tag = path.file_stem().unwrap().to_str().unwrap();
        let listed = sandbox.rows(&["list", "--kind", "gate", "--at", tag]);
        let table = fs::read_to_string(&path).unwrap();
        let rows = table.lines().map(|line| line.split(',').collect::<Vec<_>>());
        let gates: Vec<_> = rows.filter(|row| row[1] == "gate").collect();
        assert_eq!(listed.len(), gates.len(), "{tag}");
        for row in gates {
            let entry = listed.iter().find(|entry| entry["name"] == row[2]).unwrap();
            for (column, cell) in ["stage", "default", "locked"].into_iter().zip(&row[3..]) {
                assert!(cell.is_empty() || entry[column] == *cell, "{tag} {row:?}");
            }
        }
    }
}
