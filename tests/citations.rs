//! Finding the note for a change that a table shows and the miner did not.

use crate::common::{Sandbox, changelog};
use serde_json::json;

const HEADER: &str = "release,kind,name,stage,default,locked\n";

/// `MillWheelBrake` arrives in v1.31 and is beta in v1.32.
fn with_tables() -> Sandbox {
    let sandbox = Sandbox::new();
    let other = |tag: &str| format!("{HEADER}{tag},gate,SackHoist,beta,true,false\n");
    sandbox.write("in/a.csv", other("v1.30.0"));
    sandbox.write("in/b.csv", other("v1.31.0") + "v1.31.0,gate,MillWheelBrake,alpha,false,false\n");
    sandbox.write("in/c.csv", other("v1.32.0") + "v1.32.0,gate,MillWheelBrake,beta,true,false\n");
    sandbox
}

/// The text of the note that is cited for the stage.
fn cited(sandbox: &Sandbox, stage: &str) -> Option<String> {
    sandbox.ok(&["import", "--no-builtin", "in"]);
    let told = sandbox.json(&["history", "MillWheelBrake"]);
    let step = told[0]["transitions"].as_array().unwrap().iter().find(|it| it["event"] == stage);
    step.unwrap()["note"].as_str().map(str::to_owned)
}

fn json_note(sandbox: &Sandbox, release: &str, text: &str, kep: u32) {
    let link =
        json!([{ "url": format!("https://github.com/kubernetes/enhancements/issues/{kep}") }]);
    let pr = "https://github.com/kubernetes/kubernetes/pull/7";
    let notes =
        json!({ "7": { "pr_number": 7, "pr_url": pr, "text": text, "documentation": link } });
    sandbox.write(&format!("in/release-{release}/notes.json"), notes.to_string());
}

#[test]
fn the_note_that_introduces_is_cited_and_no_fix_or_passing_mention() {
    let decoys = [
        "Fixed a squeak in the brake of the mill wheel.",
        "Removed the old brake from the mill wheel.",
        "kubeadm: added a check of the mill wheel's brake.",
        "Painted the mill.",
    ];
    for right in [
        Some("Added a brake for mill wheels."),
        Some("With `MillWheelBrake`, a miller stops for lunch."),
        None,
    ] {
        let sandbox = with_tables();
        let notes: Vec<&str> = decoys.into_iter().chain(right).collect();
        sandbox.write("in/log.md", changelog("v1.31.0", &notes));
        assert_eq!(cited(&sandbox, "alpha").as_deref(), right);
    }
}

#[test]
fn a_promotion_needs_a_note_that_tells_of_one() {
    for (note, is_cited) in [
        ("The brake of the mill wheel has graduated to beta.", true),
        ("The brake of the mill wheel is now quieter.", false),
        ("Sacks have graduated to beta.", false),
    ] {
        let sandbox = with_tables();
        sandbox.write("in/log.md", changelog("v1.32.0", &[note, "Swept the floor."]));
        assert_eq!(cited(&sandbox, "beta").is_some(), is_cited, "{note}");
    }
}

#[test]
fn a_link_gives_a_gate_its_kep_and_that_kep_finds_the_next_note() {
    let sandbox = with_tables();
    json_note(&sandbox, "1.31", "Added a brake for mill wheels.", 4321);
    json_note(&sandbox, "1.32", "Promoted stopping for lunch to beta.", 4321);
    assert!(cited(&sandbox, "beta").is_some());
    assert_eq!(sandbox.json(&["history", "KEP-4321"])[0]["name"], "MillWheelBrake");
}

#[test]
fn a_citation_changes_no_state_and_goes_with_its_source() {
    let sandbox = with_tables();
    assert_eq!(cited(&sandbox, "alpha"), None);
    let facts = || {
        let steps =
            sandbox.cells(&["export", "transitions"], &["name", "version", "event", "basis"]);
        (sandbox.ok(&["export", "states"]), steps)
    };
    let (before, exports) = (facts(), sandbox.exports());
    sandbox.write("in/log.md", changelog("v1.31.0", &["Added a brake for mill wheels."]));
    assert!(cited(&sandbox, "alpha").is_some());
    assert_eq!(facts(), before);
    sandbox.ok(&["sources", "--forget", "changelog:v1.31.0"]);
    assert!(sandbox.exports() == exports);
}

#[test]
fn the_built_in_facts_cite_and_an_import_only_adds_the_text() {
    let sandbox = Sandbox::new();
    let alpha = || sandbox.json(&["history", "ReadWriteOncePod"])[0]["transitions"][0].clone();
    assert_eq!((&alpha()["pr"], &alpha()["note"]), (&json!(102028), &json!(null)));
    let log = "## v1.22.0\n\n- A volume for one. (#102028, @ada)\n- Read and write once in a pod. (#5, @bob)\n";
    sandbox.write("log.md", log).ok(&["import", "log.md"]);
    assert_eq!((&alpha()["pr"], &alpha()["note"]), (&json!(102028), &json!("A volume for one.")));
}
