//! What `check` writes into logs and code scanning.

mod common;

use common::{Sandbox, assert_has};
use serde_json::Value;

fn check(sandbox: &Sandbox, format: &str) -> String {
    let run = sandbox.run(&["check", ".", "--to", "1.33", "-o", format]).exits(1);
    run.stdout + &run.stderr
}

fn sarif(sandbox: &Sandbox) -> Value {
    let run = sandbox.run(&["check", ".", "--to", "1.33", "-o", "sarif"]).exits(1);
    serde_json::from_str::<Value>(&run.stdout).unwrap()["runs"][0].take()
}

#[test]
fn an_annotation_has_its_place_in_its_text() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "\nkubelet --feature-gates=CPUManager=true\n").write("blob", "a\0b");
    assert_has(&check(&sandbox, "github"), &["=removed-gate::a.sh:2: ", "::blob: not read: "]);
}

#[test]
fn sarif_explains_its_rules_and_its_fingerprints_outlive_an_edit() {
    let (sandbox, line) = (Sandbox::new(), "kubelet --feature-gates=CPUManager=true\n");
    let fingerprints = |text: String| {
        let run = sarif(sandbox.write("a b.sh", &text).write("c.sh", line));
        let results = run["results"].as_array().unwrap().iter();
        results.map(|result| result["partialFingerprints"].to_string()).collect::<Vec<_>>()
    };
    let before = fingerprints(line.repeat(2));
    assert_eq!(before.iter().collect::<std::collections::HashSet<_>>().len(), 3);
    assert_eq!(fingerprints(format!("set -e\n{line}\n  {line}")), before);

    let run = sarif(&sandbox);
    assert_has(&run["results"][0].to_string(), &[r#""uri":"a%20b.sh""#]);
    for rule in run["tool"]["driver"]["rules"].as_array().unwrap() {
        let length = |field: &str| rule[field]["text"].as_str().unwrap().len();
        assert!(length("shortDescription") <= length("fullDescription"), "{rule}");
        assert!(length("fullDescription") < length("help"), "{rule}");
    }
}
