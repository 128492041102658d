//! `gates rule`, the examples that it prints, and their page in the manual.

#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::common::{Run, Sandbox, assert_has, repository};

/// Stands in for a cluster whose `/metrics` are the file `metrics`.
const KUBECTL: &str = r#"#!/bin/sh
case "$*" in
  *"--raw /version"*) echo '{"gitVersion": "v1.31.2"}' ;;
  *"--raw /metrics"*) /bin/cat metrics; echo 'apiserver_request_total 1' ;;
esac
"#;

/// What an example's command finds on one side of its diff: `-` or `+`.
fn findings(example: &str, side: &str) -> Vec<Value> {
    let (command, diff) = example.split_once('\n').unwrap();
    let arguments = Vec::from_iter(command.strip_prefix("gates ").unwrap().split(' '));
    let mut path = arguments.get(1).copied().unwrap_or_default();
    let mut files = BTreeMap::<&str, String>::new();
    for (mark, line) in diff.lines().map(|line| line.split_at(1)) {
        if mark == "#" {
            path = line.trim_start_matches([' ', '/']);
        }
        let text = files.entry(path).or_default();
        if [" ", side].contains(&mark) {
            *text += &format!("{line}\n");
        }
    }
    let (root, programs) = (Sandbox::new(), Sandbox::new());
    for (path, text) in files {
        root.write(path, text);
    }
    programs.write("kubectl", KUBECTL);
    fs::set_permissions(programs.path("kubectl"), fs::Permissions::from_mode(0o755)).unwrap();
    let run = Run::of(root.command(&arguments).args(["-o", "json"]).env("PATH", programs.path("")));
    run.json()["findings"].as_array().unwrap().clone()
}

#[test]
fn each_example_draws_its_rule_and_its_fix_ends_that() {
    let rules = Sandbox::new().run(&["rule", "-o", "json"]).exits(0).json();
    let mut faults = Vec::new();
    for rule in rules.as_array().unwrap() {
        let (name, example) = (&rule["name"], rule["example"].as_str().unwrap());
        let (before, after) = (findings(example, "-"), findings(example, "+"));
        let own = before.iter().find(|it| it["rule"] == *name);
        let remains = |it: &&Value| {
            it["severity"] != "note" || own.is_some_and(|own| own["message"] == it["message"])
        };
        faults.extend(own.is_none().then(|| format!("{name} is not drawn")));
        faults.extend(after.iter().filter(remains).map(|it| format!("{name}: {}", it["message"])));
    }
    assert!(rules[0].is_object() && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_manual_has_what_the_command_prints() {
    let path = repository("docs/rules.md");
    let page = fs::read_to_string(&path).unwrap();
    let opening = &page[..page.find("## ").unwrap()];
    let wanted = opening.to_owned() + &Sandbox::new().ok(&["rule", "-o", "markdown"]);
    if std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
        fs::write(&path, &wanted).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == wanted, "stale; run with INSTA_UPDATE=always");
}

#[test]
fn a_rule_is_found_as_it_is_pasted_and_a_slip_gets_a_suggestion() {
    let sandbox = Sandbox::new();
    let shown = sandbox.ok(&["rule", "removed-gate"]);
    assert_has(&shown, &["error[removed-gate]", "-  CPUManager: true"]);
    for pasted in ["error[removed-gate]:", "Removed_Gate"] {
        assert_eq!(sandbox.ok(&["rule", pasted]), shown);
    }
    let run = sandbox.run(&["rule", "removed-gates", "ga-gate"]).exits(1);
    assert_has(&run.stderr, &["did you mean removed-gate?"]);
    assert_has(&run.stdout, &["warning[ga-gate]"]);
    assert_has(&sandbox.ok(&["rule"]), &["default-flips", "version-skew"]);
}

#[test]
fn sarif_has_each_rules_example() {
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", "a: b");
    let sarif = sandbox.run(&["check", "a.yaml", "--to", "1.34", "-o", "sarif"]).json();
    for rule in sarif["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap() {
        assert_has(rule["help"]["markdown"].as_str().unwrap(), &["```diff\ngates check"]);
    }
}
