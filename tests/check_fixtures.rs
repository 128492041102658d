//! `gates check` on fixtures. Each folder has `arguments`, `input/` and the snapshot of its findings.
//!
//! `INSTA_UPDATE=always cargo test --test check_fixtures` writes the snapshots anew.

use std::fs;
use std::path::PathBuf;

use crate::checking::{check, folder};
use crate::common::{Run, repository};

fn cases() -> Vec<PathBuf> {
    let entries = fs::read_dir(repository("tests/fixtures/check")).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// Each line of the digest, with what the finding or the skipped file says beneath it.
fn whole_output(run: &Run) -> String {
    let json = run.json();
    let rows = ["findings", "skipped"].into_iter().flat_map(|key| json[key].as_array().unwrap());
    let mut output = String::new();
    for (heading, row) in run.digest().lines().zip(rows) {
        output += &format!("{heading}\n");
        for key in ["version", "basis", "message", "doubt", "fix", "when", "evidence", "reason"] {
            if let Some(text) = row[key].as_str() {
                output += &format!("    {key}: {}\n", text.replace('\n', "\n        "));
            }
        }
    }
    output
}

#[test]
fn fixtures_give_their_snapshots() {
    for case in cases() {
        let arguments = fs::read_to_string(case.join("arguments")).unwrap();
        let run = check(case.join("input"), &format!(". {} -o json", arguments.trim()));
        insta::with_settings!(
            { snapshot_path => &case, prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!("findings", whole_output(&run)) }
        );
        assert_eq!(run.code, Some(i32::from(!run.names("error").is_empty())));
    }
}

#[test]
fn every_rule_has_a_section_in_the_manual_and_a_fixture() {
    let sarif = check(folder(&[("a.yaml", "a: b")]).path(""), ". --to 1.33 -o sarif").json();
    let rules = sarif["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    let read = |case: PathBuf| fs::read_to_string(case.join("findings.snap")).unwrap();
    let snapshots: String = cases().into_iter().map(read).collect();
    assert!(!rules.is_empty());
    for rule in rules.iter().map(|rule| rule["id"].as_str().unwrap()) {
        assert!(
            include_str!("../docs/check.md").contains(&format!("\n| `{rule}` |")),
            "{rule} is not in the manual"
        );
        assert!(snapshots.contains(&format!(" {rule} ")), "{rule} has no fixture");
    }
}
