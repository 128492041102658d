//! `gates check` on fixtures. Each folder has `arguments`, `input/` and the snapshot of its findings.
//!
//! `INSTA_UPDATE=always cargo test --test check_fixtures` writes the snapshots anew.

use std::fs;
use std::path::PathBuf;

use crate::checking::check;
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
